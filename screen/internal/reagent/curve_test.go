package reagent

import (
	"math"
	"testing"
)

// The marginal likelihood is checked against a sum over a grid, of the distribution as it is defined.
func TestEvidenceMatchesQuadrature(t *testing.T) {
	counts := []float64{0, 3, 9, 0, 41, 17, 120, 2, 66, 0, 5, 250, 12, 30, 1, 8, 0, 75, 22, 4}
	expected := []float64{1, 2, 20, 4, 25, 9, 70, 5, 90, 2, 3, 110, 30, 14, 6, 5, 1, 40, 50, 2}
	var cells []cell
	for j, y := range counts {
		if y == 0 {
			cells = append(cells, cell{logOver: math.Log(expected[j]), low: 1})
		} else {
			cells = append(cells, cell{logOver: math.Log(expected[j] / y), width: math.Log1p(1 / y)})
		}
	}
	const step = 0.02
	sum := 0.0
	for level := -5.0; level < 5; level += step {
		for steepness := step / 2; steepness < 6; steepness += step {
			density := steepness * math.Exp(-steepness) * step * step
			for j, y := range counts {
				atLeast := func(y float64) float64 { return 1 / (1 + math.Exp(-level)*math.Pow(y/expected[j], steepness)) }
				density *= atLeast(y) - atLeast(y+1)
			}
			sum += density
		}
	}
	want := math.Log(sum / math.Sqrt(2*math.Pi) / math.Sqrt(2*math.Pi)) // fit drops a factor of √2π for each parameter
	for _, start := range []curve{{levels: []float64{0}, steepness: 1}, {levels: []float64{-12}, steepness: 9}} {
		if got := new(fitter).fit(&start, cells, vague); math.Abs(got-want) > 0.05 {
			t.Errorf("got %g, want %g", got, want)
		}
	}
}
