package community

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// asShares returns the study with what measure makes of each share, scaled to add up to whole.
func asShares(s *study.Study, whole float64, measure func(share float64, feature, sample int) float64) *study.Study {
	rows, depths := newVectors(len(s.Counts().Rows()), len(s.Counts().Samples())), s.Counts().Depths()
	totals := make([]float64, len(depths))
	for i, row := range s.Counts().Rows() {
		for k, j := range row.Samples {
			rows[i][j] = measure(row.Values[k]/depths[j], i, int(j))
			totals[j] += rows[i][j]
		}
	}
	for _, row := range rows {
		for j := range row {
			row[j] *= whole / totals[j]
		}
	}
	counts := studytest.Proportions(s.Counts().Features(), s.Counts().Samples(), rows)
	return studytest.Join(counts, s.Metadata())
}

func unchanged(share float64, _, _ int) float64 { return share }

func byLength(share float64, feature, _ int) float64 {
	return share * math.Exp(math.Sin(float64(feature)))
}

func TestProportionsInAnyUnit(t *testing.T) {
	s := apart(changed(groups(6, 6), deeper(1)))
	r := run(t, asShares(s, 100, unchanged), byGroup, Options{})
	if fromCounts := run(t, s, byGroup, Options{}); !slices.Equal(r.Distances.matrix.values, fromCounts.Distances.matrix.values) {
		t.Error("percentages in which single reads show must give the distances of their counts")
	}
	if !math.IsNaN(r.Reads[0]) || strings.Contains(note.Text(r.Notes), "reads") {
		t.Errorf("proportions were called reads: %v, %q", r.Reads, r.Notes)
	}
	if text(t, run(t, asShares(s, 1, byLength), byGroup, Options{})) != text(t, run(t, asShares(s, 1e6, byLength), byGroup, Options{})) {
		t.Error("the unit changed the result")
	}
}

func TestAFewProportionsWithoutZerosAreCompared(t *testing.T) {
	s := sequence(random.Stream(13, 0), changed(groups(5, 5), func(s *specimen) { s.reads = 1e7 }), 3)
	rounded := asShares(s, 100, func(share float64, _, _ int) float64 { return 0.2 + share })
	if r := run(t, rounded, byGroup, Options{}); len(r.Samples) != 10 || r.Depth < lowDepth || !near(slices.Min(r.Richness.Values), 3, 1e-3) {
		t.Errorf("%d samples at 1 in %v, with richness %v", len(r.Samples), r.Depth, r.Richness.Values)
	}
}

func TestDetectionLimitsMakeNoDifference(t *testing.T) {
	const half = 15
	cutOff := func(measure func(float64, int, int) float64) func(float64, int, int) float64 {
		return func(share float64, feature, sample int) float64 {
			if share = measure(share, feature, sample); sample < half && share < 0.002 {
				return 0
			}
			return share
		}
	}
	deep := func(s *specimen) { s.reads = 5000 }
	for name, c := range map[string]struct {
		change  func(*specimen)
		measure func(float64, int, int) float64
	}{
		"fewer reads":                   {deeper(1), unchanged},
		"fewer reads, scaled by length": {deeper(1), byLength},
		"a cut-off":                     {deep, cutOff(unchanged)},
		"a cut-off, scaled by length":   {deep, cutOff(byLength)},
	} {
		var rejections [2]int
		for table := range *levelTables {
			s := asShares(sequence(random.Stream(14, table), changed(groups(half, half), c.change), 60), 100, c.measure)
			r := run(t, s, design.Spec{Formula: "group", Subject: design.NoSubject}, quick(table))
			rejections[0] += rejects(r.Permanova.Tested)
			rejections[1] += rejects(*r.Richness.Test)
		}
		checkLevel(t, name+": PERMANOVA", rejections[0], *levelTables)
		checkLevel(t, name+": richness", rejections[1], *levelTables)
	}
}
