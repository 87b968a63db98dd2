package normalize

import (
	"context"
	"math"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// The defaults of the authors' GUniFrac package. Single reads are left out because
// a ratio of two of them is 1 whatever the depths.
const (
	gmprMinCount  = 2
	gmprMinShared = 4
	noPartner     = "shares under 4 features of 2 or more reads with any other sample"
)

// gmpr takes the median of an even number of ratios on the log scale, so that the
// result does not depend on the order of the samples. GUniFrac takes the
// arithmetic midpoint, and differs slightly. A sample that shares too little with
// every other gets 0.
func gmpr(ctx context.Context, counts *study.Counts, threads int) ([]float64, error) {
	type cell struct {
		feature  int
		logCount float64
	}
	n := len(counts.Samples())
	columns := make([][]cell, n)
	for i, row := range counts.Rows() {
		for k, v := range row.Values {
			if j := row.Samples[k]; v >= gmprMinCount {
				columns[j] = append(columns[j], cell{i, math.Log(v)})
			}
		}
	}
	factors := make([]float64, n)
	err := parallel.For(ctx, n, threads, func() func(int) {
		own := make([]float64, len(counts.Rows())) // zero marks a feature that the sample lacks
		var logRatios []float64
		return func(j int) {
			for _, c := range columns[j] {
				own[c.feature] = c.logCount
			}
			sum, partners := 0.0, 0
			for _, other := range columns { // the sample itself included, as in the paper
				logRatios = logRatios[:0]
				for _, c := range other {
					if own[c.feature] != 0 {
						logRatios = append(logRatios, own[c.feature]-c.logCount)
					}
				}
				if len(logRatios) >= gmprMinShared {
					sum += vec.Median(logRatios)
					partners++
				}
			}
			if partners > 1 {
				factors[j] = math.Exp(sum / float64(partners))
			}
			clear(own)
		}
	})
	return factors, err
}

// fillFromDepths gives each sample that GMPR left without a factor its depth times
// the others' typical factor per read. It returns the samples' IDs.
func fillFromDepths(factors []float64, counts *study.Counts) (filled []string) {
	depths := counts.Depths()
	var perRead []float64
	for j, factor := range factors {
		if factor > 0 {
			perRead = append(perRead, factor/depths[j])
		}
	}
	typical := vec.Median(perRead)
	for j, factor := range factors {
		if factor == 0 {
			factors[j] = depths[j] * typical
			filled = append(filled, counts.Samples()[j])
		}
	}
	return filled
}
