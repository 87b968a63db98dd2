package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// measurements are the abundance score's U of some features, with their variances.
type measurements struct {
	u         []float64 // by feature, and within that by tested column
	variances []float64
	typical   float64 // the median variance
}

func (u *units) measure(all []evidence, prior Prior) (m measurements) {
	c := Comparison{Prior: prior}
	for i := range all {
		p := &all[i].by[abundanceScore]
		m.u, m.variances = append(m.u, p.u...), append(m.variances, c.errorVariance(u, prior.scales(&all[i])[abundanceScore], p))
	}
	m.typical = vec.Median(slices.Clone(m.variances))
	return m
}

// squares is the mean squared distance of feature i from a centre.
func (m measurements) squares(i int, centre []float64) (sum float64) {
	for c, at := range centre {
		d := m.u[i*len(centre)+c] - at
		sum += d * d
	}
	return sum / float64(len(centre))
}

// Each step of reweighting closes about half of the gap. Rearranged labels start within a
// fraction of a standard error of their centre, and the real ones may start far from theirs.
const nearSteps, farSteps = 3, 15

// findCentre sets centre to Tukey's biweight with a reach of three standard errors. A far search
// goes to a smoothed median first. No feature weighs more than twice the typical one, so a few precise ones cannot decide.
func (m measurements) findCentre(centre []float64, steps int) {
	clear(centre)
	if steps == farSteps {
		for range steps {
			m.reweigh(centre, func(squares float64) float64 { return 1 / math.Sqrt(1+squares) })
		}
	}
	reach := 1 + 8/math.Sqrt(float64(len(centre))) // as far into the tail for several columns as 3² is for one
	for range steps {
		m.reweigh(centre, func(squares float64) float64 {
			inside := max(1-squares/reach, 0)
			return inside * inside
		})
	}
}

func (m measurements) reweigh(centre []float64, weight func(squares float64) float64) {
	next, total := make([]float64, len(centre)), 0.0
	for i, variance := range m.variances {
		w := weight(m.squares(i, centre)/variance) / (variance + m.typical)
		for c := range next {
			next[c] += w * m.u[i*len(centre)+c]
		}
		total += w
	}
	if total > 0 {
		floats.ScaleTo(centre, 1/total, next)
	}
}
