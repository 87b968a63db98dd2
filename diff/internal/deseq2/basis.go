package deseq2

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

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
	original     [][]float64 // the rows of R⁻¹, which give the coefficients of X
	reach        float64     // no coefficient of X exceeds reach times the length of those of Q
	penalty      symmetric   // the ridge, for the coefficients of Q
}

func newBasis(matrix *mat.Dense, dropped []int) *basis {
	samples, columns := matrix.Dims()
	var kept []int
	for k := range columns {
		if !slices.Contains(dropped, k) {
			kept = append(kept, k)
		}
	}
	size := len(kept)
	b := &basis{
		Columns: vec.NewColumns(samples, size, func(j, k int) float64 { return matrix.At(j, kept[k]) }),
		size:    size, penalty: newSymmetric(size),
	}
	for k := range size {
		centreIfRemote(b.Column(k)[:samples])
		b.original = append(b.original, make([]float64, size))
		b.original[k][k] = 1
	}
	// Gram-Schmidt, twice over for accuracy. The same column operations turn the identity into R⁻¹.
	addColumn := func(to, from int, times float64) {
		target := b.Column(to)
		for j, v := range b.Column(from) {
			target[j] += times * v
		}
		for _, row := range b.original {
			row[to] += times * row[from]
		}
	}
	for k := range size {
		for step := range 2 * k {
			addColumn(k, step%k, -vec.Dot(b.Column(k), b.Column(step%k)))
		}
		scale := 1 / math.Sqrt(vec.Dot(b.Column(k), b.Column(k)))
		floats.Scale(scale, b.Column(k))
		for _, row := range b.original {
			row[k] *= scale
		}
	}
	for _, row := range b.original {
		b.penalty.addOuter(ridge, row)
		b.reach = max(b.reach, math.Sqrt(vec.Dot(row, row)))
	}
	return b
}

// centreIfRemote centres a covariate, such as a year, whose values lie far from 0
// for their spread. That changes only the intercept, which would otherwise be so
// large that the ridge biases the slope. DESeq2 leaves this to its user.
func centreIfRemote(column []float64) {
	const remote = 20 // standard deviations; nearer than this, the ridge has under a thousandth of one sample's weight
	mean, deviation := stat.MeanStdDev(column, nil)
	if deviation > 0 && math.Abs(mean) > remote*deviation && !slices.Contains(column, 0) {
		floats.AddConst(-mean, column)
	}
}

// express turns a combination of the coefficients of X into one of those of Q.
func (b *basis) express(contrast []float64) []float64 {
	result := make([]float64, b.size)
	for k, weight := range contrast {
		floats.AddScaled(result, weight, b.original[k])
	}
	return result
}

// exceeds reports whether a coefficient of X is NaN or beyond the limit.
func (b *basis) exceeds(coefficients []float64, limit float64) bool {
	if dot(coefficients[:b.size], coefficients)*b.reach*b.reach <= limit*limit {
		return false
	}
	return slices.ContainsFunc(b.original, func(row []float64) bool { return !(math.Abs(dot(row, coefficients)) <= limit) })
}

// dot is for the few coefficients of a model, where a call to a kernel costs more than it saves.
func dot(x, y []float64) float64 {
	sum := 0.0
	y = y[:len(x)]
	for k, v := range x {
		sum += v * y[k]
	}
	return sum
}
