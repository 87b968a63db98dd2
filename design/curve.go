package design

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
)

// maxCurveWidth is far more bends than a study can show, and few enough for the bases below to stay accurate.
const maxCurveWidth = 12

type curveBasis func(basis *linalg.Basis, u []float64, samples, width int)

// curves holds functions that add width columns to a basis which has the
// intercept. u runs from 0 to 1, so that no curve depends on a unit or an origin.
// Knots come from the samples, which are the first of u.
var curves = map[string]curveBasis{"ns": naturalSpline, "poly": polynomial}

// curve is a smooth function of a number, as several columns. They are zero at the
// number's lowest value, where a term that interacts with the curve is then measured.
type curve struct {
	columns  [][]float64
	rise     []float64                 // each column at the highest value
	from, to float64                   // those two values, as recorded
	at       func(x float64) []float64 // gives each column at any value of Variable.Values in between
	moved    bool                      // ties moved the knots of a spline
}

func newCurve(v Variable, a atom) (*curve, error) {
	lowest, highest := floats.MinIdx(v.Values), floats.MaxIdx(v.Values)
	u := make([]float64, len(v.Values))
	for j, x := range v.Values {
		u[j] = (x - v.Values[lowest]) / (v.Values[highest] - v.Values[lowest])
	}
	basis := linalg.Span([][]float64{slices.Repeat([]float64{1}, len(u))})
	values := len(distinct(v.Values))
	if values > a.width {
		curves[a.curve](&basis, u, len(u), a.width)
	}
	if len(basis) <= a.width {
		return nil, fmt.Errorf("%s needs at least %d clearly different values of %s, which has %d: lower the %d, or write factor(%s)",
			v.Name, a.width+1, v.Column, values, a.width, quoteName(v.Column))
	}
	c := &curve{columns: basis[1:], from: v.Recorded[lowest], to: v.Recorded[highest]}
	c.moved = a.curve == "ns" && hasTiedKnots(u, a.width)
	for _, column := range c.columns {
		floats.AddConst(-column[lowest], column)
		floats.Scale(math.Sqrt(float64(len(u))), column) // to a variance of 1
		c.rise = append(c.rise, column[highest])
	}
	c.at = func(x float64) []float64 {
		if j := slices.Index(v.Values, x); j >= 0 {
			return mat.Col(nil, j, mat.NewDense(a.width, len(u), slices.Concat(c.columns...)))
		}
		// The same curve over one more point spans these columns, and so extends them.
		return extend(c.columns, curves[a.curve], u, (x-v.Values[lowest])/(v.Values[highest]-v.Values[lowest]))
	}
	return c, nil
}

// extend returns the value of each of a curve's columns at x.
func extend(columns [][]float64, add curveBasis, u []float64, x float64) []float64 {
	n, width := len(u), len(columns)
	basis := linalg.Span([][]float64{slices.Repeat([]float64{1}, n+1)})
	add(&basis, append(slices.Clip(u), x), n, width)
	wider := mat.NewDense(len(basis), n+1, slices.Concat(basis...))
	var coefficients mat.Dense
	_ = coefficients.Solve(wider.Slice(0, len(basis), 0, n).T(), mat.NewDense(width, n, slices.Concat(columns...)).T()) // of full rank, so this can only warn
	values := mat.NewVecDense(width, nil)
	values.MulVec(coefficients.T(), wider.ColView(n))
	return values.RawVector().Data
}

// polynomial multiplies each orthogonal polynomial by u to reach the next degree (Stieltjes' procedure).
func polynomial(basis *linalg.Basis, u []float64, _, degree int) {
	for range degree {
		basis.Extend(floats.MulTo(make([]float64, len(u)), (*basis)[len(*basis)-1], u))
	}
}

// naturalSpline is the basis of Hastie, Tibshirani and Friedman (2009, equation 5.4).
// Knots lie at equally spaced quantiles, as in R's ns. Where ties would make two of
// them coincide, they lie at those of the distinct values, unlike R's.
func naturalSpline(basis *linalg.Basis, u []float64, samples, width int) {
	knots := quantiles(slices.Sorted(slices.Values(u[:samples])), width)
	if hasTiedKnots(u[:samples], width) {
		knots = quantiles(distinct(u[:samples]), width)
	}
	cubic := func(x, knot float64) float64 { return math.Pow(max(x-knot, 0), 3) / (1 - knot) }
	basis.Extend(u)
	column := make([]float64, len(u))
	for _, knot := range knots[:width-1] {
		for j, x := range u {
			column[j] = cubic(x, knot) - cubic(x, knots[width-1])
		}
		basis.Extend(column)
	}
}

func hasTiedKnots(u []float64, width int) bool {
	return len(distinct(quantiles(slices.Sorted(slices.Values(u)), width))) <= width
}

// quantiles returns the parts+1 points that cut sorted values into equal parts, by R's default rule.
func quantiles(sorted []float64, parts int) []float64 {
	points := make([]float64, parts+1)
	for k := range points {
		position := k * (len(sorted) - 1)
		if points[k] = sorted[position/parts]; position%parts > 0 {
			points[k] += float64(position%parts) / float64(parts) * (sorted[position/parts+1] - points[k])
		}
	}
	return points
}

func distinct(values []float64) []float64 {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// pick returns the curve at the given samples.
func (c *curve) pick(samples []int) *curve {
	if c == nil {
		return nil
	}
	picked := *c
	picked.columns = nil
	for _, column := range c.columns {
		picked.columns = append(picked.columns, index.Pick(column, samples))
	}
	return &picked
}
