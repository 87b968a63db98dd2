package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/dist"
)

// histogram counts statistics in bins that are 1/128 of an octave wide, from
// 2^-6 to 2^12, with one bin at each end for the rest.
type histogram [histogramBins]int32

const (
	binShift      = 52 - 7
	firstBin      = (1023 - 6) << 7
	histogramBins = 18<<7 + 1
)

func (h *histogram) add(t float64) {
	h[min(max(int(math.Float64bits(math.Abs(t))>>binShift)-firstBin, 0), histogramBins-1)]++
}

func binEdge(bin int) float64 { return math.Float64frombits(uint64(bin+firstBin) << binShift) }

func (h *histogram) merge(other *histogram) {
	for bin, count := range other {
		h[bin] += count
	}
}

func (h *histogram) total() (total float64) {
	for _, count := range h {
		total += float64(count)
	}
	return total
}

// Tail maps the surprise, -log p, that Student's t gives a statistic to its surprise among rearrangements.
type Tail struct {
	Surprise Curve
	Growth   float64 // the power by which it goes on beyond the last knot
}

const (
	// A tail probability that rests on 30 values is known to within a fifth.
	minTailCount = 30
	// Knots lie at least this factor apart in probability, which smooths over chance.
	knotRatio = 2
	// The tail is continued at the power that it showed over this much surprise before its end.
	growthSpan = 4
	// No tail is taken to fall more slowly than an exponential one, whose surprise
	// grows as the square root of a normal tail's.
	minGrowth = 0.5
	// The rearrangements may at most square the p-value of Student's t. Only tables
	// with less than counting noise would go further.
	maxSurpriseGain = 2
)

func nominalSurprise(t, df float64) float64 {
	return max(-math.Ln2-dist.StudentsT{DF: df}.LogSurvival(math.Abs(t)), 0)
}

func fitTail(h *histogram, df float64) Tail {
	tail := Tail{Surprise: Curve{X: []float64{0}, Y: []float64{0}}, Growth: 1}
	total := h.total()
	if total < 2*minTailCount { // only the choice between two scores can be corrected, by Bonferroni's rule
		tail.Surprise = Curve{X: []float64{0, math.Ln2, 2}, Y: []float64{0, math.Ln2 / 2, 2 - math.Ln2}}
		return tail
	}
	beyond, next := total, 0.9*total
	for bin := 1; bin < histogramBins; bin++ {
		beyond -= float64(h[bin-1])
		last := beyond > 0 && beyond == float64(h[bin])
		if beyond == 0 || beyond > next && !last {
			continue
		}
		nominal, seen := nominalSurprise(binEdge(bin), df), math.Log(total/beyond)
		if beyond < minTailCount { // so few values can show that the tail is heavier than it looked, but not lighter
			seen = min(seen, tail.surprise(nominal))
		}
		tail.Surprise.X, tail.Surprise.Y = append(tail.Surprise.X, nominal), append(tail.Surprise.Y, seen)
		if beyond >= minTailCount {
			tail.setGrowth()
		}
		next = max(beyond/knotRatio, beyond-0.1*total)
	}
	tail.setGrowth()
	return tail
}

func (tail *Tail) setGrowth() {
	x, y := tail.Surprise.X, tail.Surprise.Y
	last := len(x) - 1
	from := last
	for from > 1 && y[from-1] > max(y[last]-growthSpan, 2) {
		from--
	}
	if from < last {
		tail.Growth = min(max(math.Log(y[last]/y[from])/math.Log(x[last]/x[from]), minGrowth), 1)
	}
}

// surprise never rises faster than Student's t's beyond the last knot.
func (tail *Tail) surprise(nominal float64) float64 {
	surprise := tail.Surprise.at(nominal)
	if end := tail.Surprise.X[len(tail.Surprise.X)-1]; nominal > end && end > 0 {
		surprise += min(surprise, end) * (math.Pow(nominal/end, tail.Growth) - 1)
	}
	return surprise
}

// p is the two-sided p-value of a statistic.
func (tail *Tail) p(t, df float64) float64 {
	nominal := nominalSurprise(t, df)
	return max(math.Exp(-min(tail.surprise(nominal), maxSurpriseGain*nominal)), smallestP)
}

// smallestP keeps a p-value from printing as zero.
const smallestP = 1e-300
