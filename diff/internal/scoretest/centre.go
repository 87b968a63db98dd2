package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// centre is where the common features' U lie thickest.
type centre struct {
	at       []float64 // by tested column
	variance float64   // of its error
	spread   float64   // the median feature's distance from it, less what noise explains
}

const (
	// No feature is exactly unchanged. A tenth on the log scale keeps a precise study's centre from resting on a few.
	drift = 0.1
	// Steps towards the median each close about half of the gap, and those towards the mode about a quarter.
	medianSteps, modeSteps = 15, 30
)

// findCentre goes to a smoothed median, and from there to the nearest mode: each feature is blurred by its own
// error, and counts for its precision. Unlike a median, a mode stays put when a third of the features move one way.
func (u *units) findCentre(all []evidence) centre {
	prior, k, n := u.fitPrior(all, len(all)), float64(len(u.x)), len(all)
	errors, precisions, squares, weights := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	blur := drift * u.gain / u.gap
	for i := range all {
		errors[i] = prior.line(u, &all[i]).at(all[i].squares) + all[i].unseen
		precisions[i] = 1 / (errors[i] + blur*blur)
	}
	c := centre{at: make([]float64, len(u.x))}
	width := 0.5 + 1.5/math.Sqrt(k) // 2 for one column, as in a normal density; a mean of k squares varies √k times less
	for step := range medianSteps + modeSteps {
		for i := range all {
			squares[i] = 0
			for column, v := range all[i].u {
				squares[i] += (v - c.at[column]) * (v - c.at[column]) / k
			}
			if weights[i] = -squares[i] * precisions[i] / width; step < medianSteps {
				weights[i] = 1 / math.Sqrt(1+squares[i]*precisions[i])
			}
		}
		if step >= medianSteps {
			floats.AddConst(-floats.Max(weights), weights)
			vec.Exp(weights, weights)
		}
		floats.Mul(weights, precisions)
		floats.Scale(1/floats.Sum(weights), weights)
		clear(c.at)
		for i, w := range weights {
			for column, v := range all[i].u {
				c.at[column] += w * v
			}
		}
	}
	// The sandwich variance of an M-estimate (Huber 1967), which grows as the mode flattens.
	var scatter, slope float64
	for i, w := range weights {
		scatter, slope = scatter+w*w*squares[i], slope+w*(1-2*squares[i]*precisions[i]/(width*k))
	}
	c.variance = min(scatter/(slope*slope), floats.Max(squares))
	c.spread = math.Sqrt(max(vec.Median(floats.SubTo(squares, squares, errors)), 0))
	return c
}
