package community

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// overlap is how the values of one feature in two samples combine.
type overlap int

const (
	product overlap = iota
	minimum
	rootLessGap
	rootLessSum
)

// of is the overlap of two positive values.
func (o overlap) of(x, y float64) float64 {
	switch o {
	case product:
		return x * y
	case minimum:
		return min(x, y)
	case rootLessGap:
		return math.Sqrt(x) + math.Sqrt(y) - math.Abs(x-y)/math.Sqrt(x+y+math.SmallestNonzeroFloat64)
	default:
		return math.Sqrt(x) + math.Sqrt(y) - math.Sqrt(x+y)
	}
}

// dense is the sum of overlaps of two vectors, or nil if there is no kernel for it.
func (o overlap) dense() func(x, y []float64) float64 {
	return [rootLessSum + 1]func(x, y []float64) float64{product: vec.Dot, minimum: vec.SumMin}[o]
}

const (
	// A worker sums for this many samples at once, so that their rows stay in cache.
	bandSamples = 16
	// Common features are multiplied in dense panels of this many.
	panelFeatures = 256
	// A dense product is about 16 times faster per pair of samples than a sparse
	// one, whose work falls with the square of prevalence.
	densePrevalence = 0.25
)

// add adds the sum of overlaps across rows to the lower triangle of dst, diagonal
// included. The order of addition does not depend on threads.
func (o overlap) add(ctx context.Context, dst square, rows []study.Row, threads int) error {
	var common, rare []study.Row
	for _, row := range rows {
		if o.dense() != nil && float64(len(row.Samples)) > densePrevalence*float64(dst.n) {
			common = append(common, row)
		} else if len(row.Samples) > 0 {
			rare = append(rare, row)
		}
	}
	buffer := make([]float64, dst.n*min(len(common), panelFeatures))
	for panel := range slices.Chunk(common, panelFeatures) {
		if err := o.addPanel(ctx, dst, panel, buffer, threads); err != nil {
			return err
		}
	}
	return eachBand(ctx, dst.n, threads, func(from, to int) {
		for _, row := range rare {
			o.addSparse(dst, row, from, to)
		}
	})
}

func (o overlap) addSparse(dst square, row study.Row, from, to int) {
	k, _ := slices.BinarySearch(row.Samples, int32(from))
	for ; k < len(row.Samples) && int(row.Samples[k]) < to; k++ {
		sums, own := dst.row(int(row.Samples[k])), row.Values[k]
		others, values := row.Samples[:k+1], row.Values[:k+1]
		switch o { // the common ones are spelled out, for speed
		case product:
			for l, j := range others {
				sums[j] += own * values[l]
			}
		case minimum:
			for l, j := range others {
				sums[j] += min(own, values[l])
			}
		default:
			for l, j := range others {
				sums[j] += o.of(own, values[l])
			}
		}
	}
}

func (o overlap) addPanel(ctx context.Context, dst square, panel []study.Row, buffer []float64, threads int) error {
	width, sum := len(panel), o.dense()
	clear(buffer)
	for f, row := range panel {
		for k, j := range row.Samples {
			buffer[int(j)*width+f] = row.Values[k]
		}
	}
	return eachBand(ctx, dst.n, threads, func(from, to int) {
		for j := range to {
			other := buffer[j*width:][:width]
			for i := max(from, j); i < to; i++ {
				dst.values[i*dst.n+j] += sum(buffer[i*width:][:width], other)
			}
		}
	})
}

// eachBand shares out the rows of a matrix in bands [from, to).
func eachBand(ctx context.Context, n, threads int, work func(from, to int)) error {
	return parallel.For(ctx, (n+bandSamples-1)/bandSamples, threads, func() func(int) {
		return func(band int) { work(band*bandSamples, min((band+1)*bandSamples, n)) }
	})
}
