package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// regression is a model matrix ready for fitting. Its columns are orthonormal,
// which makes the fit indifferent to the units of a covariate; the first is constant.
type regression struct {
	axes    basis
	matrix  *vec.Columns
	penalty []float64 // reads that the penalty credits to each observation
}

// Jeffreys' prior keeps estimates finite when a group has only zeros, and acts
// as half a read for each coefficient, shared out by leverage (Firth 1993). A null
// fit reports no coefficient, so it takes only the trace that keeps it finite.
const (
	jeffreysPenalty = 0.5
	tracePenalty    = 0.01
)

func newRegression(columns [][]float64, penalty float64) *regression {
	axes := spanOf(columns)
	n := len(axes[0])
	r := &regression{axes: axes, penalty: make([]float64, vec.Padded(n))}
	r.matrix = vec.NewColumns(n, len(axes), func(row, col int) float64 { return axes[col][row] })
	for j := range n {
		r.penalty[j] = penalty * axes.leverage(j)
	}
	return r
}

// normalPrior is a belief about log phi.
type normalPrior struct{ mean, variance float64 }

// vagueDispersion spans, within two standard deviations, everything from
// technical replicates (phi = 0.002) to a feature seen in few samples (400).
var vagueDispersion = normalPrior{mean: 0, variance: 9}

// Bounds and tolerances of the fit, all on the natural log scale.
const (
	minLogPhi = -14
	maxLogPhi = 7
	// Newton's method on a logistic term diverges from more than 2.18 away.
	maxStep = 2
	// Newton's error is about the square of its last step.
	meanTolerance = 2e-3
	phiTolerance  = 0.05
	maxRounds     = 100
)

// fit is a gamma-Poisson regression of one feature, and the workspace to make it in.
// Vectors are padded with zeros.
type fit struct {
	*regression
	sizes []float64

	beta      []float64
	phi       float64
	mean      []float64
	weight    []float64 // m/(1 + phi·m), once weighed
	curvature float64   // the information on log phi, without the prior's
	converged bool
	gram      cholesky // of the weights, once weighed

	predictor, change, residual, step []float64
}

func newFit(r *regression, sizes []float64) *fit {
	long := func() []float64 { return make([]float64, len(r.penalty)) }
	short := func() []float64 { return make([]float64, vec.Padded(len(r.axes))) }
	return &fit{
		regression: r, sizes: sizes, gram: newCholesky(len(r.axes)), beta: short(), step: short(),
		mean: long(), weight: long(), predictor: long(), change: long(), residual: long(),
	}
}

// run finds the coefficients and the dispersion by alternating Newton steps.
func (f *fit) run(y *feature, prior normalPrior) {
	level := y.total / y.sizeTotal
	clear(f.beta)
	f.beta[0] = math.Log(level) / f.axes[0][0]
	f.matrix.Combine(f.predictor, f.beta)
	for j, size := range f.sizes {
		f.mean[j] = level * size
	}
	logPhi := y.roughLogPhi
	f.converged = false
	for range maxRounds {
		f.phi = math.Exp(logPhi)
		moved := f.stepMean(y.counts)
		if moved > 1 { // too far from the mean to judge the spread about it
			continue
		}
		next := min(max(logPhi+f.stepDispersion(y, logPhi, prior), minLogPhi), maxLogPhi)
		settled := math.Abs(next-logPhi) < phiTolerance
		if logPhi = next; settled {
			break
		}
	}
	f.phi = math.Exp(logPhi)
	for round := 0; round < maxRounds && !f.converged; round++ {
		f.converged = f.stepMean(y.counts) < meanTolerance
	}
}

// weigh sets weight, and gram to the factored information, at the given means.
func (f *fit) weigh(means []float64) {
	for j, m := range means[:len(f.weight)] {
		f.weight[j] = m / (1 + f.phi*m)
	}
	f.matrix.Gram(f.gram.cells, f.weight)
	f.gram.factor()
}

// stepMean takes one Newton step in the coefficients, and returns the largest change it asked of a log mean.
func (f *fit) stepMean(counts []float64) (largest float64) {
	phi := f.phi
	n := len(f.mean)
	counts, penalty, residual, weight := counts[:n], f.penalty[:n], f.residual[:n], f.weight[:n]
	for j, m := range f.mean {
		y, shrink := counts[j]+penalty[j], 1/(1+phi*m)
		residual[j] = (y - m) * shrink
		weight[j] = m * (1 + phi*y) * shrink * shrink
	}
	f.matrix.Project(f.step, residual)
	f.matrix.Gram(f.gram.cells, weight)
	f.gram.factor()
	f.gram.solve(f.step)
	f.matrix.Combine(f.change, f.step)
	for _, c := range f.change {
		if c = math.Abs(c); c > largest {
			largest = c
		}
	}
	length := min(1, maxStep/largest)
	for k, s := range f.step {
		f.beta[k] += length * s
	}
	f.matrix.Combine(f.predictor, f.beta)
	vec.Exp(f.mean, f.predictor)
	for j, size := range f.sizes[:n] {
		f.mean[j] *= size
	}
	return largest
}

// stepDispersion returns a Newton step in log phi on the posterior, with the
// adjustment of Cox and Reid (1987) for having estimated the means. The
// adjustment's slope is ½·Σ leverage·phi·weight, with leverage taken in proportion to weight.
func (f *fit) stepDispersion(y *feature, logPhi float64, prior normalPrior) float64 {
	rising := y.tally.Rising(f.phi)
	means := vec.MeanTerms(f.weight, f.change, y.counts, f.mean, f.phi)
	total := vec.Dot(f.weight, f.matrix.Column(0)) / f.axes[0][0]
	saturation := f.phi * vec.Dot(f.weight, f.weight) / total
	adjustment := 0.5 * float64(len(f.axes)) * saturation

	slope := rising.Slope + means.Slope + adjustment - (logPhi-prior.mean)/prior.variance
	f.curvature = max(0, -(rising.Curvature + means.Curvature + adjustment*(1-saturation)))
	// Where the likelihood is flat, unit information stops the step from overshooting.
	return min(max(slope/max(f.curvature+1/prior.variance, min(1, math.Abs(slope))), -maxStep), maxStep)
}

// feature is one feature's counts by observation, with what all its fits share.
type feature struct {
	counts      []float64 // padded
	present     int
	total       float64
	sizeTotal   float64
	roughLogPhi float64
	tally       vec.Tally
}

// summarise prepares counts, which must not all be zero, for fitting.
func (y *feature) summarise(sizes []float64) {
	var total, sizeTotal, squares float64
	for j, size := range sizes {
		total += y.counts[j]
		sizeTotal += size
		if count := y.counts[j]; count > 0 {
			squares += count * (count - 1) / size
		}
	}
	y.total, y.sizeTotal = total, sizeTotal
	// E y(y-1) = (1 + phi)·m² gives a starting value.
	y.roughLogPhi = math.Log(min(max(squares*sizeTotal/(total*total)-1, 0.01), 20))
	y.tally.Set(y.counts)
}

// abundance is the log of the mean count at a typical depth, along which the priors vary.
func (y *feature) abundance() float64 { return math.Log(y.total / y.sizeTotal) }
