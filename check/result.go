package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/table"
)

// Result is how each method did.
type Result struct {
	Methods []Method // each method in the design's first contrast, then in the next; an overall test comes last
	Notes   []note.Note
}

// Method is how one method did in one comparison.
type Method struct {
	Name       string
	Comparison string // as in diff.Comparison.Label
	Contrast   int    // likewise: an index into the question's Contrasts, or design.Overall
	RunAs      Use
	Level      float64  // the false discovery rate that it was held to
	NullHits   Rate     // the share of runs without a change that gave any hit
	FDR        Rate     // the mean share of hits that were false, over all runs with changes
	Changes    []Change // by rising fold change
	Outlook    *Outlook // nil unless Options.Next asked for one
	// Hits and FalseHits are summed over all runs with changes.
	Hits, FalseHits int
	Along           string // the number, if any, whose whole range a fold change spans

	place      int // of the comparison in Result.Methods
	labellings int // distinct ones among the runs without a change
}

// Change is how a method did in the runs with one fold change.
type Change struct {
	Fold        float64
	FDR         Rate
	Power       Rate // the share of changed features that were found
	CommonPower Rate // the same for features present in at least half of the samples
}

// add turns a method's outcomes into rates. Runs in which it failed are left out.
func (r *Result) add(t *trial, use Use, outcomes []outcome) error {
	var null, planted []outcome
	var failure error
	for _, o := range outcomes {
		switch {
		case o.err != nil:
			failure = cmp.Or(failure, o.err)
		case o.fold == 1:
			null = append(null, o)
		default:
			planted = append(planted, o)
		}
	}
	if len(null) == 0 {
		return failure
	}
	for c, observed := range t.comparisons {
		if c >= len(null[0].scores) { // the method has no overall test
			break
		}
		method := Method{
			Name: use.Method, Comparison: observed.label, Contrast: observed.contrast, RunAs: use, Level: t.opts.FDR,
			NullHits: falseDiscoveryRate(null, c), FDR: falseDiscoveryRate(planted, c), labellings: labellings(null), place: c,
		}
		for _, v := range t.shuffler.observed.Term.Variables {
			if v.Factor == nil {
				method.Along = v.Column
			}
		}
		for _, o := range planted {
			method.Hits += int(o.scores[c].hits)
			method.FalseHits += int(o.scores[c].falseHits)
		}
		method.Changes = changesOf(planted, t.opts.Folds, c)
		r.Methods = append(r.Methods, method)
	}
	r.Notes = append(r.Notes, use.Notes(t.options())...)
	if failure != nil {
		r.Notes = append(r.Notes, note.Caveatf("%s failed in %d of %d runs, which are not counted: %v.",
			use.Method, len(outcomes)-len(null)-len(planted), len(outcomes), failure))
	}
	return nil
}

func changesOf(planted []outcome, folds []float64, comparison int) (changes []Change) {
	for _, fold := range folds {
		own := slices.DeleteFunc(slices.Clone(planted), func(o outcome) bool { return o.fold != fold })
		changes = append(changes, Change{
			Fold:        fold,
			FDR:         falseDiscoveryRate(own, comparison),
			Power:       power(own, func(o outcome) tally { return o.scores[comparison].all }),
			CommonPower: power(own, func(o outcome) tally { return o.scores[comparison].common }),
		})
	}
	return changes
}

func labellings(outcomes []outcome) int {
	seen := map[uint64]bool{}
	for _, o := range outcomes {
		seen[o.labelling] = true
	}
	return len(seen)
}

// falseDiscoveryRate is the mean share of a run's hits that are false. Where nothing
// was planted that is the share of runs with a hit.
func falseDiscoveryRate(outcomes []outcome, comparison int) Rate {
	shares := make([]tally, len(outcomes))
	for k, o := range outcomes {
		score := o.scores[comparison]
		shares[k] = tally{score.falseHits / max(score.hits, 1), 1}
	}
	// A small study has few labellings, and repeating one brings no new evidence.
	return estimate(shares, float64(labellings(outcomes)))
}

func power(outcomes []outcome, of func(outcome) tally) Rate {
	tallies := make([]tally, len(outcomes))
	planted := 0.0
	for k, o := range outcomes {
		tallies[k] = of(o)
		planted += tallies[k].of
	}
	return estimate(tallies, planted)
}

// Table returns one row for each comparison, method and measure. docs/check.md defines the columns.
func (r *Result) Table() *table.Table {
	type row struct {
		method  *Method
		measure string
		fold    float64
		Rate
		samples float64
	}
	var rows []row
	own := math.NaN() // the size of the study as it is
	for k := range r.Methods {
		m := &r.Methods[k]
		rows = append(rows, row{m, "null_runs_with_hit", 1, m.NullHits, own}, row{m, "fdr", math.NaN(), m.FDR, own})
		for _, c := range m.Changes {
			rows = append(rows, row{m, "fdr", c.Fold, c.FDR, own}, row{m, "power", c.Fold, c.Power, own}, row{m, "power_common", c.Fold, c.CommonPower, own})
		}
		for _, size := range cmp.Or(m.Outlook, new(Outlook)).Sizes {
			for _, c := range size.Changes {
				n := float64(size.Samples)
				rows = append(rows, row{m, "power", c.Fold, c.Power, n}, row{m, "power_common", c.Fold, c.CommonPower, n})
			}
		}
	}
	return &table.Table{Rows: len(rows), Columns: []table.Column{
		table.Texts("method", func(k int) string { return rows[k].method.Name }),
		table.Texts("measure", func(k int) string { return rows[k].measure }),
		table.Numbers("fold_change", table.Estimate, func(k int) float64 { return rows[k].fold }),
		table.Numbers("estimate", table.Estimate, func(k int) float64 { return rows[k].Value }),
		table.Numbers("ci_low", table.Estimate, func(k int) float64 { return rows[k].Low }),
		table.Numbers("ci_high", table.Estimate, func(k int) float64 { return rows[k].High }),
		table.Numbers("runs", table.Integer, func(k int) float64 { return float64(rows[k].Runs) }),
		table.Texts("run_as", func(k int) string { return rows[k].method.RunAs.String() }),
		table.Texts("comparison", func(k int) string { return rows[k].method.Comparison }),
		table.Numbers("samples", table.Integer, func(k int) float64 { return rows[k].samples }),
	}}
}
