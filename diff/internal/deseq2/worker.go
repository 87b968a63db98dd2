package deseq2

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// worker owns the space in which one feature after another is fitted.
type worker struct {
	*run
	samples int

	// The current feature. Vectors over samples are zero in their padding.
	counts, normalised []float64
	logNormalised      []float64 // valid if haveLogs
	haveLogs           bool
	tally              vec.Tally
	logFactorials      float64 // valid if haveLogs

	means, decline, scratch []float64
	scoring                 vec.Scoring
	glm, reducedGLM         *glm
	cooks                   []float64
	sorted                  []float64
}

func padded(n int) []float64 { return make([]float64, vec.Padded(n)) }

func newWorker(r *run) *worker {
	n := len(r.SizeFactors)
	w := &worker{
		run: r, samples: n,
		counts: padded(n), normalised: padded(n), logNormalised: padded(n),
		means: padded(n), decline: padded(n), scratch: padded(n), cooks: padded(n), sorted: padded(n),
	}
	w.scoring = vec.Scoring{
		Counts: w.counts, Offsets: r.logSizes, Present: r.present,
		Predictor: padded(n), Weights: padded(n), Response: padded(n),
	}
	w.glm = newGLM(r.full, &w.scoring)
	if r.reduced != nil {
		w.reducedGLM = newGLM(r.reduced, &w.scoring)
	}
	return w
}

// prepare follows a change of w.counts, whose non-zero values are all in values.
func (w *worker) prepare(values []float64) {
	w.tally.Set(values)
	vec.ProductAtLeast(w.normalised, w.counts, w.inverseSizes, 0)
	w.haveLogs = false
}

// explore is the first pass: what feature i says about its dispersion on its own.
func (w *worker) explore(i int) { w.estimateAlone(&w.fit.Features[i], w.pilot(i)) }

func (w *worker) pilot(i int) []float64 { return w.pilots[i*w.full.size : (i+1)*w.full.size] }

func (w *worker) estimateAlone(feature *Feature, pilot []float64) {
	feature.Mean = vec.Dot(w.normalised, w.present) / float64(w.samples)
	start := w.momentDispersion(feature.Mean)
	if !w.cells.saturated {
		w.regress(w.glm, start)
	}
	copy(pilot, w.glm.coefficients)
	w.setPilotMeans(pilot)
	feature.OwnDispersion = w.ownDispersion(start)
}

// setPilotMeans sets w.means. Where the design has a coefficient for each cell,
// they follow from the cells' mean normalised counts, and otherwise from a regression.
func (w *worker) setPilotMeans(pilot []float64) {
	w.full.Combine(w.means, pilot)
	if !w.cells.saturated {
		vec.Exp(w.means, w.means)
	}
	vec.ProductAtLeast(w.means, w.means, w.sizes, minMean)
	clear(w.means[w.samples:])
}

// conclude is the pass for a test: shrink, fit, and deal with outliers.
func (w *worker) conclude(i int) {
	feature := &w.fit.Features[i]
	w.setPilotMeans(w.pilot(i))
	w.estimate(feature)
	if outliers := w.findOutliers(feature.Mean); outliers.found {
		feature.Outlier = outliers.disqualify
		if feature.Replaced = w.replaceOutliers(); feature.Replaced {
			if vec.Dot(w.counts, w.present) == 0 {
				*feature = Feature{Replaced: true}
				return
			}
			w.prepare(w.counts)
			w.estimateAlone(feature, w.glm.coefficients)
			w.estimate(feature)
		}
	}
	for c, contrast := range w.contrasts {
		value, variance := w.glm.combination(contrast)
		w.fit.Effects[c][i] = Effect{value * math.Log2E, math.Sqrt(variance) * math.Log2E}
	}
	if w.reduced != nil {
		feature.Deviance = w.deviance(feature)
	}
}

// estimate settles the dispersion about w.means and fits the full model with it.
func (w *worker) estimate(feature *Feature) {
	feature.Dispersion = w.shrunkenDispersion(feature.OwnDispersion, w.prior.trend(feature.Mean))
	feature.Unconverged = !w.regress(w.glm, feature.Dispersion)
	w.glm.factorInformation(w.scoring.Weights)
}

// regress fits g to the current counts, starting from least squares on their logarithms.
func (w *worker) regress(g *glm, phi float64) (converged bool) {
	const pseudocount = 0.1
	if !w.haveLogs {
		logs := w.logNormalised[:len(w.normalised)]
		for j, v := range w.normalised {
			logs[j] = v + pseudocount
		}
		vec.Log(logs, logs)
		w.logFactorials, w.haveLogs = w.tally.Rising(1).Value, true
	}
	return g.fit(w.logNormalised, phi, w.tally.Rising(phi).Value-w.logFactorials)
}

// deviance compares the full fit with the reduced model, at the same dispersion.
func (w *worker) deviance(feature *Feature) float64 {
	reduced := w.reducedGLM
	if reduced.size == 1 {
		// DESeq2 takes the plain mean for a lone intercept, not the likelihood's maximum.
		reduced.coefficients[0] = math.Log(feature.Mean) / reduced.Column(0)[0]
	} else if !w.regress(reduced, feature.Dispersion) {
		feature.Unconverged = true
	}
	return 2 * (w.glm.logLikelihood(feature.Dispersion) - reduced.logLikelihood(feature.Dispersion))
}
