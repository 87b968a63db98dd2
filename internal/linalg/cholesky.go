package linalg

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Cholesky is a small symmetric matrix, of which it reads the lower triangle and
// then holds the factor. Rows are padded for the kernels of package vec.
type Cholesky struct {
	Size, Stride int
	Cells        []float64
}

// NewCholesky returns a matrix of zeros.
func NewCholesky(size int) Cholesky {
	stride := vec.Padded(size)
	return Cholesky{size, stride, make([]float64, stride*stride)}
}

// Row is row i up to its diagonal element.
func (c *Cholesky) Row(i int) []float64 { return c.Cells[i*c.Stride:][:i+1] }

// Factor replaces the matrix by L, where it was LL′. It raises a pivot that rounding
// has made non-positive, which happens only where a coefficient has next to no information.
func (c *Cholesky) Factor() {
	for i := range c.Size {
		row := c.Row(i)
		for j := range row {
			above := c.Row(j)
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

// Solve replaces b by the factored matrix's inverse times b.
func (c *Cholesky) Solve(b []float64) {
	for i := range c.Size {
		row := c.Row(i)
		for k, v := range row[:i] {
			b[i] -= v * b[k]
		}
		b[i] /= row[i]
	}
	for i := c.Size - 1; i >= 0; i-- {
		row := c.Row(i)
		b[i] /= row[i]
		for k, v := range row[:i] {
			b[k] -= v * b[i]
		}
	}
}
