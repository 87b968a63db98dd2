package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Where depth follows the tested columns, samples are not exchangeable even if nothing changes.
// The deeper side is then cut down to the other, on average over every way of doing so, and
// the variance that this averaging hides is put back.

// tied returns the least-squares fit of a column on the tested ones, times 1 - (4/F)² if that is positive.
// Rearranged labels have gaps of up to two standard errors too, so those need no cure.
func (q *question) tied(column []float64) []float64 {
	rest, fitted := slices.Clone(column), make([]float64, len(column))
	q.null.Axes.Remove(rest)
	for _, axis := range q.tested {
		floats.AddScaled(fitted, vec.Dot(axis, rest), axis)
	}
	explained, k := vec.Dot(fitted, fitted), len(q.tested)
	chance := 4 * float64(k) * (vec.Dot(rest, rest) - explained) / float64(len(column)-len(q.null.Axes)-k)
	if explained <= max(chance, linalg.RankTolerance) {
		return make([]float64, len(column))
	}
	floats.Scale(1-chance*chance/(explained*explained), fitted)
	return fitted
}

// lowSide is the mean of the negative values, weighted by their size. For two groups
// that is the lower one's value exactly, and no single sample can set it.
func lowSide(values []float64) float64 {
	var sum, squares float64
	for _, v := range values {
		v = (v - math.Abs(v)) / 2
		sum, squares = sum+v, squares+v*v
	}
	if sum == 0 {
		return 0
	}
	return squares / sum
}

// evenOut replaces the centred logarithms of amounts by the factors, at most 1, that bring the amounts down to their low side.
func evenOut(logs []float64) []float64 {
	level := lowSide(logs)
	for o, v := range logs {
		logs[o] = (level - v - math.Abs(level-v)) / 2 // the lesser of that and 0, without a branch
	}
	vec.Exp(logs, logs)
	return logs
}

// sides sees a tested column as two groups: its samples below zero and those above, each weighted by its size.
type sides struct {
	share    [2][]float64 // each sample's weight, which sums to 1
	count    [2]float64   // the effective number of samples
	distance float64      // between their means of the column
}

const low, high = 0, 1

func newSides(x []float64) (s sides) {
	for side, sign := range [2]float64{low: -1, high: 1} {
		for _, v := range x {
			s.share[side] = append(s.share[side], max(sign*v, 0))
		}
		floats.Scale(1/floats.Sum(s.share[side]), s.share[side])
		s.count[side] = 1 / vec.Dot(s.share[side], s.share[side])
		s.distance += sign * vec.Dot(s.share[side], x)
	}
	return s
}

// towards returns the side that a coefficient of the given sign raises, and the other.
func (sides) towards(sign float64) (higher, lower int) {
	if sign < 0 {
		return low, high
	}
	return high, low
}
