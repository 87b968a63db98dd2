// Package gampois fits the gamma-Poisson regression of one feature at a time: a count
// has mean m = size·exp(Xβ) and variance m + phi·m². Package model reports this fit,
// and the default test of package diff builds its scores on it.
package gampois

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Prior is a normal belief about log phi.
type Prior struct{ Mean, Variance float64 }

// Vague spans, within two standard deviations, everything from technical
// replicates (phi = 0.002) to a feature seen in few samples (400).
var Vague = Prior{Mean: 0, Variance: 9}

// Bounds and tolerances of the fit, all on the natural log scale.
const (
	minLogPhi = -18
	maxLogPhi = 14
	// Newton's error is about half the square of its last step: here 1% of a mean, and a few percent of phi, which is far less than its standard error.
	meanTolerance = 0.15
	phiTolerance  = 0.25
	maxRounds     = 100
	// Newton's method on a logistic term diverges from more than 2.18 away.
	maxStep = vec.MaxGrowth
)

// Fit is one worker's workspace. Its vectors have an element for each sample, and are padded with zeros.
type Fit struct {
	*Solver
	Counts []float64 // whole numbers, set by the caller; not all zero
	Sizes  []float64 // set by the caller
	Mean   []float64
	Phi    float64

	credited, weight, residual []float64 // credited is the counts with their penalty
	tally                      vec.Tally
}

// NewFit returns a workspace.
func (r *Regression) NewFit() *Fit {
	long := func() []float64 { return make([]float64, len(r.penalty)) }
	return &Fit{
		Solver: r.NewSolver(), Counts: long(), Sizes: long(), Mean: long(), weight: long(), residual: long(),
		credited: long(),
	}
}

// Run finds the means and the dispersion, whatever the workspace held.
func (f *Fit) Run(prior Prior) {
	f.Level(f.Mean, floats.AddTo(f.credited, f.Counts, f.penalty), f.Sizes)
	vec.ProductAtLeast(f.Mean, f.Mean, f.Sizes, 0)
	// Only counts above 1 say anything of phi by themselves. Writing each down, kept or not, spares a branch that cannot be predicted.
	above, means, n := f.weight[:len(f.Counts)], f.residual[:len(f.Counts)], 0
	for j, y := range f.Counts {
		if above[n], means[n] = y, f.Mean[j]; y > 1 {
			n++
		}
	}
	f.tally.Set(above[:n])
	// E y(y-1) = (1 + phi)·m² gives a starting value.
	squares := 0.0
	for k, y := range above[:n] {
		squares += y * (y - 1) / means[k]
	}
	f.Phi = min(max(squares/f.sum(f.Mean)-1, 0.01), 400)
	f.settle(prior)
}

// Rescale is Run from the last estimates, for sizes that are so many times the last ones. It ignores Sizes.
func (f *Fit) Rescale(ratios []float64, prior Prior) {
	vec.ProductAtLeast(f.Mean, f.Mean, ratios, 0)
	f.settle(prior)
}

func (f *Fit) settle(prior Prior) {
	logPhi, settled := vec.LogOf(f.Phi), false
	for range maxRounds {
		steps, largest := f.meanSteps()
		vec.Grow(f.Mean, steps, min(1, maxStep/largest))
		if !settled && largest <= 1 { // near enough to the mean to judge the spread about it
			last := logPhi
			logPhi = min(max(logPhi+f.stepDispersion(logPhi, prior), minLogPhi), maxLogPhi)
			f.Phi, settled = vec.ExpOf(logPhi), math.Abs(logPhi-last) < phiTolerance
		}
		if settled && largest < meanTolerance {
			return
		}
	}
}

// meanSteps returns Newton's step for each log mean, and the largest.
func (f *Fit) meanSteps() (steps []float64, largest float64) {
	vec.Newton(f.residual, f.weight, f.credited, f.Mean, f.Phi)
	steps = f.regress(f.residual, f.weight)
	return steps, vec.Largest(steps)
}

func (f *Fit) regress(r, weights []float64) []float64 {
	f.Weigh(weights)
	return f.Regress(r)
}

// stepDispersion returns a Newton step in log phi on the posterior, with the
// adjustment of Cox and Reid (1987) for having estimated the means. The
// adjustment's slope is ½·Σ leverage·phi·weight, with leverage taken in proportion to weight.
func (f *Fit) stepDispersion(logPhi float64, prior Prior) float64 {
	rising := f.tally.Rising(f.Phi)
	slope, curvature, total, squares := f.meanSlopes()
	saturation := f.Phi * squares / total
	adjustment := 0.5 * float64(len(f.Axes)) * saturation
	for _, block := range f.Blocks {
		var sum, squares float64
		for _, j := range block {
			sum, squares = sum+f.weight[j], squares+f.weight[j]*f.weight[j]
		}
		adjustment += 0.5 * f.Phi * squares / sum
	}

	slope += rising.Slope + adjustment - (logPhi-prior.Mean)/prior.Variance
	curvature = max(0, -(rising.Curvature + curvature + adjustment*(1-saturation)))
	// Where the likelihood is flat, unit information stops the step from overshooting.
	return min(max(slope/max(curvature+1/prior.Variance, min(1, math.Abs(slope))), -maxStep), maxStep)
}
