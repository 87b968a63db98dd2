package scoretest

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// Finding is the result for one feature in one comparison. Changes are natural logarithms, and NaN stands for no value.
type Finding struct {
	Change, Error, Low, High float64 // the fold change, its standard error and its interval
	Presence                 float64 // the part of Change that is a change in how many samples have the feature
	ShareChange              float64 // the fold change of the plain share
	P, ShareP                float64
	Dispersion               float64
	Everywhere               bool // it is untested, and in every sample
	Support
}

var (
	nan      = math.NaN()
	untested = Finding{Change: nan, Error: nan, Low: nan, High: nan, Presence: nan, ShareChange: nan, P: nan, ShareP: nan, Dispersion: nan}
)

// Test tests any rows of the table that p was prepared from, and returns the findings by
// comparison. It tells tested, which may be nil, of each few that it has done.
func (p *Plan) Test(ctx context.Context, rows []study.Row, q *design.Question, threads int, tested func(rows int)) ([][]Finding, error) {
	const reportEvery = 64
	l := newLayout(q, p.Prevalence)
	findings := make([][]Finding, len(p.Comparisons))
	return findings, eachComparison(ctx, len(findings), threads, func(k, threads int) error {
		c := &p.Comparisons[k]
		if findings[k] = slices.Repeat([]Finding{untested}, len(rows)); c.Main == nil {
			return nil
		}
		j := c.newJudge(p, newUnits(l.question(k), c.Correlation))
		j.ready()
		return parallel.For(ctx, len(rows), threads, func() func(int) {
			observe, seen := j.observer(), j.newObservation()
			return func(i int) {
				switch f, values := &findings[k][i], rows[i].Values; {
				case len(values) == 0:
				case c.known[&values[0]] != nil:
					*f = *c.known[&values[0]]
				case observe(rows[i], &seen):
					*f = j.conclude(&seen)
				default:
					f.Everywhere = seen.everywhere
				}
				if done := i%reportEvery + 1; tested != nil && (done == reportEvery || i == len(rows)-1) {
					tested(done)
				}
			}
		})
	})
}

// eachComparison gives each comparison one thread if there are enough to share out, and otherwise all threads in turn.
func eachComparison(ctx context.Context, comparisons, threads int, work func(k, threads int) error) error {
	const perThread = 8 // so that uneven comparisons even out
	outer, inner := 1, cmp.Or(threads, runtime.GOMAXPROCS(0))
	if comparisons >= perThread*inner {
		outer, inner = inner, 1
	}
	failures := make([]error, comparisons)
	err := parallel.For(ctx, comparisons, outer, func() func(int) {
		return func(k int) { failures[k] = work(k, inner) }
	})
	return cmp.Or(err, cmp.Or(failures...))
}
