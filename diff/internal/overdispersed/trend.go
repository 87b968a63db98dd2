package overdispersed

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	trendDegree = 3 // as in the BBSeq package
	// minTrendFeatures gives each of the cubic's coefficients five points.
	minTrendFeatures = 5 * (trendDegree + 1)
)

// Trend is the logit of rho as a cubic in the mean linear predictor. Beyond the
// features that it was fitted to, it goes on straight, since a cubic would run wild.
type Trend struct {
	centre, reach float64
	coefficients  [trendDegree + 1]float64 // in (mean - centre)/reach, from the constant up
}

// FitTrend regresses the spreads of free fits on their mean predictors, by least squares.
func FitTrend(means, spreads []float64) (*Trend, error) {
	distinct := slices.Compact(slices.Sorted(slices.Values(means)))
	if len(distinct) < minTrendFeatures {
		return nil, fmt.Errorf("the trend of dispersion needs %d overdispersed features of different abundance, and the table has %d", minTrendFeatures, len(distinct))
	}
	lowest, highest := distinct[0], distinct[len(distinct)-1]
	t := &Trend{centre: (highest + lowest) / 2, reach: (highest - lowest) / 2}
	powers := mat.NewDense(len(means), len(t.coefficients), nil)
	for i, mean := range means {
		x := (mean - t.centre) / t.reach
		powers.SetRow(i, []float64{1, x, x * x, x * x * x})
	}
	if err := mat.NewVecDense(len(t.coefficients), t.coefficients[:]).SolveVec(powers, mat.NewVecDense(len(spreads), spreads)); err != nil {
		return nil, fmt.Errorf("the features are too alike in abundance for a trend of dispersion: %w", err)
	}
	return t, nil
}

// at returns the trend and its first two derivatives.
func (t *Trend) at(mean float64) (spread, slope, bend float64) {
	c, position := t.coefficients, (mean-t.centre)/t.reach
	x := min(max(position, -1), 1)
	slope = c[1] + x*(2*c[2]+x*3*c[3])
	if x == position {
		bend = 2*c[2] + 6*c[3]*x
	}
	return c[0] + x*(c[1]+x*(c[2]+x*c[3])) + slope*(position-x), slope / t.reach, bend / (t.reach * t.reach)
}
