package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// question asks whether the tested columns add to a null model of the nuisance columns.
type question struct {
	subset
	lenders *subset
	tested  linalg.Basis // orthogonal to the nuisance; a contrast has one column
	// A coefficient of a tested column, times perUnit, is a log fold change per unit of the
	// contrast; times overRange, it is that over a number's whole range. For groups they are equal.
	perUnit, overRange float64
	// gap, likewise, gives the change between the low and the high side of the column, whatever the contrast's scale.
	gap      float64
	subjects [][]int      // positions in samples; nil if all are independent
	within   bool         // each subject is its own control, and has a level of its own in the null model
	nuisance linalg.Basis // spans the null model, but for those levels
	blocks   []int
	crossed  []margin // the factors, if an interaction is tested
}

// question returns comparison k, or nil if other terms leave nothing of it.
func (l *layout) question(k int) *question {
	if k -= l.comparisons() - len(l.Contrasts); k < 0 {
		var tested, nuisance [][]float64
		for c, column := range l.columns {
			if slices.Contains(l.Term.Columns, c) {
				tested = append(tested, column)
			} else {
				nuisance = append(nuisance, column)
			}
		}
		q := l.ask(l.order, tested, nuisance)
		if q != nil {
			q.gap = 2 / math.Sqrt(float64(len(q.samples))) // as if between two halves of the samples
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
		q.gap = side(q.tested[0], 1) - side(q.tested[0], -1)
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
	x, _ := all.Complement(index.Pick(tested, samples))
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

// With this share of the information within subjects, giving each its own level gains more than the rest could add.
const mostlyWithin = 0.75

// ask compares each subject with itself if that loses little, and otherwise uses the differences between subjects too.
func (l *layout) ask(samples []int, tested, nuisance [][]float64) *question {
	q := l.pose(samples, tested, nuisance, false)
	if q == nil || q.subjects == nil || q.withinShare() < mostlyWithin {
		return q
	}
	own := l.pose(samples, tested, nuisance, true)
	if own == nil {
		return q
	}
	// Subjects in whom the tested columns never change are dropped, unless other terms need them, as time needs the controls.
	var varying []int
	for _, members := range q.subjects {
		members = index.Pick(samples, members)
		if slices.ContainsFunc(pickAll(tested, members), func(x []float64) bool { return floats.Max(x) > floats.Min(x) }) {
			varying = append(varying, members...)
		}
	}
	if fewer := l.pose(varying, tested, nuisance, true); fewer != nil && own.perUnit > 0.9*fewer.perUnit {
		own = fewer
	}
	if newUnits(own, 0) == nil {
		return q
	}
	return own
}

// withinShare is the share of the information that lies within subjects, if they differ as much as their samples do.
func (q *question) withinShare() float64 {
	var within, between float64
	for _, x := range q.tested {
		for _, members := range q.subjects {
			sum, n := vec.SumAt(x, members), float64(len(members))
			within, between = within-sum*sum/n, between+sum*sum/n/(1+n)
		}
		within++
	}
	return within / (within + between)
}

// manyLevels: up to so many, a factor is fitted faster as columns than as blocks.
const manyLevels = 8

func (l *layout) pose(samples []int, tested, nuisance [][]float64, within bool) *question {
	q := &question{blocks: index.Pick(l.blocks, samples), within: within}
	if l.Subjects != nil {
		if q.subjects = membersOf(index.Pick(l.Subjects.Index, samples)); len(q.subjects) == len(samples) {
			q.subjects = nil
		}
	}
	for _, v := range l.Term.Variables {
		if v.Factor != nil && len(l.Term.Variables) > 1 {
			m := margin{index.Pick(v.Factor.Index, samples), make([]int, len(v.Factor.Levels))}
			for _, level := range m.level {
				m.sizes[level]++
			}
			q.crossed = append(q.crossed, m)
		}
	}
	if within {
		q.subset = l.subset(samples, nuisance, q.subjects)
		q.nuisance = q.null.Axes
	} else {
		q.subset = l.subset(samples, nuisance, nil)
		q.nuisance = q.null.Axes
		for _, factor := range l.factors {
			if blocks := membersOf(index.Pick(factor, samples)); len(blocks) > max(manyLevels, len(q.null.Blocks)) {
				if blocked := l.subset(samples, nuisance, blocks); blocked.null.Rank() == len(q.nuisance) {
					q.subset = blocked
				}
			}
		}
	}
	full := *q.null
	for _, column := range pickAll(tested, samples) {
		axis, length := full.Complement(column)
		if axis == nil {
			return nil
		}
		full.Axes, q.tested, q.perUnit = append(slices.Clip(full.Axes), axis), append(q.tested, axis), 1/length
	}
	if full.Rank() == len(samples) {
		return nil
	}
	return q
}

// along returns the coefficients of a column on the tested ones.
func (q *question) along(column []float64) (coefficients []float64) {
	for _, axis := range q.tested {
		coefficients = append(coefficients, vec.Dot(axis, column))
	}
	return coefficients
}
