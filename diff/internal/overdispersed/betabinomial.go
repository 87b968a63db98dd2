package overdispersed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/special"
)

// binomialExcess is the variance, as a share above the binomial's, that counts as none.
const binomialExcess = 1e-4

// BetaBinomial maximises the likelihood of the free model: the mean share pi has
// logit x·beta, and a count's variance is N·pi·(1-pi)·(1 + (N-1)·rho). Covariances
// come from the observed information, and allow for rho's being estimated.
func (r *Regression) BetaBinomial(y []float64) Fit {
	free := r.freeObjective(y)
	m := free.maximise(append(r.commonShare(y), r.momentSpread(y)))
	if free.abandon(m.parameters) {
		return r.BetaBinomialAt(y, math.Inf(-1))
	}
	return r.result(m, m.parameters[r.columns()])
}

func (r *Regression) freeObjective(y []float64) objective {
	p := r.columns()
	floor := math.Log(binomialExcess / slices.Max(r.depths))
	return objective{
		value:   func(parameters []float64) float64 { return r.betaBinomialValue(y, parameters, parameters[p]) },
		derive:  func(parameters []float64, d *derivatives) { r.betaBinomialDerive(y, parameters, parameters[p], d) },
		abandon: func(parameters []float64) bool { return parameters[p] < floor },
	}
}

// BetaBinomialAt fits the coefficients with the logit of rho held fixed.
func (r *Regression) BetaBinomialAt(y []float64, spread float64) Fit {
	return r.tied(y, func(float64) (_, _, _ float64) { return spread, 0, 0 })
}

// BetaBinomialTied fits the constrained model, in which the logit of rho follows
// the mean of the linear predictor along the trend.
func (r *Regression) BetaBinomialTied(y []float64, trend *Trend) Fit {
	return r.tied(y, trend.at)
}

func (r *Regression) tied(y []float64, curve func(mean float64) (spread, slope, bend float64)) Fit {
	m := r.tiedObjective(y, curve).maximise(r.commonShare(y))
	spread, _, _ := curve(m.parameters[0])
	return r.result(m, spread)
}

func (r *Regression) tiedObjective(y []float64, curve func(mean float64) (spread, slope, bend float64)) objective {
	p := r.columns()
	free := newDerivatives(p + 1)
	value := func(parameters []float64) float64 {
		spread, _, _ := curve(parameters[0])
		return r.betaBinomialValue(y, parameters, spread)
	}
	derive := func(parameters []float64, d *derivatives) {
		spread, slope, bend := curve(parameters[0])
		free.reset()
		r.betaBinomialDerive(y, parameters, spread, free)
		copy(d.gradient, free.gradient)
		d.information.CopySym(free.information)
		// The chain rule, with the spread a function of the first parameter alone.
		d.gradient[0] += slope * free.gradient[p]
		for a := range p {
			*d.at(0, a) += slope * *free.at(a, p)
		}
		*d.at(0, 0) += slope**free.at(0, p) + slope*slope**free.at(p, p) - bend*free.gradient[p]
	}
	return objective{value: value, derive: derive}
}

func (r *Regression) commonShare(y []float64) []float64 {
	start := make([]float64, r.columns())
	reads := floats.Sum(y)
	start[0] = math.Log((reads + 0.5) / (floats.Sum(r.depths) - reads + 0.5))
	return start
}

// momentSpread is a starting value from the scatter about one common share. It at
// least doubles the variance, since the likelihood is flat near the binomial.
func (r *Regression) momentSpread(y []float64) float64 {
	share, rest := logistic(r.commonShare(y)[0])
	pearson := 0.0
	for j, n := range r.depths {
		pearson += (y[j] - n*share) * (y[j] - n*share) / (n * share * rest)
	}
	samples := float64(len(y))
	rho := min(max(pearson-samples, samples)/floats.Sum(r.depths), 0.5)
	return math.Log(rho / (1 - rho))
}

// logistic returns the share with this logit, and one less it.
func logistic(logit float64) (share, rest float64) {
	odds := math.Exp(logit)
	return 1 / (1 + 1/odds), 1 / (1 + odds)
}

func (r *Regression) betaBinomialValue(y, parameters []float64, spread float64) (total float64) {
	rho, _ := logistic(spread)
	for j, n := range r.depths {
		share, _ := logistic(r.predictor(j, parameters))
		total += dist.BetaBinomial{N: n, Pi: share, Rho: rho}.LogProb(y[j])
	}
	return total
}

// betaBinomialDerive adds the derivatives by the coefficients and, last, by the spread.
func (r *Regression) betaBinomialDerive(y, parameters []float64, spread float64, d *derivatives) {
	p, precision := r.columns(), math.Exp(-spread) // the sum of the beta distribution's shapes
	for j, n := range r.depths {
		share, rest := logistic(r.predictor(j, parameters))
		if math.IsInf(precision, 1) {
			r.addSample(d, j, y[j]*rest-(n-y[j])*share, n*share*rest)
			continue
		}
		alpha, beta := share*precision, rest*precision
		own1, own2 := risingSlopes(alpha, y[j])
		others1, others2 := risingSlopes(beta, n-y[j])
		score := rest*own1 - share*others1
		r.addSample(d, j, score, (share-rest)*score-rest*rest*own2-share*share*others2)

		// The slopes for all reads less those for the other features' reads. For a rare
		// feature these nearly cancel, so their gamma functions are paired the other way.
		var gap1, gap2 float64
		if far := beta + (n - y[j]); share < 0.5 && alpha < n {
			far1, far2 := risingSlopes(far, alpha+y[j])
			near1, near2 := risingSlopes(beta, alpha)
			gap1 = far1*precision/far + (share*others1-near1)/rest
			gap2 = far2*(precision/far)*(precision/far) + (share*(1+rest)*others2-near2)/(rest*rest)
		} else {
			all1, all2 := risingSlopes(precision, n)
			gap1, gap2 = all1-others1, all2-others2
		}
		d.gradient[p] += gap1 - own1
		*d.at(p, p) += gap1 - own1 + gap2 - own2
		cross := score + rest*own2 - share*others2
		for a, x := range r.basis.RawRowView(j) {
			*d.at(a, p) += cross * x
		}
	}
}

// risingSlopes returns x times the first derivative in x of log Γ(x+n) - log Γ(x),
// and x² times the second.
func risingSlopes(x, n float64) (first, second float64) {
	const asymptotic = 1000 // from here the differences would cancel, and the series' error is below 1e-11
	z := x + n
	switch {
	case n == 0:
		return 0, 0
	case x < asymptotic: // one step of the recurrences removes the pole at 0
		return 1 + x*(special.Digamma(z)-special.Digamma(x+1)), x*x*(special.Trigamma(z)-special.Trigamma(x+1)) - 1
	}
	u, v := n/z, x/z
	return x*math.Log1p(n/x) + u/2 + u*(1+v)/(12*x), -x*u - u*(1+v)/2 - u*(1+v+v*v)/(6*x)
}
