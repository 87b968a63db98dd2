package diff

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/exact"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// sseq is the exact test of Yu, Huber and Vitek (2013), with moment dispersions
// shrunk towards one target. A count has variance s·q + s·phi·q², so a group's
// total has dispersion phi over the sum of its size factors. The sSeq package halves
// that, and rescales some tables' p-values by rank; neither is done here.
type sseq struct{ independentGroups }

// The search for the target, as in the paper and its package.
const (
	sseqSteps               = 200
	sseqLowest, sseqHighest = 0.05, 0.995 // quantiles of the moment estimates
	sseqFlatSlope           = -0.05
)

func (sseq) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	t, err := newSplitTest(ctx, counts, q, opts)
	if err != nil {
		return nil, err
	}
	blind := t.moments(slices.Concat(t.levels...))
	t.dispersions = make([]float64, len(counts.Rows()))
	for i, phi := range blind.Dispersion {
		t.dispersions[i] = max(phi/blind.ShotNoise, 0)
	}
	// Rows without a read have NaN: they say nothing of dispersion, and must not sway the others.
	target, weight := sseqShrinkage(slices.DeleteFunc(slices.Clone(t.dispersions), math.IsNaN))
	for i, moment := range t.dispersions {
		t.dispersions[i] = (1-weight)*moment + weight*target
	}
	t.notes = append(t.notes, note.Remarkf("Dispersions: moment estimates blind to the groups, moved %.3g%% of the way to %.4g.", 100*weight, target))
	t.damping = func(sizes []float64) float64 { return 1 / floats.Sum(sizes) }
	t.pValue = exact.Split.NoLikelier
	return t.run(ctx, opts)
}

// sseqShrinkage chooses the target and the weight that it gets. The mean squared
// distance between shrunken and moment estimates peaks where the target is their
// mean, falls ever faster, and then levels off; the target is where it has done so.
// The curve is known in closed form, so its slope is exact.
func sseqShrinkage(moments []float64) (target, weight float64) {
	features := float64(len(moments))
	mean, variance := stat.MeanVariance(moments, nil)
	if features < 3 || variance == 0 {
		return 0, 0
	}
	weightAt := func(target float64) float64 {
		return (features - 2) * variance / ((features-1)*variance + features*(target-mean)*(target-mean))
	}
	slopeAt := func(target float64) float64 { return -2 * (target - mean) * math.Pow(weightAt(target), 2) }
	steepest := mean + math.Sqrt(variance*(features-1)/(3*features))

	slices.Sort(moments)
	grid := floats.Span(make([]float64, sseqSteps), interpolatedQuantile(moments, sseqLowest), interpolatedQuantile(moments, sseqHighest))
	for _, target = range grid {
		if target >= steepest && slopeAt(target) >= sseqFlatSlope {
			break
		}
	}
	return target, weightAt(target)
}

// interpolatedQuantile is R's default quantile of sorted values, for p below 1.
func interpolatedQuantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	k := int(whole)
	return sorted[k] + part*(sorted[k+1]-sorted[k])
}
