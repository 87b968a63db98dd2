package methods

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// mice has 12 mice on two diets in three rooms, each sampled on two visits, and 40 features in 20 genera.
// IDs start with "ID_". The first sample has a hundredth of the others' reads if failed is set.
func mice(kind study.Kind, failed bool) *study.Study {
	meta := new(study.Metadata)
	for _, name := range []string{"mouse", "diet", "room", "visit", "day", "cells", "reads", "ct"} {
		meta.Columns = append(meta.Columns, study.Column{Name: name})
	}
	for j := range 24 {
		meta.Samples = append(meta.Samples, fmt.Sprint("ID_s", j))
		for c, value := range []any{fmt.Sprint("m", j/2), []string{"lean", "rich"}[j/2%2], fmt.Sprint("r", j/8), []string{"before", "later"}[j%2], 30*(j%2) + j + 1, 1e6 + 1e5*float64(j%5), 50_000, 20 + j%3} {
			meta.Columns[c].Values = append(meta.Columns[c].Values, fmt.Sprint(value))
		}
	}
	var lineages []study.Lineage
	var b study.Builder
	for i := range 40 {
		rng := random.Stream(5, i)
		for j := range meta.Samples {
			mean := 200.0
			if failed && j == 0 {
				mean = 1
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.1}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("ID_f", i))
		lineages = append(lineages, study.Lineage{{Rank: "genus", Name: fmt.Sprint("Genus", i/2)}})
	}
	values := b.Values(meta.Samples)
	if depths := values.Depths(); kind == study.Proportions {
		values.Map(func(_, j int, x float64) float64 { return x / depths[j] })
	}
	return studytest.Must(studytest.Join(studytest.Must(values.As(kind)), meta).Annotated(lineages, nil))
}

