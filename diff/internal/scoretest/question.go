package scoretest

import "github.com/wastenot-bio/wastenot/internal/vec"

// question is a hypothesis made ready to test.
type question struct {
	*units
	null     *regression
	tested   []float64 // by observation: of length 1, and orthogonal to null; padded
	emphasis []float64 // by observation: its stratum's mean of tested², which sums to 1; padded
	// within is the part of emphasis that comes from contrasts within subjects.
	within []float64
	// outside holds the groups that are not compared, which lend a small study
	// borrowedDF degrees of freedom for its variances.
	outside               []int
	outsideDF, borrowedDF float64
	subjects              [][]int // nil if observations are independent
}

func newQuestion(f *frame, h hypothesis, correlation float64) *question {
	u := newUnits(f, h, correlation)
	if u == nil {
		return nil
	}
	q := &question{units: u, null: newRegression(h.nuisance, tracePenalty), subjects: f.subjects}
	q.within = make([]float64, vec.Padded(f.size()))
	q.tested, q.emphasis = make([]float64, vec.Padded(f.size())), make([]float64, vec.Padded(f.size()))
	tested, _ := q.null.axes.complement(h.tested)
	copy(q.tested, tested)
	for _, s := range u.strata {
		share := 0.0
		for _, i := range s.units {
			share += u.x[i] * u.x[i] / float64(len(s.units))
		}
		for _, i := range s.units {
			for _, o := range u.rows[i].members {
				q.emphasis[o] += share / float64(len(u.rows[i].members))
				if s.within {
					q.within[o] += share / float64(len(u.rows[i].members))
				}
			}
		}
	}
	for o, outside := range h.outside {
		if outside && f.subjects == nil && q.emphasis[o] == 0 {
			q.outside = append(q.outside, o)
			q.outsideDF += 1 - q.null.axes.leverage(o)
		}
	}
	if q.outsideDF > rankTolerance {
		q.borrowedDF = fewness(u.df-1) * min(q.outsideDF, fewResiduals)
	}
	return q
}
