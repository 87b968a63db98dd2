package diff

import (
	"context"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/overdispersed"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// logLinear is the overdispersed log-linear model of Lu, Tomfohr and Kepler (2005):
// each feature has its own moment estimate of dispersion, and a t-test.
type logLinear struct{ independentSamples }

func (logLinear) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	tests, err := newWaldTests(counts, q, opts)
	if err != nil {
		return nil, err
	}
	return tests.run(ctx, waldModel{
		fit:        (*overdispersed.Regression).LogLinear,
		testDF:     func(df float64) float64 { return df },
		dispersion: func(fit overdispersed.Fit) float64 { return fit.Spread },
	}, note.Remarkf("Fold changes are of each feature's share of the reads, with a dispersion estimated from that feature alone."))
}
