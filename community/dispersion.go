package community

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
)

// dispersion tests whether samples lie farther from their group's centre in some
// groups than in others (Anderson 2006). The centre is the full model's fit. It
// returns nil where groups are too small to have a spread apart from their centre.
func dispersion(ctx context.Context, c *communities, quieted []float64, q *design.Question, parts []comparison, opts Options) (*Index, error) {
	n := len(q.Samples)
	model := linalg.Span(matrixColumns(q, index.All(len(q.Columns)), weighting{}))
	residuals, err := c.gower(ctx, index.All(n), weighting{}, model)
	if err != nil {
		return nil, err
	}
	pull := centrePull(residuals, model, independentUnits(q))
	if slices.Max(q.Groups.MedianBy(pull)) >= 0.5-negligible {
		return nil, nil
	}

	// A distance that is not Euclidean can give a negative square; vegan also takes its size.
	classical, unbiased := make(numbers, n), make([]float64, n)
	for j, square := range residuals.diagonal() {
		if pull[j] > 1-negligible { // a centre of its own, which the model absorbs again in the test
			continue
		}
		classical[j] = math.Sqrt(math.Abs(square))
		square = math.Abs(square) / (1 - pull[j])
		if quieted != nil { // or deeper samples would lie closer together
			square += max(quieted[j], 0)
		}
		unbiased[j] = math.Sqrt(square)
	}
	tested := decorrelate(unbiased, pull, model)

	index := &Index{Name: "distance_to_centre", Title: "Dispersion", Values: unbiased}
	for j := range unbiased {
		if pull[j] > 1-negligible {
			index.Values[j] = math.NaN()
		}
	}
	return index, index.runTests(q, parts, func(part comparison) (Test, error) {
		test, _, err := part.partition(ctx, classical)
		if err == nil {
			err = part.permute(ctx, tested, opts, &test)
		}
		return test, err
	})
}

// centrePull returns the share of each sample's variance that is lost because it
// helped to place its own centre: 1/n in a group of n independent samples (Stier,
// Geange, Hanson and Bolker 2013), and more where samples share a subject.
func centrePull(residuals square, model linalg.Basis, units [][]int) []float64 {
	n := residuals.n
	// What the residuals keep of a variance of 1 within subjects, and between them.
	keptWithin, keptBetween := make([]float64, n), make([]float64, n)
	for j := range keptWithin {
		keptWithin[j] = 1 - model.Leverage(j)
	}
	shareWithin := 1.0
	if len(units) < n {
		within, indicator := 0.0, make([]float64, n)
		for _, unit := range units {
			clear(indicator)
			for _, i := range unit {
				indicator[i] = 1
				within += residuals.at(i, i)
				for _, j := range unit {
					within -= residuals.at(i, j) / float64(len(unit))
				}
			}
			model.Remove(indicator)
			for j, x := range indicator {
				keptBetween[j] += x * x
			}
		}
		within /= float64(n - len(units))
		excess := trace(residuals, n) - within*floats.Sum(keptWithin)
		if kept := floats.Sum(keptBetween); excess > 0 && kept > negligible {
			shareWithin = within / (within + excess/kept)
		}
	}
	pull := make([]float64, n)
	for j := range pull {
		pull[j] = 1 - shareWithin*keptWithin[j] - (1-shareWithin)*keptBetween[j]
	}
	return pull
}

// decorrelate widens the distances around their fitted means. Those of one group
// share a centre, so they differ less than independent ones would, by the factor
// (1 - 2·pull)/(1 - pull), and the test would take that for precision. The jackknife
// test of variances (Miller 1968) widens by the same factor.
func decorrelate(distances, pull []float64, model linalg.Basis) numbers {
	const largestPull = 0.4 // the factor has a pole at 1/2, which stray samples may pass
	deviations := slices.Clone(distances)
	model.Remove(deviations)
	for j := range deviations {
		h := min(pull[j], largestPull)
		deviations[j] *= h / (1 - 2*h)
	}
	model.Remove(deviations) // unequal factors must not move the fitted means
	floats.Add(deviations, distances)
	return deviations
}
