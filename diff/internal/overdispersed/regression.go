// Package overdispersed fits two regressions to one feature's counts at a time:
// the log-linear model of Lu, Tomfohr and Kepler (2005) and the beta-binomial
// model of Zhou, Xia and Wright (2011).
package overdispersed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/linalg"
)

// Regression is a model matrix with the depths of its samples. It is safe for
// concurrent use. Every fit takes the counts of a feature that has a read.
type Regression struct {
	// Fits work in orthogonal columns of mean square 1, so that neither the units
	// of a covariate nor its origin affects them. The first parameter is then the
	// mean of the linear predictor.
	basis  *mat.Dense
	back   *mat.Dense // turns parameters into the model matrix's coefficients
	depths []float64
}

// Fit is a fitted model, on the scale of the natural logarithm or the logit.
type Fit struct {
	Coefficients  []float64
	Covariance    *mat.Dense
	MeanPredictor float64 // the linear predictor's mean over samples, without depth
	// Spread is phi for the log-linear model. For the beta-binomial it is the logit
	// of the correlation rho, which is -Inf where the counts are binomial.
	Spread float64
	// LogLikelihood may be compared between fits that have the same Spread.
	LogLikelihood float64
	Converged     bool
}

// New takes a matrix of full rank whose first column is the intercept, and positive depths.
func New(x *mat.Dense, depths []float64) *Regression {
	n, p := x.Dims()
	columns := make([][]float64, p)
	for a := range columns {
		columns[a] = mat.Col(nil, a, x)
	}
	q, inverse := linalg.Orthonormalize(columns)
	r := &Regression{basis: mat.DenseCopyOf(mat.NewDense(p, n, slices.Concat(q...)).T()), back: mat.NewDense(p, p, slices.Concat(inverse...)), depths: depths}
	r.basis.Scale(math.Sqrt(float64(n)), r.basis)
	r.back.Scale(math.Sqrt(float64(n)), r.back)
	return r
}

func (r *Regression) columns() int { return r.basis.RawMatrix().Cols }

// predictor is sample j's linear predictor. Parameters past the columns are ignored.
func (r *Regression) predictor(j int, parameters []float64) float64 {
	row := r.basis.RawRowView(j)
	return floats.Dot(row, parameters[:len(row)])
}

// addSample adds sample j's part of the gradient and the information, given its
// score and its information for its own linear predictor.
func (r *Regression) addSample(d *derivatives, j int, score, information float64) {
	row := r.basis.RawRowView(j)
	for a, x := range row {
		d.gradient[a] += score * x
		for b, z := range row[a:] {
			*d.at(a, a+b) += information * x * z
		}
	}
}

// result reports a maximum in terms of the model matrix.
func (r *Regression) result(m maximum, spread float64) Fit {
	p := r.columns()
	fit := Fit{
		Coefficients: make([]float64, p), Covariance: mat.NewDense(p, p, nil),
		MeanPredictor: m.parameters[0], Spread: spread, LogLikelihood: m.value, Converged: m.converged,
	}
	mat.NewVecDense(p, fit.Coefficients).MulVec(r.back, mat.NewVecDense(p, m.parameters[:p]))
	var half mat.Dense
	half.Mul(r.back, m.covariance().SliceSym(0, p))
	fit.Covariance.Mul(&half, r.back.T())
	return fit
}
