package community

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// points are samples placed in some space: communities at given distances, or
// single numbers such as richness. One test serves both.
type points interface {
	squaredDistance(i, j int) float64
	// residuals returns the inner products of the chosen samples, after weighting and
	// then regression on the orthonormal basis, which must span the weighted
	// constant. The result is valid until the next call.
	residuals(ctx context.Context, chosen []int, w weighting, basis linalg.Basis) (innerProducts, error)
}

// innerProducts is a symmetric samples-by-samples matrix.
type innerProducts interface {
	at(i, j int) float64
	// multiply sets each dst to the matrix times the vector of the same index.
	multiply(dst, vectors [][]float64)
}

// communities are the points that Gower (1966) derives from distances.
type communities struct {
	distances *Distances
	threads   int
	buffer    []float64 // shared by every call, since it is as large as the distances
}

func newCommunities(d *Distances, threads int) *communities {
	return &communities{d, threads, make([]float64, len(d.matrix.values))}
}

func (c *communities) squaredDistance(i, j int) float64 {
	d := c.distances.At(i, j)
	return d * d
}

func (c *communities) residuals(ctx context.Context, chosen []int, w weighting, basis linalg.Basis) (innerProducts, error) {
	return c.gower(ctx, chosen, w, basis)
}

// gower returns (I - BB')A(I - BB'), where A holds -d²/2, weighted on both sides, and
// B is the basis.
func (c *communities) gower(ctx context.Context, chosen []int, w weighting, basis linalg.Basis) (square, error) {
	n := len(chosen)
	a := square{n, c.buffer[:n*n]}
	for i, sample := range chosen {
		row, distances := a.row(i), c.distances.matrix.row(sample)
		for j, other := range chosen {
			row[j] = -distances[other] * distances[other] / 2
		}
	}
	w.applyToBothSides(a)
	// With P = AB - B(B'AB)/2, the result is A - BP' - PB'.
	p, err := a.times(ctx, basis, c.threads)
	if err != nil {
		return square{}, err
	}
	halveAlong(p, basis)
	return a, eachBand(ctx, n, c.threads, func(from, to int) {
		for i := from; i < to; i++ {
			for k, b := range basis {
				floats.AddScaled(a.row(i), -b[i], p[k])
				floats.AddScaled(a.row(i), -p[k][i], b)
			}
		}
	})
}

// halveAlong removes from each vector half of its part along the orthonormal basis.
func halveAlong(vectors, basis [][]float64) {
	for _, v := range vectors {
		for _, b := range basis {
			floats.AddScaled(v, -vec.Dot(v, b)/2, b)
		}
	}
}

func (s square) at(i, j int) float64 { return s.values[i*s.n+j] }

// tileColumns keeps the parts of all vectors that are in use in cache.
const tileColumns = 1024

// multiply takes dot products with dense vectors. For sparse ones it adds up rows, so
// that all the indicators of a factor cost one pass over the matrix, however many they are.
func (s square) multiply(dst, vectors [][]float64) {
	var dense, sparse []int
	for k, v := range vectors {
		clear(dst[k])
		if float64(floats.Count(func(x float64) bool { return x != 0 }, v)) > densePrevalence*float64(s.n) {
			dense = append(dense, k)
		} else {
			sparse = append(sparse, k)
		}
	}
	for from := 0; from < s.n; from += tileColumns {
		to := min(from+tileColumns, s.n)
		for i := range s.n {
			part := s.row(i)[from:to]
			for _, k := range dense {
				dst[k][i] += vec.Dot(part, vectors[k][from:to])
			}
			for _, k := range sparse {
				if x := vectors[k][i]; x != 0 {
					floats.AddScaled(dst[k][from:to], x, part)
				}
			}
		}
	}
}

// numbers are points on a line, one per sample. Their inner products need no matrix.
type numbers []float64

func (y numbers) squaredDistance(i, j int) float64 { return (y[i] - y[j]) * (y[i] - y[j]) }

func (y numbers) residuals(_ context.Context, chosen []int, w weighting, basis linalg.Basis) (innerProducts, error) {
	r := make(numbers, len(chosen))
	for i, sample := range chosen {
		r[i] = y[sample]
	}
	size := linalg.Norm(r)
	w.apply(r)
	basis.Remove(r)
	if linalg.Norm(r) <= negligible*size {
		clear(r)
	}
	return r, nil
}

func (y numbers) at(i, j int) float64 { return y[i] * y[j] }

func (y numbers) multiply(dst, vectors [][]float64) {
	for k, v := range vectors {
		floats.ScaleTo(dst[k], vec.Dot(y, v), y)
	}
}

// sumOfSquares is the sum of the samples' squared distances to their centre.
func sumOfSquares(p points, samples []int) float64 {
	sum := 0.0
	for a, i := range samples {
		for _, j := range samples[:a] {
			sum += p.squaredDistance(i, j)
		}
	}
	return sum / float64(len(samples))
}

func trace(g innerProducts, n int) float64 {
	sum := 0.0
	for i := range n {
		sum += g.at(i, i)
	}
	return sum
}
