package exact

import (
	"math"

	"github.com/wastenot-bio/wastenot/dist"
)

// Split is the null hypothesis for the read totals of two groups: independent
// negative binomials with positive means. Its tests take the observed totals,
// whose sum must not exceed MaxTotal.
type Split struct {
	A, B dist.NegativeBinomial
}

// DoubledTail returns twice the probability, given the sum, of a split at least as
// far out on the side observed, and at most 1. This is what R's DESeq computes.
func (s Split) DoubledTail(a, b float64) float64 {
	low, high := a, a+b
	if a*s.B.Mu < b*s.A.Mu {
		low, high = 0, a
	}
	return min(2*s.given(a+b).shareWithin(low, high), 1)
}

// NoLikelier returns the probability, given the sum, of all splits that are no
// more probable than the one observed.
func (s Split) NoLikelier(a, b float64) float64 {
	return s.given(a + b).shareNoLikelier(a)
}

// given returns P(A = a)·P(B = total - a) as a series in a.
func (s Split) given(total float64) series {
	// For each group, P(k+1)/P(k) = (base + growth·k)/(k+1).
	baseA, baseB := s.A.Mu/(1+s.A.Mu*s.A.Phi), s.B.Mu/(1+s.B.Mu*s.B.Phi)
	growthA, growthB := baseA*s.A.Phi, baseB*s.B.Phi
	logTerm := func(a float64) float64 { return s.A.LogProb(a) + s.B.LogProb(total-a) }
	ratio := func(a float64) float64 {
		return (baseA + growthA*a) * (total - a) / ((a + 1) * (baseB + growthB*(total-a-1)))
	}
	// The ratio is 1 at the roots of a quadratic, so there are two turns at most:
	// dispersions above 1 pile probability at the ends. The gap between the growths
	// is found from their complements, as both may be within rounding of 1.
	gap := 1/(1+s.A.Mu*s.A.Phi) - 1/(1+s.B.Mu*s.B.Phi)
	one, other := roots(gap, 2*growthB-baseA-baseB-gap*total, (baseA-growthB)*total+growthB-baseB)
	return newSeries(logTerm, ratio, 0, total, one, other)
}

// roots solves a·x² + b·x + c = 0 without cancellation. A root that does not exist
// is NaN or infinite.
func roots(a, b, c float64) (one, other float64) {
	q := -(b + math.Copysign(math.Sqrt(b*b-4*a*c), b)) / 2
	return q / a, c / q
}