func runOf(t *testing.T, s *study.Study, spec design.Spec, opts analysis.Options) Run {
	t.Helper()
	s, q, err := design.Apply(s, spec, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := analysis.Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	r := Run{Version: "v1.0.0", Seed: 1234, FDR: a.Options.FDR, Study: a.Study, Diff: a.Diff, Agreement: a.Agreement, Check: a.Check.Result}
	for _, c := range a.Communities {
		r.Communities = append(r.Communities, c.Result)
	}
	return r
}

// unfit matches what has no place in a paper: IDs, options, and the marks of a format or a log.
var unfit = regexp.MustCompile(`ID_|--|%!|  |\.\.| \.|We (no|the) |Size factors:|“default”`)

// tells requires each phrase in the text, or its absence if it starts with "!".
func tells(t *testing.T, r Run, phrases ...string) {
	t.Helper()
	text := Of(r)
	prose := strings.Join(text.Paragraphs(), "\n")
	if found := unfit.FindString(prose); found != "" {
		t.Errorf("%q in: %s", found, prose)
	}
	for _, phrase := range phrases {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(prose, phrase) == absent {
			t.Errorf("want %q to be absent: %v, in: %s", phrase, absent, prose)
		}
	}
	for _, work := range text.References {
		if !strings.Contains(prose, work.Short) || !strings.Contains(text.String(), work.Title) {
			t.Errorf("%s is not both cited and listed", work.Short)
		}
	}
}

var byDiet = design.Spec{Formula: "diet", Subject: "mouse"}

func TestEachKindOfInput(t *testing.T) {
	prepared := func(s *study.Study, choice study.Selection) Run {
		return runOf(t, studytest.Must(s.Prepare(choice)), byDiet, analysis.Options{})
	}
	var where study.Condition
	if err := where.UnmarshalText([]byte("room!=r2")); err != nil {
		t.Fatal(err)
	}
	tells(t, prepared(mice(study.Reads, false), study.Selection{}),
		"counts of 40 features in 24 samples", "No sample was left out.", "did not rarefy", "seed 1234.", "!detection limit", "!thinning", "!UniFrac")
	tells(t, prepared(mice(study.EstimatedCounts, false), study.Selection{}), "estimated counts of 40")
	tells(t, prepared(mice(study.Proportions, false), study.Selection{}),
		"not counts of reads", "multiples of its detection limit", "a common limit of", "!rarefy", "!every read", "!number of reads")
	tells(t, prepared(mice(study.Proportions, false), study.Selection{Reads: "reads"}), "and the sample’s number of reads")
	tells(t, prepared(mice(study.Reads, false), study.Selection{Where: []study.Condition{where}, Rank: "genus", ExcludeFeatures: []string{"ID_f1", "ID_none"}, ExcludeTaxa: []string{"None"}}),
		"16 of 24 samples", "excluded 1 feature", "20 taxa in 16 samples", "No other sample was left out.", "Each taxon")
	tells(t, prepared(mice(study.Reads, true), study.Selection{MinReads: 500}), "We left 1 sample out (fewer than 500 reads).", "!No sample")
	tells(t, prepared(mice(study.Reads, true), study.Selection{}), "1 sample out of the comparison of communities only", "!No sample")
}

func TestEachKindOfDesign(t *testing.T) {
	for _, c := range []struct {
		spec    design.Spec
		phrases []string
	}{
		{design.Spec{Formula: "visit"}, []string{"before (12 samples) and later (12 samples), with before as the reference", "independent", "between single samples.", "!subject"}},
		{design.Spec{Formula: "room + visit"}, []string{"we tested visit, adjusted", "between single samples, within strata"}},
		{byDiet, []string{"lean (12 samples from 6 subjects)", "(12 subjects)", "diet moved between whole subjects", "!independent"}},
		{design.Spec{Formula: "visit", Subject: "mouse"}, []string{"visit moved only within each subject"}},
		{design.Spec{Formula: "mouse + visit"}, []string{"repeated measures", "only within each subject"}},
		{design.Spec{Formula: "room", Subject: "mouse"}, []string{"room as a whole, and then every pair of groups", "each of these 4 comparisons"}},
		{design.Spec{Formula: "visit", Cohort: "room"}, []string{"~ visit within each of 3 cohorts.", "never across cohorts", "Stouffer", "!rarity"}},
		{design.Spec{Formula: "ordered(room)", Subject: "mouse"}, []string{"equal steps, in the order r0"}},
		{design.Spec{Formula: "numeric(day)", Subject: "mouse"}, []string{"day ranged from 1 to 54", "!spread of the groups"}},
		{design.Spec{Formula: "diet * ns(day, 2)", Subject: "mouse"}, []string{"~ diet * ns(day, 2)", "diet moved between whole subjects"}},
	} {
		tells(t, runOf(t, mice(study.Reads, false), c.spec, analysis.Options{}), c.phrases...)
	}
}

func TestEachMethodAndBaseline(t *testing.T) {
	s := mice(study.Reads, false)
	s, q, err := design.Apply(s, design.Spec{Formula: "visit"}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	alone := func(opts diff.Options) Run {
		return Run{Version: "v1.0.0", FDR: 0.1, Study: s, Diff: studytest.Must(diff.Run(t.Context(), s, q, opts))}
	}
	for _, name := range diff.Methods() {
		rarefied, moved := "did not rarefy", "!Wherever labels"
		switch name {
		case "rarefy":
			rarefied = "!" + rarefied
		case diff.DefaultMethod, "prevalence":
			moved = moved[1:]
		}
		tells(t, alone(diff.Options{Method: name}), "q < 0.1", rarefied, moved, "!PERMANOVA")
	}
	tells(t, alone(diff.Options{Ranks: []string{"genus"}}), "ranks genus and feature together", "within each")
	tells(t, alone(diff.Options{MinFold: 1.5}), "more than 1.5-fold", "baseline was chosen")
	for want, baseline := range map[string]diff.Baseline{
		"relative to the typical feature":         {Kind: diff.TypicalBaseline},
		"each feature’s share of a sample":        {Kind: diff.ProportionBaseline},
		"measured total load.":                    {Kind: diff.LoadBaseline, Column: "cells"},
		"for each qPCR cycle":                     {Kind: diff.LoadBaseline, Column: "ct", Scale: diff.CtLoads},
		"total was kept":                          {Kind: diff.TotalBaseline},
		"size factors that came with":             {Kind: diff.SizeFactorBaseline, Column: "cells"},
		"relative to 2 features taken as unchang": {Kind: diff.FeatureBaseline, Features: []string{"ID_f1", "ID_f2"}},
	} {
		tells(t, alone(diff.Options{Baseline: baseline}), want, "!was chosen")
	}
	tells(t, runOf(t, s, design.Spec{Formula: "mouse + visit"}, analysis.Options{Method: "deseq2", CheckRuns: 2}), "as a fixed effect", "medians of ratios", "on 2 tables with shuffled labels")
}

func TestTheTreeGetsTheOriginalFeatures(t *testing.T) {
	text := "ID_f1:1" // it lacks the first
	for i := 2; i < 40; i++ {
		text = fmt.Sprintf("(%s,ID_f%d:1):1", text, i)
	}
	file := filepath.Join(t.TempDir(), "tree.nwk")
	if err := os.WriteFile(file, []byte(text+";"), 0o600); err != nil {
		t.Fatal(err)
	}
	phylogeny, _, err := format.ReadTree(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	s, opts := mice(study.Reads, false), analysis.Options{Tree: phylogeny}
	tells(t, runOf(t, s, byDiet, opts), "UniFrac", "Faith’s", "features as its tips, without 1 that it lacked", "!original")
	tells(t, runOf(t, studytest.Must(s.Prepare(study.Selection{Rank: "genus"})), byDiet, opts), "20 taxa", "used the original features, before they were added up")
}

func TestWhatReadingDidIsTold(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"counts.tsv": "id\ta\tb\nID_t1\t100.5\t200.2\nID_t2\t300.1\t0\nID_t3\t500\t700.7\nID_t4\t1\t2\n",
		"genes.tsv":  "ID_t1\tID_g1\nID_t2\tID_g1\nID_t3\tID_g2\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	loaded := studytest.Must(format.Load(t.Context(), format.Request{Tables: []string{filepath.Join(folder, "counts.tsv")}, Tx2Gene: filepath.Join(folder, "genes.tsv")}))
	tells(t, Run{Version: "v1.0.0", Study: loaded.Study, Reading: loaded.Notes}, "without a gene", "added up by gene", "rounded to whole numbers", "!.tsv")
}

func TestCommunitiesAlone(t *testing.T) {
	s := mice(study.Reads, false)
	described := studytest.Must(community.Run(t.Context(), s, nil, community.Options{Distance: community.RarefiedBrayCurtis, Rarefactions: 7}))
	tells(t, Run{Version: "v1.0.0", Study: s, Communities: []*community.Result{described}}, "Bray-Curtis", "over 7 subsamples", "Richness", "!PERMANOVA", "!tested", "!model")
}
