package normalize

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// Thinnable returns a table as whole numbers, so that its samples can be brought
// to a common depth. Counts come back as they are. Proportions come in units of each
// sample's resolution, so that a common depth of n is a common limit of one part in n.
//
// Thinning imitates a limit that is set by chance, as a single read's is. It cannot
// imitate a cut-off, such as a profiler's or a filter's, so where samples show one, shares
// below it are dropped from all samples alike.
func Thinnable(counts *study.Counts) *study.Counts {
	if counts.Kind() != study.Proportions {
		return counts
	}
	scaled := counts.AtResolution()
	totals, counted := scaled.Depths(), isCounted(scaled)
	cutOff, unit := commonCutOff(scaled, totals, counted), 1.0
	if depth := CommonDepth(totals); !counted && depth > 0 {
		unit = min(depth/leastParts/2, 1) // half is to spare, for what is dropped
	}
	whole := scaled.Map(func(_, j int, x float64) float64 {
		const grain = 1 << 16 // or the last bit, and so the table's unit, would decide a tie
		if x/totals[j] < cutOff*(1-1.0/grain) {
			return 0
		}
		return math.RoundToEven(math.Round(x/unit*grain) / grain)
	})
	if !counted {
		// The limit is then an estimate, and differs from feature to feature. At a quarter of the
		// depth, what a sample misses near it counts a quarter as much, while the noise at most doubles.
		return whole.Coarsened(4)
	}
	return whole
}

// isCounted reports whether the low values are whole, as they are where counts were divided
// by their total. Of other values, half lie nearer the middle between two whole numbers.
func isCounted(scaled *study.Counts) bool {
	const highest = 20 // above this, the printed digits may hide a single read
	low, between := 0, 0
	for _, row := range scaled.Rows() {
		for _, x := range row.Values {
			if x > 1.25 && x < highest {
				if low++; math.Abs(x-math.Round(x)) > 0.25 {
					between++
				}
			}
		}
	}
	return 10*between < low
}

// commonCutOff returns the share that nine samples in ten could have shown, or 0 if
// they show single reads. A group of coarser samples is seldom smaller than the tenth.
func commonCutOff(scaled *study.Counts, totals []float64, counted bool) float64 {
	lowest := slices.Repeat([][3]float64{{math.Inf(1), math.Inf(1), math.Inf(1)}}, len(totals))
	for _, row := range scaled.Rows() {
		for k, j := range row.Samples {
			if row.Values[k] < lowest[j][2] {
				lowest[j][2] = row.Values[k]
				slices.Sort(lowest[j][:])
			}
		}
	}
	cutOffs := make([]float64, len(totals))
	for j, low := range lowest {
		// The limit lies below the lowest amount by about the gaps between the lowest few.
		if limit := low[0] * low[0] / low[2]; limit > 0 && (!counted || limit > 1.75) {
			cutOffs[j] = limit / totals[j]
		}
	}
	if slices.Sort(cutOffs); len(cutOffs) == 0 {
		return 0
	}
	return cutOffs[(len(cutOffs)-1)*9/10]
}

// The lowest of a few amounts says little of the limit, so proportions are resolved at least this finely where they can be.
const leastParts = 100

// DefaultDepth is the common depth for a table from Thinnable, or 0 if it is empty.
// For counts it is CommonDepth, and for proportions that in units of their Resolution.
func DefaultDepth(counts *study.Counts) float64 {
	depth := CommonDepth(counts.Depths())
	if counts.Kind() != study.Proportions || len(counts.Resolution()) == 0 {
		return depth
	}
	return max(math.Floor(depth/slices.Max(counts.Resolution())), min(depth, leastParts))
}
