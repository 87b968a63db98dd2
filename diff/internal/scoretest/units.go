package scoretest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	x           [][]float64  // the tested columns by unit, orthonormal
	nuisance    linalg.Basis // by sample, whitened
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
	u := &units{question: q, correlation: correlation, emphasis: make([]float64, len(q.samples))}
	for _, axis := range q.null.Axes {
		u.nuisance.Extend(u.whiten(slices.Clone(axis)))
	}
	full := slices.Clone(u.nuisance)
	for _, column := range q.tested {
		axis, length := full.Complement(u.whiten(slices.Clone(column)))
		full, u.gain = append(full, axis), length
	}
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
		excess := meanOver(column, members) * (1 - u.meanGain(len(members)))
		for _, o := range members {
			column[o] -= excess
		}
	}
	return column
}

func meanOver(column []float64, members []int) (mean float64) {
	for _, o := range members {
		mean += column[o]
	}
	return mean / float64(len(members))
}

func (u *units) setRows(tested linalg.Basis) {
	if u.subjects == nil {
		for o := range u.samples {
			u.rows = append(u.rows, unit{[]int{o}, []float64{1}})
		}
	}
	var contrasts []unit
	for _, members := range u.subjects {
		axes := linalg.Span([][]float64{slices.Repeat([]float64{1}, len(members))})
		u.rows = append(u.rows, unit{members, axes[0]})
		for _, column := range tested {
			if axis, length := axes.Complement(pick(column, members)); length > linalg.RankTolerance {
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

// reduce writes the units' values of scores to dst. It returns the variance of U over
// rearrangements, and the least that the scatter of each subject's samples implies. It overwrites scores.
func (u *units) reduce(dst, scores []float64) (variance, least float64) {
	if u.subjects == nil {
		copy(dst, scores)
		return u.spread[0] * vec.Dot(dst, dst), 0
	}
	u.nuisance.Remove(u.whiten(scores))
	for i, row := range u.rows {
		dst[i] = row.of(scores)
		variance += u.spread[i] * dst[i] * dst[i]
	}
	if df := len(scores) - len(u.rows); df > 0 {
		least = u.noise * (vec.Dot(scores, scores) - vec.Dot(dst, dst)) / float64(df)
	}
	return variance, least
}

// residual is the variance of U that the residuals show, given the mean of U². A side whose
// subjects gave one sample each can be all zeros by chance, and fail to show the scatter that the other's visits do.
func (u *units) residual(p *part, squares float64) float64 {
	k := float64(len(u.x))
	return max(((u.df+k)*p.variance-k*squares)/u.df, p.least, 0)
}

// maxCorrelation keeps some weight on the subjects' means: at 1 they would have none.
const maxCorrelation = 0.9

// correlation is the common features' median correlation between two samples of a subject,
// as limma's consensus correlation is (Smyth, Michaud and Scott 2005).
func (q *question) correlation(ctx context.Context, common []study.Row, sizes []float64, threads int) (float64, error) {
	if q.subjects == nil {
		return 0, nil
	}
	independent := *q
	independent.subjects = nil
	all := make([]float64, len(common))
	err := newUnits(&independent, 0).each(ctx, common, sizes, nil, threads, func(i int, s *scorer) {
		residuals := s.by[abundanceScore].values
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
