package community

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// Growing the basis by several vectors at once finds eigenvalues that tie, and
	// reads the matrix once for all of them.
	krylovBlock = 4
	// The basis is checked at this size, then whenever it has grown by half.
	krylovFirstCheck = 64
	krylovLimit      = 800
	// A pair is found when |Av - λv| is this share of the largest eigenvalue.
	eigenTolerance = 1e-8
)

// eigenpairs are sorted from the largest eigenvalue down.
type eigenpairs struct {
	values    []float64
	vectors   [][]float64
	converged bool
}

// leadingEigenpairs finds the count largest eigenvalues of the symmetric matrix a
// by block Lanczos iteration with full reorthogonalisation (Golub and Underwood
// 1977). Its time grows with n², where solving for every axis grows with n³.
func leadingEigenpairs(ctx context.Context, a square, count, threads int) (eigenpairs, error) {
	rng := random.Stream(0, 0) // any start gives the same answer, so the user's seed plays no part
	var basis linalg.Basis
	var images [][]float64
	limit := min(a.n, max(krylovLimit, 4*count))
	for size := min(max(krylovFirstCheck, 2*count), limit); ; size = min(size+size/2, limit) {
		for len(basis) < size {
			known := len(basis)
			for _, image := range images[max(known-krylovBlock, 0):] {
				residual := slices.Clone(image)
				basis.Remove(residual) // first, or Extend would take one near the tolerance for nothing
				basis.Extend(residual)
			}
			for len(basis) < min(known+krylovBlock, a.n) { // at the start, or the matrix has low rank
				v := make([]float64, a.n)
				for i := range v {
					v[i] = rng.NormFloat64()
				}
				basis.Extend(v)
			}
			more, err := a.times(ctx, basis[known:], threads)
			if err != nil {
				return eigenpairs{}, err
			}
			images = append(images, more...)
		}
		pairs, err := rayleighRitz(basis, images, min(count, a.n))
		if err != nil || pairs.converged || size == limit {
			return pairs, err
		}
	}
}

// rayleighRitz solves the eigenproblem within the span of an orthonormal basis,
// given the matrix's image of each basis vector.
func rayleighRitz(basis, images [][]float64, count int) (eigenpairs, error) {
	m, n := len(basis), len(basis[0])
	projected := mat.NewSymDense(m, nil)
	for i := range m {
		for j := range i + 1 {
			projected.SetSym(j, i, vec.Dot(basis[j], images[i]))
		}
	}
	var solver mat.EigenSym
	if !solver.Factorize(projected, true) {
		return eigenpairs{}, errors.New("the ordination's eigenvalues could not be found")
	}
	var weights mat.Dense
	solver.VectorsTo(&weights)
	values := solver.Values(nil)
	slices.Reverse(values)

	pairs := eigenpairs{values: values[:count], vectors: newVectors(count, n), converged: true}
	residual := make([]float64, n)
	for k, v := range pairs.vectors {
		clear(residual)
		for i := range m {
			floats.AddScaled(v, weights.At(i, m-1-k), basis[i])
			floats.AddScaled(residual, weights.At(i, m-1-k), images[i])
		}
		floats.AddScaled(residual, -values[k], v)
		if linalg.Norm(residual) > eigenTolerance*math.Abs(values[0]) {
			pairs.converged = false
		}
	}
	return pairs, nil
}
