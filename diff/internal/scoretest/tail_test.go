package scoretest

import (
	"testing"

	"github.com/wastenot-bio/wastenot/dist"
)

// R's qf(0.95, 1, 6) is 5.99, and the pool alone would give 60.
func TestTwoStrayValuesDoNotSetATinyTablesCriticalValue(t *testing.T) {
	var h histogram
	for i := range 46 {
		h.add(float64(i) / 15)
	}
	h.add(60)
	h.add(90)
	if got := fitTail(&h, 48, 1, dist.F{DF1: 1, DF2: 6}).Critical; got < 3 || got > 20 {
		t.Errorf("critical value %g", got)
	}
}
