package diff

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// With groups of unequal size, a feature that a few samples dominate looks high in the smaller group by
// chance more often than low. A two-sided p-value allows for that, but its normal score with a sign does
// not, and the lean would add up over cohorts. This file takes it out.

// nullSkews returns each feature's skewness of a contrast's statistic under shuffled labels: the product of
// the design's skewness and the feature's own. That is taken on presence, or else on the root of its share,
// which like the test's scores lies between presence and abundance.
func nullSkews(counts *study.Counts, q *design.Question, contrast int, presence bool) []float64 {
	lean, depths, n := designSkew(q, q.Contrasts[contrast]), counts.Depths(), float64(len(q.Samples))
	skews := make([]float64, len(counts.Rows()))
	for i, row := range counts.Rows() {
		var mean, squares, cubes float64
		for k, j := range row.Samples {
			y := 1.0
			if !presence {
				y = math.Sqrt(row.Values[k] / depths[j])
			}
			mean, squares, cubes = mean+y/n, squares+y*y/n, cubes+y*y*y/n
		}
		if variance := squares - mean*mean; variance > 1e-9*squares { // less is rounding
			skews[i] = lean * (cubes - 3*mean*variance - mean*mean*mean) / math.Pow(variance, 1.5)
		}
	}
	return skews
}

// designSkew is Σx³/(Σx²)^(3/2), where x is each subject's weight in the least-squares estimate of the contrast.
// It is 0 for equal groups, and for pairs.
func designSkew(q *design.Question, c design.Contrast) float64 {
	var solved mat.VecDense
	_ = solved.SolveVec(q.Matrix.T(), mat.NewVecDense(len(c.Weights), c.Weights)) // the matrix is of full rank, so this can only warn
	x := solved.RawVector().Data
	squares := floats.Dot(x, x)
	if subjects := q.Repeated().Subjects; subjects != nil {
		sums := make([]float64, len(subjects.Levels))
		for j, s := range subjects.Index {
			sums[s] += x[j]
		}
		x, squares = sums, max(squares, floats.Dot(sums, sums))
	}
	cubes := 0.0
	for _, weight := range x {
		cubes += weight * weight * weight
	}
	return cubes / math.Pow(squares, 1.5)
}

// baselineLean is the mean score that the typical baseline gives a feature by chance. That baseline is the mode of the common
// features' changes, blurred by their own errors, and such a mode lies a quarter of their skewness below their mean.
func baselineLean(counts *study.Counts, skews []float64) float64 {
	var common []float64
	for i, row := range counts.Rows() {
		if 4*len(row.Samples) >= len(counts.Samples()) {
			common = append(common, skews[i])
		}
	}
	if common == nil {
		return 0
	}
	return vec.Median(common) / 4
}

// unskewed returns a signed normal score less Cornish and Fisher's term for skewness. The term stops growing at 2:
// by then all of a lopsided p-value lies on one side, so a further shift cannot be right. Up to a skewness of 3/2,
// that keeps the scores in their order.
func unskewed(score, skew float64) float64 {
	const meanSquare = 0.92 // of a normal score that is cut off at ±2
	return score - min(max(skew, -1.5), 1.5)/6*(min(score*score, 4)-meanSquare)
}
