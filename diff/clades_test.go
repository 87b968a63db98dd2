package diff_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// cladeStudy has 30 samples against 30, and 24 families of five features. In the second group all of F0 falls, and the
// dominant feature of F1. One feature of F2 is rarer, one of F3 has too few reads to tell, and F4's first is a spike-in.
// The last feature is the only member of its phylum.
func cladeStudy(order func(i int) int) (*study.Study, *design.Question) {
	meta := &study.Metadata{Columns: []study.Column{{Name: "group"}}}
	for j := range 60 {
		meta.Samples, meta.Columns[0].Values = append(meta.Samples, fmt.Sprintf("s%02d", j)), append(meta.Columns[0].Values, "ab"[j/30:][:1])
	}
	var b study.Builder
	var lineages []study.Lineage
	for row := range 121 {
		i := order(row)
		rng := random.Stream(11, i)
		for j := range meta.Samples {
			mean := map[int]float64{5: 2000, 15: 2}[i]
			if mean == 0 {
				mean = 60
			}
			if j >= 30 && (i <= 5 || i == 15 || i == 120) {
				mean /= 8
			} else if j >= 30 && i == 10 && j%6 != 0 {
				continue
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.2}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("f", i))
		lineages = append(lineages, study.Lineage{{Rank: "phylum", Name: fmt.Sprint("P", i/40)}, {Rank: "family", Name: fmt.Sprint("F", i/5)}})
	}
	s := studytest.Must(studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta).Annotated(lineages, nil))
	return s, studytest.Must(design.Build(meta, design.Spec{Formula: "group"}, design.Query{}))
}

// cladeRows returns the table's cells by feature and column.
func cladeRows(t *testing.T, order func(int) int, opts diff.Options) (*diff.Result, map[string]map[string]string) {
	t.Helper()
	s, q := cladeStudy(order)
	result, err := diff.Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	table, rows := result.Table(), map[string]map[string]string{}
	names, _ := table.Header()
	for row := range table.Rows {
		cells := table.Reader()(row)
		rows[cells[0].Text] = map[string]string{}
		for k, cell := range cells {
			if rows[cells[0].Text][names[k]] = cell.Text; table.Columns[k].Number != nil {
				rows[cells[0].Text][names[k]] = fmt.Sprintf("%.6g", cell.Number)
			}
		}
	}
	return result, rows
}

func asGiven(i int) int { return i }

var twoRanks = diff.Options{Ranks: []string{"phylum", "family"}}

func TestEachSignalIsOneFinding(t *testing.T) {
	result, rows := cladeRows(t, asGiven, twoRanks)
	for clade, want := range map[string]string{"F0": "", "F1": "f5", "P0": "f5", "F24": "f120", "P3": "f120", "f120": "", "f5": ""} {
		if row := rows[clade]; row["explained_by"] != want {
			t.Errorf("%s (q = %s) is explained by %q, want %q", clade, row["q_value"], row["explained_by"], want)
		}
	}
	var found []string
	for _, i := range result.Clades.Findings(0) {
		found = append(found, result.Clades.Labels()[i])
	}
	if !slices.Contains(found, "F0 (family)") || slices.Contains(found, "F1 (family)") {
		t.Errorf("the findings are %q, which should have the whole family F0 and not F1", found)
	}
	if tests, want := len(result.Clades.Taxa), 121+24+3; tests != want || rows["P3"]["q_value"] != rows["f120"]["q_value"] || rows["P3"]["rank"] != "phylum" {
		t.Errorf("%d tests, want %d; an only child has %v, and its phylum %v", tests, want, rows["f120"], rows["P3"])
	}
}

func TestRanksChangeNoFeaturesEstimate(t *testing.T) {
	_, together := cladeRows(t, asGiven, twoRanks)
	_, alone := cladeRows(t, asGiven, diff.Options{})
	for id, row := range alone {
		for _, column := range []string{"log2_fold_change", "ci_low", "p_value", "change_in"} {
			if row[column] != together[id][column] {
				t.Errorf("%s: %s is %s alone, and %s with ranks", id, column, row[column], together[id][column])
			}
		}
	}
}

func TestRanksIgnoreTheOrderOfRows(t *testing.T) {
	_, forwards := cladeRows(t, asGiven, twoRanks)
	if _, backwards := cladeRows(t, func(i int) int { return 120 - i }, twoRanks); fmt.Sprint(forwards) != fmt.Sprint(backwards) {
		t.Error("the table changes when the rows are reversed")
	}
}

func TestASpikeInIsNoPartOfItsClade(t *testing.T) {
	opts := twoRanks
	opts.Baseline = diff.Baseline{Kind: diff.FeatureBaseline, Features: []string{"f5", "f120"}}
	result, rows := cladeRows(t, asGiven, opts)
	family := result.Clades.Ranks[1].Comparisons[0].Estimates[1] // against what fell eightfold, its other members rose eightfold
	if math.Abs(family.Log2FoldChange-3) > 0.5 || rows["P3"]["status"] != "baseline" {
		t.Errorf("F1 has the log2 change %v, and P3 the status %s", family.Log2FoldChange, rows["P3"]["status"])
	}
}

func TestOtherMethodsRefuseRanks(t *testing.T) {
	if err := (diff.Options{Method: "deseq2", Ranks: []string{"family"}}).Validate(); err == nil || !strings.Contains(err.Error(), "one rank") {
		t.Errorf("got %v", err)
	}
}

func TestAChangeIsSplit(t *testing.T) {
	result, rows := cladeRows(t, asGiven, diff.Options{})
	for id, want := range map[string]string{"f0": "abundance", "f10": "prevalence", "f15": "unclear"} {
		if rows[id]["change_in"] != want {
			t.Errorf("%s: %v, want a change in %s", id, rows[id], want)
		}
	}
	// f10 is in 5 of 30 samples against all, at the same amount.
	if e := result.Comparisons[0].Estimates[10]; math.Abs(e.FromPrevalence-math.Log2(5./30)) > 0.15 || math.Abs(e.WherePresent()) > 0.6 {
		t.Errorf("prevalence %v, where present %v", e.FromPrevalence, e.WherePresent())
	}
}
