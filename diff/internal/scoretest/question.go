package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
)

// question asks whether the tested columns add to a null model of the nuisance columns.
type question struct {
	subset
	lenders *subset
	tested  linalg.Basis // orthogonal to the nuisance; a contrast has one column
	// A coefficient of a tested column, times perUnit, is a log fold change per unit of the
	// contrast; times overRange, it is that over a number's whole range. For groups they are equal.
	perUnit, overRange float64
	subjects           [][]int // positions in samples; nil if all are independent
	blocks             []int
}

// question returns comparison k, or nil if other terms leave nothing of it.
func (l *layout) question(k int) *question {
	if k -= l.comparisons() - len(l.Contrasts); k < 0 {
		var tested, nuisance [][]float64
		for c, column := range l.columns {
			if slices.Contains(l.Tested.Columns, c) {
				tested = append(tested, column)
			} else {
				nuisance = append(nuisance, column)
			}
		}
		q := l.ask(l.order, tested, nuisance)
		if q != nil {
			q.overRange = 2 / math.Sqrt(float64(len(l.order))) // as if between two halves of the samples
		}
		return q
	}
	// With b the coefficient of largest weight, the other columns less their share of b's span the null model.
	weights := l.Contrasts[k].Weights
	pivot := floats.MaxIdx(floats.MulTo(make([]float64, len(weights)), weights, weights))
	tested := floats.ScaleTo(make([]float64, len(l.order)), 1/weights[pivot], l.columns[pivot])
	var nuisance, own [][]float64
	for c, column := range l.columns {
		if weights[c] != 0 {
			column = floats.AddScaledTo(make([]float64, len(column)), column, -weights[c], tested)
		}
		if c != pivot {
			nuisance = append(nuisance, column)
			if slices.Contains(l.own, c) {
				own = append(own, column)
			}
		}
	}
	// A pair of levels is compared on its own samples, so no third group can move its fold
	// changes, unless blocks link the two only through a third.
	q := l.ask(concerned(concerned(l.order, tested, own), tested, nuisance), [][]float64{tested}, nuisance)
	if q == nil {
		q = l.ask(l.order, [][]float64{tested}, nuisance)
	}
	if q != nil {
		q.lenders, q.overRange = l.lenders(q), q.perUnit
		for _, step := range l.Contrasts[k].Steps {
			q.overRange *= step.Span
		}
	}
	return q
}

// concerned drops the samples that least squares gives no weight in a contrast, if they have
// coefficients of their own, as other groups do. The middle dose of three has none, and stays.
func concerned(samples []int, tested []float64, nuisance [][]float64) []int {
	all := linalg.Span(pickAll(nuisance, samples))
	x, _ := all.Complement(pick(tested, samples))
	var kept []int
	for o, weight := range x {
		if math.Abs(weight) > linalg.RankTolerance {
			kept = append(kept, samples[o])
		}
	}
	if len(kept) == 0 || len(kept) == len(samples) || len(linalg.Span(pickAll(nuisance, kept))) == len(all) {
		return samples
	}
	return kept
}

func (l *layout) ask(samples []int, tested, nuisance [][]float64) *question {
	q := &question{subset: l.subset(samples, nuisance), blocks: pick(l.blocks, samples)}
	full := slices.Clone(q.null.Axes)
	for _, column := range pickAll(tested, samples) {
		axis, length := full.Complement(column)
		if axis == nil {
			return nil
		}
		full, q.tested, q.perUnit = append(full, axis), append(q.tested, axis), 1/length
	}
	if len(full) == len(samples) {
		return nil
	}
	if l.Subjects != nil {
		place := map[int]int{}
		for o, subject := range pick(l.Subjects.Index, samples) {
			if _, seen := place[subject]; !seen {
				place[subject], q.subjects = len(q.subjects), append(q.subjects, nil)
			}
			q.subjects[place[subject]] = append(q.subjects[place[subject]], o)
		}
		if len(q.subjects) == len(samples) {
			q.subjects = nil
		}
	}
	return q
}
