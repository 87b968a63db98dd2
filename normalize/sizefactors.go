// Package normalize deals with unequal sequencing depth: by size factors, which
// keep every read, or by rarefying to a common depth.
package normalize

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Method names a way to estimate size factors.
type Method string

// The methods that SizeFactors knows.
const (
	// Total is each sample's number of reads, scaled to a geometric mean of 1.
	Total Method = "total"
	// MedianOfRatios is the median ratio of a sample's counts to the features'
	// geometric means, over the features with no zero (Anders and Huber 2010).
	MedianOfRatios Method = "median-of-ratios"
	// PositiveCounts is the same over each sample's non-zero counts, with zeros
	// entering the geometric means as ones, scaled to a geometric mean of 1.
	// DESeq2 calls it poscounts.
	PositiveCounts Method = "positive-counts"
	// GMPR is the geometric mean of a sample's median ratios to each other sample,
	// over the features that both have (Chen et al. 2018). Its time grows with the
	// square of the number of samples.
	GMPR Method = "gmpr"
	// None is 1 for every sample.
	None Method = "none"
)

// Methods lists the constants of type Method.
func Methods() []Method { return []Method{Total, MedianOfRatios, PositiveCounts, GMPR, None} }

var errTooSparse = errors.New("the table has too many zeros")

// A median of fewer ratios than this is mostly noise: log abundances commonly
// scatter by 1 or more, which leaves the median of 20 uncertain by 30%.
const minCompleteFeatures = 20

// SizeFactors returns, for each sample, the number to divide its counts by. Every
// sample must have a read. 0 threads means all cores.
func SizeFactors(ctx context.Context, counts *study.Counts, method Method, threads int) ([]float64, error) {
	factors, err := compute(ctx, counts, method, threads)
	if j := slices.Index(factors, 0); err == nil && j >= 0 {
		return nil, fmt.Errorf("%w for GMPR: sample %q %s: leave it out, or use %s size factors", errTooSparse, counts.Samples()[j], noPartner, Total)
	}
	return factors, err
}

// Estimate is SizeFactors for a user, to whom the notes say what was done. An empty
// method means Choose, and a sample for which GMPR is undefined is scaled by its depth.
func Estimate(ctx context.Context, counts *study.Counts, method Method, threads int) (factors []float64, notes []note.Note, err error) {
	if method == "" {
		method = Choose(counts)
	}
	if factors, err = compute(ctx, counts, method, threads); err != nil {
		return nil, nil, err
	}
	notes = []note.Note{note.Remarkf("Size factors: %s.", method)}
	switch {
	case slices.Max(factors) == 0:
		return nil, nil, fmt.Errorf("%w for GMPR: each sample %s: use %s size factors", errTooSparse, noPartner, Total)
	case slices.Min(factors) == 0:
		notes = append(notes, note.Caveatf("Scaled by depth alone, since each %s: %s", noPartner, strings.Join(fillFromDepths(factors, counts), ", ")))
	}
	return factors, notes, nil
}

func compute(ctx context.Context, counts *study.Counts, method Method, threads int) ([]float64, error) {
	depths := counts.Depths()
	if len(depths) == 0 {
		return nil, errors.New("the table has no samples")
	}
	if j := slices.Index(depths, 0); j >= 0 {
		return nil, fmt.Errorf("sample %q has no reads, so it has no size factor: leave it out", counts.Samples()[j])
	}
	switch method {
	case Total:
		return centre(depths), nil
	case MedianOfRatios:
		rows, err := completeRows(counts)
		if err != nil {
			return nil, err
		}
		return medianRatios(ctx, rows, len(depths), threads)
	case PositiveCounts:
		factors, err := medianRatios(ctx, counts.Rows(), len(depths), threads)
		return centre(factors), err
	case None:
		return slices.Repeat([]float64{1}, len(depths)), nil
	case GMPR:
		return gmpr(ctx, counts, threads)
	}
	return nil, fmt.Errorf("unknown size factors %q: choose %s, %s, %s, %s or %s", method, Total, MedianOfRatios, PositiveCounts, GMPR, None)
}

// Choose returns MedianOfRatios where the table allows it, and Total elsewhere.
// PositiveCounts is not the fallback because it follows depth only weakly where
// most non-zero counts are ones and twos.
func Choose(counts *study.Counts) Method {
	if _, err := completeRows(counts); err != nil {
		return Total
	}
	return MedianOfRatios
}

// completeRows returns the features that have no zero. Few of them will do only
// where they are most of a small table, since no method has more to go on there.
func completeRows(counts *study.Counts) ([]study.Row, error) {
	var complete []study.Row
	present := 0
	for _, row := range counts.Rows() {
		if len(row.Values) > 0 {
			present++
		}
		if len(row.Values) == len(counts.Samples()) {
			complete = append(complete, row)
		}
	}
	if len(complete) < minCompleteFeatures && 2*len(complete) <= present {
		return nil, fmt.Errorf("%w for the median of ratios, which needs %d features with no zero and found %d among %d: use %s, %s or %s size factors",
			errTooSparse, minCompleteFeatures, len(complete), present, GMPR, PositiveCounts, Total)
	}
	return complete, nil
}

// medianRatios returns each sample's median ratio of non-zero counts to their
// rows' geometric means. A worker takes a block of samples at a time, to bound its memory.
func medianRatios(ctx context.Context, rows []study.Row, samples, threads int) ([]float64, error) {
	const maxBlockCells = 1 << 21
	scales, logs, sizes := make([]float64, len(rows)), make([]float64, samples), make([]int, samples)
	for i, row := range rows {
		rowLogs := logs[:len(row.Values)]
		vec.Log(rowLogs, row.Values)
		scales[i] = -floats.Sum(rowLogs) / float64(samples)
		for _, j := range row.Samples {
			sizes[j]++
		}
	}
	vec.Exp(scales, scales)
	factors := make([]float64, samples)
	longest := slices.Max(sizes)
	blocks := newSampleBlocks(samples, maxBlockCells/longest)
	return factors, parallel.For(ctx, blocks.count, threads, func() func(int) {
		ratios := make([][]float64, blocks.size)
		for j := range ratios {
			ratios[j] = make([]float64, 0, longest)
		}
		return func(b int) {
			first, end := blocks.bounds(b)
			for i, row := range rows {
				from, to := cellsWithin(row, first, end)
				for k := from; k < to; k++ {
					j := int(row.Samples[k]) - first
					ratios[j] = append(ratios[j], row.Values[k]*scales[i])
				}
			}
			for j := range end - first {
				low, high := vec.MiddlePair(ratios[j])
				factors[first+j] = math.Sqrt(low * high)
				ratios[j] = ratios[j][:0]
			}
		}
	})
}

// centre scales positive values to a geometric mean of 1, in place.
func centre(values []float64) []float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	mean := math.Exp(sum / float64(len(values)))
	for j := range values {
		values[j] /= mean
	}
	return values
}
