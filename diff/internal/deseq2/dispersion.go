package deseq2

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// minDispersion is DESeq2's minDisp.
const (
	minDispersion    = 1e-8
	logMinDispersion = -8 * math.Ln10
)

// momentDispersion is the smaller of two estimates by moments: about the
// least-squares fit, which it leaves in w.glm, and about the overall mean.
func (w *worker) momentDispersion(mean float64) float64 {
	w.full.Project(w.glm.coefficients, w.normalised)
	w.full.Combine(w.scratch, w.glm.coefficients)
	vec.ProductAtLeast(w.scratch, w.scratch, w.present, 1)
	excess, squares := 0.0, 0.0
	fitted := w.scratch[:w.samples]
	for j, y := range w.normalised[:len(fitted)] {
		m := fitted[j]
		excess += ((y-m)*(y-m) - m) / (m * m)
		squares += (y - mean) * (y - mean)
	}
	aboutFit := excess / float64(w.samples-w.full.size)
	aboutMean := (squares/float64(w.samples-1) - w.meanInverseSize*mean) / (mean * mean)
	return max(min(aboutFit, aboutMean, w.maxDispersion), minDispersion)
}

// ownDispersion maximises the Cox-Reid adjusted likelihood (the paper's equation 7).
//
// DESeq2 does not always report the maximum, and its trend and prior show it. It
// keeps a start at the minimum, it may stall where the likelihood is flat, and it
// goes back to the start if it gained less than a millionth of the objective.
func (w *worker) ownDispersion(start float64) float64 {
	const (
		negligibleGain = 1e-6
		flat           = 0.5 // with a slope or curvature beyond this, DESeq2's search arrives
	)
	if start <= minDispersion {
		return minDispersion
	}
	first := w.pointAt(math.Log(start), start)
	top := w.climb(first, 0, 0)
	flatStart := math.Abs(first.Slope) < flat && first.Curvature > -flat
	flatTop := top.Curvature > -flat && top.x < w.logMaxDispersion
	if flatStart || flatTop {
		end, stalled := w.ascend(first)
		if !stalled {
			return math.Exp(top.x)
		}
		top = end
	}
	if top.Value-first.Value < negligibleGain*math.Abs(first.Value) {
		return start
	}
	return math.Exp(top.x)
}

// shrunkenDispersion is the posterior mode (equation 9), unless the feature's own
// estimate lies too far above the trend to belong to the prior (equation 8).
func (w *worker) shrunkenDispersion(own, trend float64) float64 {
	if own > trend*w.prior.outlierRatio {
		return own
	}
	start := own
	if own <= trend/10 {
		start = trend
	}
	return math.Exp(w.climb(w.pointAt(math.Log(start), start), math.Log(trend), 1/w.prior.variance).x)
}

// point is the adjusted likelihood at x = log phi.
type point struct {
	x float64
	vec.Curve
}

// moved extrapolates along the point's parabola.
func (p point) moved(step float64) point {
	return point{p.x + step, vec.Curve{
		Value: p.Value + step*(p.Slope+step*p.Curvature/2), Slope: p.Slope + step*p.Curvature, Curvature: p.Curvature,
	}}
}

// climb finds the nearest maximum of the adjusted likelihood plus a normal prior
// on log phi, by Newton's method within a bracket.
func (w *worker) climb(p point, centre, precision float64) point {
	const (
		maxStep = 2
		// Convergence is quadratic, so a step this short ends within about 1e-4.
		finalStep = 0.015
	)
	low, high := math.Inf(-1), math.Inf(1)
	for range maxIterations {
		slope, curvature := p.Slope-precision*(p.x-centre), p.Curvature-precision
		if slope > 0 {
			low = p.x
		} else {
			high = p.x
		}
		next := p.x + math.Copysign(maxStep, slope)
		if math.Abs(slope) < -maxStep*curvature {
			next = p.x - slope/curvature
		}
		if next < low || next > high {
			next = (low + high) / 2
		}
		next = min(max(next, logMinDispersion), w.logMaxDispersion)
		if math.Abs(next-p.x) < finalStep {
			return p.moved(next - p.x)
		}
		p = w.pointAt(next, math.Exp(next))
	}
	return p
}

// ascend finds where the paper's search ends: steps in proportion to the slope,
// halved until they gain, up to one that gains less than dispTol. The damping is
// that which reproduces the iteration counts that DESeq2 reports. If the search
// ends at once or not at all, DESeq2 finds the maximum on a grid, and stalled is false.
func (w *worker) ascend(p point) (end point, stalled bool) {
	const (
		tolerance = 1e-6 // dispTol
		trusted   = 0.1  // how far a parabola stands in for the likelihood
	)
	known, rate, accepted := p, 1.0, 0
	for iteration := 1; iteration < maxIterations; iteration++ {
		x := min(max(p.x+rate*p.Slope, -30), 10)
		next := known.moved(x - known.x)
		if math.Abs(x-known.x) > trusted {
			known = w.pointAt(x, math.Exp(x))
			next = known
			if math.Abs(x-p.x) < trusted {
				p = known.moved(p.x - x) // so that the gain is not a difference of two parabolas
			}
		}
		gain := next.Value - p.Value
		if gain < 0 {
			rate /= 2
			continue
		}
		if p = next; gain < tolerance || p.x < logMinDispersion {
			p.x = min(max(p.x, logMinDispersion), w.logMaxDispersion)
			return p, iteration > 1
		}
		rate = min(1.1*rate, 1)
		if accepted++; accepted%5 == 0 {
			rate /= 2
		}
	}
	return p, false
}

// pointAt takes phi with its logarithm x. The adjusted likelihood is the
// log-likelihood about w.means, less half the log
// determinant of the information and the terms free of phi. That determinant's
// curvature is taken as if all samples were alike, which only steers the search.
func (w *worker) pointAt(x, phi float64) point {
	g := w.glm
	f := vec.MeanTerms(w.scratch, w.decline, w.counts, w.means, phi)
	rising := w.tally.Rising(phi)
	g.Gram(g.information.Cells, w.scratch)
	g.Gram(g.other.Cells, w.decline)
	g.information.Factor()
	fall := g.information.TraceOfSolve(&g.other, g.step)
	return point{x, vec.Curve{
		Value:     f.Value + rising.Value - g.information.LogDeterminant()/2,
		Slope:     f.Slope + rising.Slope + fall/2,
		Curvature: f.Curvature + rising.Curvature + fall*(1-fall/float64(g.size))/2,
	}}
}
