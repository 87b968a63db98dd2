package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Names that would break a page which took them for markup, or a spreadsheet which took them for a formula.
const (
	hostileFeature = `=1+1</script><b>`
	hostileGroup   = `<img src=x onerror=alert(1)> & "co"`
	longStem       = "Atacama_desert_soil_transect_from_the_coast_to_the_mountain_"
)

// exampleStudy has 18 mice at three sites, each sampled on two visits, and 40 features. The
// first is 30 times as high at the second site, the second at the first, and the third rises with the day.
func exampleStudy() *study.Study {
	meta := new(study.Metadata)
	for _, name := range []string{"site", "long", "mouse", "visit", "day", "cage"} {
		meta.Columns = append(meta.Columns, study.Column{Name: name})
	}
	day := func(j int) int { return 1000*(j%2) + 10*j }
	for j := range 36 {
		site := j / 2 % 3
		meta.Samples = append(meta.Samples, fmt.Sprintf("s%02d", j))
		for c, value := range []any{[]string{"a", "b", hostileGroup}[site], fmt.Sprint(longStem, site), fmt.Sprint("m", j/2), []string{"before", "later"}[j%2], day(j), []string{"x", "y", ""}[j/12]} {
			meta.Columns[c].Values = append(meta.Columns[c].Values, fmt.Sprint(value))
		}
	}
	var lineages []study.Lineage
	var b study.Builder
	for i := range 40 {
		rng := random.Stream(5, i)
		for j := range meta.Samples {
			mean := 200.0
			if site := j / 2 % 3; i == 0 && site == 0 || i == 1 && site == 1 || i == 2 && day(j) < 1000 {
				mean /= 30
			}
			b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.05}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("f", i))
		genus := fmt.Sprint("Genus_number_", i)
		if i < 3 {
			genus = []string{hostileFeature, "Fusobacterium_nucleatum", longStem}[i]
		}
		lineages = append(lineages, study.Lineage{{Rank: "phylum", Name: fmt.Sprint("Phylum ", i%3)}, {Rank: "genus", Name: genus}})
	}
	return studytest.Must(studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta).Annotated(lineages, nil))
}

func reportOf(t *testing.T, s *study.Study, spec design.Spec, opts analysis.Options) *Report {
	t.Helper()
	spec.Subject = "mouse"
	s, q, err := design.Apply(s, spec, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	return &Report{Result: result, Version: "v1.0.0", Spell: note.Setting.String}
}

// bySite compares three sites, with a as the reference.
var bySite = design.Spec{Formula: "site", References: map[string]string{"site": "a"}}

func render(t *testing.T, r *Report) string {
	t.Helper()
	var html strings.Builder
	if err := r.WriteHTML(&html); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in: %.1500s", want, text)
		}
	}
}
