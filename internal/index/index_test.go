package index

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBySizeAgreesWithSorting(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, -1, 1 + 1e-12, 1 - 1e-12, math.Inf(1), math.NaN()}))
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(value).Draw(t, "values")
		later := func(a, b int) int { return b - a }
		want := slices.SortedFunc(slices.Values(All(len(values))), func(a, b int) int {
			return cmp.Or(cmp.Compare(-math.Abs(values[b]), -math.Abs(values[a])), later(a, b)) // which puts NaN last
		})
		if got := BySize(values, later); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestLeastAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, n := rapid.SliceOf(rapid.IntRange(0, 20)).Draw(t, "values"), rapid.IntRange(0, 6).Draw(t, "n")
		want := slices.Sorted(slices.Values(values))[:min(n, len(values))]
		if got := Least(slices.Values(values), n, cmp.Compare); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
