package analysis_test

import (
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

func TestBorderlineHitsAreMarked(t *testing.T) {
	counts := studytest.Reads([]string{"sound", "hit", "miss"}, []string{"a"}, [][]float64{{1}, {2}, {3}})
	estimates := []diff.Estimate{{Q: 0.01, Status: diff.StatusOK}, {Q: 0.01, Status: diff.StatusOK}, {Q: 0.5, Status: diff.StatusOK}}
	result := &diff.Result{Study: study.New(counts), Comparisons: []diff.Comparison{{Estimates: estimates}}}
	if err := analysis.ReviewHits(screen.Doubts{Features: []string{"hit", "miss"}}, 0.05, result); err != nil {
		t.Fatal(err)
	}
	if estimates[0].Status != diff.StatusOK || estimates[1].Status != analysis.StatusContaminant {
		t.Errorf("got %+v", estimates)
	}
	if text := note.Text(result.Notes); !strings.HasSuffix(text, "1 hit may come from the reagents: hit.") {
		t.Errorf("got %q", text)
	}
}
