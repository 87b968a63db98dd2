package report

import (
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func TestTheTaxonomyIsDrawnAndSaved(t *testing.T) {
	s := studytest.Must(exampleStudy().Prepare(study.Selection{Rank: "phylum,genus"}))
	b := open(startBrowser(t), t, reportOf(t, s, bySite, analysis.Options{}))
	b.shows("#finding", "Testing 2 ranks together")
	b.shows("#tree", "Phylum 0 (phylum)")
	b.shows("#clades", hostileFeature+" (genus)")
	b.shows("#results", "mostly in the amount where present")
	b.shows("#parts", "Amount where present")
	files := b.saved("#tree .saving button:first-child")
	for name, svg := range files {
		if !strings.HasPrefix(name, "taxonomy_") || !strings.Contains(string(svg), "Phylum 0 (phylum)") {
			t.Errorf("saved %s: %.300s", name, svg)
		}
	}
	if len(files) != 1 {
		t.Errorf("saved %d files", len(files))
	}
	b.pick("#taxonomy select.comparison", "site (overall)")
	b.shows("#tree", "−log₁₀ q")
	for _, width := range []int64{1200, 380} {
		b.resize(width)
		b.legible()
	}
}
