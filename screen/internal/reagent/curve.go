package reagent

import "math"

// A curve says how a feature's counts follow an expected amount e that differs among libraries:
//
//	P(count ≥ y) = logistic(level + steepness·log(e/y)).
//
// That is a log-logistic amount, rounded down. Its tails are heavy, so a resident
// that blooms in one sample cannot outvote the rest, as it would under a negative
// binomial. The log likelihood is concave in level and steepness (Pratt 1981,
// JASA 76: 103), so Newton's method finds its one maximum.
type curve struct {
	levels    []float64 // one for each group of libraries
	steepness float64   // high where counts stay close to what is expected
	variance  float64   // of the steepness
}

// A cell is one count, or several that are only known to be below y and have about the same expected amount.
type cell struct {
	group   int
	logOver float64 // log(e/y)
	width   float64 // log((y+1)/y)
	low     float64 // how many counts are below y; 0 for a count of y
}

// gamma is a prior of steepness.
type gamma struct{ shape, rate float64 }

// vague allows anything from counts that vary a thousandfold to ones that vary by half.
var vague = gamma{shape: 2, rate: 1}

// groupSpread is the prior standard deviation of a resident's level among groups. Two
// groups then typically differ by 2 in log odds, which is about eightfold in a gut taxon.
const groupSpread = 1.5

// derivatives holds the log posterior of a curve, its gradient, and its negated
// Hessian, in which levels meet only the steepness and not one another.
type derivatives struct {
	value                   float64
	byLevel, inLevel, cross []float64
	bySteepness             float64
	inSteepness             float64
}

// A fitter owns the memory that fitting needs.
type fitter struct {
	derivatives
	trial []float64
}

// fit moves c to the posterior mode. It returns the log of the marginal likelihood, by
// Laplace's method with a flat prior on the mean level.
func (f *fitter) fit(c *curve, cells []cell, prior gamma) float64 {
	const (
		maxSteps  = 60
		tolerance = 1e-3 // of the log posterior
	)
	f.evaluate(*c, cells, prior)
	for range maxSteps {
		precision, pull, gain := f.eliminateLevels()
		if gain < tolerance {
			break
		}
		f.trial = f.trial[:0]
		change := pull / precision
		for g := range c.levels {
			f.trial = append(f.trial, (f.byLevel[g]-f.cross[g]*change)/f.inLevel[g])
		}
		f.climb(c, change, cells, prior)
	}
	precision, _, gain := f.eliminateLevels()
	logGamma, _ := math.Lgamma(prior.shape)
	c.variance = 1 / precision
	evidence := f.value + gain + prior.shape*math.Log(prior.rate) - logGamma - math.Log(precision)/2
	if len(c.levels) == 1 {
		return evidence - math.Log(f.inLevel[0])/2
	}
	// The mean level is free, so only what the data say of it narrows it.
	ofMean := 0.0
	for _, in := range f.inLevel {
		evidence -= math.Log(in*groupSpread*groupSpread) / 2
		ofMean += (1 - 1/(in*groupSpread*groupSpread)) / (groupSpread * groupSpread)
	}
	return evidence - math.Log(ofMean)/2
}

// eliminateLevels returns the curvature and slope in the steepness once the levels
// follow it, and how much a full Newton step would gain.
func (d *derivatives) eliminateLevels() (precision, pull, gain float64) {
	precision, pull = d.inSteepness, d.bySteepness
	for g, in := range d.inLevel {
		precision -= d.cross[g] * d.cross[g] / in
		pull -= d.cross[g] * d.byLevel[g] / in
		gain += d.byLevel[g] * d.byLevel[g] / in
	}
	return precision, pull, (gain + pull*pull/precision) / 2
}

// climb takes the step in f.trial and change, halved until it gains.
func (f *fitter) climb(c *curve, change float64, cells []cell, prior gamma) {
	const maxHalvings = 40
	before, taken := f.value, 0.0
	step := 1.0
	if change < 0 {
		step = min(1, -c.steepness/(2*change))
	}
	for range maxHalvings {
		for g := range c.levels {
			c.levels[g] += (step - taken) * f.trial[g]
		}
		c.steepness += (step - taken) * change
		if f.evaluate(*c, cells, prior); f.value >= before {
			return
		}
		taken, step = step, step/2
	}
}

func (d *derivatives) evaluate(c curve, cells []cell, prior gamma) {
	d.byLevel, d.inLevel, d.cross = d.byLevel[:0], d.inLevel[:0], d.cross[:0]
	s, mean := c.steepness, 0.0
	d.value = (prior.shape-1)*math.Log(s) - prior.rate*s
	d.bySteepness, d.inSteepness = (prior.shape-1)/s-prior.rate, (prior.shape-1)/(s*s)
	for _, level := range c.levels {
		mean += level / float64(len(c.levels))
	}
	precision := 1e-12 // keeps a step finite where the curve is flat
	if len(c.levels) > 1 {
		precision = 1 / (groupSpread * groupSpread)
	}
	for _, level := range c.levels {
		d.value -= precision * (level - mean) * (level - mean) / 2
		d.byLevel, d.inLevel, d.cross = append(d.byLevel, precision*(mean-level)), append(d.inLevel, precision), append(d.cross, 0)
	}
	add := func(g int, x, slope, curvature float64) {
		d.byLevel[g] += slope
		d.inLevel[g] += curvature
		d.cross[g] += curvature * x
		d.bySteepness += slope * x
		d.inSteepness += curvature * x * x
	}
	for _, at := range cells {
		const maxLogOdds = 200 // keeps the products below finite
		odds := math.Exp(max(-maxLogOdds, min(c.levels[at.group]+s*at.logOver, maxLogOdds)))
		reaches := odds / (1 + odds)
		if at.low > 0 {
			d.value -= at.low * math.Log1p(odds)
			add(at.group, at.logOver, -at.low*reaches, at.low*reaches/(1+odds))
			continue
		}
		// P(count = y) is P(count ≥ y) · P(count < y+1) · gap.
		gap := -math.Expm1(-s * at.width)
		next := odds * (1 - gap)
		d.value += math.Log(reaches * gap / (1 + next))
		add(at.group, at.logOver, 1/(1+odds), reaches/(1+odds))
		add(at.group, at.logOver-at.width, -next/(1+next), next/((1+next)*(1+next)))
		d.bySteepness += at.width * (1 - gap) / gap
		d.inSteepness += at.width * at.width * (1 - gap) / (gap * gap)
	}
}
