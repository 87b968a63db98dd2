package gampois

import (
	"math"
	"testing"
)

func TestAPointIsFittedAsItsCopies(t *testing.T) {
	// The last of the single points stands for no sample.
	times, counts := []float64{1, 1, 1, 0, 7, 2, 12, 0}, []float64{9, 1, 30, 0, 0, 0, 0, 0}
	xs, sizes := []float64{0, 1, 2, 0, 0, 1, 2, 0}, []float64{1, 2, 0.5, 0, 1, 3, 0.2, 0}
	var pointOf []int
	columns := make([][]float64, 2)
	for k, n := range times {
		for range int(n) {
			pointOf, columns[0], columns[1] = append(pointOf, k), append(columns[0], 1), append(columns[1], xs[k])
		}
	}
	model := NewRegression(columns)
	whole, pooled := model.NewFit(), model.Pooled(times, 4, func(byPoint, bySample []float64) {
		for j, k := range pointOf {
			byPoint[k] = bySample[j]
		}
	}).NewFit()
	for j, k := range pointOf {
		whole.Counts[j], whole.Sizes[j], pooled.Counts[k], pooled.Sizes[k] = counts[k], sizes[k], counts[k], sizes[k]
	}
	whole.Run(Vague)
	pooled.Run(Vague)
	for j, k := range pointOf {
		if !(math.Abs(pooled.Mean[k]/whole.Mean[j]-1) < 1e-9 && math.Abs(pooled.Phi/whole.Phi-1) < 1e-9) {
			t.Errorf("sample %d: mean %g and phi %g, want %g and %g", j, pooled.Mean[k], pooled.Phi, whole.Mean[j], whole.Phi)
		}
	}
}
