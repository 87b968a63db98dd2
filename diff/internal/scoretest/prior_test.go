package scoretest

import (
	"testing"

	"github.com/wastenot-bio/wastenot/internal/smooth"
)

// Two subjects in whom a feature is on or off have the same contrast, however much their samples scatter.
func TestContrastsThatAgreeDoNotHideTheScatterOfTheirSamples(t *testing.T) {
	u := &units{question: &question{within: true}, x: make([][]float64, 1), df: 1}
	prior := Prior{Trend: smooth.Curve{X: []float64{0}, Y: []float64{-5}}, DF: 3}
	if got := prior.line(u, &evidence{squares: 100, total: 50, scatter: 4}).at(100); got != 3 {
		t.Errorf("the variance is %g, want three quarters of the scatter", got)
	}
}
