package analysis

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Agreement says which features several methods find.
type Agreement struct {
	Methods []string   // those that could run, the main one first
	Found   [][]Shared // for each comparison of Result.Diff, the features that any method finds
	Notes   []note.Note

	study       *study.Study
	comparisons []string
}

// Shared is one feature's result by each of Agreement.Methods.
type Shared struct {
	Feature int
	Q       []float64 // NaN where a method did not test it
	Hit     []bool
}

func (r *Result) compareMethods(ctx context.Context) {
	o := r.Options
	if len(o.methods()) == 1 {
		return
	}
	a := &Agreement{Methods: []string{o.Method}, study: r.Study}
	results := []*diff.Result{r.Diff}
	for _, name := range o.methods()[1:] {
		use, err := check.UseOf(name, r.Question)
		var result *diff.Result
		if err == nil {
			result, err = use.Test(ctx, r.Study, r.Question, o.test())
		}
		if err != nil {
			a.Notes = append(a.Notes, note.Caveatf("Not compared: %v.", err))
			continue
		}
		a.Methods, results, a.Notes = append(a.Methods, name), append(results, result), append(a.Notes, use.Notes(o.test())...)
		for _, n := range result.Notes {
			if n.Weight > note.Remark {
				a.Notes = append(a.Notes, note.Caveatf("For %s: %v", name, n.Message))
			}
		}
	}
	for _, c := range r.Diff.Comparisons {
		a.comparisons, a.Found = append(a.comparisons, c.Label), append(a.Found, found(c, results, o.FDR))
	}
	r.Agreement = a
}

func found(c diff.Comparison, results []*diff.Result, level float64) (features []Shared) {
	estimates := make([][]diff.Estimate, len(results))
	for m, result := range results {
		same := func(other diff.Comparison) bool { return other.Contrast == c.Contrast }
		if k := slices.IndexFunc(result.Comparisons, same); k >= 0 {
			estimates[m] = result.Comparisons[k].Estimates
		}
	}
	for i := range c.Estimates {
		if !slices.ContainsFunc(estimates, func(own []diff.Estimate) bool { return own != nil && own[i].Q < level }) {
			continue
		}
		shared := Shared{Feature: i}
		for _, own := range estimates {
			q := math.NaN()
			if own != nil {
				q = own[i].Q
			}
			shared.Q, shared.Hit = append(shared.Q, q), append(shared.Hit, q < level)
		}
		features = append(features, shared)
	}
	return features
}

// Table returns one row for each comparison and feature that any method finds. docs/report.md defines the columns.
func (a *Agreement) Table() *table.Table {
	var rows []Shared
	var comparisons []string
	for c, features := range a.Found {
		rows, comparisons = append(rows, features...), append(comparisons, slices.Repeat(a.comparisons[c:c+1], len(features))...)
	}
	finders := func(row int) (methods []string) {
		for m, hit := range rows[row].Hit {
			if hit {
				methods = append(methods, a.Methods[m])
			}
		}
		return methods
	}
	columns := []table.Column{
		table.Texts("feature", func(row int) string { return a.study.Counts().Features()[rows[row].Feature] }),
		table.Texts("name", func(row int) string { return a.study.DisplayName(rows[row].Feature) }),
		table.Texts("comparison", table.Of(comparisons)),
		table.Numbers("methods", table.Integer, func(row int) float64 { return float64(len(finders(row))) }),
		table.Texts("found_by", func(row int) string { return strings.Join(finders(row), ",") }),
	}
	for m, name := range a.Methods {
		columns = append(columns, table.Numbers("q_"+name, table.Precise, func(row int) float64 { return rows[row].Q[m] }))
	}
	return &table.Table{Rows: len(rows), Columns: columns}
}
