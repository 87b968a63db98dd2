package scoretest

import (
	"context"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// Baseline says whose change is taken as none.
type Baseline uint8

// The baselines.
const (
	Auto       Baseline = iota // Typical as far as the common features move together, and for the rest Proportion
	Typical                    // the typical common feature
	Proportion                 // the depth
	Given                      // Options.Sizes
)

// Options says how to test.
type Options struct {
	Prevalence bool // compare the odds of being found, not abundance; Baseline must be Proportion
	Baseline   Baseline
	Sizes      []float64 // for Given, by sample: what counts are in proportion to if nothing changes
	MinLog     float64   // the log fold change, over a number's whole range, that a hit must exceed
	Brief      bool      // leave out the test of plain shares and the dispersion
	Threads    int
}

// Plan is what the test learns from a whole table. With it, any feature can be tested alone.
type Plan struct {
	Comparisons       []Comparison // the overall test, if the term has several columns, and then each contrast
	MinLog            float64
	Brief, Prevalence bool
}

// Comparison is the plan for one question.
type Comparison struct {
	Samples     []int // of the design; nil if other terms leave the question without replicates
	Subjects    int   // or independent samples
	Correlation float64

	Depths, LenderDepths []float64
	Trust                float64 // the typical feature's weight in the baseline, from 0 to 1
	Shift                float64 // the log fold change of the baseline's sizes over the depths, over a number's whole range; 0 in an overall test

	Main   *Calibration // against the baseline; nil if no feature can be tested
	Shares *Calibration // of plain shares; nil if Main is that, or the plan is brief

	known map[*float64]*Finding // the panel's, by the address of a row's values, so that one process tests no row twice
}

// Prepare learns what features share from counts, whose samples must be those of q and have the given depths.
func Prepare(ctx context.Context, counts *study.Counts, depths []float64, asked *design.Question, opts Options) (*Plan, error) {
	l, rows := newLayout(asked, opts.Prevalence), drawLots(counts)
	plan := &Plan{Comparisons: make([]Comparison, l.comparisons()), MinLog: opts.MinLog, Brief: opts.Brief, Prevalence: opts.Prevalence}
	return plan, eachComparison(ctx, len(plan.Comparisons), opts.Threads, func(k, threads int) error {
		q, opts := l.question(k), opts
		if opts.Threads = threads; q == nil {
			return nil
		}
		return plan.Comparisons[k].prepare(ctx, plan, q, rows, depths, opts)
	})
}

func (c *Comparison) prepare(ctx context.Context, plan *Plan, q *question, rows lotted, depths []float64, opts Options) (err error) {
	if c.Depths = centred(index.Pick(depths, q.samples)); q.lenders != nil {
		c.LenderDepths = centred(index.Pick(depths, q.lenders.samples))
	}
	panel := q.choose(rows)
	if panel.common == 0 {
		c.Samples = q.samples
		return nil
	}
	common := panel.rows[:panel.common]
	if c.Correlation, err = q.correlation(ctx, common, c.Depths, opts.Threads); err != nil {
		return err
	}
	u := newUnits(q, c.Correlation)
	if u == nil {
		return nil
	}
	c.Samples, c.Subjects, c.Main = q.samples, u.independent, &Calibration{Sizes: c.Depths}
	var drawn arrangements
	parallel.Beside(opts.Threads, func() { drawn = u.arrange(len(panel.rows)) }, func() { err = c.setBaseline(ctx, u, common, opts) })
	if err != nil {
		return err
	}
	if len(q.tested) == 1 {
		c.Shift = q.along(logRatios(c.Main.Sizes, c.Depths))[0] * q.overRange
	}
	if (opts.Baseline == Given || c.Trust > 0) && !opts.Brief {
		c.Shares = &Calibration{Sizes: c.Depths}
	}
	j := c.newJudge(plan, u)
	seen, err := j.observePanel(ctx, panel, drawn, opts.Threads)
	if err == nil {
		// Each baseline has steps that use one thread, so they run side by side. Only the context can fail them.
		err = parallel.For(ctx, len(j.baselines), opts.Threads, func() func(int) {
			return func(b int) { _ = j.calibrate(ctx, b, drawn, seen, panel.common, max(opts.Threads/len(j.baselines), 1)) }
		})
	}
	if err != nil {
		return err
	}
	j.ready()
	c.known = make(map[*float64]*Finding, len(seen))
	for i, row := range panel.rows {
		c.known[&row.Values[0]] = new(j.conclude(&seen[i]))
	}
	return nil
}

func (c *Comparison) setBaseline(ctx context.Context, u *units, common []study.Row, opts Options) error {
	switch opts.Baseline {
	case Given:
		c.Main.Sizes = centred(index.Pick(opts.Sizes, u.samples))
	case Auto, Typical:
		t, err := u.typicalBaseline(ctx, common, c.Depths, opts.Threads)
		if err != nil {
			return err
		}
		if c.Trust = 1; opts.Baseline == Auto {
			c.Trust = u.trust(t)
		}
		c.Main.Sizes, c.Main.Doubt = u.blend(t, c.Depths, c.Trust)
	}
	return nil
}
