package linalg

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Orthonormalize factors independent columns as Q·R. It returns Q and the rows of
// R⁻¹: row k times the coefficients of Q is the coefficient of column k.
func Orthonormalize(columns [][]float64) (q Basis, inverse [][]float64) {
	for k, column := range columns {
		unit := slices.Clone(column)
		q.Remove(unit)
		q.Remove(unit)
		length := Norm(unit)
		floats.Scale(1/length, unit)
		overlaps := make([]float64, len(columns))
		for a, axis := range q {
			overlaps[a] = vec.Dot(axis, column)
		}
		for _, row := range inverse {
			row[k] = -vec.Dot(row, overlaps) / length
		}
		q, inverse = append(q, unit), append(inverse, make([]float64, len(columns)))
		inverse[k][k] = 1 / length
	}
	return q, inverse
}
