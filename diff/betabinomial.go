package diff

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/overdispersed"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// betaBinomial is the regression of Zhou, Xia and Wright (2011). In the free model
// each feature has its own correlation rho between reads; in the constrained model
// rho follows a trend in abundance across features.
type betaBinomial struct {
	independentSamples
	constrained bool
}

const oddsNote = "Fold changes are of the odds that a read belongs to the feature, which for a small share is the share itself."

func (b betaBinomial) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	tests, err := newWaldTests(counts, q, opts)
	if err != nil {
		return nil, err
	}
	model := waldModel{
		fit: func(r *overdispersed.Regression, y []float64, _ float64) overdispersed.Fit {
			return r.BetaBinomial(y)
		},
		testDF:     func(df float64) float64 { return max(df-1, 1) }, // rho costs one
		dispersion: shareDispersion,
	}
	if !b.constrained {
		return tests.run(ctx, model, note.Remarkf(oddsNote))
	}
	tests.loop.passes++
	means, spreads, err := freeSpreads(ctx, tests)
	if err != nil {
		return nil, err
	}
	trend, err := overdispersed.FitTrend(means, spreads)
	if err != nil {
		return nil, fmt.Errorf("%w: use the free model, betabinomial", err)
	}
	model.fit = func(r *overdispersed.Regression, y []float64, _ float64) overdispersed.Fit {
		return r.BetaBinomialTied(y, trend)
	}
	model.testDF = func(float64) float64 { return math.Inf(1) } // the trend is taken as known
	return tests.run(ctx, model, note.Remarkf(oddsNote), note.Remarkf("Dispersions follow a cubic trend through the free fits of %d features.", len(means)))
}

// freeSpreads returns the points of the trend: the free fits in which both the mean
// predictor and the logit of rho are finite.
func freeSpreads(ctx context.Context, tests *waldTests) (means, spreads []float64, err error) {
	rows := tests.loop.counts.Rows()
	means = slices.Repeat([]float64{math.NaN()}, len(rows))
	spreads = slices.Clone(means)
	err = tests.loop.pass(ctx, func() func(int, []float64) {
		return func(i int, y []float64) {
			if len(rows[i].Values) == 0 || tests.full.Zeros(y).AnyInfinite() {
				return
			}
			if fit := tests.full.BetaBinomial(y); fit.Converged && !math.IsInf(fit.Spread, 0) {
				means[i], spreads[i] = fit.MeanPredictor, fit.Spread
			}
		}
	})
	return slices.DeleteFunc(means, math.IsNaN), slices.DeleteFunc(spreads, math.IsNaN), err
}

// shareDispersion is the squared coefficient of variation of a feature's share pi at
// its mean predictor, rho·(1-pi)/pi, which is what phi means in the gamma-Poisson model.
func shareDispersion(fit overdispersed.Fit) float64 {
	return math.Exp(-fit.MeanPredictor) / (1 + math.Exp(-fit.Spread))
}
