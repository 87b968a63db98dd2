package scoretest

import "math"

// inversion finds where a falling statistic crosses zero and its critical values.
type inversion struct {
	try       func(at float64) point
	deviation float64 // about the distance over which the statistic falls by 1
}

// point is the statistic at one coefficient, as the two factors of Comparison.statistic.
type point struct{ at, own, factor float64 }

func (p point) t() float64 { return p.own * p.factor }

// estimate searches upwards from a point whose statistic is not negative, as far as limit. A limit
// that leaves no room was set by a few reads on the other side, and the statistic's own step replaces it.
func (v *inversion) estimate(from point, limit float64) point {
	limit = max(limit, from.at+min(from.own, 2)*v.deviation)
	return v.cross(from, from.at+from.own*v.deviation, point{at: limit}, func(p point) float64 { return estimatePrecision * p.own })
}

// interval returns the ends on either side of the last of the known points, which rise from zero to
// the estimate. The near end is beyond one of them exactly if it and all before it are significant.
func (v *inversion) interval(known []point, critical, lowest, highest float64) (near, beyond float64) {
	zero, estimate := known[0], known[len(known)-1]
	// Lines through these points give the first guesses.
	slope := zero.factor / v.deviation
	if estimate.at > v.deviation/2 && zero.t() > estimate.t() {
		slope = (zero.t() - estimate.t()) / estimate.at
	}
	room, above := critical/slope, func(p point) float64 { return p.t() - critical }
	if above(zero) <= 0 {
		near = v.cross(zero, above(zero)/slope, point{at: min(lowest, -room)}, above).at
	} else {
		k := 1
		for k < len(known)-1 && above(known[k]) > 0 {
			k++
		}
		near = v.cross(known[k], estimate.at-room, known[k-1], above).at
		room = estimate.at - near
	}
	below := func(p point) float64 { return p.t() + critical }
	return near, v.cross(estimate, estimate.at+room, point{at: max(highest, estimate.at+room)}, below).at
}

const (
	// From within a fifth of a standard error, one more secant step is nearly always good to a twentieth.
	crossTolerance = 0.2
	// The estimate is the number that is quoted, so it is sought this many times more closely.
	estimatePrecision = 4
	maxCrossSteps     = 40
)

// cross returns where excess is zero between from and limit, by secant steps from a guess. If the
// limit has no statistic yet, and excess has not changed sign there either, it returns the limit.
func (v *inversion) cross(from point, guess float64, limit point, excess func(point) float64) point {
	if excess(from) == 0 {
		return from
	}
	near, far, last := from, limit, from
	between := func(at float64) bool { return (at-near.at)*(far.at-at) > 0 }
	for range maxCrossSteps {
		if !between(guess) {
			if guess = far.at; far.factor > 0 {
				guess = (near.at + far.at) / 2
			}
		}
		p := v.try(guess)
		if (excess(p) > 0) != (excess(from) > 0) {
			far = p
		} else if near = p; p.at == limit.at {
			return p
		}
		share := excess(p) / (excess(last) - excess(p))
		next := point{p.at + share*(p.at-last.at), p.own + share*(p.own-last.own), p.factor}
		if excess(p) == 0 || math.Abs(excess(p)) < crossTolerance && between(next.at) && math.Abs(share) < 1 {
			return next
		}
		last, guess = p, next.at
	}
	near.at = (near.at + far.at) / 2
	return near
}
