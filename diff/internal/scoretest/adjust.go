package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/fdr"
)

// Support is how much data a p-value rests on. A feature without a p-value has none.
type Support struct {
	Reads   float64
	Present int // subjects, or independent samples, that have the feature
}

// Weights are for adjusting one comparison's p-values, and the labels have no part in them (Genovese,
// Roeder and Wasserman 2006). A feature with j reads, or seen in j subjects, can reach no p-value
// much below 2^-j, so one that is too rare to be a hit should not use up the others' share.
func (c *Comparison) Weights(all []Support) []float64 {
	tested := 0.0
	for _, s := range all {
		if s.Present > 0 {
			tested++
		}
	}
	// A weight is a half where 2^-j is the first hit's bar. A small study's p-values
	// come from similar features, so there it is enough to be seen in a third of the subjects.
	bar, weights := math.Log2(tested/Level), make([]float64, len(all))
	for i, s := range all {
		if s.Present > 0 {
			weights[i] = step(s.Reads/bar) * step(float64(s.Present)/min(bar, float64(c.Subjects)/3))
		}
	}
	return weights
}

// QValues adjusts one comparison's p-values, with its Weights.
func QValues(weights []float64, pOf func(feature int) float64) []float64 {
	const grain = 0x1p-26 // weights are summed as whole numbers, so that the order of rows changes no digit
	p, grains, tested := make([]float64, len(weights)), 0.0, 0.0
	for i, weight := range weights {
		if p[i] = pOf(i); !math.IsNaN(p[i]) {
			p[i], grains, tested = p[i]/weight, grains+math.Ceil(weight/grain), tested+1
		}
	}
	for i := range p {
		p[i] *= grains * grain / tested
	}
	q := fdr.BenjaminiHochberg(p)
	for i := range q {
		q[i] = max(q[i], pOf(i))
	}
	return q
}

// step rises from 0 to 1, mostly between x = ½ and 2.
func step(x float64) float64 {
	odds := x * x * x * x
	return odds / (1 + odds)
}
