package main

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/fdr"
)

const (
	tPermutations = 10_000
	// A feature is settled once this many permutations reach it (Besag and Clifford 1991).
	tEnough = 100
)

// permutationT is the paper's baseline: Welch's t against shuffled labels. With
// classes of equal size, |t| ranks shuffles as the difference of the two sums does.
func permutationT(_ context.Context, table matrix, seed uint64) ([]float64, error) {
	n := len(table[0])
	rng := rand.New(rand.NewPCG(seed, 0))
	signs := make(matrix, tPermutations) // the first are the real classes
	for b := range signs {
		signs[b] = make([]float64, n)
		for j := range signs[b] {
			signs[b][j] = float64(1 - 2*(2*j/n))
		}
		if b > 0 {
			rng.Shuffle(n, func(i, j int) { signs[b][i], signs[b][j] = signs[b][j], signs[b][i] })
		}
	}
	p := make([]float64, len(table))
	for i, row := range table {
		observed := math.Abs(floats.Dot(signs[0], row)) - 1e-12*floats.Sum(row) // ties count
		reached, tried := 0, 0
		for ; tried < len(signs) && reached < tEnough; tried++ {
			if math.Abs(floats.Dot(signs[tried], row)) >= observed {
				reached++
			}
		}
		p[i] = float64(reached) / float64(tried)
	}
	return fdr.BenjaminiHochberg(p), nil
}
