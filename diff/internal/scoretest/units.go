package scoretest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// units reduces a question to a regression on independent values: each sample's or, with
// subjects, each subject's mean and its contrast within. Every design is tested in this one form.
type units struct {
	*question
	correlation float64      // within subjects; it sets weights, and validity does not rest on it
	rows        []unit       // the means first
	means       int          // how many of rows are means
	independent int          // subjects, or samples if there are none
	x           [][]float64  // the tested columns by unit, orthonormal
	nuisance    linalg.Basis // by sample, whitened
	ones        []float64    // by sample
	emphasis    []float64    // each sample's share of the information
	gain        float64      // of U for a unit coefficient of question.tested
	noise       float64      // the variance of U if samples have independent unit errors
	spread      []float64    // weighs squared values so that they sum to the variance of U over rearrangements
	df          float64      // of the residuals
}

// unit is a weighted sum of one subject's samples, of length 1.
type unit struct {
	members []int
	weights []float64
}

func (u unit) of(column []float64) (value float64) {
	for k, o := range u.members {
		value += u.weights[k] * column[o]
	}
	return value
}

// newUnits returns nil if the question leaves no replication to judge it by.
func newUnits(q *question, correlation float64) *units {
	u := &units{question: q, correlation: correlation, emphasis: q.long(), ones: q.long()}
	floats.AddConst(1, u.ones)
	for _, axis := range q.nuisance {
		u.nuisance.Extend(u.whiten(slices.Clone(axis)))
	}
	full := slices.Clone(u.nuisance)
	for _, column := range q.tested {
		axis, length := full.Complement(u.whiten(slices.Clone(column)))
		full, u.gain = append(full, axis), length
	}
	u.independent = len(u.groups())
	tested, k := full[len(u.nuisance):], float64(len(q.tested))
	u.setRows(tested)
	for _, axis := range tested {
		u.x = append(u.x, u.project(axis))
		back := u.whiten(slices.Clone(axis))
		u.noise += vec.Dot(back, back) / k
	}
	for o := range u.emphasis {
		u.emphasis[o] = tested.Leverage(o) / k
	}
	u.setSpread()
	if !(u.df > 0.5) {
		return nil
	}
	return u
}

// meanGain is the factor that gives a subject's mean the variance of a contrast within it.
func (u *units) meanGain(size int) float64 {
	return 1 / math.Sqrt(1+float64(size)*u.correlation/(1-u.correlation))
}

// whiten removes the working correlation in place, by taking from each value a share of its subject's mean.
func (u *units) whiten(column []float64) []float64 {
	for _, members := range u.subjects {
		excess := vec.SumAt(column, members) / float64(len(members)) * (1 - u.meanGain(len(members)))
		for _, o := range members {
			column[o] -= excess
		}
	}
	return column
}

// groups lists the samples of each subject, or else each sample alone.
func (q *question) groups() [][]int {
	if q.subjects != nil {
		return q.subjects
	}
	return slices.Collect(slices.Chunk(index.All(len(q.samples)), 1))
}

func (u *units) setRows(tested linalg.Basis) {
	var contrasts []unit
	for _, members := range u.groups() {
		axes := linalg.Span([][]float64{slices.Repeat([]float64{1}, len(members))})
		if !u.within {
			u.rows = append(u.rows, unit{members, axes[0]})
		}
		for _, column := range tested {
			if axis, length := axes.Complement(index.Pick(column, members)); length > linalg.RankTolerance {
				axes, contrasts = append(axes, axis), append(contrasts, unit{members, axis})
			}
		}
	}
	u.means, u.rows = len(u.rows), append(u.rows, contrasts...)
}

// project returns each unit's value of a whitened column.
func (u *units) project(column []float64) []float64 {
	values := make([]float64, len(u.rows))
	for i, row := range u.rows {
		values[i] = row.of(column)
	}
	return values
}

// setSpread weighs the means and the contrasts by their shares of the information, since their
// variances may differ. The degrees of freedom are then Satterthwaite's (1946).
func (u *units) setSpread() {
	var leverages linalg.Basis
	for _, axis := range u.nuisance {
		leverages = append(leverages, u.project(axis))
	}
	u.spread = make([]float64, len(u.rows))
	k, inverseDF := float64(len(u.x)), 0.0
	if u.within {
		// A change of sign keeps each contrast's own variance, so each counts for its share of the information.
		for i := range u.rows {
			share := linalg.Basis(u.x).Leverage(i) / k
			if df := 1 - leverages.Leverage(i); df > linalg.RankTolerance {
				u.spread[i], inverseDF = share/df, inverseDF+share*share/df
			}
		}
		u.df = 1/inverseDF - k
		return
	}
	for _, stratum := range [][2]int{{0, u.means}, {u.means, len(u.rows)}} {
		var share, df float64
		for i := stratum[0]; i < stratum[1]; i++ {
			share += linalg.Basis(u.x).Leverage(i) / k
			df += 1 - leverages.Leverage(i)
		}
		if df > linalg.RankTolerance {
			floats.AddConst(share/df, u.spread[stratum[0]:stratum[1]])
			inverseDF += share * share / df
		}
	}
	u.df = 1/inverseDF - k
}

// reduce writes the subjects' values of scores to dst. It returns the variance of U over
// rearrangements, and the least that the scatter of each subject's samples implies. It overwrites scores.
func (u *units) reduce(dst, scores []float64) (variance, least float64) {
	u.nuisance.Remove(u.whiten(scores))
	for i, row := range u.rows {
		dst[i] = row.of(scores)
		variance += u.spread[i] * dst[i] * dst[i]
	}
	if df := len(scores) - u.independent - (len(u.rows) - u.means); df > 0 {
		// Samples that agree exactly are a hint too, and rounding must not decide whether it is heard.
		least = max(u.noise*(vec.Dot(scores, scores)-vec.Dot(dst, dst))/float64(df), math.SmallestNonzeroFloat64)
	}
	return variance, least
}

// maxCorrelation keeps some weight on the subjects' means: at 1 they would have none.
const maxCorrelation = 0.9

// correlation is the common features' median correlation between two samples of a subject,
// as limma's consensus correlation is (Smyth, Michaud and Scott 2005).
func (q *question) correlation(ctx context.Context, common []study.Row, sizes []float64, threads int) (float64, error) {
	if q.subjects == nil || q.within {
		return 0, nil
	}
	independent := *q
	independent.subjects = nil
	all := make([]float64, len(common))
	err := newUnits(&independent, 0).evidenceOf(ctx, common, sizes, threads, func(i int, e *evidence) {
		residuals := e.values
		q.tested.Remove(residuals)
		var products, squares float64
		for _, members := range q.subjects {
			var sum, own float64
			for _, o := range members {
				sum, own = sum+residuals[o], own+residuals[o]*residuals[o]
			}
			if len(members) > 1 {
				products, squares = products+(sum*sum-own)/float64(len(members)-1), squares+own
			}
		}
		if squares > 0 {
			all[i] = products / squares
		}
	})
	return min(max(vec.Median(all), 0), maxCorrelation), err
}
