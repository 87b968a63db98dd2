// Package fdr adjusts p-values for multiple testing.
package fdr

import (
	"math"
	"slices"
)

// BenjaminiHochberg returns the q-value of each p-value, as R's p.adjust(p, "BH")
// does. A NaN stays NaN and does not count as a test.
func BenjaminiHochberg(p []float64) []float64 {
	type test struct {
		p     float64
		index int
	}
	q := make([]float64, len(p))
	tests := make([]test, 0, len(p))
	total := 0.0
	for i, value := range p {
		q[i] = min(value, 1)
		if !math.IsNaN(value) {
			total++
		}
		if value < 1 { // the rest rank last and lower no other q-value
			tests = append(tests, test{value, i})
		}
	}
	slices.SortFunc(tests, func(a, b test) int { // cmp.Compare would spend a third of the time on NaN
		switch {
		case a.p < b.p:
			return -1
		case a.p > b.p:
			return 1
		}
		return 0
	})
	smallest := 1.0
	for rank, t := range slices.Backward(tests) {
		smallest = min(smallest, total/float64(rank+1)*t.p)
		q[t.index] = smallest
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
