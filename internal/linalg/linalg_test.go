package linalg

import (
	"math"
	"testing"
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
