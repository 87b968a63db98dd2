package diff

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/exact"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// deseq is the exact test of Anders and Huber (2010), set up as McMurdie and Holmes
// (2014) ran it: dispersions pooled within groups, a local trend, and for each
// feature the larger of its own dispersion and the trend's.
type deseq struct{ independentGroups }

func (deseq) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	t, err := newDESeqTest(ctx, counts, q, opts)
	if err != nil {
		return nil, err
	}
	return t.run(ctx, opts)
}

func newDESeqTest(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*splitTest, error) {
	t, err := newSplitTest(ctx, counts, q, opts)
	if err != nil {
		return nil, err
	}
	moments := t.moments(t.levels...)
	trend, err := moments.Trend(model.Local)
	if err != nil {
		return nil, err
	}
	t.dispersions = make([]float64, len(counts.Rows()))
	for i, own := range moments.Dispersion {
		if mean := moments.Mean[i]; mean > 0 {
			t.dispersions[i] = max(own, trend.At(mean))
		}
	}
	t.notes = append(t.notes, note.Remarkf("Dispersions: pooled within groups, and raised to the trend (%s) where below it.", trend))
	t.damping = func(sizes []float64) float64 { // a total has the variance of the sum of its counts
		total := floats.Sum(sizes)
		return floats.Dot(sizes, sizes) / (total * total)
	}
	t.pValue = exact.Split.DoubledTail
	return t, nil
}
