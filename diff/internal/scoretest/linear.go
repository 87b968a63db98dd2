package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// basis is a set of orthonormal vectors.
type basis [][]float64

// rankTolerance is the length, relative to its start, below which what is left
// of a vector after projection is rounding error.
const rankTolerance = 1e-9

// spanOf returns a basis of the span of columns.
func spanOf(columns [][]float64) (q basis) {
	for _, column := range columns {
		if v, length := q.complement(column); length > 0 {
			q = append(q, v)
		}
	}
	return q
}

// complement returns the unit vector along the part of v that is outside the
// basis, and that part's length, which is zero if there is none.
func (q basis) complement(v []float64) (unit []float64, length float64) {
	unit = slices.Clone(v)
	before := norm(unit)
	q.remove(unit)
	q.remove(unit) // a second pass restores what rounding took from orthogonality
	if length = norm(unit); length <= rankTolerance*before {
		return nil, 0
	}
	floats.Scale(1/length, unit)
	return unit, length
}

// remove subtracts from v its projection on the basis.
func (q basis) remove(v []float64) {
	for _, axis := range q {
		floats.AddScaled(v, -vec.Dot(axis, v), axis)
	}
}

// leverage is the diagonal element i of the projection on the basis.
func (q basis) leverage(i int) (h float64) {
	for _, axis := range q {
		h += axis[i] * axis[i]
	}
	return h
}

// mainDirections returns the left singular vectors of columns whose squared
// singular value exceeds least, largest first.
func mainDirections(columns [][]float64, least float64) (q basis) {
	if len(columns) == 0 || len(columns[0]) == 0 {
		return nil
	}
	a := mat.NewDense(len(columns[0]), len(columns), nil)
	for k, column := range columns {
		a.SetCol(k, column)
	}
	var svd mat.SVD
	if !svd.Factorize(a, mat.SVDThinU) {
		return spanOf(columns)
	}
	var u mat.Dense
	svd.UTo(&u)
	for k, value := range svd.Values(nil) {
		if value > math.Sqrt(least) {
			q = append(q, mat.Col(nil, k, &u))
		}
	}
	return q
}

// padded copies v, with zeros after it to fill the last vector lane.
func padded(v []float64) []float64 {
	return append(slices.Clip(slices.Clone(v)), make([]float64, vec.Padded(len(v))-len(v))...)
}

func norm(v []float64) float64 { return math.Sqrt(vec.Dot(v, v)) }

// cholesky is a small symmetric matrix, of which it reads the lower triangle and
// then holds the factor. Unlike gonum's, it allocates nothing per use.
type cholesky struct {
	size, stride int
	cells        []float64
}

func newCholesky(size int) cholesky {
	stride := vec.Padded(size)
	return cholesky{size, stride, make([]float64, stride*stride)}
}

// factor raises a pivot that rounding has made non-positive, which happens only
// where a coefficient has next to no information.
func (c *cholesky) factor() {
	for i := range c.size {
		row := c.cells[i*c.stride:][:i+1]
		for j := range row {
			above := c.cells[j*c.stride:][:j+1]
			sum := row[j]
			for k, v := range above[:j] {
				sum -= row[k] * v
			}
			if j < i {
				row[j] = sum / above[j]
			} else {
				row[j] = math.Sqrt(max(sum, 1e-14*row[j], 1e-300))
			}
		}
	}
}

// solve replaces b by the matrix's inverse times b.
func (c *cholesky) solve(b []float64) {
	for i := range c.size {
		row := c.cells[i*c.stride:][:i+1]
		for k, v := range row[:i] {
			b[i] -= v * b[k]
		}
		b[i] /= row[i]
	}
	for i := c.size - 1; i >= 0; i-- {
		row := c.cells[i*c.stride:][:i+1]
		b[i] /= row[i]
		for k, v := range row[:i] {
			b[k] -= v * b[i]
		}
	}
}
