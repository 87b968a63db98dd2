package reagent

import (
	"math"
	"slices"
)

func meanAt(values []float64, at []int) (mean float64) {
	for _, j := range at {
		mean += values[j] / float64(len(at))
	}
	return mean
}

// centred returns the values in use less their group's mean, with 0 for the others, and counts those values and their groups.
func centred(values []float64, groups []int, use func(j int) bool) (within []float64, n, k float64) {
	if groups == nil {
		groups = make([]int, len(values))
	}
	sums, sizes := make([]float64, slices.Max(groups)+1), make([]float64, slices.Max(groups)+1)
	for j, v := range values {
		if use(j) {
			if sizes[groups[j]] == 0 {
				k++
			}
			sums[groups[j]] += v
			sizes[groups[j]]++
			n++
		}
	}
	within = make([]float64, len(values))
	for j, v := range values {
		if use(j) {
			within[j] = v - sums[groups[j]]/sizes[groups[j]]
		}
	}
	return within, n, k
}

// A line is a least-squares fit within groups.
type line struct {
	slope, meanX float64
	explained    float64 // the share of the variance
	freedom      float64 // of the residuals
}

// fitLine leaves out the points whose x is NaN. Without any, the line is flat.
func fitLine(x, y []float64, groups []int) (l line) {
	if x == nil {
		return l
	}
	known := func(j int) bool { return !math.IsNaN(x[j]) }
	dx, n, k := centred(x, groups, known)
	dy, _, _ := centred(y, groups, known)
	var xx, xy, yy float64
	for j := range dx {
		if known(j) {
			xx, xy, yy, l.meanX = xx+dx[j]*dx[j], xy+dx[j]*dy[j], yy+dy[j]*dy[j], l.meanX+x[j]/n
		}
	}
	if xx > 0 && yy > 0 {
		l.slope, l.explained, l.freedom = xy/xx, min(xy*xy/(xx*yy), 1), n-k-1
	}
	return l
}
