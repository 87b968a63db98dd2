package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSpanDropsADependentColumnWhateverItsUnit(t *testing.T) {
	for _, unit := range []float64{1e-12, 1, 1e12} {
		q := Span([][]float64{{1, 1, 1, 1}, {0, 0, unit, unit}, {3, 3, 5, 5}, {1, 2, 3, 5}})
		if len(q) != 3 {
			t.Fatalf("unit %g: %d axes, want 3", unit, len(q))
		}
		// Two groups of two with a common slope: 1/2 plus the squared deviation's share of 2.5.
		for i, want := range []float64{0.6, 0.6, 0.9, 0.9} {
			if got := q.Leverage(i); math.Abs(got-want) > 1e-12 {
				t.Errorf("unit %g: leverage %d is %g, want %g", unit, i, got, want)
			}
		}
	}
}

func TestCholeskySolvesAsGonumDoes(t *testing.T) {
	a := mat.NewSymDense(3, []float64{4, 1, -2, 1, 3, 0.5, -2, 0.5, 6})
	c := NewCholesky(3)
	for i := range 3 {
		for j := range c.Row(i) {
			c.Row(i)[j] = a.At(i, j)
		}
	}
	got := []float64{1, -2, 3}
	var want mat.VecDense
	if err := want.SolveVec(a, mat.NewVecDense(3, []float64{1, -2, 3})); err != nil {
		t.Fatal(err)
	}
	c.Factor()
	c.Solve(got)
	if !floats.EqualApprox(got, want.RawVector().Data, 1e-13) {
		t.Errorf("got %v, want %v", got, want.RawVector().Data)
	}
}
