package gampois

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// A test needs only rough estimates. Those in this file are for printing: they
// converge fully, and take the adjustment of Cox and Reid without approximation.

// Newton's error is about the square of its last step.
const (
	exactMeanTolerance = 1e-5
	// While phi is sought, an error in the means matters little: the two are orthogonal.
	interimMeanTolerance = 3e-3
	exactPhiTolerance    = 1e-3
)

// Flat is no prior at all.
var Flat = Prior{Variance: math.Inf(1)}

// ScalePenalty multiplies the reads credited to each coefficient. At 0 the fit is by maximum
// likelihood, which has no finite answer if the columns can set apart samples with no read.
func (r *Regression) ScalePenalty(factor float64) { floats.Scale(factor, r.penalty) }

// Exact is a workspace for the estimates that are printed.
type Exact struct {
	*Fit
	expected, decline, observed, pull, scratch, beta []float64
	information, change                              linalg.Symmetric
}

// NewExact returns a workspace.
func (r *Regression) NewExact() *Exact {
	long := func() []float64 { return make([]float64, len(r.penalty)) }
	p := len(r.Axes)
	return &Exact{r.NewFit(), long(), long(), long(), long(), make([]float64, p), make([]float64, vec.Padded(p)), linalg.NewSymmetric(p), linalg.NewSymmetric(p)}
}

// Start turns to new Counts, and returns their sum. The other methods need that to be positive.
func (e *Exact) Start() (reads float64) {
	if reads = floats.Sum(e.Counts); reads > 0 {
		floats.AddTo(e.credited, e.Counts, e.penalty)
		clear(e.beta)
		e.beta[0] = math.Log(reads/floats.Sum(e.Sizes)) / e.Axes[0][0]
		e.setMean()
	}
	return reads
}

// Coefficients fits the means at phi, which may be 0, and returns the coefficients of Axes, not a copy.
func (e *Exact) Coefficients(phi float64) []float64 {
	e.converge(phi, exactMeanTolerance)
	return e.beta[:len(e.Axes)]
}

func (e *Exact) converge(phi, tolerance float64) {
	e.Phi = phi
	for range maxRounds {
		_, largest := e.meanSteps()
		floats.AddScaled(e.beta, min(1, maxStep/largest), e.step)
		if e.setMean(); largest <= tolerance {
			return
		}
	}
}

func (e *Exact) setMean() {
	if len(e.Axes) == 1 {
		floats.ScaleTo(e.Mean, math.Exp(e.beta[0]*e.Axes[0][0]), e.Sizes)
		return
	}
	e.matrix.Combine(e.predictor, e.beta)
	vec.Exp(e.Mean, e.predictor)
	vec.ProductAtLeast(e.Mean, e.Mean, e.Sizes, 0)
}

// profile returns the first two derivatives in log phi of the log likelihood with the
// means profiled out, less half the log determinant of their information (Cox and Reid
// 1987; McCarthy, Chen and Smyth 2012). The slope is exact; the curvature only guides a search.
func (e *Exact) profile(phi float64) (slope, curvature float64) {
	e.converge(phi, interimMeanTolerance)
	rising, means := e.tally.Rising(phi), vec.MeanTerms(e.expected, e.decline, e.Counts, e.Mean, phi)
	n := len(e.Mean)
	counts, expected, decline, observed, pull := e.Counts[:n], e.expected[:n], e.decline[:n], e.observed[:n], e.pull[:n]
	for j, m := range e.Mean {
		y, w := counts[j], expected[j]
		weight := w / (1 + phi*m) // the derivative of w in the log mean
		observed[j], pull[j] = weight*(1+phi*y), phi*weight*(m-y)
	}
	drift := e.regress(pull, observed)[:n] // how far each log mean moves with log phi
	for j, moved := range drift {
		w := expected[j]
		decline[j] -= w * (1 - phi*w) * moved
	}
	e.matrix.Gram(e.information.Cells, expected)
	e.matrix.Gram(e.change.Cells, decline)
	e.information.Factor()
	adjustment := e.information.TraceOfSolve(&e.change, e.scratch) / 2
	saturation := 2 * adjustment / float64(len(e.Axes))
	return rising.Slope + means.Slope + adjustment,
		rising.Curvature + means.Curvature + vec.Dot(pull, drift) + adjustment*(1-saturation)
}

// Shared is sets of samples, each started, with their own coefficients and one dispersion.
// Groups fitted so cost no more than one group of their total size.
type Shared []*Exact

// Rough returns a dispersion to start from, and one so small that it adds a
// thousandth to the variance of the largest count.
func (s Shared) Rough() (start, negligible float64) {
	var excess, total, largest float64
	for _, e := range s {
		for j, y := range e.Counts {
			if m := e.Mean[j]; m > 0 {
				excess += ((y-m)*(y-m) - y) / m
			}
		}
		total, largest = total+floats.Sum(e.Counts), max(largest, slices.Max(e.Counts))
	}
	return max(excess/total, 1/largest), 1e-3 / largest
}

// Dispersion returns the phi from low to high at which the adjusted likelihood times the
// prior of log phi is largest, to about 1e-4 of itself, by Newton's method within a bracket.
func (s Shared) Dispersion(prior Prior, low, start, high float64) float64 {
	for _, e := range s {
		e.tally.Set(e.Counts)
	}
	floor, ceiling := math.Log(low), math.Log(high)
	below, above := math.Inf(-1), math.Inf(1) // the slope is known to be positive, and negative
	x := min(max(math.Log(start), floor), ceiling)
	last, lastSlope := math.Inf(1), 0.0
	for range maxRounds {
		slope, curvature := (prior.Mean-x)/prior.Variance, -1/prior.Variance
		for _, e := range s {
			first, second := e.profile(math.Exp(x))
			slope, curvature = slope+first, curvature+second
		}
		if slope > 0 {
			below = x
		} else {
			above = x
		}
		// With few samples for each coefficient the curvature is rough, and a short secant is better.
		if math.Abs(x-last) < 0.3 {
			curvature = (slope - lastSlope) / (x - last)
		}
		step := -slope / curvature
		// Towards Poisson counts the likelihood levels off as phi does, and Newton's steps would all be 1.
		if !(curvature < 0 && step > -0.9 && step < maxStep) {
			step = math.Copysign(maxStep, slope)
		}
		if math.Abs(step) > 0.9*(above-below) { // it could swing from end to end
			step = (below+above)/2 - x
		}
		last, lastSlope, x = x, slope, min(max(x+step, floor), ceiling)
		if !(math.Abs(x-last) >= exactPhiTolerance) {
			break
		}
	}
	if x == floor {
		return low
	}
	return math.Exp(x)
}
