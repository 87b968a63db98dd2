package scoretest

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/study"
)

// layout is what all questions about a design share.
type layout struct {
	*design.Design
	order   []int       // the samples, by ID, so that the order of a table's columns changes nothing
	columns [][]float64 // of the model matrix
	own     []int       // the columns of the intercept, of the tested term and of the terms that it contains
	blocks  []int       // each sample's block of the exchange
}

// sharedBlock gathers the subjects within which the tested variable varies.
const sharedBlock = -1

func newLayout(d *design.Design) *layout {
	l := &layout{Design: d.Repeated(), order: make([]int, len(d.Samples)), blocks: make([]int, len(d.Samples)), own: []int{0}}
	for j := range l.order {
		l.order[j] = j
	}
	slices.SortFunc(l.order, func(a, b int) int { return cmp.Compare(l.Samples[a], l.Samples[b]) })
	for k := range l.Columns {
		column := mat.Col(nil, k, l.Matrix)
		if k > 0 { // so that a number with a far origin is not taken for the intercept
			floats.AddConst(-stat.Mean(pick(column, l.order), nil), column)
		}
		l.columns = append(l.columns, column)
	}
	for _, term := range l.Terms {
		foreign := func(v design.Variable) bool {
			return !slices.ContainsFunc(l.Tested.Variables, func(w design.Variable) bool { return w.Name == v.Name })
		}
		if !slices.ContainsFunc(term.Variables, foreign) {
			l.own = append(l.own, term.Columns...)
		}
	}
	for b, block := range l.Exchange(l.Tested).Blocks {
		oneSubject := l.Subjects != nil && len(block) > 1 && l.Subjects.Index[block[0][0]] == l.Subjects.Index[block[1][0]]
		for _, j := range slices.Concat(block...) {
			if l.blocks[j] = b; oneSubject {
				l.blocks[j] = sharedBlock
			}
		}
	}
	return l
}

// comparisons counts the contrasts, and the overall test that a term of several columns has before them.
func (l *layout) comparisons() int { return len(l.Contrasts) + min(len(l.Tested.Columns)-1, 1) }

// question asks whether the tested columns add to a model of the nuisance columns.
type question struct {
	samples  []int   // of the design, by ID
	position []int32 // of each of the design's samples in samples, or -1
	null     *gampois.Regression
	tested   linalg.Basis // orthogonal to the nuisance; a contrast has one column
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
		q.overRange = q.perUnit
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
	q := &question{
		samples: samples, position: slices.Repeat([]int32{-1}, len(l.order)),
		null: gampois.NewRegression(pickAll(nuisance, samples)), blocks: pick(l.blocks, samples),
	}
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
	for o, j := range samples {
		q.position[j] = int32(o)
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

// count is the number of the question's samples that have the feature.
func (q *question) count(row study.Row) (present int) {
	for k, j := range row.Samples {
		if q.position[j] >= 0 && row.Values[k] > 0.5 {
			present++
		}
	}
	return present
}

// gather writes a feature's counts in the question's samples to dst, and returns how many are not zero.
// Values that are not reads are rounded to their resolution.
func (q *question) gather(row study.Row, dst []float64) (present int) {
	clear(dst)
	for k, j := range row.Samples {
		if o := q.position[j]; o >= 0 && row.Values[k] > 0.5 {
			dst[o] = math.RoundToEven(row.Values[k])
			present++
		}
	}
	return present
}

// testable reports whether a feature seen in so many samples is tested. Two samples of
// five or more cannot tell a group from chance, whatever their counts.
func (q *question) testable(present int) bool {
	return present >= MinPresent || present == 2 && len(q.samples) <= 4
}

// MinPresent is the number of samples in which a feature must be seen.
const MinPresent = 3

func pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for o, j := range indices {
		picked[o] = values[j]
	}
	return picked
}

func pickAll(columns [][]float64, indices []int) (picked [][]float64) {
	for _, column := range columns {
		picked = append(picked, pick(column, indices))
	}
	return picked
}
