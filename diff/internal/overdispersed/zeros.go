package overdispersed

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Where zeros can be fitted exactly, their means sink to about convergedGain, and
// variances grow nearly by its reciprocal. This lies about halfway, on the log scale.
const vanishing = 1e-5

// Zeros says what a feature's pattern of zeros leaves to estimate. When a group has
// only zeros, its fitted mean is 0 in either model: some coefficients are infinite,
// and its samples say nothing of the spread.
type Zeros struct {
	// DF is the residual degrees of freedom among the other samples, and at least 1.
	DF       float64
	presence *mat.Dense // covariance of a fit to presence alone; nil if no mean is 0
	back     *mat.Dense
	samples  float64
}

// Zeros examines the zeros of y. Which means vanish does not depend on the sizes of
// the other counts, so it fits ones in their place, where rounding cannot interfere.
func (r *Regression) Zeros(y []float64) Zeros {
	n := float64(len(y))
	zeros := Zeros{DF: max(n-float64(r.columns()), 1), back: r.back, samples: n}
	if !slices.Contains(y, 0) {
		return zeros
	}
	even := Regression{basis: r.basis, back: r.back, depths: slices.Repeat([]float64{1}, len(y))}
	present := make([]float64, len(y))
	for j, count := range y {
		present[j] = min(count, 1)
	}
	m := even.negativeBinomial(present, 0).maximise(even.commonRate(present))
	covariance := m.covariance()
	if mat.Trace(covariance) < 1/(n*vanishing) {
		return zeros
	}
	df := 0.0
	for j := range y {
		if mu := even.mean(j, m.parameters); mu > vanishing {
			row := r.basis.RowView(j)
			df += 1 - mu*mat.Inner(row, covariance, row) // less the leverage
		}
	}
	zeros.DF, zeros.presence = max(math.Round(df), 1), even.result(m, 0).Covariance
	return zeros
}

// Infinite reports whether the zeros leave this weighted sum of the coefficients
// without a finite estimate.
func (z Zeros) Infinite(weights mat.Vector) bool {
	if z.presence == nil {
		return false
	}
	var inBasis mat.VecDense
	inBasis.MulVec(z.back.T(), weights)
	withoutZeros := mat.Dot(&inBasis, &inBasis) / z.samples
	return !(mat.Inner(weights, z.presence, weights) < withoutZeros/vanishing)
}

// AnyInfinite reports whether any coefficient is left without a finite estimate.
func (z Zeros) AnyInfinite() bool { return z.presence != nil }
