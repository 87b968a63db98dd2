package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
)

// variance of a log fold change takes, on each side, the larger of the model's and the
// moderated sandwich's: the first misses heavy tails and unequal spread, the second a group of zeros.
func (plan *Plan) variance(e *estimator, k int, found effect, abundance float64) (variance float64) {
	c, prior := &e.contrasts[k], &plan.Sandwich[k]
	expected := prior.scale(abundance) / floats.Sum(found.model[:])
	designEffect := 1 + plan.Correlation*(c.clustering-1)
	for side, model := range found.model {
		variance += max(model*designEffect, (prior.DF*expected*model+c.df*found.sandwich[side])/(prior.DF+c.df))
	}
	return variance
}

// reference is the distribution of contrast k's fold change over its standard error.
func (t *tester) reference(k int) dist.StudentsT {
	return dist.StudentsT{DF: t.contrasts[k].df + t.Sandwich[k].DF}
}

// normalCritical is the 97.5% point of the normal distribution.
const normalCritical = 1.959963984540054

// estimate fills in contrast k, whose test gave statistic t and p-value p. The
// interval is never narrower than the test implies, so it excludes zero only if p < 0.05.
func (w *worker) estimate(k int, t, p float64, finding *Finding) {
	found := w.effect(w.fit, w.y, &w.contrasts[k])
	deviation := math.Sqrt(w.variance(w.estimator, k, found, w.y.abundance()) + w.BaselineVariances[k])
	// Below z = 1 the test says little about the standard error, and the ratio would explode.
	implied := math.Abs(found.value) * normalCritical / max(-dist.NormalQuantile(p/2), 1)
	finding.P, finding.LogFoldChange = p, found.value
	finding.HalfWidth = max(w.critical[k]*deviation, implied)
	finding.MeanP = 1
	if t*found.value > 0 && finding.HalfWidth < math.Abs(found.value) {
		finding.MeanP = w.meanP(k, found.value/deviation)
	}
}

// A dispersed group's sample mean and spread fall short together, which no prior on
// the variance cures. So the prior may raise the degrees of freedom of the test of
// means only to this number, which lets the smallest studies test at all.
const maxAidedDF = 8

// meanP is Welch's test of the log means, which allows each side its own spread.
func (t *tester) meanP(k int, standardised float64) float64 {
	df := t.contrasts[k].guardedDF
	df = max(df, min(df+t.Sandwich[k].DF, maxAidedDF))
	return 2 * dist.StudentsT{DF: df}.Survival(math.Abs(standardised))
}
