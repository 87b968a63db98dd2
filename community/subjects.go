package community

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
)

// independentUnits lists the samples of each subject, or else each sample alone.
func independentUnits(q *design.Question) [][]int {
	if q.Subjects == nil {
		units := make([][]int, len(q.Samples))
		for j := range units {
			units[j] = []int{j}
		}
		return units
	}
	units := make([][]int, len(q.Subjects.Levels))
	for j, subject := range q.Subjects.Index {
		units[subject] = append(units[subject], j)
	}
	return units
}

// weighting removes from each sample a share of its subject's mean, as generalised
// least squares does for a random intercept (Fuller and Battese 1973). A subject
// with many samples then counts for what it tells, and differences between subjects
// do not drown those within. The zero value changes nothing.
type weighting struct {
	units  [][]int
	shares []float64 // per unit
}

// maxVarianceRatio stands in where a subject's samples are identical, and keeps
// what lies between subjects well above rounding error.
const maxVarianceRatio = 1e4

// newWeighting estimates the variance between and within subjects by moments. It sees
// no other part of the design, so it is the same under every rearrangement.
func newWeighting(p points, chosen []int, units [][]int) weighting {
	n, m := float64(len(chosen)), float64(len(units))
	if n == m {
		return weighting{}
	}
	var within, sizesSquared float64
	for _, unit := range units {
		within += sumOfSquares(p, index.Pick(chosen, unit))
		sizesSquared += float64(len(unit) * len(unit))
	}
	varianceWithin := within / (n - m)
	varianceBetween := (sumOfSquares(p, chosen) - (n-1)*varianceWithin) / (n - sizesSquared/n)
	if varianceBetween <= 0 {
		return weighting{}
	}
	ratio := min(varianceBetween/varianceWithin, maxVarianceRatio)
	w := weighting{units: units}
	for _, unit := range units {
		w.shares = append(w.shares, 1-1/math.Sqrt(1+ratio*float64(len(unit))))
	}
	return w
}

func (w weighting) apply(v []float64) {
	for u, unit := range w.units {
		sum := 0.0
		for _, j := range unit {
			sum += v[j]
		}
		shift := w.shares[u] * sum / float64(len(unit))
		for _, j := range unit {
			v[j] -= shift
		}
	}
}

func (w weighting) applyToBothSides(a square) {
	sum := make([]float64, a.n)
	for u, unit := range w.units {
		clear(sum)
		for _, i := range unit {
			w.apply(a.row(i))
			floats.Add(sum, a.row(i))
		}
		for _, i := range unit {
			floats.AddScaled(a.row(i), -w.shares[u]/float64(len(unit)), sum)
		}
	}
}
