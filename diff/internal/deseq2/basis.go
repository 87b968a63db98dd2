package deseq2

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// ridge is the precision of the wide normal prior that keeps coefficients finite:
// 1e-6 on the log2 scale.
const ridge = 1e-6 / (math.Ln2 * math.Ln2)

// basis is a model matrix X = Q·R with orthonormal Q. Fits work with Q, so that
// least squares is one product, and the normal equations stay well conditioned
// whatever the units of a covariate.
type basis struct {
	*vec.Columns // Q
	size         int
	inverse      [][]float64 // for each column of X, the row of R⁻¹ that gives its coefficient
	// bounded holds the rows that give the coefficients on which the ridge and maxCoefficient act.
	bounded [][]float64
	reach   float64          // none of those exceeds reach times the length of the coefficients of Q
	penalty linalg.Symmetric // the ridge, for the coefficients of Q
}

// newBasis bounds an indicator's own coefficient, as DESeq2 does. For a number that
// would make the result depend on its unit and origin, which DESeq2 leaves to its
// user. So it bounds the slope per standard deviation of what the other columns leave.
func newBasis(problem Problem, dropped []int) *basis {
	samples, width := problem.Matrix.Dims()
	var indicators, numbers []int
	for k := range width {
		if slices.Contains(dropped, k) {
			continue
		}
		if slices.Contains(problem.Numbers, k) {
			numbers = append(numbers, k)
		} else {
			indicators = append(indicators, k)
		}
	}
	kept := slices.Concat(indicators, numbers)
	columns := make([][]float64, len(kept))
	for a, k := range kept {
		columns[a] = mat.Col(nil, k, problem.Matrix)
	}
	q, inverse := linalg.Orthonormalize(columns)
	b := &basis{
		Columns: vec.NewColumns(samples, len(q), func(j, a int) float64 { return q[a][j] }),
		size:    len(q), inverse: make([][]float64, width), penalty: linalg.NewSymmetric(len(q)),
	}
	for a, k := range kept {
		row := make([]float64, b.size)
		if a < len(indicators) {
			copy(row, inverse[a][:len(indicators)])
		} else {
			row[a] = 1 / math.Sqrt(float64(samples))
		}
		b.inverse[k], b.bounded = inverse[a], append(b.bounded, row)
		b.penalty.AddOuter(ridge, row)
		b.reach = max(b.reach, linalg.Norm(row))
	}
	return b
}

// express turns a combination of the coefficients of X into one of those of Q.
func (b *basis) express(contrast []float64) []float64 {
	result := make([]float64, b.size)
	for k, weight := range contrast {
		floats.AddScaled(result, weight, b.inverse[k])
	}
	return result
}

// exceeds reports whether a bounded coefficient is NaN or beyond the limit.
func (b *basis) exceeds(coefficients []float64, limit float64) bool {
	if linalg.ShortDot(coefficients[:b.size], coefficients)*b.reach*b.reach <= limit*limit {
		return false
	}
	return slices.ContainsFunc(b.bounded, func(row []float64) bool { return !(math.Abs(linalg.ShortDot(row, coefficients)) <= limit) })
}
