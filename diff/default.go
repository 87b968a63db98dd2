package diff

import (
	"context"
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
type defaultTest struct{}

func (defaultTest) accepts(*design.Design) error { return nil }

func (defaultTest) test(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) (*Result, error) {
	plan, err := scoretest.Prepare(ctx, counts, d, opts.Threads)
	if err != nil {
		return nil, err
	}
	findings, err := testDefault(ctx, plan, counts.Rows, d, opts)
	if err != nil {
		return nil, err
	}
	return finishDefault(plan, findings, counts, d, opts.Threads), nil
}

// testDefault tests any range of a table's rows.
func testDefault(ctx context.Context, plan *scoretest.Plan, rows []study.Row, d *design.Design, opts Options) ([][]scoretest.Finding, error) {
	var tested func()
	if opts.Progress != nil {
		const reportEvery = 64
		var done atomic.Int64
		tested = func() {
			if n := int(done.Add(1)); n%reportEvery == 0 || n == len(rows) {
				opts.Progress(n, len(rows))
			}
		}
	}
	return plan.Test(ctx, rows, d, opts.Threads, tested)
}

// StatusNoReplicates marks a comparison of the default test that other terms leave without replicates.
const StatusNoReplicates Status = "no_replicates"

var caveatStatus = [...]Status{
	scoretest.None:         StatusOK,
	scoretest.TooRare:      StatusTooRare,
	scoretest.NoReplicates: StatusNoReplicates,
	scoretest.NotConverged: StatusNotConverged,
	scoretest.Outlier:      StatusOutlier,
}

// finishDefault turns the findings for every feature, by comparison, into a result.
func finishDefault(plan *scoretest.Plan, findings [][]scoretest.Finding, counts *study.Counts, d *design.Design, threads int) *Result {
	result := &Result{SizeFactors: plan.SizeFactors(d, counts.Depths()), Notes: defaultNotes(plan, d)}
	if len(findings) > len(d.Contrasts) {
		result.Comparisons = []Comparison{{Label: overallLabel(d), Overall: true, Estimates: defaultEstimates(plan, findings[0], threads)}}
	}
	for k, contrast := range d.Contrasts {
		estimates := defaultEstimates(plan, findings[len(findings)-len(d.Contrasts)+k], threads)
		for i := range estimates {
			if math.IsNaN(estimates[i].P) {
				continue
			}
			if emptyGroups(counts.Rows[i], d.Groups, contrast) > 0 {
				estimates[i].Status = StatusAbsentInGroup
			}
		}
		result.Comparisons = append(result.Comparisons, Comparison{Label: contrast.Label, Estimates: estimates})
	}
	return result
}

func defaultEstimates(plan *scoretest.Plan, findings []scoretest.Finding, threads int) []Estimate {
	estimates := make([]Estimate, len(findings))
	for i, verdict := range plan.Adjust(findings, threads) {
		f := findings[i]
		change, halfWidth := f.LogFoldChange/math.Ln2, f.HalfWidth/math.Ln2
		estimates[i] = Estimate{
			Log2FoldChange: change, CILow: change - halfWidth, CIHigh: change + halfWidth,
			P: f.P, Q: verdict.Q, Dispersion: f.Dispersion, Status: caveatStatus[f.Caveat],
		}
		if f.P < scoretest.Level {
			estimates[i].Evidence = Presence
			if verdict.MeanDiffers {
				estimates[i].Evidence = Abundance
			}
		}
	}
	return estimates
}

const (
	// fewArrangements is the number below which a feature's own rearrangements cannot give p = 0.01.
	fewArrangements = 100
	// notableTypicalChange, twofold, is where fold changes part visibly from those of proportions.
	notableTypicalChange = 1
)

func defaultNotes(plan *scoretest.Plan, d *design.Design) []note.Note {
	unit := "samples"
	var notes []note.Note
	if plan.Observations < len(d.Samples) {
		unit = "observations"
		notes = append(notes, note.Remarkf("The samples of each %s were summed, which leaves %d independent observations.", d.Subjects.Name, plan.Observations))
	}
	notes = append(notes, note.Remarkf("Fold changes are relative to the typical common feature. Features seen in fewer than %d %s were not tested.", plan.MinPresent, unit))
	for k, change := range plan.TypicalChanges {
		if change /= math.Ln2; math.Abs(change) >= notableTypicalChange {
			notes = append(notes, note.Remarkf("%s: the typical feature's share of the reads has a log2 fold change of %+.2f. "+
				"That is taken for an effect of composition; add it to a feature's own to get the change in its proportion.", d.Contrasts[k].Label, change))
		}
	}
	if slices.ContainsFunc(plan.Calibrations[:len(d.Contrasts)], func(c scoretest.Calibration) bool { return c.Tails != nil && c.Arrangements < fewArrangements }) {
		notes = append(notes, note.Remarkf("With so few replicates, small p-values rest on similar features behaving alike, as they do in any test of such a study."))
	}
	return notes
}
