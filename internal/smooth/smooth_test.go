package smooth

import (
	"math"
	"testing"
)

func TestLinesFollowACurveAndStayLevelBeyondIt(t *testing.T) {
	var x, y []float64
	for i := range 500 {
		x = append(x, float64(i)/250)
		y = append(y, math.Sin(x[i])+0.3*float64(i%2*2-1))
	}
	c := Lines(x, y)
	for _, at := range []float64{0.1, 0.7, 1.2, 1.9} {
		if got := c.At(at); math.Abs(got-math.Sin(at)) > 0.03 {
			t.Errorf("%g at %g, want %g", got, at, math.Sin(at))
		}
	}
	if c.At(-5) != c.At(0) || c.At(9) != c.At(2) {
		t.Error("it goes on beyond the data")
	}
}

func TestLinesOfFewOrTiedPointsAreTheirMean(t *testing.T) {
	tied, values := make([]float64, 50), make([]float64, 50)
	values[0] = 100
	if few, same := Lines([]float64{1, 2}, []float64{1, 3}).At(0), Lines(tied, values).At(1); few != 2 || math.Abs(same-2) > 1e-12 {
		t.Errorf("%g and %g, want 2", few, same)
	}
}
