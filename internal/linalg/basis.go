// Package linalg holds the small linear algebra that runs once per feature or
// per permutation, where gonum's allocations would cost more than the arithmetic.
package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Basis is a set of orthonormal vectors.
type Basis [][]float64

// RankTolerance is the length, relative to its start, below which what is left of a
// vector after projection counts as nothing. It is that of R's lm.
const RankTolerance = 1e-7

// Span returns a basis of the span of columns, built in their order.
func Span(columns [][]float64) (q Basis) {
	for _, column := range columns {
		q.Extend(column)
	}
	return q
}

// Extend appends the direction of v that the basis lacks, and reports whether there was one. v is not changed.
func (q *Basis) Extend(v []float64) bool {
	unit, length := q.Complement(v)
	if length > 0 {
		*q = append(*q, unit)
	}
	return length > 0
}

// Complement returns the unit vector along the part of v that is outside the
// basis, and that part's length, which is zero if there is none.
func (q Basis) Complement(v []float64) (unit []float64, length float64) {
	unit = slices.Clone(v)
	before := Norm(unit)
	q.Remove(unit)
	q.Remove(unit) // a second pass of Gram-Schmidt restores what rounding took from orthogonality
	if length = Norm(unit); !(length > RankTolerance*before) {
		return nil, 0
	}
	floats.Scale(1/length, unit)
	return unit, length
}

// Remove subtracts from v its projection on the basis.
func (q Basis) Remove(v []float64) {
	for _, axis := range q {
		floats.AddScaled(v, -vec.Dot(axis, v), axis)
	}
}

// Leverage is element i of the diagonal of the projection on the basis.
func (q Basis) Leverage(i int) (h float64) {
	for _, axis := range q {
		h += axis[i] * axis[i]
	}
	return h
}

// Norm is the Euclidean length of v.
func Norm(v []float64) float64 { return math.Sqrt(vec.Dot(v, v)) }
