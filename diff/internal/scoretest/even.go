package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Where depth follows the tested columns, samples are not exchangeable even if nothing changes.
// The deeper side is then cut down to the other, on average over every way of doing so, and
// the variance that this averaging hides is put back.

// tied returns the least-squares fit of a column on the tested ones, times 1 - 2/F if that is
// positive. Rearranged labels have gaps of the size of chance too, so those need no cure.
func (q *question) tied(column []float64) []float64 {
	rest, fitted := slices.Clone(column), make([]float64, len(column))
	q.null.Axes.Remove(rest)
	for _, axis := range q.tested {
		floats.AddScaled(fitted, vec.Dot(axis, rest), axis)
	}
	explained, k := vec.Dot(fitted, fitted), len(q.tested)
	chance := float64(k) * (vec.Dot(rest, rest) - explained) / float64(len(column)-len(q.null.Axes)-k)
	if explained <= max(2*chance, linalg.RankTolerance) {
		return make([]float64, len(column))
	}
	floats.Scale(1-2*chance/explained, fitted)
	return fitted
}

// lowSide is the mean of the negative values, weighted by their size. For two groups
// that is the lower one's value exactly, and no single sample can set it.
func lowSide(values []float64) float64 {
	var sum, squares float64
	for _, v := range values {
		v = min(v, 0)
		sum, squares = sum+v, squares+v*v
	}
	if sum == 0 {
		return 0
	}
	return squares / sum
}

// evenOut replaces the centred logarithms of amounts by the factors, at most 1, that bring the amounts down to their low side.
func evenOut(logs []float64) []float64 {
	low := lowSide(logs)
	for o, v := range logs {
		logs[o] = min(low-v, 0)
	}
	vec.Exp(logs, logs)
	return logs
}
