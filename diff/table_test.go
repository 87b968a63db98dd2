package diff

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

func TestTableHasARowForEachComparisonAndFeature(t *testing.T) {
	s := studytest.Must(study.New(studytest.Reads([]string{"seen", "empty"}, []string{"s1", "s2", "s3", "s4"}, [][]float64{{3, 0, 8, 4}, {0, 0, 0, 0}})).Annotated(
		[]study.Lineage{{{Name: "Bacteria"}, {Name: "Firmicutes"}}, nil}, nil))
	q := &design.Question{Samples: s.Counts().Samples(), Groups: &design.Factor{Levels: []string{"a", "b"}, Index: []int{0, 0, 1, 1}}}
	e := Estimate{Log2FoldChange: 3, CILow: 1, CIHigh: 7, Shrunken: 2, Statistic: 4, P: 1e-300, Q: 1, Dispersion: 0.25, Status: StatusOK,
		StandardError: 1.5, BaselineShift: -0.5, QProportion: 0.125, FromPrevalence: 1, In: InBoth}
	result := Result{Study: s, Question: q, SizeFactors: []float64{0.5, 1, 2, 1}, Comparisons: []Comparison{
		{Label: "all", Baseline: TypicalBaseline, Estimates: []Estimate{untested(StatusTooRare), untested(StatusTooRare)}},
		{Label: "b vs a", Baseline: TypicalBaseline, Estimates: []Estimate{e, untested(StatusTooRare)}},
	}}
	got := result.Table()
	rows := make([][]string, got.Rows+1)
	for _, c := range got.Columns {
		rows[0] = append(rows[0], c.Name)
		for row := range got.Rows {
			if c.Kind == table.Text {
				rows[row+1] = append(rows[row+1], c.Text(row))
			} else {
				rows[row+1] = append(rows[row+1], fmt.Sprint(c.Number(row)))
			}
		}
	}
	for row, want := range map[int]string{
		0: "feature|comparison|log2_fold_change|ci_low|ci_high|p_value|q_value|status|statistic|mean_abundance|dispersion|" +
			"prevalence|prevalence_a|prevalence_b|taxonomy|shrunken_log2_fold_change|standard_error|mean_a|mean_b|baseline|baseline_shift|q_proportion|" +
			"log2_from_prevalence|log2_where_present|change_in",
		3: "seen|b vs a|3|1|7|1e-300|1|ok|4|3.5|0.25|0.75|0.5|1|Bacteria; Firmicutes|2|1.5|0.5|1|typical|-0.5|0.125|1|2|both",
		4: "empty|b vs a|NaN|NaN|NaN|NaN|NaN|too_rare|NaN|0|NaN|0|0|0||NaN|NaN|0|0|typical|NaN|NaN|NaN|NaN|",
	} {
		if got := strings.Join(rows[row], "|"); got != want {
			t.Errorf("row %d is\n%s\nwant\n%s", row, got, want)
		}
	}
}

func TestStatisticIsSignedAndFinite(t *testing.T) {
	r := Result{Comparisons: []Comparison{{Estimates: []Estimate{{Log2FoldChange: -1, P: 0.05}, {Log2FoldChange: 9, P: 0}, {Log2FoldChange: 1, P: 1}}}}}
	r.finish(Method{}, nil, new(design.Question), Options{})
	var got []float64
	for _, e := range r.Comparisons[0].Estimates {
		got = append(got, math.Round(100*e.Statistic)/100)
	}
	if want := []float64{-1.96, 37.07, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The study as it was loaded, at any rank, and a baseline that was never resolved all give the rows that they should.
func TestAResultKnowsWhatWasTested(t *testing.T) {
	s := with(plantedStudy(40, 14, 4, 0.2), "group", func(j int) any { return []string{"a", "b", ""}[max(j%2, 2*(j/13))] })
	s = with(s, "load", func(j int) any { return min(j, 1) * (100 + j) })
	var lineages []study.Lineage
	for i := range 40 {
		lineages = append(lineages, study.Lineage{{Rank: "genus", Name: fmt.Sprint("g", i/2)}})
	}
	s = studytest.Must(s.Annotated(lineages, nil))
	_, q, err := design.Apply(s, byGroup, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	r := studytest.Must(Run(t.Context(), studytest.Must(s.Collapse("genus")), q, Options{Baseline: Baseline{Kind: LoadBaseline, Column: "load"}}))
	got := fmt.Sprintln(r.Rank(), r.Table().Rows, r.Table().Reader()(19)[0].Text, len(r.Question.Samples), r.Study.LeftOut())
	if want := "genus 20 g19 12 [{s013 no value for group } {s000 no load in load }]\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
