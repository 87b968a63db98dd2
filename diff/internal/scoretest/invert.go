package scoretest

import "math"

// inversion finds where a falling statistic crosses zero and its critical values.
type inversion struct {
	statistic func(at float64) float64
	deviation float64 // about the distance over which it falls by 1
	critical  float64
	known     point // if not at zero, one beyond the interval's near end
}

// point is the statistic at one coefficient.
type point struct{ at, t float64 }

// limits are where the searches for the low end, the estimate and the high end give up.
type limits struct{ low, estimate, high float64 }

func (v *inversion) try(at float64) point { return point{at, v.statistic(at)} }

// solve starts from a point whose statistic is not negative. Each search goes on from the one
// before, so the three are in order, and low is beyond start exactly if start's statistic is significant.
func (v *inversion) solve(start point, stop limits) (low, estimate, high float64) {
	// Limits that leave no room are set by reads on the other side, whose own error then rules.
	room := v.critical * v.deviation
	stop.estimate = max(stop.estimate, start.at+min(start.t, v.critical)*v.deviation)
	from, slope := start, 1/v.deviation
	var end point
	if start.t <= v.critical {
		end = v.cross(start, &slope, min(stop.low, -room), v.critical)
	} else {
		limit := stop.estimate
		if v.known.at > 0 {
			limit = v.known.at
		}
		end = v.cross(start, &slope, limit, v.critical)
		from, stop.estimate = end, max(stop.estimate, end.at+v.deviation)
	}
	middle := v.cross(from, &slope, stop.estimate, 0)
	return end.at, middle.at, v.cross(middle, &slope, max(stop.high, middle.at+room), -v.critical).at
}

const (
	// From within a twentieth of a standard error, one more secant step is good to about a thousandth.
	crossTolerance = 0.05
	maxCrossSteps  = 40
)

// cross returns where the statistic meets the target between from and limit, or the point at limit
// if it does not. It takes secant steps, and updates the slope at which the statistic falls.
func (v *inversion) cross(from point, slope *float64, limit, target float64) point {
	if from.t == target {
		return from
	}
	near, far, last, bracketed := from, limit, from, false
	between := func(at float64) bool { return (at-near.at)*(far-at) > 0 }
	guess := from.at + (from.t-target) / *slope
	for range maxCrossSteps {
		if !between(guess) {
			if guess = far; bracketed {
				guess = (near.at + far) / 2
			}
		}
		p := v.try(guess)
		if (p.t > target) != (from.t > target) {
			far, bracketed = p.at, true
		} else if near = p; p.at == limit {
			return p
		}
		secant := (last.t - p.t) / (p.at - last.at)
		last, guess = p, p.at+(p.t-target)/secant
		if math.Abs(p.t-target) < crossTolerance && (between(guess) || p.t == target) && math.Abs(guess-p.at) < crossTolerance*v.deviation {
			*slope = secant
			return point{guess, target}
		}
	}
	return point{(near.at + far) / 2, target}
}
