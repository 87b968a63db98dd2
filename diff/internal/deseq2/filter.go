package deseq2

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// FilterThreshold does independent filtering (Bourgon, Gentleman and Huber 2010).
// It returns the mean below which features are best left out of the
// Benjamini-Hochberg adjustment at the given level: the lowest of 50 quantiles
// whose number of hits is within one residual deviation of the smoothed peak.
// A NaN in p is no test.
func FilterThreshold(means, p []float64, level float64) float64 {
	const (
		candidates = 50
		fewHits    = 10 // up to which the curve is noise, and nothing is filtered
	)
	thresholds := candidateThresholds(means, candidates)
	type test struct{ p, mean float64 }
	var promising []test
	tested := make([]int, candidates+1) // at first, by the number of thresholds passed
	for i, mean := range means {
		if !math.IsNaN(p[i]) {
			tested[passed(thresholds, mean)]++
		}
		if p[i] < level {
			promising = append(promising, test{p[i], mean})
		}
	}
	slices.SortFunc(promising, func(a, b test) int { return cmp.Compare(a.p, b.p) })
	hits := make([]float64, candidates)
	for k := candidates - 1; k >= 0; k-- {
		rank := 0.0
		for _, t := range promising {
			if t.mean >= thresholds[k] {
				if rank++; t.p*float64(tested[k+1]) < level*rank {
					hits[k] = rank
				}
			}
		}
		tested[k] += tested[k+1]
	}
	if floats.Max(hits) <= fewHits {
		return thresholds[0]
	}
	curve := lowess(hits, candidates/5)
	squares, count := 0.0, 0.0
	for k, h := range hits {
		if h > 0 {
			squares, count = squares+(h-curve[k])*(h-curve[k]), count+1
		}
	}
	enough := floats.Max(curve) - math.Sqrt(squares/count)
	return thresholds[max(slices.IndexFunc(hits, func(h float64) bool { return h > enough }), 0)]
}

// passed counts the ascending thresholds that mean reaches.
func passed(thresholds []float64, mean float64) (count int) {
	for left := len(thresholds) + 1; left > 1; left -= left / 2 {
		next := count + left/2
		if mean >= thresholds[next-1] {
			count = next
		}
	}
	return count
}

// candidateThresholds are evenly spaced quantiles, from the share of zeros to 0.95.
func candidateThresholds(means []float64, count int) []float64 {
	// Sparse tables have many tied means, which rounding must not part.
	const rounding = 1e-12
	last := len(means) - 1
	lowest, highest := float64(floats.Count(func(m float64) bool { return m == 0 }, means))/float64(len(means)), 0.95
	if lowest >= highest {
		highest = 1
	}
	thresholds := floats.Span(make([]float64, count), lowest, highest)
	var ranks []int
	for k := range thresholds {
		thresholds[k] *= float64(last)
		ranks = append(ranks, int(thresholds[k]), min(int(thresholds[k])+1, last))
	}
	ordered := slices.Clone(means)
	vec.SelectAll(ordered, slices.Sorted(slices.Values(ranks)))
	for k, position := range thresholds {
		below, above := ordered[ranks[2*k]], ordered[ranks[2*k+1]]
		thresholds[k] = (below + (position-math.Floor(position))*(above-below)) * (1 - rounding)
	}
	return thresholds
}

// lowess smooths evenly spaced values by robust local lines through so many
// neighbours (Cleveland 1979, J Am Stat Assoc 74:829).
func lowess(y []float64, neighbours int) []float64 {
	const robustRounds = 3
	n := len(y)
	curve, residuals, trust := make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n)
	for round := 0; ; round++ {
		for k := range y {
			bandwidth := max(neighbours/2, neighbours-1-k, neighbours-n+k)
			var sums moments
			for j := max(k-bandwidth, 0); j < min(k+bandwidth, n); j++ {
				sums.add(trust[j]*smooth.Tricube(float64(j-k), float64(bandwidth)), float64(j-k), y[j])
			}
			// A line needs its points spread over more than a thousandth of the range.
			switch spread := math.Sqrt(sums.xx*sums.w-sums.x*sums.x) / sums.w; {
			case sums.w == 0:
				curve[k] = y[k]
			case spread > float64(n-1)/1000:
				curve[k] = sums.line().intercept
			default:
				curve[k] = sums.y / sums.w
			}
			residuals[k] = math.Abs(y[k] - curve[k])
		}
		scale := 6 * vec.Median(slices.Clone(residuals))
		if round == robustRounds || scale <= 1e-7*floats.Sum(residuals)/float64(n) {
			return curve
		}
		for k, residual := range residuals {
			u := min(residual/scale, 1)
			trust[k] = (1 - u*u) * (1 - u*u)
		}
	}
}
