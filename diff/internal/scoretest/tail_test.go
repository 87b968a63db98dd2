package scoretest

import (
	"slices"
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
	if tail := fitTail(&h, 48, 1, dist.F{DF1: 1, DF2: 6}); tail.p(3) < Level || tail.p(20) > Level {
		t.Errorf("p is %g at 3, and %g at 20", tail.p(3), tail.p(20))
	}
}

func TestAnArrangementIsDroppedOnlyIfItStandsOut(t *testing.T) {
	usual, higher, wild := slices.Repeat([]float64{1}, 400), slices.Repeat([]float64{1.05}, 400), slices.Repeat([]float64{1.3}, 400)
	if kept := byFeature(usual, higher).tamest(1); len(kept) != 2 {
		t.Errorf("%d of two similar arrangements are kept", len(kept))
	}
	if kept := byFeature(wild, usual).tamest(1); len(kept) != 1 || kept[0] != 1 {
		t.Errorf("%d are kept beside a wild one", len(kept))
	}
}

func byFeature(first, second []float64) (null nullStatistics) {
	for i := range first {
		null = append(null, []float64{first[i], second[i]})
	}
	return null
}
