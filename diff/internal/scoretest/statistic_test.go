package scoretest

import (
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/study"
)

func TestPresenceDecidesOnlyWhereItIsClearlyStrongerAndAgrees(t *testing.T) {
	for _, c := range [][3]float64{{3, 3.2, 3}, {1, 5, 4.5}, {-1, -5, -4.5}, {4.5, -5, 0}, {0, 2, 1.8}} {
		if got := combine(c[0], c[1]); math.Abs(got-c[2]) > 1e-12 {
			t.Errorf("%g and %g give %g, want %g", c[0], c[1], got, c[2])
		}
	}
}

// Many samples of one subject are no more evidence than that subject.
func TestAFeatureIsAsRareAsItsSubjects(t *testing.T) {
	counts := reference.Counts([][]float64{{5, 7, 9, 0, 0, 0, 0, 0}, {5, 0, 0, 7, 0, 9, 0, 0}, {9, 8, 9, 7, 9, 6, 9, 8}})
	d, err := design.Build(&study.Metadata{Samples: counts.Samples, Columns: []study.Column{
		{Name: "group", Values: strings.Fields("a a a a a b b b")}, {Name: "mouse", Values: strings.Fields("m m m n n o o p")},
	}}, design.Spec{Formula: "group", Subject: "mouse"})
	if err != nil {
		t.Fatal(err)
	}
	s := newUnits(newLayout(d, false).question(0), 0.5).newScorer(counts.Depths(), nil)
	for i, want := range []int{1, 3, 4} {
		if !s.load(counts.Rows[i]) || s.present != want {
			t.Errorf("feature %d is in %d subjects, want %d", i, s.present, want)
		}
	}
}
