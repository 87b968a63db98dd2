package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// The check repeats the test dozens of times. So that it stays short, it takes
// about this many cells of a larger table, but never fewer features than this.
const (
	maxCheckedCells    = 1_000_000
	minCheckedFeatures = 1000
)

func (a *Analysis) runCheck(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) {
	if opts.CheckRuns == 0 {
		a.Check.Err = errors.New("it was switched off with --check-runs 0")
		return
	}
	checked := everyNth(counts, len(counts.Rows)/max(minCheckedFeatures, maxCheckedCells/len(counts.Samples)))
	progress, end := opts.stage("Checking")
	defer end()
	a.Check = partOf(check.Run(ctx, checked, d, check.Options{
		Methods: opts.methods(), Runs: opts.CheckRuns, Seed: opts.Seed, Threads: opts.Threads, Progress: progress,
	}))
	if a.Check.Err != nil {
		return
	}
	result := a.Check.Result
	if checked != counts {
		result.Notes = append(result.Notes, note.Remarkf("To save time, this check took %d of the %d features, evenly spaced.", len(checked.Rows), len(counts.Rows)))
	}
	method := a.checked(opts.Method)
	if method == nil {
		a.Check = Part[check.Result]{Err: fmt.Errorf("%s failed on every shuffled table", opts.Method)}
		return
	}
	a.Page.Check = &report.Check{
		NullHits: rateOf(method.NullHits), FDR: rateOf(method.FDR), Liberal: method.Liberal(), SmallestFold: method.SmallestFold(),
		HasCommon: !math.IsNaN(method.Changes[len(method.Changes)-1].CommonPower.Value),
		Notes:     note.Words(slices.Concat(result.Notes, method.Notes), note.Setting.String),
	}
	for _, change := range method.Changes {
		a.Page.Check.Changes = append(a.Page.Check.Changes, report.Change{Fold: change.Fold, Power: rateOf(change.Power), Common: rateOf(change.CommonPower)})
	}
}

// everyNth returns every nth feature, or all if that would leave a sample without a read.
func everyNth(counts *study.Counts, n int) *study.Counts {
	if n < 2 {
		return counts
	}
	part := &study.Counts{Samples: counts.Samples}
	for i := 0; i < len(counts.Rows); i += n {
		part.Features, part.Rows = append(part.Features, counts.Features[i]), append(part.Rows, counts.Rows[i])
	}
	if slices.Contains(part.Depths(), 0) {
		return counts
	}
	return part
}

// checked returns how the named method did in the check, or nil.
func (a *Analysis) checked(name string) *check.Method {
	if result := a.Check.Result; result != nil {
		if k := slices.IndexFunc(result.Methods, func(m check.Method) bool { return m.Name == name }); k >= 0 {
			return &result.Methods[k]
		}
	}
	return nil
}

func rateOf(r check.Rate) report.Rate {
	return report.Rate{Value: report.Number(r.Value), Low: report.Number(r.Low), High: report.Number(r.High), Runs: r.Runs}
}

// methods lists Method and then each other method to compare, once.
func (o Options) methods() []string {
	methods := []string{o.Method}
	for _, name := range o.Compare {
		if !slices.Contains(methods, name) {
			methods = append(methods, name)
		}
	}
	return methods
}

// compareMethods counts the hits that methods share in the design's first contrast.
func (a *Analysis) compareMethods(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) {
	if len(opts.methods()) == 1 {
		return
	}
	agreement := &report.Agreement{Comparison: d.Contrasts[0].Label}
	var estimates [][]diff.Estimate
	for _, name := range opts.methods() {
		use, err := check.UseOf(name, d)
		var own []diff.Estimate
		if err == nil {
			own, err = use.Test(ctx, counts, d, opts.Seed, opts.Threads)
		}
		if err != nil {
			agreement.Notes = append(agreement.Notes, fmt.Sprintf("Not compared: %v.", err))
			continue
		}
		if note := use.Note(); note != "" {
			agreement.Notes = append(agreement.Notes, note)
		}
		row := report.MethodHits{Name: name, Hits: sharedHits(own, own)}
		if method := a.checked(name); method != nil {
			row.NullHits = new(rateOf(method.NullHits))
		}
		agreement.Methods, estimates = append(agreement.Methods, row), append(estimates, own)
	}
	for m := range estimates {
		for _, other := range estimates {
			agreement.Methods[m].Shared = append(agreement.Methods[m].Shared, sharedHits(estimates[m], other))
		}
	}
	a.Page.Agreement = agreement
}

func sharedHits(a, b []diff.Estimate) (shared int) {
	for i := range a {
		if a[i].Q < check.Level && b[i].Q < check.Level {
			shared++
		}
	}
	return shared
}
