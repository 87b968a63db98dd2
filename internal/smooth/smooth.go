// Package smooth draws curves through points.
package smooth

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Tricube is the weight of a point at some distance in a local regression (Cleveland 1979).
func Tricube(distance, bandwidth float64) float64 {
	if distance == 0 {
		return 1
	}
	u := min(math.Abs(distance)/bandwidth, 1)
	v := 1 - u*u*u
	return v * v * v
}

// Curve is linear between its knots, whose X ascend, and level beyond them.
type Curve struct{ X, Y []float64 }

// At is the curve's value at x.
func (c Curve) At(x float64) float64 {
	k, _ := slices.BinarySearch(c.X, x)
	if k == 0 || k == len(c.X) {
		return c.Y[min(k, len(c.X)-1)]
	}
	return c.Y[k-1] + (c.Y[k]-c.Y[k-1])*(x-c.X[k-1])/(c.X[k]-c.X[k-1])
}

const (
	trendKnots = 16
	// A local line through 40 points adds about a tenth to the variance about it.
	minTrendWindow = 40
	trendSpan      = 0.4
)

// Lines smooths y on x by local lines with tricube weights (Cleveland 1979).
// With too few points for a slope it is their mean.
func Lines(x, y []float64) (c Curve) {
	if len(x) < minTrendWindow/2 {
		return Curve{[]float64{0}, []float64{stat.Mean(y, nil)}}
	}
	sorted := slices.Sorted(slices.Values(x))
	window := min(max(int(trendSpan*float64(len(x))), minTrendWindow), len(x))
	weights := make([]float64, len(x))
	left := 0
	for k := range trendKnots {
		knot := sorted[(2*k+1)*len(x)/(2*trendKnots)]
		if k == 0 || k == trendKnots-1 {
			knot = sorted[k/(trendKnots-1)*(len(x)-1)]
		}
		if len(c.X) > 0 && knot == c.X[len(c.X)-1] {
			continue
		}
		for left+window < len(x) && sorted[left+window]-knot < knot-sorted[left] {
			left++
		}
		reach := 1.01*max(knot-sorted[left], sorted[left+window-1]-knot) + 1e-9
		for i, v := range x {
			weights[i] = Tricube(v-knot, reach)
		}
		c.X, c.Y = append(c.X, knot), append(c.Y, localLine(x, y, weights, knot))
	}
	return c
}

// localLine evaluates the weighted least-squares line at a point, which it
// moves to within two standard deviations of the data, so as not to extrapolate.
func localLine(x, y, weights []float64, at float64) float64 {
	xMean, yMean := stat.Mean(x, weights), stat.Mean(y, weights)
	var total, xx, xy float64
	for i, w := range weights {
		total += w
		xx += w * (x[i] - xMean) * (x[i] - xMean)
		xy += w * (x[i] - xMean) * (y[i] - yMean)
	}
	if xx < 1e-12*total {
		return yMean
	}
	reach := 2 * math.Sqrt(xx/total)
	return yMean + xy/xx*min(max(at-xMean, -reach), reach)
}
