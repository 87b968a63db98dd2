// Package exact holds the tests that condition on a total count and sum over the
// ways to split it between two groups. Their time grows with the logarithm of
// the total, so billions of reads cost little more than thousands.
package exact

import (
	"math"
	"slices"
	"sort"
)

// MaxTotal is the largest total whose splits a float64 can tell apart.
const MaxTotal = 1 << 53

const (
	// tieTolerance counts terms this close, on the log scale, as equally probable,
	// so that rounding does not decide a tie. R's fisher.test uses the same.
	tieTolerance = 1e-7
	// negligible is the share of a sum that may be left out.
	negligible = 1e-13
	// underflow is the log of a ratio that a float64 cannot hold.
	underflow = -800
	// directTerms is the run of terms that is as cheap to add as to extrapolate.
	directTerms = 1024
	// A longer run is extrapolated from 2^halvings + 1 of its terms, if the last two
	// extrapolations agree to within extrapolationTolerance.
	halvings               = 5
	extrapolationTolerance = 1e-9
)

// series is a sequence of positive terms that is smooth in its index.
type series struct {
	logTerm func(a float64) float64
	ratio   func(a float64) float64 // of term a+1 to term a
	slopes  []slope                 // cover every index once
}

// slope is a run of indices over which the terms never rise from top to foot.
type slope struct{ top, foot float64 }

// newSeries spans the indices first to last. The terms may change direction only
// at the real numbers in turns, where ratio is 1.
func newSeries(logTerm, ratio func(float64) float64, first, last float64, turns ...float64) series {
	s := series{logTerm: logTerm, ratio: ratio}
	var ends []float64
	for _, turn := range turns {
		if end := math.Ceil(turn); end >= first && end < last {
			ends = append(ends, end)
		}
	}
	slices.Sort(ends)
	for _, end := range append(slices.Compact(ends), last) {
		if logTerm(first) >= logTerm(end) {
			s.slopes = append(s.slopes, slope{first, end})
		} else {
			s.slopes = append(s.slopes, slope{end, first})
		}
		first = end + 1
	}
	return s
}

// shareWithin returns the share of the whole sum that lies from index low to high.
func (s series) shareWithin(low, high float64) float64 {
	return s.share(func(sl slope) (slope, bool) {
		overlaps := max(sl.top, sl.foot) >= low && min(sl.top, sl.foot) <= high
		return slope{min(max(sl.top, low), high), min(max(sl.foot, low), high)}, overlaps
	})
}

// shareNoLikelier returns the share of the terms that are no larger than the observed one.
func (s series) shareNoLikelier(observed float64) float64 {
	limit := s.logTerm(observed) + tieTolerance
	return s.share(func(sl slope) (slope, bool) {
		step, terms := sl.step(), int(sl.length())+1
		skipped := sort.Search(terms, func(k int) bool { return s.logTerm(sl.top+step*float64(k)) <= limit })
		return slope{sl.top + step*float64(skipped), sl.foot}, skipped < terms
	})
}

// share returns the sum over the chosen part of each slope, divided by the whole sum.
func (s series) share(part func(slope) (slope, bool)) float64 {
	peak := math.Inf(-1)
	for _, sl := range s.slopes {
		peak = max(peak, s.logTerm(sl.top))
	}
	var chosen, whole float64
	for _, sl := range s.slopes {
		whole += s.sum(sl, peak)
		if piece, ok := part(sl); ok {
			chosen += s.sum(piece, peak)
		}
	}
	return min(chosen/whole, 1)
}

func (sl slope) step() float64   { return math.Copysign(1, sl.foot-sl.top) }
func (sl slope) length() float64 { return math.Abs(sl.foot - sl.top) }

// sum adds the terms of a slope, in units of exp(logUnit). It walks down from the
// top, in runs that double while extrapolation succeeds and halve when it fails,
// and stops once all that is left could not matter.
func (s series) sum(sl slope, logUnit float64) float64 {
	logTop := s.logTerm(sl.top)
	if !(logTop-logUnit > underflow) {
		return 0
	}
	step, left := sl.step(), sl.length()+1
	total, run := 0.0, float64(directTerms)
	for at := sl.top; left > 0; {
		term := func(k float64) float64 { return math.Exp(s.logTerm(at+step*k) - logTop) }
		first := term(0)
		if !(first*left > negligible*total) {
			break
		}
		part, ok := 0.0, false
		switch {
		case run <= directTerms:
			run = min(run, left)
			part, ok = first*s.add(at, step, int(run)), true
		case run < left:
			part, ok = extrapolate(term, run)
		}
		if !ok {
			run /= 2
			continue
		}
		total, at, left, run = total+part, at+step*run, left-run, 2*run
	}
	return math.Exp(logTop - logUnit + math.Log(total))
}

// add sums n falling terms from index at onwards, in units of the first.
func (s series) add(at, step float64, n int) float64 {
	term, total := 1.0, 1.0
	for k := 1; k < n && term*directTerms > negligible; k++ {
		if step > 0 {
			term *= s.ratio(at)
		} else {
			term /= s.ratio(at - 1)
		}
		at += step
		total += term
	}
	return total
}

// extrapolate sums term(0) to term(n-1), where n is a power of two, from a few of
// them. By the Euler-Maclaurin formula a trapezoid sum is a power series in the
// square of its stride. Romberg's method reads that series at stride 0 to get an
// integral; reading it at stride 1 gives the sum.
func extrapolate(term func(k float64) float64, n float64) (sum float64, ok bool) {
	first, last := term(0), term(n)
	var squares, estimates [halvings + 1]float64
	sampled, stride := (first+last)/2, n
	for level := range estimates {
		if level > 0 {
			stride /= 2
			for k := stride; k < n; k += 2 * stride {
				sampled += term(k)
			}
		}
		squares[level], estimates[level] = stride*stride, stride*sampled
		for k := level - 1; k >= 0; k-- { // Neville's scheme
			estimates[k] = estimates[k+1] + (estimates[k+1]-estimates[k])*(squares[level]-1)/(squares[k]-squares[level])
		}
	}
	return estimates[0] + (first-last)/2, math.Abs(estimates[0]-estimates[1]) <= extrapolationTolerance*estimates[0]
}
