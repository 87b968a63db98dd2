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
	counts, rates, phi := make([]float64, n*features), make([]float64, n*features), make([]float64, features)
	for range sizeRounds {
		err := parallel.For(ctx, features, threads, func() func(int) {
			fit := q.null.NewFit()
			copy(fit.Sizes, sizes)
			var found []int32
			return func(i int) {
				found = q.gather(common[i], fit.Counts, found[:0])
				fit.Run(gampois.Vague)
				phi[i] = fit.Phi
				for j, size := range sizes {
					counts[j*features+i], rates[j*features+i] = fit.Counts[j], fit.Mean[j]/size
				}
			}
		})
		if err != nil {
			return nil, err
		}
		least := vec.Median(slices.Clone(phi))
		for i := range phi {
			phi[i] = max(phi[i], least)
		}
		err = parallel.For(ctx, n, threads, func() func(int) {
			return func(j int) {
				sizes[j] = solveSize(counts[j*features:][:features], rates[j*features:][:features], phi, sizes[j], depths[j])
			}
		})
		if err != nil {
			return nil, err
		}
		centred(sizes)
	}
	return sizes, nil
}

func solveSize(counts, rates, phi []float64, size, depth float64) float64 {
	for range sizeSteps {
		seen, expected := 1.0, 1/depth // one imagined read keeps a size above zero
		for i, rate := range rates {
			w := 1 / (1 + phi[i]*rate*size)
			seen, expected = seen+w*counts[i], expected+w*rate
		}
		size = seen / expected
	}
	return size
}

// centred scales sizes, in place, to a geometric mean of 1.
func centred(sizes []float64) []float64 {
	floats.Scale(1/stat.GeometricMean(sizes, nil), sizes)
	return sizes
}
