package scoretest

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/smooth"
)

// The two rearrangements have bulks of 1 and 3, so the widest is 1.5 times their mean.
func TestBatchInflationStopsAtTheWidestAndThenFades(t *testing.T) {
	u := &units{question: &question{}, x: [][]float64{{1, 0, 0}}, df: 1e-9}
	prior := Prior{Trend: smooth.Curve{X: []float64{0}, Y: []float64{0}}, DF: 1e9}
	for observed, want := range map[float64]float64{1: 1, 2.5: 1.25, 6: 1.5, 12: math.Pow(1.5, 0.25)} {
		common := []evidence{{values: []float64{math.Sqrt(observed), 1, math.Sqrt(3)}}}
		if got := u.batchInflation([][]float64{{0, 1, 0}, {0, 0, 1}}, common, &prior); math.Abs(got-want) > 1e-6 {
			t.Errorf("a bulk of %g gives %g, want %g", observed, got, want)
		}
	}
}
