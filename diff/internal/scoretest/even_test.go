package scoretest

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// Log depths of ±1 about each group's mean give a gap of g the F statistic g²/2.
func TestOnlyAGapInDepthBeyondChanceIsEvenedOut(t *testing.T) {
	asked, err := design.Build(&study.Metadata{Samples: []string{"1", "2", "3", "4"}, Columns: []study.Column{
		{Name: "group", Values: []string{"a", "a", "b", "b"}},
	}}, design.Spec{Formula: "group"}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	q := newLayout(asked, false).question(0)
	for gap, want := range map[float64]float64{2: 0, 4: 3, 20: 19.992} {
		if got := q.tied([]float64{-1, 1, gap - 1, gap + 1}); !floats.EqualApprox(got, []float64{-want / 2, -want / 2, want / 2, want / 2}, 1e-9) {
			t.Errorf("a gap of %g gives %v, want one of %g", gap, got, want)
		}
	}
}
