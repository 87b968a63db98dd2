package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/fdr"
)

// Weights are for adjusting one comparison's p-values, and the labels have no part in them (Genovese,
// Roeder and Wasserman 2006). A feature with j reads, or seen in j subjects, can reach no p-value
// much below 2^-j, so one that is too rare to be a hit should not use up the others' share.
func (c *Comparison) Weights(findings []Finding) []float64 {
	// A weight is a half where 2^-j is the first hit's bar. A small study's p-values
	// come from similar features, so there it is enough to be seen in a third of the subjects.
	bar, weights := math.Log2(countTested(findings)/Level), make([]float64, len(findings))
	for i, f := range findings {
		if !math.IsNaN(f.P) {
			weights[i] = step(f.Reads/bar) * step(float64(f.Present)/min(bar, float64(c.Subjects)/3))
		}
	}
	return weights
}

func countTested(findings []Finding) (tested float64) {
	for _, f := range findings {
		if !math.IsNaN(f.P) {
			tested++
		}
	}
	return tested
}

// QValues adjusts one comparison's p-values, with its Weights.
func (c *Comparison) QValues(findings []Finding, of func(*Finding) float64) []float64 {
	const grain = 0x1p-26 // weights are summed as whole numbers, so that the order of rows changes no digit
	p, grains, tested := make([]float64, len(findings)), 0.0, countTested(findings)
	for i, weight := range c.Weights(findings) {
		if p[i] = of(&findings[i]); !math.IsNaN(p[i]) {
			p[i], grains = p[i]/weight, grains+math.Ceil(weight/grain)
		}
	}
	for i := range p {
		p[i] *= grains * grain / tested
	}
	q := fdr.BenjaminiHochberg(p)
	for i := range findings {
		q[i] = max(q[i], of(&findings[i]))
	}
	return q
}

// step rises from 0 to 1, mostly between x = ½ and 2.
func step(x float64) float64 {
	odds := x * x * x * x
	return odds / (1 + odds)
}
