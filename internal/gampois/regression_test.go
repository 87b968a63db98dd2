package gampois

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
)

func TestBlocksGiveTheFitOfTheirColumns(t *testing.T) {
	const samples, blocks = 30, 7
	rng, members := random.Stream(1, 0), make([][]int, blocks)
	columns := make([][]float64, blocks+2) // a constant, a number, and an indicator of each block
	for k := range columns {
		columns[k] = make([]float64, samples)
	}
	for j := range samples {
		members[j%blocks] = append(members[j%blocks], j)
		columns[0][j], columns[1][j], columns[2+j%blocks][j] = 1, rng.NormFloat64(), 1
	}
	dense, blocked := NewRegression(columns).NewFit(), NewBlocked(columns, members).NewFit()
	for j := range samples {
		size, count := math.Exp(rng.NormFloat64()), float64(rng.IntN(50)*(j%blocks))
		dense.Sizes[j], dense.Counts[j], blocked.Sizes[j], blocked.Counts[j] = size, count, size, count
	}
	held := Prior{Mean: -1, Variance: 1e-9}
	dense.Run(held)
	blocked.Run(held)
	if len(blocked.Axes) != 1 || blocked.Rank() != dense.Rank() {
		t.Fatalf("%d axes, and a rank of %d for %d", len(blocked.Axes), blocked.Rank(), dense.Rank())
	}
	for j, want := range dense.Mean[:samples] {
		if math.Abs(blocked.Mean[j]/want-1) > 0.02 {
			t.Errorf("sample %d has the mean %g, want %g", j, blocked.Mean[j], want)
		}
	}
}
