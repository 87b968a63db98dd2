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
	// Newton's method on a logistic term diverges from more than 2.18 away.
	maxStep = 2
	// Newton's error is about the square of its last step.
	meanTolerance  = 0.03
	roughTolerance = 0.3
	phiTolerance   = 0.05
	maxRounds      = 100
)

// Fit is one worker's workspace. Its vectors have an element for each sample, and are padded with zeros.
type Fit struct {
	*Solver
	Counts []float64 // whole numbers, set by the caller; not all zero
	Sizes  []float64 // set by the caller
	Mean   []float64
	Phi    float64

	beta, blockBeta  []float64
	weight, residual []float64
	tally            vec.Tally
}

// NewFit returns a workspace.
func (r *Regression) NewFit() *Fit {
	long := func() []float64 { return make([]float64, len(r.penalty)) }
	return &Fit{
		Solver: r.NewSolver(), Counts: long(), Sizes: long(), Mean: long(), weight: long(), residual: long(),
		beta: make([]float64, vec.Padded(len(r.Axes))), blockBeta: make([]float64, len(r.Blocks)),
	}
}

// Run finds the means and the dispersion, whatever the workspace held.
func (f *Fit) Run(prior Prior) {
	var total, sizeTotal, squares float64
	for j, y := range f.Counts {
		total += y
		sizeTotal += f.Sizes[j]
		if y > 1 {
			squares += y * (y - 1) / f.Sizes[j]
		}
	}
	clear(f.beta)
	if f.Blocks == nil {
		f.beta[0] = math.Log(total/sizeTotal) / f.Axes[0][0]
	}
	for b, block := range f.Blocks {
		f.blockBeta[b] = math.Log((sumOver(f.Counts, block) + tracePenalty) / sumOver(f.Sizes, block))
	}
	// E y(y-1) = (1 + phi)·m² gives a starting value.
	f.Phi = min(max(squares*sizeTotal/(total*total)-1, 0.01), 20)
	f.tally.Set(f.Counts)
	f.Continue(prior)
}

// Continue is Run from the last estimates, for the same Counts with other Sizes or another prior.
func (f *Fit) Continue(prior Prior) {
	f.setMean()
	logPhi := math.Log(f.Phi)
	for range maxRounds {
		moved := f.stepMean()
		if moved > 1 { // too far from the mean to judge the spread about it
			continue
		}
		last := logPhi
		logPhi = min(max(logPhi+f.stepDispersion(logPhi, prior), minLogPhi), maxLogPhi)
		if f.Phi = math.Exp(logPhi); math.Abs(logPhi-last) < phiTolerance {
			break
		}
	}
	f.settleMean(meanTolerance)
}

// Refit finds the means for other Sizes to within a few percent, with Phi held.
func (f *Fit) Refit() {
	f.setMean()
	f.settleMean(roughTolerance)
}

func (f *Fit) settleMean(tolerance float64) {
	for round := 0; round < maxRounds && f.stepMean() > tolerance; {
		round++
	}
}

func (f *Fit) setMean() {
	if f.Blocks == nil && len(f.Axes) == 1 {
		floats.ScaleTo(f.Mean, math.Exp(f.beta[0]*f.Axes[0][0]), f.Sizes)
		return
	}
	vec.Exp(f.Mean, f.predict(f.beta, f.blockBeta))
	vec.ProductAtLeast(f.Mean, f.Mean, f.Sizes, 0)
}

// stepMean takes one Newton step in the coefficients, and returns the largest change it asked of a log mean.
func (f *Fit) stepMean() (largest float64) {
	phi, n := f.Phi, len(f.Mean)
	counts, penalty, residual, weight := f.Counts[:n], f.penalty[:n], f.residual[:n], f.weight[:n]
	for j, m := range f.Mean {
		y, shrink := counts[j]+penalty[j], 1/(1+phi*m)
		residual[j] = (y - m) * shrink
		weight[j] = m * (1 + phi*y) * shrink * shrink
	}
	for _, change := range f.regress(residual, weight) {
		if change = math.Abs(change); change > largest {
			largest = change
		}
	}
	length := min(1, maxStep/largest)
	for k, s := range f.step {
		f.beta[k] += length * s
	}
	for b, s := range f.levels {
		f.blockBeta[b] += length * s
	}
	f.setMean()
	return largest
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
	means := vec.MeanTerms(f.weight, f.residual, f.Counts, f.Mean, f.Phi)
	saturation := f.Phi * vec.Dot(f.weight, f.weight) / floats.Sum(f.weight)
	adjustment := 0.5 * float64(len(f.Axes)) * saturation
	for _, block := range f.Blocks {
		var sum, squares float64
		for _, j := range block {
			sum, squares = sum+f.weight[j], squares+f.weight[j]*f.weight[j]
		}
		adjustment += 0.5 * f.Phi * squares / sum
	}

	slope := rising.Slope + means.Slope + adjustment - (logPhi-prior.Mean)/prior.Variance
	curvature := max(0, -(rising.Curvature + means.Curvature + adjustment*(1-saturation)))
	// Where the likelihood is flat, unit information stops the step from overshooting.
	return min(max(slope/max(curvature+1/prior.Variance, min(1, math.Abs(slope))), -maxStep), maxStep)
}
