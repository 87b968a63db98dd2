package analysis

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// simulated returns 18 samples of three sites. The last feature is 20 times higher
// at site b, and the first sample has almost no reads.
func simulated(features int) *study.Study {
	meta := &study.Metadata{Columns: []study.Column{{Name: "site"}, {Name: "age"}}}
	for j := range 18 {
		meta.Samples = append(meta.Samples, fmt.Sprint("s", j))
		meta.Columns[0].Values = append(meta.Columns[0].Values, string(rune('a'+j%3)))
		meta.Columns[1].Values = append(meta.Columns[1].Values, fmt.Sprint(float64(j)+0.5))
	}
	var b study.Builder
	for i := range features {
		rng := random.Stream(3, i)
		for j := range meta.Samples {
			mean := 50.0
			if j == 0 {
				mean = 1
			} else if i == features-1 && j%3 == 1 {
				mean *= 20
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.1}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("f", i))
	}
	return studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta)
}

func analyse(t *testing.T, s *study.Study, formula string, opts Options) (*Result, *design.Question) {
	t.Helper()
	s, q, err := design.Apply(s, design.Spec{Formula: formula}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r, q
}

func TestEveryPairIsTestedAndTheAskedOnesAreThoseOfDiff(t *testing.T) {
	r, q := analyse(t, simulated(60), "site", Options{CheckRuns: 2})
	alone, err := diff.Run(t.Context(), r.Study, q, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if fmt.Sprint(r.Asked.Comparisons) != fmt.Sprint(alone.Comparisons) {
		t.Error("the further pairs changed the comparisons that were asked for")
	}
	if last := r.Diff.Comparisons[3]; last.Label != "c vs b" || !slices.Contains(last.Hits(0.05), 59) || r.Checked("default", last.Contrast) == nil {
		t.Errorf("%s has the hits %v, or no check", last.Label, last.Hits(0.05))
	}
	if leftOut := r.Communities[0].Result.LeftOut; len(leftOut) != 1 || leftOut[0].Sample != "s0" {
		t.Errorf("left out of the communities: %v", leftOut)
	}
}

func TestOfManyGroupsOnlyTheAskedPairsAreChecked(t *testing.T) {
	s := simulated(8)
	for j := range s.Metadata().Samples {
		s.Metadata().Columns[0].Values[j] = string(rune('a' + j%7))
	}
	r, _ := analyse(t, s, "site", Options{Method: "loglinear", CheckRuns: 1})
	if len(r.Question.Contrasts) != 21 || r.Checked("loglinear", 5) == nil || r.Checked("loglinear", 6) != nil {
		t.Errorf("%d contrasts; check: %+v", len(r.Question.Contrasts), r.Check)
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	var results []string
	for _, threads := range []int{1, 3} {
		r, _ := analyse(t, simulated(12), "age", Options{CheckRuns: 2, Threads: threads})
		results = append(results, fmt.Sprint(r.Diff.Comparisons, r.Check.Result, r.Spread, r.Communities[0].Result.Axes))
	}
	if results[0] != results[1] {
		t.Errorf("%s\n%s", results[0], results[1])
	}
}

func TestAgreement(t *testing.T) {
	r, _ := analyse(t, simulated(60), "age + site", Options{Compare: []string{"loglinear", "default", "rarefy"}})
	a := r.Agreement
	for _, c := range []int{1, 3} { // rarefy runs without the covariate, and must still follow each pair
		k := slices.IndexFunc(a.Found[c], func(s Shared) bool { return s.Feature == 59 })
		if len(a.Methods) != 3 || k < 0 || !a.Found[c][k].Hit[0] || !a.Found[c][k].Hit[1] || !(a.Found[c][k].Q[2] < 0.5) {
			t.Errorf("%v in %s: %+v", a.Methods, r.Diff.Comparisons[c].Label, a.Found[c])
		}
	}
	if r.Check.Err == nil {
		t.Error("a check that was not run must be missing, with a reason")
	}
}

func TestBadInputIsAnError(t *testing.T) {
	s, q, err := design.Apply(simulated(10), design.Spec{Formula: "site"}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for _, opts := range []Options{{Method: "none"}, {Compare: []string{"none"}}, {FDR: 5}, {CheckRuns: -1}, {Depth: 1e9}, {Distances: []community.Distance{community.WeightedUniFrac}}} {
		if _, err := Run(t.Context(), s, q, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	if _, err := Run(t.Context(), s.KeepSamples(func(j int) bool { return j > 0 }), q, Options{}); err == nil {
		t.Error("a study that lacks a sample of the question was accepted")
	}
	if _, err := Run(t.Context(), s, nil, Options{}); err == nil {
		t.Error("no design was accepted")
	}
}

func TestGenesGetNoDiversity(t *testing.T) {
	for _, genes := range []bool{false, true} {
		s := simulated(30)
		for i := 0; genes && i < 30; i++ {
			s.Counts().Features()[i] = fmt.Sprintf("ENSG%011d", i)
		}
		r, _ := analyse(t, s, "site", Options{})
		if r.Expression != genes || (len(r.Communities[0].Result.Indices()) == 0) != genes || (r.Composition == nil) != genes {
			t.Errorf("genes: %v, but expression: %v", genes, r.Expression)
		}
	}
}

func TestCostOfRarefying(t *testing.T) {
	if got, want := costOfRarefying([]float64{10, 100, 290}, 100), (Rarefying{Depth: 100, Discarded: 200, Share: 0.5, Dropped: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCompositionWeighsSamplesEqually(t *testing.T) {
	lineage := func(phylum, genus string) study.Lineage {
		return study.Lineage{{Rank: "phylum", Name: phylum}, {Rank: "genus", Name: genus}}
	}
	s := studytest.Must(study.New(studytest.Reads([]string{"x", "y", "z"}, []string{"a", "b", "c"}, [][]float64{{1, 500, 0}, {1, 250, 0}, {2, 250, 8}})).Annotated(
		[]study.Lineage{lineage("P", "G"), lineage("P", "H"), lineage("Q", "I")}, nil))
	// Q has half of one group's first sample, a quarter of its second, and all of the other group.
	ranks := composition(s, &design.Factor{Levels: []string{"one", "two"}, Index: []int{0, 0, 1}})
	if got := fmt.Sprint(ranks[0]); got != "{phylum [{Q [0.5 0.25 1]} {P [0.5 0.75 0]}]}" || ranks[1].Name != "genus" {
		t.Errorf("got %v", ranks)
	}
}
