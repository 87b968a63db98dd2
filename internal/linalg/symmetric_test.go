package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSymmetricAgreesWithGonum(t *testing.T) {
	near := func(what string, got, want float64) {
		t.Helper()
		if !(math.Abs(got-want) <= 1e-10) {
			t.Errorf("%s: got %v, want %v", what, got, want)
		}
	}
	rng := rand.New(rand.NewPCG(3, 4))
	for size := 1; size <= 20; size++ {
		random := func() (Symmetric, *mat.SymDense, []float64) {
			ours, theirs, v := NewSymmetric(size), mat.NewSymDense(size, nil), make([]float64, size)
			for range 2 * size {
				for k := range v {
					v[k] = rng.NormFloat64()
				}
				ours.AddOuter(0.5, v)
				theirs.SymRankOne(theirs, 0.5, mat.NewVecDense(size, v))
			}
			return ours, theirs, v
		}
		a, denseA, v := random()
		b, denseB, _ := random()
		a.Add(&b)
		denseA.AddSym(denseA, denseB)
		a.Factor()
		var quotient mat.Dense
		if err := quotient.Solve(denseA, denseB); err != nil {
			t.Fatal(err)
		}
		near("trace", a.TraceOfSolve(&b, make([]float64, size)), quotient.Trace())
		near("log determinant", a.LogDeterminant(), math.Log(mat.Det(denseA)))
		x := slices.Clone(v)
		a.Solve(x)
		for k, want := range v {
			near("solution", floats.Dot(mat.Row(nil, k, denseA), x), want)
		}
	}
}
