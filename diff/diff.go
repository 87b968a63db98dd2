// Package diff finds the features whose abundance depends on a term of the design.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Options says how to test. The zero value runs the default method on all cores.
type Options struct {
	Method   string   // one of Methods
	Baseline Baseline // what counts as no change
	MinFold  float64  // test that the change exceeds this many times, up or down; 0 means 1
	// Ranks are tested together with the features, the highest first. study.History has those that Selection.Rank chose.
	Ranks []string
	FDR   float64 // with Ranks: the q-value below which a hit can explain the clades above it; 0 means 0.05
	// PValuesOnly lets a method save time by leaving out Estimate.Dispersion, BaselineShift and QProportion.
	PValuesOnly bool
	Threads     int                   // 0 means all cores; never changes the result
	Seed        uint64                // for the methods that draw at random
	Depth       float64               // reads that rarefy, and no other method, draws from a sample; 0 means normalize.CommonDepth
	Progress    func(done, total int) // optional; may be called from several goroutines
}

const (
	optBaseline    note.Option = "baseline"
	optSizeFactors note.Option = "size factors"
	optMinFold     note.Option = "min fold"
	optMethod      note.Option = "method"
	optDepth       note.Option = "depth"
	optRank        note.Option = "rank"
)

// Validate returns the error that Run gives for these options on any table.
func (o Options) Validate() error {
	m, err := Describe(o.Method)
	switch {
	case err != nil:
		return err
	case o.Depth != 0 && !m.Rarefies:
		return note.Errorf("%v is only for %v: the other methods use every read", optDepth, optMethod.Is("rarefy"))
	case o.MinFold != 0 && !(o.MinFold >= 1 && o.MinFold < math.Inf(1)):
		return note.Errorf("%v takes a fold change of 1 or more, such as 1.5; it applies both up and down", optMinFold)
	case o.MinFold > 1 && !m.Baselines:
		return note.Errorf("method %s tests against no change only: leave out %v, or use the default method", m.Name, optMinFold)
	case len(o.Ranks) > 0 && !m.testsRanks():
		return note.Errorf("method %s would normalise each rank apart, so that a clade and its members had different baselines: give %v one rank, or use the default method", m.Name, optRank)
	case o.Baseline.Kind == SizeFactorBaseline && !m.Takes(SizeFactorBaseline):
		return note.Errorf("method %s uses each sample's reads as they are: leave out %v, or use the default method or deseq2", m.Name, optSizeFactors)
	case !m.Takes(o.Baseline.Kind):
		return note.Errorf("method %s has a baseline of its own: leave out %v, or use the default method", m.Name, optBaseline)
	}
	return nil
}

// Accepts returns the error that Run gives if the named method is unknown or cannot honour q.
func Accepts(name string, q *design.Question) error {
	m, err := Describe(name)
	if err != nil {
		return err
	}
	if q == nil || q.Matrix == nil {
		return errors.New("there is no question to answer")
	}
	if err := m.testerFor(q).accepts(q); err != nil {
		return fmt.Errorf("method %s: %w", m.Name, err)
	}
	return nil
}

// Run answers the question for every feature of s. It takes the samples that Baseline.Select does.
func Run(ctx context.Context, s *study.Study, q *design.Question, opts Options) (*Result, error) {
	m, s, q, err := admit(s, q, &opts)
	if err != nil {
		return nil, err
	}
	if len(opts.Ranks) > 0 && q.Cohorts() != nil {
		return nil, note.Errorf("%v pools one rank at a time: give %v one rank", optCohort, optRank)
	} else if len(opts.Ranks) > 0 {
		return testRanks(ctx, m, s, q, opts)
	}
	result, err := m.testerFor(q).test(ctx, s.Counts(), q, opts)
	if err != nil {
		return nil, err
	}
	result.finish(m, s, q, opts)
	return result, nil
}

// admit returns the chosen method and what it is to test, if it can, and completes the baseline in opts.
func admit(s *study.Study, q *design.Question, opts *Options) (m Method, _ *study.Study, _ *design.Question, err error) {
	m, _ = Describe(opts.Method)
	if err := cmp.Or(opts.Validate(), Accepts(opts.Method, q)); err != nil {
		return m, nil, nil, err
	}
	if s.Counts().Kind() == study.Proportions && !m.Proportions {
		return m, nil, nil, fmt.Errorf("method %s models how reads are drawn, and this table holds proportions, which have lost their number of reads: use the default method", m.Name)
	}
	if s, q, opts.Baseline, err = opts.Baseline.Select(s, q); err == nil && m.Baselines && opts.Baseline.Kind == AutoBaseline {
		err = checkTotals(s.Counts())
	}
	return m, s, q, err
}
