package scoretest

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// histogram counts F statistics in bins that are 1/64 of an octave wide, from
// 2^-12 to 2^24, with one bin at each end for the rest.
type histogram [histogramBins]int32

const (
	binShift      = 52 - 6
	firstBin      = (1023 - 12) << 6
	histogramBins = 36<<6 + 1
)

func (h *histogram) add(f float64) {
	f *= 1 + 1e-6 // small counts give round numbers, which would sit on an edge and let rounding choose their bin
	h[min(max(int(math.Float64bits(f)>>binShift)-firstBin, 0), histogramBins-1)]++
}

func binEdge(bin int) float64 { return math.Float64frombits(uint64(bin+firstBin) << binShift) }

// Tail turns an F statistic into a p-value. It maps the surprise, -log p, that the F
// distribution gives to the surprise among rearrangements.
type Tail struct {
	Law      dist.F
	Surprise smooth.Curve
	Direct   smooth.Curve // the same surprise by the statistic itself, which spares all but the largest the F distribution
	Slope    float64      // at which Surprise goes on beyond its last knot: its mean slope, but never above the F distribution's
}

// Level is the p-value at which an interval ends.
const Level = 0.05

// smallestP keeps a p-value from printing as zero.
const smallestP = 1e-300

// minPool null statistics have five beyond p = 0.05. Where a tiny table gives fewer, the F distribution stands in for the rest.
const minPool = 100

// fitTail puts a knot wherever the share of larger values has halved, and at the largest. The
// real labels' own statistic counts as a larger one, as in any permutation test, and as many times as each null one is repeated.
func fitTail(h *histogram, total int, repeats float64, law dist.F) Tail {
	t := Tail{Law: law, Surprise: smooth.Curve{X: []float64{0}, Y: []float64{0}}, Slope: 1}
	statistics := []float64{0}
	beyond, next, lacking := total, total/2, float64(max(minPool-total, 0))
	for bin := 1; bin < histogramBins; bin++ {
		if beyond -= int(h[bin-1]); beyond == 0 {
			break
		}
		if beyond <= next || beyond == int(h[bin]) {
			nominal := -law.LogSurvival(binEdge(bin))
			seen := vec.LogOf((float64(total) + repeats + lacking) / (float64(beyond) + repeats + lacking*vec.ExpOf(-nominal)))
			t.Surprise.X, t.Surprise.Y = append(t.Surprise.X, nominal), append(t.Surprise.Y, seen)
			statistics = append(statistics, binEdge(bin))
			t.Slope, next = min(seen/nominal, 1), beyond/2
		}
	}
	for bin := 0; binEdge(bin) <= 256; bin += 12 { // knots an eighth apart leave errors of under 1% in p
		statistics = append(statistics, binEdge(bin))
	}
	slices.Sort(statistics)
	for _, f := range slices.Compact(statistics) {
		t.Direct.X, t.Direct.Y = append(t.Direct.X, f), append(t.Direct.Y, t.surprise(f))
	}
	return t
}

func (t *Tail) surprise(f float64) float64 {
	nominal := max(-t.Law.LogSurvival(f), 0)
	return t.Surprise.At(nominal) + t.Slope*max(nominal-t.Surprise.X[len(t.Surprise.X)-1], 0)
}

func (t *Tail) p(f float64) float64 {
	if f < t.Direct.X[len(t.Direct.X)-1] {
		return max(vec.ExpOf(-t.Direct.At(f)), smallestP)
	}
	return max(vec.ExpOf(-t.surprise(f)), smallestP)
}
