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

// Finding is the result for one feature in one comparison. NaN stands for no value.
type Finding struct {
	Change, Low, High float64 // the log fold change and its interval
	P                 float64
	Dispersion        float64
	Everywhere        bool // it is untested, and in every sample
	Reads             float64
	Present           int // subjects, or independent samples, that have the feature
}

// Test tests any rows of the table that p was prepared from, and returns the findings by
// comparison. It calls tested, which may be nil, after each.
func (p *Plan) Test(ctx context.Context, rows []study.Row, d *design.Design, threads int, tested func()) ([][]Finding, error) {
	l, nan := newLayout(d, p.Prevalence), math.NaN()
	findings := make([][]Finding, len(p.Comparisons))
	return findings, eachComparison(ctx, len(findings), threads, func(k, threads int) error {
		c := &p.Comparisons[k]
		findings[k] = slices.Repeat([]Finding{{Change: nan, Low: nan, High: nan, P: nan, Dispersion: nan}}, len(rows))
		if c.Tails == nil {
			return nil
		}
		u := newUnits(l.question(k), c.Correlation)
		return parallel.For(ctx, len(rows), threads, func() func(int) {
			s := u.newScorer(c.Sizes, c.LenderSizes)
			return func(i int) {
				if s.load(rows[i]) {
					c.test(s, p, &findings[k][i])
				} else {
					findings[k][i].Everywhere = s.present == len(s.samples)
				}
				if tested != nil {
					tested()
				}
			}
		})
	})
}

// test fills in the finding for the feature that s has loaded.
func (c *Comparison) test(s *scorer, p *Plan, f *Finding) {
	tail := &c.Tails[classOf(s.present)]
	own, factor := c.statistic(s.units, &s.evidence)
	f.Present, f.Reads, f.P = s.present, s.reads, tail.p(own*own*factor*factor)
	if len(s.x) > 1 {
		return
	}
	// The search runs in the direction of the change, so that it is the same for either reference level.
	sign := math.Copysign(1, own)
	search := inversion{
		deviation: math.Sqrt(c.errorVariance(s.units, c.Prior.scales(&s.evidence)[abundanceScore], &s.by[abundanceScore])) / s.gain,
		try: func(at float64) point {
			s.try(sign * at)
			own, factor := c.statistic(s.units, &s.evidence)
			return point{at, sign * own, factor}
		},
	}
	known := []point{{0, sign * own, factor}}
	if p.MinLog > 0 {
		least := search.try(p.MinLog / s.overRange)
		if f.P = max(f.P, tail.p(math.Pow(max(least.t(), 0), 2))); least.own > 0 {
			known = append(known, least)
		}
	}
	if p.SignOnly {
		f.Change = sign
		return
	}
	estimate := search.estimate(known[len(known)-1], s.reach(sign, halfRead))
	known = append(known, estimate)
	near, beyond := search.interval(known, math.Sqrt(tail.Critical), -s.reach(-sign, leastReads), s.reach(sign, leastReads))
	f.Change, f.Low, f.High = sign*estimate.at*s.perUnit, sign*near*s.perUnit, sign*beyond*s.perUnit
	if sign < 0 {
		f.Low, f.High = f.High, f.Low
	}
	f.Dispersion = s.dispersion(sign * estimate.at)
}

// A side with no read, or next to none, sets no bound on a fold change. The estimate stops
// where it would expect half a read in all, as Firth's (1993) does, and the interval
// where even one read would have a chance of only 1%.
const (
	halfRead   = 0.5
	leastReads = 0.01
)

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
