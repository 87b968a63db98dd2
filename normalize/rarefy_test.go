package normalize

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/reference"
)

func TestRarefyIsHypergeometric(t *testing.T) {
	const samples = 4000
	rows := [][]float64{nil, nil, nil}
	for i, count := range []float64{3, 497, 500} {
		rows[i] = append(slices.Repeat([]float64{count}, samples), 1)
	}
	counts := reference.Counts(rows)
	rarefied, leftOut, err := Rarefy(counts, 100, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(leftOut) != 1 || leftOut[0].Sample != "s4000" || !slices.Equal(rarefied.Depths(), slices.Repeat([]float64{100}, samples)) {
		t.Fatalf("left out %v, or a depth is not 100", leftOut)
	}
	values := make([]float64, samples)
	rarefied.Rows()[1].Dense(values)
	mean, deviation := stat.MeanStdDev(values, nil)
	reference.Check(t, "mean", mean, 49.7, 0.005)
	reference.Check(t, "standard deviation", deviation, 4.746, 0.03) // 5 with replacement

	again, _, _ := Rarefy(counts, 100, 1)
	other, _, _ := Rarefy(counts, 100, 2)
	if !reflect.DeepEqual(rarefied, again) || reflect.DeepEqual(rarefied, other) {
		t.Error("the seed does not decide the draw")
	}
}

func TestImpossibleDepths(t *testing.T) {
	for _, depth := range []float64{0, 2.5, 11, math.NaN(), math.Inf(1)} {
		if _, _, err := Rarefy(reference.Counts([][]float64{{10, 4}}), depth, 1); err == nil {
			t.Errorf("depth %v was accepted", depth)
		}
	}
}

func TestCommonDepth(t *testing.T) {
	even := slices.Repeat([]float64{9000, 10000, 11000}, 20)
	for name, c := range map[string]struct {
		depths []float64
		want   float64
	}{
		"one failed library":           {append([]float64{300}, even...), 9000},
		"a third failed":               {append(slices.Repeat([]float64{20, 150}, 15), even...), 9000},
		"a small group with a fifth":   {append([]float64{1800, 2000, 2200}, even...), 1800},
		"such a group, and a failure":  {append([]float64{90, 1800, 2000, 2200}, even...), 1800},
		"exactly a tenth":              {append([]float64{1000}, even...), 1000},
		"a group with a twentieth":     {append(slices.Repeat([]float64{450, 500}, 10), even...), 450},
		"a long tail loses only 5%":    {append([]float64{5, 400, 500, 600, 700, 800, 900}, even...), 700},
		"two failures in eight":        {[]float64{300, 500, 5000, 9000, 10000, 12000, 20000, 50000}, 5000},
		"empty samples take no part":   {[]float64{0, 0, 0, 70, 80}, 70},
		"a single read in three":       {[]float64{1, 5000, 6000}, 5000},
		"no reads at all gives nought": {[]float64{0}, 0},
	} {
		reference.Check(t, name, CommonDepth(c.depths), c.want, 0)
	}
}

func TestExpectationMatchesR(t *testing.T) {
	for _, line := range reference.Load(t, "testdata/r.txt")["expected"] {
		e := NewExpectation(line[2], func(k float64) float64 { return math.Asinh(math.Sqrt(k / 2)) })
		reference.Check(t, fmt.Sprint(line[:3]), e.Of(line[0], line[1]), line[3], 1e-12)
	}
}

// The mean of the rarefied count itself is the proportion times the depth.
func TestExpectationOfATable(t *testing.T) {
	counts := reference.Counts(append(reference.Load(t, "testdata/r.txt")["counts"], slices.Repeat([]float64{1025}, 8)))
	rows, err := NewExpectation(500, func(k float64) float64 { return k }).Table(t.Context(), counts, 2)
	if err != nil {
		t.Fatal(err)
	}
	depths := counts.Depths()
	for i, row := range counts.Rows() {
		for k, j := range row.Samples {
			reference.Check(t, counts.Features()[i], rows[i].Values[k], 500*row.Values[k]/depths[j], 1e-13)
		}
	}
}
