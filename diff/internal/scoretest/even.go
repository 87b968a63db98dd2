package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// offsets are the samples' sizes under one baseline. Where they follow the tested columns, samples are
// not exchangeable even if nothing changes. The larger side is then cut down to the other, on average
// over every way of doing so, and the variance that this averaging hides is put back.
type offsets struct {
	ratios []float64 // of the sizes to the depths; nil if they are the depths
	kept   []float64 // the chance that the cut keeps a read
	cut    bool      // some chance is under 1
}

func (q *question) newOffsets(sizes, depths []float64) *offsets {
	o := &offsets{kept: q.long()}
	vec.Log(o.kept, sizes)
	copy(o.kept, evenOut(q.tied(o.kept)))
	if o.cut = floats.Min(o.kept) < 1; !slices.Equal(sizes, depths) {
		o.ratios = floats.DivTo(q.long(), sizes, depths)
	}
	return o
}

// tied returns the least-squares fit of a column on the tested ones, times 1 - (4/F)² if that is positive.
// Rearranged labels have gaps of up to two standard errors too, so those need no cure.
func (q *question) tied(column []float64) []float64 {
	rest, fitted := q.null.Centre(slices.Clone(column)), make([]float64, len(column))
	q.null.Axes.Remove(rest)
	for c, along := range q.along(rest) {
		floats.AddScaled(fitted, along, q.tested[c])
	}
	explained, k := vec.Dot(fitted, fitted), len(q.tested)
	chance := 4 * float64(k) * (vec.Dot(rest, rest) - explained) / float64(len(column)-q.null.Rank()-k)
	if explained <= max(chance, linalg.RankTolerance) {
		return make([]float64, len(column))
	}
	floats.Scale(1-chance*chance/(explained*explained), fitted)
	return fitted
}

// evenOut replaces the centred logarithms of amounts by the factors, at most 1, that bring the amounts down to their low side.
func evenOut(logs []float64) []float64 {
	level := side(logs, -1)
	for o, v := range logs {
		logs[o] = min(level-v, 0)
	}
	vec.Exp(logs, logs)
	return logs
}

// side is the mean of the values of one sign, weighted by their size. For two groups
// that is one group's value exactly, and no single sample can set it.
func side(values []float64, sign float64) float64 {
	var sum, squares float64
	for _, v := range values {
		if v*sign > 0 {
			sum, squares = sum+v, squares+v*v
		}
	}
	if sum == 0 {
		return 0
	}
	return squares / sum
}
