package overdispersed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxIterations = 200
	maxHalvings   = 30
	// maxStep bounds a step in any parameter, all of which are logarithms.
	maxStep = 3
	// A step's gain is twice the rise in log-likelihood that it promises. Below
	// trustedGain the promise is better than a comparison of rounded likelihoods.
	trustedGain   = 1e-4
	convergedGain = 1e-9
)

// objective is a log-likelihood.
type objective struct {
	value  func(parameters []float64) float64
	derive func(parameters []float64, d *derivatives) // adds to d
	// abandon, if set, ends the search when it reaches a boundary.
	abandon func(parameters []float64) bool
}

// derivatives holds a gradient and the information, which is the negated Hessian.
type derivatives struct {
	gradient    []float64
	information *mat.SymDense
}

func newDerivatives(size int) *derivatives {
	return &derivatives{make([]float64, size), mat.NewSymDense(size, nil)}
}

func (d *derivatives) reset() {
	clear(d.gradient)
	d.information.Zero()
}

// at points to the information's element in row a and column b, with a ≤ b.
func (d *derivatives) at(a, b int) *float64 {
	return &d.information.RawSymmetric().Data[a*len(d.gradient)+b]
}

// factor factorises the information, with a ridge. The least ridge is far below
// what one read tells; it keeps the variance of a coefficient that runs to infinity
// small enough not to drown the others in rounding. Where the information is not
// positive definite the ridge grows until it is (Levenberg 1944).
func (d *derivatives) factor(into *mat.Cholesky) (grew, ok bool) {
	const leastRidge, rounding = 1e-8, 1e-13
	size := floats.Norm(d.information.RawSymmetric().Data, 1) + leastRidge
	for ridge := max(leastRidge, rounding*size); ridge < 100*size; ridge, grew = 10*ridge, true {
		for a := range d.gradient {
			*d.at(a, a) += ridge
		}
		if into.Factorize(d.information) {
			return grew, true
		}
	}
	return true, false
}

// maximum is where a search ended.
type maximum struct {
	parameters []float64
	value      float64
	converged  bool
	*derivatives
}

// covariance is the inverse of the information, or NaN if it has none.
func (m maximum) covariance() *mat.SymDense {
	size := len(m.gradient)
	inverse := mat.NewSymDense(size, slices.Repeat([]float64{math.NaN()}, size*size))
	var factors mat.Cholesky
	if _, ok := m.factor(&factors); ok {
		_ = factors.InverseTo(inverse) // ill conditioning is how an infinite coefficient shows
	}
	return inverse
}

// maximise runs Newton's method from start, halving any step that does not rise.
func (f objective) maximise(start []float64) maximum {
	size := len(start)
	m := maximum{parameters: slices.Clone(start), value: f.value(start), derivatives: newDerivatives(size)}
	step, trial := make([]float64, size), make([]float64, size)
	stepVector, gradient := mat.NewVecDense(size, step), mat.NewVecDense(size, m.gradient)
	var factors mat.Cholesky
	for range maxIterations {
		m.reset()
		f.derive(m.parameters, m.derivatives)
		if m.converged || f.abandon != nil && f.abandon(m.parameters) {
			break
		}
		indefinite, ok := m.factor(&factors)
		if !ok {
			break
		}
		_ = factors.SolveVecTo(stepVector, gradient) // ill conditioning still gives a direction that rises
		gain := floats.Dot(step, m.gradient)
		m.converged = gain < convergedGain
		length := min(1, maxStep/floats.Norm(step, math.Inf(1)))
		trusted := gain < trustedGain && !indefinite && length == 1
		rose := false
		for halvings := 0; halvings < maxHalvings && !rose; halvings, length = halvings+1, length/2 {
			value := f.value(floats.AddScaledTo(trial, m.parameters, length, step))
			if rose = value >= m.value || trusted && value > m.value-1; rose {
				m.value, m.parameters, trial = value, trial, m.parameters
			}
		}
		if !rose {
			m.converged = gain < trustedGain
			break
		}
	}
	return m
}
