package scoretest

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	sizeRounds = 2 // of fitting the features; a third moves sizes by about a hundredth
	sizeSteps  = 6 // of updating the sizes in each round, for the same precision
)

// typicalSizes estimates each sample's size by maximum likelihood, jointly with the common
// features' null fits. A feature counts for 1/phi at most, and never for more than the median
// feature, so no dominant taxon can set a size as it sets the depth. Zeros need no special care.
func (q *question) typicalSizes(ctx context.Context, common []study.Row, depths []float64, threads int) ([]float64, error) {
	sizes, n, features := slices.Clone(depths), len(depths), len(common)
	fits := make([]sizeFit, features)
	for range sizeRounds {
		err := parallel.For(ctx, features, threads, func() func(int) {
			fit := q.null.NewFit()
			copy(fit.Sizes, sizes)
			var found []int32
			return func(i int) {
				found = q.gather(common[i], fit.Counts, found[:0])
				fit.Run(gampois.Vague)
				own := &fits[i]
				own.phi, own.counts, own.rates = fit.Phi, append(own.counts[:0], fit.Counts[:n]...), append(own.rates[:0], fit.Mean[:n]...)
				floats.Div(own.rates, sizes)
			}
		})
		if err != nil {
			return nil, err
		}
		phi := make([]float64, features)
		for i := range fits {
			phi[i] = fits[i].phi
		}
		least := vec.Median(phi)
		err = parallel.For(ctx, (n+sizesAtOnce-1)/sizesAtOnce, threads, func() func(int) {
			return func(part int) {
				from := part * sizesAtOnce
				solveSizes(sizes[from:min(from+sizesAtOnce, n)], depths[from:], fits, from, least)
			}
		})
		if err != nil {
			return nil, err
		}
		centred(sizes)
	}
	return sizes, nil
}

// sizeFit is a common feature's null fit: by sample, its counts, and its means over the sizes.
type sizeFit struct {
	counts, rates []float64
	phi           float64
}

// sizesAtOnce keep their part of every fit in the processor's cache.
const sizesAtOnce = 64

// solveSizes updates the sizes of the samples from first on.
func solveSizes(sizes, depths []float64, fits []sizeFit, first int, leastPhi float64) {
	for range sizeSteps {
		var sums [2][sizesAtOnce]float64
		seen, expected := sums[0][:len(sizes)], sums[1][:len(sizes)]
		for j := range sizes {
			seen[j], expected[j] = 1, 1/depths[j] // one imagined read keeps a size above zero
		}
		for _, fit := range fits {
			counts, rates, phi := fit.counts[first:][:len(sizes)], fit.rates[first:][:len(sizes)], max(fit.phi, leastPhi)
			for j, size := range sizes {
				w := 1 / (1 + phi*rates[j]*size)
				seen[j], expected[j] = seen[j]+w*counts[j], expected[j]+w*rates[j]
			}
		}
		floats.DivTo(sizes, seen, expected)
	}
}

// centred scales sizes, in place, to a geometric mean of 1.
func centred(sizes []float64) []float64 {
	floats.Scale(1/stat.GeometricMean(sizes, nil), sizes)
	return sizes
}
