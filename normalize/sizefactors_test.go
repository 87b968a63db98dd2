package normalize

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/reference"
)

func TestSizeFactorsMatchR(t *testing.T) {
	r := reference.Load(t, "testdata/r.txt")
	// GUniFrac's GMPR takes the median of an even number of ratios on another scale.
	for method, tolerance := range map[Method]float64{Total: 1e-13, MedianOfRatios: 1e-13, PositiveCounts: 1e-13, GMPR: 1e-3} {
		got, err := SizeFactors(t.Context(), reference.Counts(r["counts"]), method, 2)
		if err != nil {
			t.Fatal(err)
		}
		reference.CheckAll(t, string(method), got, r[string(method)][0], tolerance)
	}
}

func TestRefusals(t *testing.T) {
	sparse := reference.Counts(append(slices.Repeat([][]float64{{9, 0, 0}, {0, 5, 7}}, 20), []float64{3, 4, 5}))
	for method, want := range map[Method]string{MedianOfRatios: "found 1 among 41", GMPR: `sample "s0"`} {
		if _, err := SizeFactors(t.Context(), sparse, method, 1); !errors.Is(err, errTooSparse) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", method, err, want)
		}
	}
	if got := Choose(sparse); got != Total {
		t.Errorf("chose %s for a sparse table", got)
	}
	if _, err := SizeFactors(t.Context(), reference.Counts([][]float64{{1, 0}}), Total, 1); err == nil || !strings.Contains(err.Error(), `"s1" has no reads`) {
		t.Errorf("empty sample: error %v", err)
	}
}

func TestMedianOfRatiosTakesASmallFullTable(t *testing.T) {
	got, err := SizeFactors(t.Context(), reference.Counts([][]float64{{1, 4}, {10, 40}, {0, 0}, {0, 0}}), MedianOfRatios, 1)
	if err != nil {
		t.Fatal(err)
	}
	reference.CheckAll(t, "factors", got, []float64{0.5, 2}, 1e-14)
}

func TestEstimateScalesALoneSampleByItsDepth(t *testing.T) {
	counts := reference.Counts(slices.Repeat([][]float64{{10, 40, 1}}, 5))
	got, notes, err := Estimate(t.Context(), counts, GMPR, 1)
	if err != nil || len(notes) != 2 || !strings.HasSuffix(notes[1].String(), ": s2") {
		t.Fatalf("notes %q, error %v", notes, err)
	}
	reference.CheckAll(t, "factors", got, []float64{0.5, 2, 0.05}, 1e-14)
	if _, _, err := Estimate(t.Context(), reference.Counts([][]float64{{5, 5}}), GMPR, 1); !errors.Is(err, errTooSparse) {
		t.Errorf("no pair at all: error %v", err)
	}
}
