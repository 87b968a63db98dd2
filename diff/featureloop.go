package diff

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/study"
)

// featureLoop makes a known number of passes over a table, under one progress bar.
type featureLoop struct {
	counts *study.Counts
	opts   Options
	passes int
	done   atomic.Int64
}

// pass calls a worker with each feature's index and its counts, zeros included.
// The counts are valid only during the call.
func (l *featureLoop) pass(ctx context.Context, newWorker func() func(i int, y []float64)) error {
	return parallel.For(ctx, len(l.counts.Rows()), l.opts.Threads, func() func(int) {
		y, work := make([]float64, len(l.counts.Samples())), newWorker()
		return func(i int) {
			l.counts.Rows()[i].Dense(y)
			work(i, y)
			if l.opts.Progress != nil {
				l.opts.Progress(int(l.done.Add(1)), l.passes*len(l.counts.Rows()))
			}
		}
	})
}

// estimates makes one pass that gives each feature an estimate.
func (l *featureLoop) estimates(ctx context.Context, estimate func(i int, y []float64) Estimate) ([]Estimate, error) {
	all := make([]Estimate, len(l.counts.Rows()))
	err := l.pass(ctx, func() func(int, []float64) {
		return func(i int, y []float64) { all[i] = estimate(i, y) }
	})
	return all, err
}

// setQValues adjusts the p-values of each comparison on its own.
func setQValues(comparisons []Comparison, adjust func(p []float64) []float64) {
	for _, c := range comparisons {
		p := make([]float64, len(c.Estimates))
		for i, e := range c.Estimates {
			p[i] = e.P
		}
		for i, q := range adjust(p) {
			c.Estimates[i].Q = q
		}
	}
}

// withP is the estimate of a test that gives nothing but a p-value.
func withP(p float64, status Status) Estimate {
	e := untested(status)
	e.P = p
	return e
}

// setLogP sets P and its normal score, which still ranks the features whose P is too
// small for a float64. The fold change, if there is one, must be set first.
func (e *Estimate) setLogP(logP float64) {
	e.P, e.Statistic = math.Exp(logP), math.Abs(dist.NormalQuantileLog(logP-math.Ln2))
	if e.Log2FoldChange < 0 {
		e.Statistic = -e.Statistic
	}
}

// finiteLog2Ratio is log2(high/low). Where either is zero, both are first raised by
// the rate of a single read, which keeps the ratio finite and its direction right.
func finiteLog2Ratio(high, low, oneRead float64) float64 {
	if high == 0 || low == 0 {
		high, low = high+oneRead, low+oneRead
	}
	return math.Log2(high / low)
}

// centred returns positive values scaled to a geometric mean of 1.
func centred(values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), 1/stat.GeometricMean(values, nil), values)
}

// positiveDepths returns each sample's reads, for a method that divides by them.
func positiveDepths(counts *study.Counts) ([]float64, error) {
	depths := counts.Depths()
	if j := slices.Index(depths, 0); j >= 0 {
		return nil, fmt.Errorf("sample %q has no reads: leave it out", counts.Samples()[j])
	}
	return depths, nil
}
