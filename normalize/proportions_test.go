package normalize

import (
	"math"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
)

func TestACutOffInSomeSamplesAppliesToAll(t *testing.T) {
	counts := studytest.Proportions([]string{"a", "b", "c", "d", "e"}, []string{"coarse", "too", "fine"}, [][]float64{
		{96.57, 96.57, 96.47}, {1.23, 1.23, 1.23}, {1.13, 1.13, 1.13}, {1.07, 1.07, 1.07}, {0, 0, 0.1},
	})
	whole := Thinnable(counts)
	if len(whole.Rows()[3].Values) != 3 || len(whole.Rows()[4].Values) != 0 {
		t.Errorf("%v, want only the last feature dropped", whole.Rows())
	}
}

func TestRarefyingIgnoresOrder(t *testing.T) {
	one, _, err := Rarefy(studytest.Reads([]string{"x", "y", "z"}, []string{"p", "q"}, [][]float64{{500, 300}, {200, 900}, {400, 700}}), 600, 1)
	other, _, _ := Rarefy(studytest.Reads([]string{"z", "x", "y"}, []string{"q", "p"}, [][]float64{{700, 400}, {300, 500}, {900, 200}}), 600, 1)
	if slices.Reverse(other.Rows()[1].Values); err != nil || !slices.Equal(one.Rows()[0].Values, other.Rows()[1].Values) {
		t.Errorf("%v and %v, %v", one.Rows(), other.Rows(), err)
	}
}

func TestBadInputNeverPanics(t *testing.T) {
	for _, got := range []float64{NewExpectation(math.NaN(), math.Sqrt).Of(1, 2), NewExpectation(2, nil).Of(1, 2), NewExpectation(2.5, math.Sqrt).Of(3.5, 9)} {
		if !math.IsNaN(got) {
			t.Errorf("%v, want NaN", got)
		}
	}
}
