package check

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

func outlookOf(t *testing.T, l layout, spec design.Spec, next NextStudy, threads int) Method {
	t.Helper()
	s, q := l.build(t, spec)
	result, err := Run(t.Context(), s, q, Options{Runs: 12, Folds: []float64{2}, Next: next, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return result.Methods[0]
}

// With subjects, more of them must count as more, and their visits must not. The pilot's real differences must not count at all.
func TestAPilotPredictsALargerStudy(t *testing.T) {
	spec := design.Spec{Formula: "group", Subject: "mouse"}
	pilot := outlookOf(t, layout{mice: 20, perMouse: 2, mouseSpread: 0.8, realFold: 20}, spec, NextStudy{Samples: []int{30, 5}}, 0)
	measured := outlookOf(t, layout{mice: 60, perMouse: 2, mouseSpread: 0.8}, spec, NextStudy{}, 0).Changes[0].Power.Value
	o := pilot.Outlook
	if predicted := o.Sizes[1].Changes[0].Power.Value; math.Abs(predicted-measured) > 0.15 || o.Sizes[0].Changes[0].Power.Value > 0.15 {
		t.Errorf("predicted %+v, measured %.2f", o.Sizes, measured)
	}
	// A normal test at p = 0.004, where the hits end, needs 2·(2.88 + 0.84)²·0.69/ln²2 = 40 a group.
	if o.Needed < 32 || o.Needed > 60 || o.Units() != "subjects a group" {
		t.Errorf("%s", o.Sentence("feature"))
	}
}

func TestPlansOnAnyThreads(t *testing.T) {
	l, spec, next := layout{mice: 6, perMouse: 2}, design.Spec{Formula: "mouse + visit"}, NextStudy{Samples: []int{9}, Depth: 100_000, SizesOnly: true}
	one, many := outlookOf(t, l, spec, next, 1).Outlook, outlookOf(t, l, spec, next, 3).Outlook
	if fmt.Sprint(one) != fmt.Sprint(many) || one.Units() != "subjects in all" {
		t.Errorf("%+v on one thread, %+v on three", one, many)
	}
}

// Thinned to two reads a cell and deepened again, a table has about its old zeros and variance. Multiplied, it would have far more of both.
func TestDeepeningUndoesThinning(t *testing.T) {
	s, _ := layout{mice: 60, perMouse: 1, mouseSpread: 0.5}.build(t, design.Spec{Formula: "group"})
	deep, shallow := s.Counts(), simulate.Thin(s.Counts(), func(int, int) float64 { return 0.01 }, 1)
	tr := &trial{field: &field{Values: shallow.Values()}, depths: shallow.Depths(), order: index.All(60)}
	restored := studytest.Must(deep.WithRows(deep.Features(), tr.atDepth(slices.Sorted(slices.Values(deep.Depths()))[30])))
	moments := func(rows []study.Row) (sum, squares, cells float64) {
		for _, row := range rows {
			sum, squares, cells = sum+row.Total(), squares+floats.Dot(row.Values, row.Values), cells+float64(len(row.Values))
		}
		return sum, squares, cells
	}
	sum, squares, cells := moments(restored.Rows())
	wantSum, wantSquares, wantCells := moments(deep.Rows())
	if math.Abs(sum/wantSum-1) > 0.05 || math.Abs(squares/sum/sum/(wantSquares/wantSum/wantSum)-1) > 0.1 || cells < 0.99*wantCells {
		t.Errorf("sum %g, squares %g and cells %g, for %g, %g and %g", sum, squares, cells, wantSum, wantSquares, wantCells)
	}
}

func TestTheSufficientSizeLiesBetweenThoseTried(t *testing.T) {
	for _, c := range []struct {
		below, above point
		want         string
	}{
		{point{25, 0.5}, point{49, 0.954}, "It takes about 36 samples a group"}, // 0.8 is half way in normal scores, and 36 in roots
		{point{640, 0.7}, point{}, "It would take more than 640 samples a group"},
		{point{}, point{3, 0.9}, "It takes about 3 samples a group"},
	} {
		o := &Outlook{Unit: "sample", Grouped: true, Fold: 4}
		if o.settle(c.below, c.above); o.Sentence("taxon") != c.want+" to find a 4-fold change in a common taxon four times in five." {
			t.Error(o.Sentence("taxon"))
		}
	}
}
