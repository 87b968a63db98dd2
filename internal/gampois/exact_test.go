package gampois

import (
	"math"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/reference"
)

func started(columns [][]float64, counts, sizes []float64) *Exact {
	r := NewRegression(columns)
	r.ScalePenalty(0)
	e := r.NewExact()
	copy(e.Counts, counts)
	copy(e.Sizes, sizes)
	e.Start()
	return e
}

func mode(s Shared, prior Prior) float64 {
	start, _ := s.Rough()
	return s.Dispersion(prior, 1e-8, start, 1e6)
}

func TestExactEstimatesMatchEdgeR(t *testing.T) {
	r := reference.Load(t, "testdata/r.txt")
	for i, counts := range r["counts"] {
		e := started(r["columns"], counts, r["sizes"][0])
		e.Coefficients(0.4)
		reference.CheckAll(t, "means", e.Mean[:len(counts)], r["means"][i], 1e-6)
		for k, prior := range []Prior{Flat, {math.Log(0.2), 0.5}} {
			if got, want := mode(Shared{e}, prior), r["phi"][i][k]; !(math.Abs(got-want) <= 5e-4*want+1e-5) { // R's search stops at 6e-6
				t.Errorf("feature %d, prior %v: dispersion %g, want %g", i, prior, got, want)
			}
		}
	}
}

func TestGroupsFittedApartAreOneRegression(t *testing.T) {
	ones, sizes := slices.Repeat([]float64{1}, 7), []float64{1, 2, 0.5, 1, 3, 1, 0.2}
	counts := []float64{0, 40, 3, 900, 150, 0, 77}
	whole := started([][]float64{ones, {0, 0, 0, 1, 1, 1, 1}}, counts, sizes)
	apart := Shared{started([][]float64{ones[:3]}, counts[:3], sizes[:3]), started([][]float64{ones[3:]}, counts[3:], sizes[3:])}
	reference.Check(t, "dispersion", mode(apart, Flat), mode(Shared{whole}, Flat), 2e-4)
}

func TestDispersionIsFoundFromAnyStartAndStopsAtItsBounds(t *testing.T) {
	ones := slices.Repeat([]float64{1}, 5)
	of := func(counts ...float64) Shared { return Shared{started([][]float64{ones}, counts, ones)} }
	for _, s := range []Shared{of(0, 0, 0, 0, 5000), of(1e6, 1.01e6, 0.99e6, 1e6, 1.02e6), of(0, 1, 9, 2, 4)} {
		want := mode(s, Flat)
		for _, start := range []float64{1e-8, 1, 1e6} {
			reference.Check(t, "from afar", s.Dispersion(Flat, 1e-8, start, 1e6), want, 5e-4)
		}
		reference.Check(t, "ceiling", s.Dispersion(Flat, 1e-8, 1, want/3), want/3, 1e-12)
	}
	reference.Check(t, "constant counts", of(7, 7, 7, 7, 7).Dispersion(Flat, 1e-4, 1, 1e6), 1e-4, 0)
}

func TestFewSamplesForEachCoefficientConverge(t *testing.T) {
	ones := slices.Repeat([]float64{1}, 8)
	pairs := [][]float64{ones, {0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 0, 0}, {0, 0, 0, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 0, 0, 1, 1}}
	for i := range 3000 {
		rng, counts := random.Stream(1, i), make([]float64, 8)
		for j := range counts {
			counts[j] = float64(j%2 + rng.IntN(3+i%30))
		}
		counts[0]++
		e := started(pairs, counts, ones)
		if phi := mode(Shared{e}, Flat); phi > 1e-3 {
			before, _ := e.profile(phi / 1.003)
			if after, _ := e.profile(phi * 1.003); !(before > 0 && after < 0) {
				t.Errorf("%v: the slope is %g just below %g, and %g just above", counts, before, phi, after)
			}
		}
	}
}
