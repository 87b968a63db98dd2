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
	findings, err := p.test(ctx, tested.Rows(), q, opts)
	if err != nil {
		return nil, err
	}
	result := p.result(findings, counts, q)
	result.split(tested.Rows(), q)
	return result, nil
}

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

// test tests any range of a table's rows.
func (p *defaultPlan) test(ctx context.Context, rows []study.Row, q *design.Question, opts Options) ([][]scoretest.Finding, error) {
	var tested func()
	if opts.Progress != nil {
		const reportEvery = 64
		var done atomic.Int64
		total := len(rows) * len(p.Comparisons)
		tested = func() {
			if n := int(done.Add(1)); n%reportEvery == 0 || n == total {
				opts.Progress(n, total)
			}
		}
	}
	return p.Test(ctx, rows, q, opts.Threads, tested)
}

// The statuses that only the default test and prevalence give.
const (
	StatusNoReplicates Status = "no_replicates"   // other terms leave the comparison without any
	StatusEverywhere   Status = "in_every_sample" // so its prevalence cannot differ
	StatusBaseline     Status = "baseline"        // the feature is taken as unchanged, and so not tested
)

// result turns the findings for every feature, by comparison, into a result.
func (p *defaultPlan) result(findings [][]scoretest.Finding, counts *study.Counts, asked *design.Question) *Result {
	if asked.Joint != nil {
		sharpenJoint(findings)
	}
	result := &Result{SizeFactors: centred(p.Sizes)}
	if first := p.Comparisons[0]; first.Main != nil && len(first.Samples) == len(p.Sizes) {
		for o, j := range first.Samples {
			result.SizeFactors[j] = first.Main.Sizes[o]
		}
	}
	for k, found := range findings {
		planned := &p.Comparisons[k]
		c := Comparison{Label: overallLabel(asked), Overall: true, Baseline: p.used(planned.Trust), Trust: planned.Trust}
		contrast := design.Contrast{High: design.NoGroup, Low: design.NoGroup}
		if k -= len(findings) - len(asked.Contrasts); k >= 0 {
			contrast = asked.Contrasts[k]
			c.Label, c.Overall, c.Shift = contrast.Label, false, planned.Shift/math.Ln2
			c.Sloped = slices.ContainsFunc(contrast.Steps, func(s design.Step) bool { return s.Numeric || s.Span != 1 })
		}
		for _, i := range p.Anchors {
			found[i].P, found[i].ShareP = math.NaN(), math.NaN()
		}
		c.Estimates = make([]Estimate, len(found))
		shareQ := planned.QValues(found, func(f *scoretest.Finding) float64 { return f.ShareP })
		for i, q := range planned.QValues(found, func(f *scoretest.Finding) float64 { return f.P }) {
			f, e := found[i], &c.Estimates[i]
			switch {
			case planned.Samples == nil:
				*e = untested(StatusNoReplicates)
			case f.Everywhere && p.Prevalence:
				*e = untested(StatusEverywhere)
			case math.IsNaN(f.P):
				*e = untested(StatusTooRare)
			default:
				*e = Estimate{
					Log2FoldChange: f.Change / math.Ln2, StandardError: f.Error / math.Ln2, CILow: f.Low / math.Ln2, CIHigh: f.High / math.Ln2,
					FromPrevalence: f.Presence / math.Ln2, BaselineShift: (f.Change - f.ShareChange) / math.Ln2,
					P: f.P, Q: q, QProportion: shareQ[i], Dispersion: f.Dispersion, Status: StatusOK,
				}
				if p.Prevalence {
					e.FromPrevalence, e.BaselineShift, e.QProportion = math.NaN(), math.NaN(), math.NaN()
				}
				if emptyGroups(counts.Rows()[i], asked.Groups, contrast) > 0 {
					e.Status = StatusAbsentInGroup
				}
			}
		}
		for _, i := range p.Anchors {
			c.Estimates[i].Status = StatusBaseline
		}
		result.Comparisons = append(result.Comparisons, c)
	}
	result.Notes = p.notes()
	return result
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
