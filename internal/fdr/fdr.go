// Package fdr adjusts p-values for multiple testing.
package fdr

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
)

// BenjaminiHochberg returns the q-value of each p-value, as R's p.adjust(p, "BH")
// does. A NaN stays NaN and does not count as a test.
func BenjaminiHochberg(p []float64) []float64 {
	order := index.BySize(p, nil)
	q := slices.Clone(p)
	for len(order) > 0 && math.IsNaN(p[order[len(order)-1]]) {
		order = order[:len(order)-1]
	}
	smallest := 1.0
	for rank, i := range slices.Backward(order) {
		smallest = min(smallest, float64(len(order))/float64(rank+1)*p[i])
		q[i] = smallest
	}
	return q
}

// Simes combines the p-values of tests of one null hypothesis (Simes 1986). It sorts them.
func Simes(p []float64) float64 {
	slices.Sort(p)
	combined := 1.0
	for rank, value := range p {
		combined = min(combined, value*float64(len(p))/float64(rank+1))
	}
	return combined
}
