package community

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// pseudoF computes the Statistic of a Test.
//
// For one factor and independent samples this is F₂ of Anderson, Walsh, Clarke,
// Gorley and Guerra-Castro (2017), which is the classical ratio when groups are of
// equal size. For one number per sample and two groups it is Welch's t, squared, and
// for pairs the paired t, squared.
type pseudoF struct {
	products   innerProducts // of the residuals from the covariates alone
	covariates linalg.Basis
	units      [][]int
	pairs      []samplePair // within each unit in turn
	roundoff   float64      // a sum of squares below this counts as zero
}

// samplePair holds what no rearrangement changes about samples i ≥ j of one unit.
type samplePair struct {
	product   float64
	projector float64 // onto the covariates
}

func newPseudoF(products innerProducts, covariates linalg.Basis, units [][]int) *pseudoF {
	f := &pseudoF{products: products, covariates: covariates, units: units}
	for _, unit := range units {
		for a, i := range unit {
			for _, j := range unit[:a+1] {
				pair := samplePair{product: products.at(i, j)}
				for _, z := range covariates {
					pair.projector += z[i] * z[j]
				}
				f.pairs = append(f.pairs, pair)
			}
			f.roundoff += negligible * math.Abs(products.at(i, i))
		}
	}
	return f
}

// ratio returns the statistic for what the columns add to the covariates and to the
// first few of themselves, which are only carried along. The images are f.products
// times each column. Both are overwritten. It is NaN if the model fits every unit exactly.
func (f *pseudoF) ratio(columns, images [][]float64, carried int) float64 {
	q, p := f.orthonormalise(nil, nil, columns[:carried], images[:carried])
	skip := len(q)
	q, p = f.orthonormalise(q, p, columns[carried:], images[carried:])
	q, p = q[skip:], p[skip:]
	explained := 0.0
	for k := range q {
		explained += vec.Dot(q[k], p[k])
	}
	if explained <= f.roundoff {
		return 0
	}
	halveAlong(p, q) // now R = products - QP' - PQ'
	expected := f.expectedUnderNull(q, p)
	if expected <= f.roundoff {
		return math.Inf(1)
	}
	return explained / expected
}

// orthonormalise extends the basis q by what the columns add to it and to the
// covariates, and keeps its images p in step. The image of a covariate is zero.
func (f *pseudoF) orthonormalise(q, p, columns, images [][]float64) (basis, basisImages [][]float64) {
	for k, x := range columns {
		image, before := images[k], linalg.Norm(x)
		f.covariates.Remove(x)
		for l := range q {
			along := vec.Dot(x, q[l])
			floats.AddScaled(x, -along, q[l])
			floats.AddScaled(image, -along, p[l])
		}
		if after := linalg.Norm(x); after > negligible*before {
			floats.Scale(1/after, x)
			floats.Scale(1/after, image)
			q, p = append(q, x), append(p, image)
		}
	}
	return q, p
}

func (f *pseudoF) expectedUnderNull(q, p [][]float64) float64 {
	var expected, measured float64 // measured is the part of trace(H) that expected stands for
	pairs := f.pairs
	for _, unit := range f.units {
		var weight, spread, fitted float64
		for a, i := range unit {
			for b, j := range unit[:a+1] {
				h, residual := 0.0, pairs[b].product
				for k, x := range q {
					h += x[i] * x[j]
					residual -= x[i]*p[k][j] + p[k][i]*x[j]
				}
				both := 2 * h // for (i, j) and (j, i)
				if a == b {
					both = h
					weight += h
				}
				spread += both * residual
				fitted += both * (h + pairs[b].projector)
			}
			pairs = pairs[a+1:]
		}
		// A unit that the model fits exactly, such as a group of one, shows no spread,
		// and is given the average of the others.
		if weight-fitted > negligible*weight {
			expected += spread * weight / (weight - fitted)
			measured += weight
		}
	}
	if measured == 0 {
		return math.NaN()
	}
	return expected * float64(len(q)) / measured
}
