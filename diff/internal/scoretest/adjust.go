package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/parallel"
)

// Level is the false discovery rate at which weights and evidence are set.
const Level = 0.05

// Verdict is what can be said of a finding only once all are known.
type Verdict struct {
	Q float64
	// MeanDiffers says that the test of means passes as well, at the same false discovery rate or at Level.
	MeanDiffers bool
}

// Adjust takes one comparison's findings for every feature. It applies the
// Benjamini-Hochberg rule with weights that are fixed without the labels
// (Genovese, Roeder and Wasserman 2006).
func (plan *Plan) Adjust(findings []Finding, threads int) []Verdict {
	weights := make([]float64, len(findings))
	var total, tested float64
	for i, f := range findings {
		if !math.IsNaN(f.P) {
			weights[i] = plan.weight(int(f.Present))
			total, tested = total+weights[i], tested+1
		}
	}
	weighted := func(p func(Finding) float64) []float64 {
		values := make([]float64, len(findings))
		for i, f := range findings {
			values[i] = min(p(f)*total/(tested*weights[i]), 1)
		}
		return fdr.BenjaminiHochberg(values)
	}
	var q, meanQ []float64
	parallel.Beside(threads,
		func() { q = weighted(func(f Finding) float64 { return f.P }) },
		func() { meanQ = weighted(func(f Finding) float64 { return f.MeanP }) })
	verdicts := make([]Verdict, len(findings))
	for i, f := range findings {
		verdicts[i].Q = max(q[i], f.P)
		verdicts[i].MeanDiffers = meanQ[i] < max(q[i], Level) && f.MeanP < Level
	}
	return verdicts
}

// weight moves the error budget to features that can use it. One that is present
// in k observations can reach no p-value below about 2^-k, and a lone hit needs
// Level/features, so the weight passes one half where those meet. In a small study
// that point is a third of the observations, which keeps a feature that fills one group.
func (plan *Plan) weight(present int) float64 {
	halfway := min(math.Log2(float64(plan.Testable)/Level), float64(plan.Observations)/3)
	ratio := float64(present) / halfway
	odds := ratio * ratio * ratio * ratio
	return odds / (1 + odds)
}
