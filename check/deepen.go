package check

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// maxDepth is beyond any sequencer's reads for one sample.
const maxDepth = 1e10

// atDepth returns the field's rows with every sample's depth scaled alike, so that the median one has so many reads.
// With 0 it returns them as they are.
func (t *trial) atDepth(reads float64) []study.Row {
	if reads == 0 {
		return t.Rows
	}
	n := len(t.Samples)
	sorted := slices.Sorted(slices.Values(t.depths))
	ratio := reads / ((sorted[n/2] + sorted[(n-1)/2]) / 2)
	rows, dense, keep := slices.Clone(t.Rows), make([]float64, n), make([]float64, n)
	fit := gampois.NewRegression([][]float64{slices.Repeat([]float64{1}, n)}).NewFit()
	for j, depth := range t.depths {
		fit.Sizes[j], keep[j] = max(depth, 1), max(ratio, minThinnedDepth/depth)
	}
	for i, row := range rows {
		rng := random.Keyed(t.opts.Seed, "depth "+t.Features[i])
		if ratio <= 1 || len(row.Samples) == 0 {
			rows[i] = thin(row, keep, t.order, dense, rng)
			continue
		}
		// The further reads come from what the sample's count, and the feature's gamma law, say of its true amount.
		// So a zero may turn into a few reads, which multiplying the counts would never show.
		row.Dense(fit.Counts[:n])
		fit.Run(gampois.Vague)
		for _, j := range t.order {
			amount := distuv.Gamma{Alpha: 1/fit.Phi + fit.Counts[j], Beta: 1/fit.Phi + fit.Mean[j], Src: rng}.Rand()
			dense[j] = fit.Counts[j] + dist.NegativeBinomial{Mu: (ratio - 1) * fit.Mean[j] * amount}.Rand(rng)
		}
		rows[i] = study.FromDense(t.Features[i:i+1], t.Samples, [][]float64{dense}).Rows[0]
	}
	return rows
}
