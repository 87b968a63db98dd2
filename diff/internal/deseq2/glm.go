package deseq2

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// DESeq2's defaults, under the names that its manual gives them.
const (
	minMean           = 0.5 // minmu: smaller fitted means are raised to this
	logMinMean        = -math.Ln2
	maxIterations     = 100  // maxit
	devianceTolerance = 1e-8 // betaTol
)

// maxCoefficient is where a fit counts as diverging.
const maxCoefficient = 30

// glm fits one model to the counts in scoring, at a given dispersion.
type glm struct {
	*basis
	scoring            *vec.Scoring
	coefficients       []float64
	step, trial        []float64
	information, other linalg.Symmetric
	maximised          bool      // the last fit fell back on maximise
	lastWeights        []float64 // then, those at which the iteration gave up
}

func newGLM(b *basis, scoring *vec.Scoring) *glm {
	return &glm{
		basis: b, scoring: scoring,
		coefficients: padded(b.size), step: padded(b.size), trial: padded(b.size),
		information: linalg.NewSymmetric(b.size), other: linalg.NewSymmetric(b.size),
	}
}

// fit leaves the estimate in g.coefficients, and its weights in g.scoring. constant
// is the part of the log-likelihood that does not depend on the means.
//
// With means raised to minMean, iteratively reweighted least squares maximises no
// function, and where it stops is part of the answer. So this is that very iteration,
// not a faster one. Where it fails, the true likelihood is maximised instead.
func (g *glm) fit(logCounts []float64, phi, constant float64) (converged bool) {
	g.maximised = false
	g.Project(g.coefficients, logCounts)
	g.evaluate(g.coefficients, phi, logMinMean)
	previous := math.Inf(1)
	for iteration := 1; iteration <= maxIterations; iteration++ {
		g.factorInformation(g.scoring.Weights)
		g.Project(g.coefficients, g.scoring.Response)
		g.information.Solve(g.coefficients)
		if g.exceeds(g.coefficients, maxCoefficient) {
			break
		}
		deviance := -2 * (g.evaluate(g.coefficients, phi, logMinMean) + constant)
		if iteration < maxIterations && math.Abs(deviance-previous) < devianceTolerance*(math.Abs(deviance)+0.1) {
			return true
		}
		previous = deviance
	}
	g.lastWeights = append(g.lastWeights[:0], g.scoring.Weights...)
	g.Project(g.coefficients, logCounts)
	converged, g.maximised = g.maximise(phi), true
	g.evaluate(g.coefficients, phi, logMinMean)
	return converged
}

func (g *glm) evaluate(coefficients []float64, phi, logFloor float64) float64 {
	g.Combine(g.scoring.Predictor, coefficients)
	return g.scoring.Step(phi, logFloor)
}

// logLikelihood leaves out the terms that do not depend on the means. As in
// DESeq2, the means keep their floor only after the fallback.
func (g *glm) logLikelihood(phi float64) float64 {
	if g.maximised {
		return g.evaluate(g.coefficients, phi, logMinMean)
	}
	return g.evaluate(g.coefficients, phi, math.Inf(-1))
}

func (g *glm) factorInformation(weights []float64) {
	g.Gram(g.information.Cells, weights)
	g.information.Add(&g.penalty)
	g.information.Factor()
}

// combination returns a contrast's value and its variance under the ridge
// estimator's sandwich covariance. It follows factorInformation.
func (g *glm) combination(contrast []float64) (value, variance float64) {
	copy(g.step, contrast)
	g.information.Solve(g.step)
	return linalg.ShortDot(contrast, g.coefficients), linalg.ShortDot(contrast, g.step) - g.penalty.Quadratic(g.step)
}

// maximise climbs the ridge-penalised likelihood, which is concave, by Newton's
// method with step halving.
func (g *glm) maximise(phi float64) (converged bool) {
	const (
		gainTolerance = 1e-10
		maxHalvings   = 60
	)
	objective := func(coefficients []float64) float64 {
		return g.evaluate(coefficients, phi, math.Inf(-1)) - g.penalty.Quadratic(coefficients)/2
	}
	s := g.scoring
	value := objective(g.coefficients)
	for range maxIterations {
		// Turn the expected information into the observed, and the response with it.
		for j, weight := range s.Weights {
			observed := weight * max(1-phi*weight, 0) * (1 + phi*s.Counts[j])
			s.Weights[j] = observed
			s.Response[j] += (observed - weight) * s.Predictor[j]
		}
		g.factorInformation(g.scoring.Weights)
		g.Project(g.step, s.Response)
		g.information.Solve(g.step)
		next := math.NaN()
		for halvings, length := 0, 1.0; !(next >= value); halvings, length = halvings+1, length/2 {
			if halvings == maxHalvings {
				return false
			}
			for k, from := range g.coefficients {
				g.trial[k] = from + length*(g.step[k]-from)
			}
			next = objective(g.trial)
		}
		copy(g.coefficients, g.trial)
		if next-value < gainTolerance {
			return true
		}
		value = next
	}
	return false
}
