package normalize

import (
	"context"
	"math"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	maxTabulated = 1 << 20 // f is tabulated for counts below this
	// Above this standard deviation it is quicker to sum every few hundredth term.
	stridedDeviation = 1000
)

// Expectation finds the mean that a function of a count has after rarefying: the
// limit of rarefying many times and averaging, with no random draw. It is safe
// for concurrent use.
type Expectation struct {
	depth float64
	f     func(count float64) float64
	table []float64
}

// NewExpectation prepares the expectation of f at a common depth. Among counts
// over a million, f must be smooth. Without a depth or a function, every expectation is NaN.
func NewExpectation(depth float64, f func(count float64) float64) *Expectation {
	if f == nil || !(depth >= 0) {
		return &Expectation{depth: math.NaN()}
	}
	e := &Expectation{depth: depth, f: f, table: make([]float64, int(min(depth+1, maxTabulated)))}
	for k := range e.table {
		e.table[k] = f(float64(k))
	}
	return e
}

func (e *Expectation) value(k float64) float64 {
	if k < maxTabulated {
		return e.table[int(k)]
	}
	return e.f(k)
}

// Of is the expectation for a feature that has count of a sample's total reads, or
// NaN if total is below the depth or any of them is not whole. It sums the hypergeometric probabilities outward
// from their mode, until the terms vanish in float64.
func (e *Expectation) Of(count, total float64) float64 {
	if !(total >= e.depth && total >= count && count >= 0) || math.Floor(count)+math.Floor(total)+math.Floor(e.depth) != count+total+e.depth || math.IsInf(total, 1) {
		return math.NaN()
	}
	h := dist.Hypergeometric{Total: total, Marked: count, Draws: e.depth}
	mode := h.Mode()
	variance := mode * (1 - count/total) * (1 - e.depth/total)
	if variance > stridedDeviation*stridedDeviation {
		return e.strided(h, math.Sqrt(variance))
	}
	// Weights are relative to the mode's, so no factorial is needed. At either end
	// of the support the next weight is exactly zero.
	const vanishing = 0x1p-60
	rest := total - count - e.depth
	weights, sum := 1.0, e.value(mode)
	for k, w := mode, 1.0; w > vanishing; {
		w *= (count - k) * (e.depth - k) / ((k + 1) * (rest + k + 1))
		if k++; w > 0 {
			weights, sum = weights+w, sum+w*e.value(k)
		}
	}
	for k, w := mode, 1.0; w > vanishing; {
		w *= k * (rest + k) / ((count - k + 1) * (e.depth - k + 1))
		if k--; w > 0 {
			weights, sum = weights+w, sum+w*e.value(k)
		}
	}
	return sum / weights
}

// strided sums two terms per standard deviation. For terms so nearly Gaussian,
// Poisson's summation formula puts the error near exp(-8π²), far below rounding.
func (e *Expectation) strided(h dist.Hypergeometric, deviation float64) float64 {
	const reach = 20 // strides: ten standard deviations
	var weights, sum float64
	for i := -reach; i <= reach; i++ {
		k := h.Mode() + float64(i)*math.Floor(deviation/2)
		w := math.Exp(h.LogProb(k))
		weights, sum = weights+w, sum+w*e.value(k)
	}
	return sum / weights
}

// Table returns the expectation for each non-zero count, as rows that share their
// Samples with those of counts. Every sample must reach the depth; see AtLeast.
func (e *Expectation) Table(ctx context.Context, counts *study.Counts, threads int) ([]study.Row, error) {
	rows := make([]study.Row, len(counts.Rows()))
	for i, row := range counts.Rows() {
		rows[i] = study.Row{Samples: row.Samples, Values: make([]float64, len(row.Values))}
	}
	// Each worker takes a block of samples, and remembers their repeated counts.
	const maxBlock = 64
	depths := counts.Depths()
	blocks := newSampleBlocks(len(depths), maxBlock)
	return rows, parallel.For(ctx, blocks.count, threads, func() func(int) {
		type entry struct{ count, value float64 }
		const slots = 1024 // per sample; a count has one slot, which it shares with others
		cache := make([]entry, blocks.size*slots)
		return func(b int) {
			clear(cache)
			first, end := blocks.bounds(b)
			for i, row := range counts.Rows() {
				from, to := cellsWithin(row, first, end)
				for k := from; k < to; k++ {
					j, count := int(row.Samples[k]), row.Values[k]
					known := &cache[int(int64(count)%slots)*blocks.size+j-first]
					if known.count != count {
						*known = entry{count, e.Of(count, depths[j])}
					}
					rows[i].Values[k] = known.value
				}
			}
		}
	})
}
