package fdr

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/reference"
)

func TestMatchesR(t *testing.T) {
	r := reference.Load(t, "testdata/r.txt")
	reference.CheckAll(t, "BH", BenjaminiHochberg(r["p"][0]), r["bh"][0], 1e-11)
	// R finds the spline's degrees of freedom to about four digits.
	q, _ := Storey(r["p"][0])
	reference.CheckAll(t, "Storey", q, r["storey"][0], 1e-4)
}

func TestStoreyFallsBackToBenjaminiHochberg(t *testing.T) {
	for _, p := range [][]float64{{math.NaN()}, {0.1, 0.3}, {1, 1, 0.01}} {
		q, share := Storey(p)
		reference.CheckAll(t, "q and share", append(q, share), append(BenjaminiHochberg(p), 1), 0)
	}
}

func TestSimes(t *testing.T) {
	// In order, the three give 0.03·3/1, 0.04·3/2 and 0.5·3/3.
	reference.Check(t, "combined p", Simes([]float64{0.5, 0.03, 0.04}), 0.06, 1e-15)
}

func BenchmarkBenjaminiHochbergMillion(b *testing.B) {
	p, rng := make([]float64, 1e6), random.Stream(1, 0)
	for i := range p {
		p[i] = rng.Float64()
	}
	for b.Loop() {
		BenjaminiHochberg(p)
	}
}
