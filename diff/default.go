package diff

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// defaultTest is the method of docs/default-test.md. It honours every design,
// and draws nothing from the seed.
type defaultTest struct {
	prevalence bool // it compares the odds of being found
}

func (defaultTest) accepts(*design.Question) error { return nil }

func (t defaultTest) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	tested, notes := AsTested(counts, q)
	p, err := t.prepare(ctx, tested, notes, q, opts)
	if err != nil {
		return nil, err
	}
	found, report := p.newFindings(len(counts.Features()), q), progress(opts, len(counts.Features())*len(p.Comparisons))
	for first, rows := range tested.Pages(testedCells) {
		page, err := p.Test(ctx, rows, q, opts.Threads, report)
		if err != nil {
			return nil, err
		}
		found.enter(first, page)
	}
	result := found.result(counts)
	result.split(tested.All(), q)
	return result, nil
}

// testedCells take 50 MB, and about a second to test, beside which setting up the workers costs nothing.
const testedCells = 4 << 20

// defaultPlan is what the default test learns from a whole table. Its fields are exported for gob.
type defaultPlan struct {
	*scoretest.Plan
	Baseline Baseline  // without its Loads, since gob writes a map in random order
	Anchors  []int     // the rows of the baseline's features
	Sizes    []float64 // by sample, as the baseline gives them
	MinFold  float64
	Notes    []note.Note
}

// prepare takes what AsTested returned.
func (t defaultTest) prepare(ctx context.Context, counts *study.Counts, notes []note.Note, q *design.Question, opts Options) (*defaultPlan, error) {
	depths, err := positiveDepths(counts)
	if err != nil {
		return nil, err
	}
	p := &defaultPlan{Baseline: opts.Baseline, MinFold: max(opts.MinFold, 1), Notes: notes}
	p.Baseline.Loads = nil
	if p.Sizes, p.Anchors, err = opts.Baseline.sizes(counts, depths, q); err != nil {
		return nil, err
	}
	settings := scoretest.Options{Baseline: scoretest.Given, Sizes: p.Sizes, MinLog: math.Log(p.MinFold), Brief: opts.PValuesOnly, Threads: opts.Threads}
	switch {
	case t.prevalence:
		settings.Prevalence, settings.Baseline = true, scoretest.Proportion
	case p.Baseline.Kind == ProportionBaseline:
		settings.Baseline = scoretest.Proportion
	case p.Baseline.Kind == AutoBaseline:
		settings.Baseline = scoretest.Auto
	case p.Baseline.Kind == TypicalBaseline:
		settings.Baseline = scoretest.Typical
	}
	if p.Plan, err = scoretest.Prepare(ctx, counts, depths, q, settings); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.Comparisons, func(c scoretest.Comparison) bool { return c.Samples != nil }) {
		return nil, fmt.Errorf("%w: once the other terms are fitted, nothing is left to judge %s by. Remove a term, or add subjects", errNoReplicates, q.Term.Name)
	}
	return p, nil
}

var errNoReplicates = errors.New("no replicates")

// progress returns the function that counts tests towards their total, or nil.
func progress(opts Options, total int) func(tests int) {
	if opts.Progress == nil {
		return nil
	}
	var done atomic.Int64
	return func(tests int) { opts.Progress(int(done.Add(int64(tests))), total) }
}

// test tests any range of a table's rows.
func (p *defaultPlan) test(ctx context.Context, rows []study.Row, q *design.Question, opts Options) ([][]scoretest.Finding, error) {
	return p.Test(ctx, rows, q, opts.Threads, progress(opts, len(rows)*len(p.Comparisons)))
}

// used is the kind of baseline that a comparison ended with.
func (p *defaultPlan) used(trust float64) BaselineKind {
	switch {
	case p.Prevalence:
		return ""
	case p.Baseline.Kind != AutoBaseline:
		return p.Baseline.Kind
	case trust == 0:
		return ProportionBaseline
	case trust == 1:
		return TypicalBaseline
	}
	return BlendedBaseline
}

func (p *defaultPlan) notes() []note.Note {
	least := scoretest.MinPresent
	if len(p.Sizes) <= 4 {
		least--
	}
	notes := append(slices.Clip(p.Notes), note.Remarkf("Features seen in fewer than %d of the compared samples were not tested.", least))
	if p.MinFold > 1 {
		notes = append(notes, note.Caveatf("The p-values test that a change exceeds %g-fold, up or down; for a number, over its whole range. An overall test asks for any change.", p.MinFold))
	}
	if slices.ContainsFunc(p.Comparisons, func(c scoretest.Comparison) bool {
		return c.Main != nil && c.Main.Arrangements < scoretest.FewArrangements
	}) {
		notes = append(notes, note.Remarkf("With so few replicates, small p-values rest on similar features behaving alike, as they do in any test of such a study."))
	}
	return notes
}
