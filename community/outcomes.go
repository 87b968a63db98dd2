package community

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
)

// presence has one outcome: being seen.
type presence struct{}

func (presence) values() []float64 { return []float64{1} }

func (presence) chances(dst []float64, count, total, depth float64) (int, []float64) {
	return 0, append(dst, chanceSeen(count, total, depth))
}

// chanceSeen is the chance that depth reads drawn from total include one of count.
func chanceSeen(count, total, depth float64) float64 {
	const (
		certain = 38 // with this many reads expected, the chance of none is lost in rounding
		fewer   = 64 // factors than this are quicker than a logarithm of the probability
	)
	switch {
	case count > total-depth || count*depth > certain*total:
		return 1
	case count > fewer:
		return -math.Expm1(dist.Hypergeometric{Total: total, Marked: count, Draws: depth}.LogProb(0))
	}
	missed := 1.0
	for k := 0.0; k < count; k++ {
		missed *= (total - depth - k) / (total - k)
	}
	return 1 - missed
}

// grid is rising counts from 0 to the common depth. A rarefied count between two of them
// gives its chance to both, in the shares that keep its mean. That is done alike to every
// sample, so a mean over the grid is as free of depth as one over all counts.
type grid []float64

const (
	// gridStep is the spacing, in standard deviations of a rarefied count, so the smallest
	// counts are all there. Only a branch on which two samples differ by about their
	// sampling noise feels the grid, and its term grows by under a sixth of that noise.
	gridStep = 1.5
	// gridSize bounds the cost at great depths, where the steps are then under 1/150 of the depth.
	gridSize = 256
	// rareOutcome is the chance, beside that of all that are not zero, below which one is dropped.
	rareOutcome = 1e-4
)

func newGrid(depth float64) grid {
	step := max(gridStep, math.Pi*math.Sqrt(depth)/gridSize)
	g := grid{0}
	for x := 0.0; x < depth; g = append(g, x) {
		x = min(x+max(math.Floor(step*math.Sqrt(x*(1-x/depth))), 1), depth)
	}
	return g
}

func (g grid) values() []float64 { return g[1:] }

func (g grid) chances(dst []float64, count, total, depth float64) (first int, grown []float64) {
	var buffer [12 * normalDeviation]float64
	low, step, weights := rarefied(buffer[:0], count, total, depth)

	// dst[base+k] is for g[first+k]. The count x lies from g[at] to g[at+1].
	first, _ = slices.BinarySearch(g, low)
	first = max(first-1, 0)
	base, at := len(dst), first
	dst = append(dst, 0, 0)
	for k, weight := range weights {
		x := min(low+float64(k)*step, depth)
		for ; x > g[at+1]; at++ {
			dst = append(dst, 0)
		}
		upper := weight * (x - g[at]) / (g[at+1] - g[at])
		dst[len(dst)-2] += weight - upper
		dst[len(dst)-1] += upper
	}

	run, all := dst[base:], floats.Sum(weights)
	if first == 0 {
		run, first = run[1:], 1
	}
	seen := floats.Sum(run)
	for ; run[0] < rareOutcome*seen; first++ {
		run = run[1:]
	}
	for run[len(run)-1] < rareOutcome*seen {
		run = run[:len(run)-1]
	}
	floats.Scale(seen/all/floats.Sum(run), run)
	return first - 1, append(dst[:base], run...)
}

const (
	// From this standard deviation on, a count is normal to within the grid's own error,
	normalDeviation = 5
	// and it is taken at steps of half of one, this many each way.
	normalReach = 9
)

var normalWeights = func() (weights []float64) {
	for k := -normalReach; k <= normalReach; k++ {
		weights = append(weights, math.Exp(-float64(k*k)/8))
	}
	return weights
}()

// rarefied returns weights in proportion to the chances that rarefying leaves
// the counts low, low + step and so on. It may use the buffer.
func rarefied(buffer []float64, count, total, depth float64) (low, step float64, weights []float64) {
	mean := count / total * depth
	if total <= depth {
		return mean, 0, append(buffer, 1)
	}
	if deviation := math.Sqrt(mean * (1 - count/total) * (total - depth) / (total - 1)); deviation >= normalDeviation {
		return mean - normalReach*deviation/2, deviation / 2, normalWeights
	}
	// From the mode outward, each chance is a simple multiple of the last.
	mode, rest := dist.Hypergeometric{Total: total, Marked: count, Draws: depth}.Mode(), total-count-depth
	floor := rareOutcome / 10 * min(mean, 1)
	for k, w := mode, 1.0; w > floor; k-- {
		buffer, low = append(buffer, w), k
		w *= k * (rest + k) / ((count - k + 1) * (depth - k + 1))
	}
	slices.Reverse(buffer)
	for k, w := mode, 1.0; ; k++ {
		if w *= (count - k) * (depth - k) / ((k + 1) * (rest + k + 1)); w <= floor {
			return low, 1, buffer
		}
		buffer = append(buffer, w)
	}
}
