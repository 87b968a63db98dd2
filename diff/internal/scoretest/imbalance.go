package scoretest

import (
	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// imbalance is about the features' ratio of the sandwich estimate of U's variance to the pooled one. It
// exceeds 1 where the units with most leverage vary most, as a small and unsettled group's do.
// Rearranged labels mix those units with the others, and so cannot show it.
func (u *units) imbalance(features []evidence) float64 {
	x, residuals := linalg.Basis(u.x), make([]float64, len(u.rows))
	var nuisance linalg.Basis
	for _, axis := range u.nuisance {
		nuisance = append(nuisance, u.project(axis))
	}
	// Each squared residual is taken over its degrees of freedom (MacKinnon and White 1985).
	sandwich, pooled := make([]float64, len(u.rows)), make([]float64, len(u.rows))
	var weights [2]float64
	for i, spread := range u.spread {
		if df := 1 - x.Leverage(i) - nuisance.Leverage(i); df > linalg.RankTolerance {
			sandwich[i], pooled[i] = x.Leverage(i)/df, spread/df
			weights[0], weights[1] = weights[0]+x.Leverage(i), weights[1]+spread
		}
	}
	var sum, total float64
	for _, e := range features {
		copy(residuals, e.values)
		x.Remove(residuals)
		floats.Mul(residuals, residuals)
		if variance := vec.Dot(pooled, residuals) / weights[1]; variance > 0 {
			sum, total = sum+vec.Dot(sandwich, residuals)/weights[0]/variance, total+1
		}
	}
	if !(sum > 0) {
		return 1
	}
	// The true ratios spread upwards from 1, where counting noise rules, and false hits come from the
	// upper half. If they spread evenly, that half's mean excess is 1.5 times the mean's.
	return 1 + 1.5*(sum/total-1)
}
