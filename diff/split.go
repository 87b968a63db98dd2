package diff

import (
	"context"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/exact"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// A library with under this share of the median's reads has failed. Moment estimates
// weigh all samples alike, so its Poisson noise would swamp them: they would mostly
// come out as 0, and a quarter of unchanged features as hits.
const failedLibraryShare = 0.01

// splitTest is what deseq and sseq share: given a feature's reads in two groups
// together, is their split between the groups plausible under one common mean?
type splitTest struct {
	counts      *study.Counts
	design      *design.Question
	levels      []sampleSet // without failed libraries
	sizes       []float64   // per sample
	notes       []note.Note
	dispersions []float64 // per feature
	// damping is the dispersion of a group's total as a share of the feature's.
	damping func(sizes []float64) float64
	pValue  func(null exact.Split, high, low float64) float64
}

// newSplitTest chooses the samples and their size factors. The method sets the rest.
func newSplitTest(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*splitTest, error) {
	if err := checkExactTotal(counts); err != nil {
		return nil, err
	}
	sizes, notes, err := ratioSizes(ctx, counts, normalize.Total, opts)
	if err != nil {
		return nil, err
	}
	t := &splitTest{counts: counts, design: q, levels: make([]sampleSet, len(q.Groups.Levels)), sizes: centred(sizes), notes: notes}
	depths := counts.Depths()
	least := failedLibraryShare * vec.Median(slices.Clone(depths))
	for j, level := range q.Groups.Index {
		if depths[j] < least {
			t.notes = append(t.notes, note.Caveatf("Sample %s is left out: it has under a hundredth of the median sample's reads.", q.Samples[j]).LeavingOut(q.Samples[j]))
		} else {
			t.levels[level] = append(t.levels[level], j)
		}
	}
	if level := slices.IndexFunc(t.levels, func(s sampleSet) bool { return len(s) < 2 }); level >= 0 {
		return nil, fmt.Errorf("group %s has fewer than two samples with a hundredth of the median sample's reads, which this method needs: use the default method", q.Groups.Levels[level])
	}
	return t, nil
}

// moments pools the variance within the given sets of samples.
func (t *splitTest) moments(sets ...sampleSet) *model.Moments {
	conditions := slices.Repeat([]int{model.Unused}, len(t.sizes))
	for condition, samples := range sets {
		for _, j := range samples {
			conditions[j] = condition
		}
	}
	return model.NewMoments(t.counts, t.sizes, conditions)
}

func (t *splitTest) run(ctx context.Context, opts Options) (*Result, error) {
	contrasts := everyPair(t.design)
	loop := featureLoop{counts: t.counts, opts: opts, passes: len(contrasts)}
	pairs, err := compareLevels(contrasts, t.levels, func(g groupPair) ([]Estimate, error) {
		return loop.estimates(ctx, t.between(g))
	})
	if err != nil {
		return nil, err
	}
	result := &Result{SizeFactors: t.sizes, Notes: t.notes}
	result.setPairwise(t.design, pairs, fdr.BenjaminiHochberg)
	return result, nil
}

func (t *splitTest) between(g groupPair) func(i int, y []float64) Estimate {
	highSize, highDamping := g.high.sum(t.sizes), t.damping(g.high.of(t.sizes))
	lowSize, lowDamping := g.low.sum(t.sizes), t.damping(g.low.of(t.sizes))
	return func(i int, y []float64) Estimate {
		phi := t.dispersions[i]
		e := g.estimate(y, t.sizes, func() float64 {
			mean := (g.high.scaledSum(y, t.sizes) + g.low.scaledSum(y, t.sizes)) / g.samples()
			null := exact.Split{
				A: dist.NegativeBinomial{Mu: mean * highSize, Phi: phi * highDamping},
				B: dist.NegativeBinomial{Mu: mean * lowSize, Phi: phi * lowDamping},
			}
			return t.pValue(null, g.high.sum(y), g.low.sum(y))
		})
		if e.Status != StatusTooRare {
			e.Dispersion = phi
		}
		return e
	}
}
