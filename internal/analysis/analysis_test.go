package analysis

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/report"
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
				mean = 0.3
			} else if i == features-1 && j%3 == 1 {
				mean *= 20
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.1}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("f", i))
	}
	return &study.Study{Counts: b.Counts(meta.Samples), Metadata: meta}
}

func analyse(t *testing.T, s *study.Study, formula string, opts Options) *Analysis {
	t.Helper()
	s, d, err := design.Apply(s, design.Spec{Formula: formula})
	if err != nil {
		t.Fatal(err)
	}
	opts.Method = diff.DefaultMethod
	a, err := Run(t.Context(), s, d, opts)
	if err != nil {
		t.Fatal(err)
	}
	if err := report.Write(io.Discard, a.Page); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestPageMatchesTheStudy(t *testing.T) {
	s := simulated(600)
	page := analyse(t, s, "site", Options{Compare: []string{"loglinear", "default"}}).Page

	c := page.Hits.Comparisons[1]
	top := page.Hits.Features[c.Rows[0].Feature]
	if page.Groups[c.High].Name != "b" || page.Groups[c.Low].Name != "a" || top.ID != "f599" || math.Abs(float64(c.Rows[0].Fold)-math.Log2(20)) > 1 {
		t.Errorf("%s: top feature %s, %+v", c.Label, top.ID, c.Rows[0])
	}
	want := make([]float64, 18)
	if s.Counts.Rows[599].Dense(want); !slices.Equal(top.Counts, want) {
		t.Errorf("counts of the top feature: %v, want %v", top.Counts, want)
	}
	if n := slices.IndexFunc(page.Hits.Features, func(f report.Feature) bool { return f.Counts == nil }); n != 500 || len(page.Hits.Features) != 600 {
		t.Errorf("%d of %d features have counts", n, len(page.Hits.Features))
	}
	// The shallow sample is tested, but has no place in the ordination.
	if values := page.Community.Axes[0].Values; !math.IsNaN(float64(values[0])) || math.IsNaN(float64(values[17])) {
		t.Errorf("first axis: %v", values)
	}
	if m := page.Agreement.Methods; len(m) != 2 || m[0].Hits < 1 || m[0].Shared[1] < 1 || m[0].Shared[1] != m[1].Shared[0] {
		t.Errorf("agreement: %+v", m)
	}
	if page.Check != nil || page.Missing.Check == "" {
		t.Error("a check that was not run must be missing, with a reason")
	}
}

func TestOtherDesigns(t *testing.T) {
	for formula, groups := range map[string]string{
		"age":        "age 0.5 to 5.5|age 6.5 to 11.5|age 12.5 to 17.5",
		"age + site": "a|b|c",
		"site * age": "a|b|c",
	} {
		a := analyse(t, simulated(30), formula, Options{CheckRuns: 2})
		var names []string
		for _, group := range a.Page.Groups {
			names = append(names, group.Name)
		}
		if strings.Join(names, "|") != groups || a.Page.Numeric != (formula == "age") || a.Omissions() != nil {
			t.Errorf("%s: groups %q, omissions %q", formula, names, a.Omissions())
		}
	}
}

func TestConstantTable(t *testing.T) {
	s := simulated(2)
	s.Counts = study.FromDense(s.Counts.Features, s.Counts.Samples, slices.Repeat([][]float64{slices.Repeat([]float64{5}, 18)}, 2))
	if page := analyse(t, s, "site", Options{}).Page; page.Model != nil || page.Missing.Model != nothingVaries {
		t.Errorf("model: %+v; reason: %q", page.Model, page.Missing.Model)
	}
}

func TestCostOfRarefying(t *testing.T) {
	if got, want := costOfRarefying([]float64{10, 100, 290}, 100), (report.Rarefying{Depth: 100, Discarded: 200, Share: 0.5, Dropped: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCompositionWeighsSamplesEqually(t *testing.T) {
	lineage := func(phylum, genus string) study.Lineage {
		return study.Lineage{{Rank: "phylum", Name: phylum}, {Rank: "genus", Name: genus}}
	}
	s := &study.Study{
		Counts:   study.FromDense([]string{"x", "y", "z"}, []string{"a", "b", "c"}, [][]float64{{1, 500, 0}, {1, 250, 0}, {2, 250, 8}}),
		Lineages: []study.Lineage{lineage("P", "G"), lineage("P", "H"), lineage("Q", "I")},
	}
	ranks := composition(s, &design.Factor{Levels: []string{"one", "two"}, Index: []int{0, 0, 1}}, s.Counts.Depths())
	if got := fmt.Sprint(ranks[0]); got != "{phylum [{Q false [0.375 1]} {P false [0.625 0]}]}" || ranks[1].Name != "genus" {
		t.Errorf("got %v", ranks)
	}
}

func TestFeatureNames(t *testing.T) {
	genus := study.Lineage{{Rank: "genus", Name: "Blautia"}}
	s := &study.Study{
		Counts: &study.Counts{Features: []string{
			"4b5eeb300368260019c1fbc7a3c718fc", "OTU_7", strings.Repeat("ACGT", 30), strings.Repeat("TGCA", 30), "unclassified Blautia", "gene1",
		}},
		Lineages: []study.Lineage{genus, genus, genus, nil, genus, nil},
	}
	want := []string{"Blautia (4b5eeb30)", "Blautia (OTU_7)", "Blautia (row 3)", "sequence 4", "unclassified Blautia", "gene1"}
	if _, labels := featureNames(s); !slices.Equal(labels, want) {
		t.Errorf("got %q", labels)
	}
}
