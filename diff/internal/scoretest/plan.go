package scoretest

import (
	"context"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// Baseline says whose change is taken as none.
type Baseline uint8

// The baselines.
const (
	Auto    Baseline = iota // Typical where it is earned, or else Given
	Typical                 // the typical common feature
	Given                   // Options.Sizes
)

// Options says how to test.
type Options struct {
	Prevalence bool // compare the odds of being found, not abundance; Baseline must be Given
	Baseline   Baseline
	Sizes      []float64 // by sample: what counts are in proportion to if nothing changes
	MinLog     float64   // the log fold change, over a number's whole range, that a hit must exceed
	SignOnly   bool      // give each change as its sign, with no interval
	Threads    int
}

// Plan is what the test learns from a whole table. With it, any feature can be tested alone.
type Plan struct {
	Comparisons []Comparison // the overall test, if the term has several columns, and then each contrast
	MinLog      float64
	SignOnly    bool
	Prevalence  bool
}

// Comparison is the plan for one question.
type Comparison struct {
	Samples  []int // of the design; nil if other terms leave the question without replicates
	Subjects int   // or independent samples

	Sizes            []float64 // of Samples
	Typical          bool      // Sizes follow the typical feature
	Agreeing         float64   // the share of common features that move with the typical one, if that was sought
	Shift            float64   // the log fold change of Sizes over the depths, over a number's whole range
	BaselineVariance float64

	Correlation  float64
	LenderSizes  []float64
	Prior, Lent  Prior // without and with the lenders' hints
	Inflation    float64
	Arrangements int    // that were tried
	Tails        []Tail // by class; nil if no feature can be tested
}

// Prepare learns what features share from counts, whose samples must be those of d and have the given depths.
func Prepare(ctx context.Context, counts *study.Counts, depths []float64, d *design.Design, opts Options) (*Plan, error) {
	l, rows := newLayout(d, opts.Prevalence), pick(counts.Rows, shuffled(counts))
	plan := &Plan{Comparisons: make([]Comparison, l.comparisons()), MinLog: opts.MinLog, SignOnly: opts.SignOnly, Prevalence: opts.Prevalence}
	return plan, eachComparison(ctx, len(plan.Comparisons), opts.Threads, func(k, threads int) error {
		q, opts := l.question(k), opts
		if opts.Threads = threads; q == nil {
			return nil
		}
		return plan.Comparisons[k].prepare(ctx, q, rows, centred(pick(depths, q.samples)), opts)
	})
}

func (c *Comparison) prepare(ctx context.Context, q *question, rows []study.Row, depths []float64, opts Options) (err error) {
	c.Sizes, c.Inflation = centred(pick(opts.Sizes, q.samples)), 1
	panel := q.choose(rows)
	common := panel.rows[:panel.common]
	if len(common) == 0 {
		c.Samples = q.samples
		return nil
	}
	if c.Correlation, err = q.correlation(ctx, common, c.Sizes, opts.Threads); err != nil {
		return err
	}
	u := newUnits(q, c.Correlation)
	if u == nil {
		return nil
	}
	c.Samples, c.Subjects = q.samples, u.means
	if opts.Baseline != Given {
		t, err := u.typicalBaseline(ctx, common, depths, opts.Threads)
		if err != nil {
			return err
		}
		c.Agreeing = float64(t.agreeing) / float64(t.features)
		if c.Typical = opts.Baseline == Typical || t.earned(); c.Typical {
			c.Sizes, c.BaselineVariance = t.sizes, t.variance
		}
	}
	if q.lenders != nil {
		c.LenderSizes = centred(pick(opts.Sizes, q.lenders.samples))
	}
	c.Shift = q.shift(c.Sizes, depths)
	all, err := u.evidenceOf(ctx, panel.rows, c.Sizes, c.LenderSizes, opts.Threads)
	if err != nil {
		return err
	}
	c.Prior, c.Lent = u.fitPriors(all)
	return c.calibrate(ctx, u, all, panel.common, opts.Threads)
}
