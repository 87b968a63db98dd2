package community

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// square is an n by n matrix stored row by row.
type square struct {
	n      int
	values []float64
}

func newSquare(n int) square { return square{n, make([]float64, n*n)} }

func (s square) row(i int) []float64 { return s.values[i*s.n:][:s.n] }

func (s square) diagonal() []float64 {
	diagonal := make([]float64, s.n)
	for i := range diagonal {
		diagonal[i] = s.row(i)[i]
	}
	return diagonal
}

// mirror copies the lower triangle onto the upper, a band at a time to spare the cache.
func (s square) mirror() {
	for from := 0; from < s.n; from += bandSamples {
		to := min(from+bandSamples, s.n)
		for j := range to {
			for i := max(from, j+1); i < to; i++ {
				s.values[j*s.n+i] = s.values[i*s.n+j]
			}
		}
	}
}

// times returns the product of s with each of the vectors.
func (s square) times(ctx context.Context, vectors [][]float64, threads int) ([][]float64, error) {
	products := newVectors(len(vectors), s.n)
	return products, eachBand(ctx, s.n, threads, func(from, to int) {
		for k, v := range vectors {
			for i := from; i < to; i++ {
				products[k][i] = vec.Dot(s.row(i), v)
			}
		}
	})
}

func newVectors(count, n int) [][]float64 {
	values := make([]float64, count*n)
	vectors := make([][]float64, count)
	for k := range vectors {
		vectors[k] = values[k*n:][:n:n]
	}
	return vectors
}

// negligible is the share of a length or a sum of squares below which what is left
// after a subtraction is taken for rounding error.
const negligible = 1e-9

// constant is the unit vector whose elements are all equal.
func constant(n int) []float64 {
	v := make([]float64, n)
	floats.AddConst(1/math.Sqrt(float64(n)), v)
	return v
}
