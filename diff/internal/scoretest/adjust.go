package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/fdr"
)

// QValues adjusts one comparison's p-values, with weights that the labels have no part in
// (Genovese, Roeder and Wasserman 2006). A feature seen in j subjects can reach no p-value
// much below 2^-j, so one that is too rare to be a hit should not use up the others' share.
func (c *Comparison) QValues(findings []Finding) []float64 {
	bySubjects, tested := make([]float64, c.Subjects+1), 0.0
	for _, f := range findings {
		if !math.IsNaN(f.P) {
			bySubjects[f.Present]++
			tested++
		}
	}
	// The weight is a half where 2^-j is the first hit's bar, or at a third of the subjects in a small study.
	half := min(math.Log2(tested/Level), float64(c.Subjects)/3)
	weights, mean := make([]float64, len(bySubjects)), 0.0
	for j, features := range bySubjects {
		odds := math.Pow(float64(j)/half, 4)
		weights[j] = odds / (1 + odds)
		mean += weights[j] * features / tested
	}
	p := make([]float64, len(findings))
	for i, f := range findings {
		p[i] = f.P * mean / weights[f.Present]
	}
	q := fdr.SecondStage(fdr.BenjaminiHochberg(p))
	for i, f := range findings {
		q[i] = max(q[i], f.P)
	}
	return q
}
