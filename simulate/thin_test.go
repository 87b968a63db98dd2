package simulate

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// constant returns a table with the same count in every cell.
func constant(features, samples int, count float64) *study.Counts {
	rows := slices.Repeat([][]float64{slices.Repeat([]float64{count}, samples)}, features)
	return studytest.Reads(numbered("F", features), numbered("S", samples), rows)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPlantedChangesMatchTheTruth(t *testing.T) {
	const count = 5e9 // above 2^31, and large enough to read each cell's ratio to 1e-3
	counts := constant(40, 9, count)
	for name, v := range map[string]design.Variable{
		"two groups":   must(RandomGroups(9, 2, 1)),
		"three groups": must(RandomGroups(9, 3, 1)),
		"number":       {Name: "age", Values: []float64{30, 20, 25, 70, 41, 33, 60, 52, 20}},
	} {
		t.Run(name, func(t *testing.T) {
			planted, truth, err := Plant(counts, v, Plan{Share: 0.5, Folds: []float64{2, 8}, Seed: 7})
			if err != nil {
				t.Fatal(err)
			}
			folds, rises := map[float64]int{}, 0
			for i, change := range truth.Changes {
				folds[change.Fold]++
				if change.Log2FoldChange > 0 {
					rises++
				}
				y := planted.Rows()[i].Values
				if highest := slices.Max(y); math.Abs(highest/count-1) > 1e-9 {
					t.Errorf("feature %d: the highest count is %v, so reads were made up or needlessly lost", i, highest)
				}
				if spread := slices.Max(y) / slices.Min(y); math.Abs(spread/max(change.Fold, 1)-1) > 1e-3 {
					t.Errorf("feature %d spans %v-fold, want %v", i, spread, change.Fold)
				}
				for j := range y {
					var want float64
					if v.Factor != nil {
						want = truth.Between(i, v.Factor.Index[j], v.Factor.Index[0])
					} else {
						want = change.Log2FoldChange * (v.Values[j] - v.Values[0])
					}
					if got := math.Log2(y[j] / y[0]); math.Abs(got-want) > 1e-3 {
						t.Errorf("feature %d, sample %d: log2 ratio %v, truth %v", i, j, got, want)
					}
				}
			}
			if want := map[float64]int{0: 20, 2: 10, 8: 10}; !reflect.DeepEqual(folds, want) || rises == 0 || rises == 20 {
				t.Errorf("folds %v with %d rises, want %v in both directions", folds, rises, want)
			}
		})
	}
}

func TestPlantChangesOnlyCommonFeatures(t *testing.T) {
	counts := studytest.Reads([]string{"common", "rare", "absent"}, numbered("S", 4),
		[][]float64{{9, 9, 9, 0}, {9, 0, 0, 0}, {0, 0, 0, 0}})
	plan := Plan{Share: 1, Folds: []float64{4}, MinPrevalence: 0.5, OneWay: true}
	_, truth, err := Plant(counts, must(RandomGroups(4, 2, 1)), plan)
	if want := []Change{{Fold: 4, Level: 1, Log2FoldChange: -2}, {}, {}}; err != nil || !slices.Equal(truth.Changes, want) {
		t.Errorf("got %v, %v; want %v", truth, err, want)
	}
}

func TestPlantDependsOnlyOnTheSeed(t *testing.T) {
	counts, groups := constant(30, 6, 100), must(RandomGroups(6, 2, 1))
	plant := func(seed uint64) *study.Counts {
		planted, _, err := Plant(counts, groups, Plan{Share: 0.3, Folds: []float64{3}, Seed: seed})
		return must(planted, err)
	}
	if first := plant(1); !reflect.DeepEqual(first, plant(1)) || reflect.DeepEqual(first, plant(2)) {
		t.Error("want equal tables from one seed and different tables from two")
	}
	if !reflect.DeepEqual(counts, constant(30, 6, 100)) {
		t.Error("the input was changed")
	}
}

func TestPlantRefusals(t *testing.T) {
	counts := studytest.Reads([]string{"f"}, numbered("S", 4), [][]float64{{5, 5, 0, 0}})
	groups, good := must(RandomGroups(4, 2, 1)), Plan{Share: 0.1, Folds: []float64{2}}
	for want, c := range map[string]struct {
		v    design.Variable
		plan Plan
	}{
		"from 0 to 1, not 10":    {groups, Plan{Share: 10, Folds: good.Folds}},
		"no fold change":         {groups, Plan{Share: 0.1}},
		"above 1, not 0.5":       {groups, Plan{Share: 0.1, Folds: []float64{0.5}}},
		"present in 90%":         {groups, Plan{Share: 0.1, Folds: good.Folds, MinPrevalence: 0.9}},
		"6 values for 4 samples": {must(RandomGroups(6, 2, 1)), good},
		"not all the same":       {design.Variable{Values: []float64{1, 1, 1, 1}}, good},
		"finite numbers":         {design.Variable{Values: []float64{1, math.NaN(), 2, 3}}, good},
	} {
		if _, _, err := Plant(counts, c.v, c.plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestThinIsBinomial(t *testing.T) {
	const cells = 20000
	for _, c := range []struct{ n, p float64 }{{1, 0.5}, {10, 0.2}, {100, 0.005}, {1000, 0.9}, {1e10, 0.25}} {
		y := make([]float64, cells)
		Thin(constant(1, cells, c.n), func(int, int) float64 { return c.p }, 3).Rows()[0].Dense(y)
		mean, variance := c.n*c.p, c.n*c.p*(1-c.p)
		var sum, squares float64
		for _, v := range y {
			sum += v - mean
			squares += (v - mean) * (v - mean)
		}
		if z, ratio := sum/math.Sqrt(cells*variance), squares/cells/variance; math.Abs(z) > 4 || math.Abs(ratio-1) > 0.06 {
			t.Errorf("%+v: the mean is off by %.1f standard errors, the variance by a factor of %.3f", c, z, ratio)
		}
	}
}

func TestThinningFollowsIDs(t *testing.T) {
	half := func(int, int) float64 { return 0.5 }
	a := Thin(studytest.Reads([]string{"f", "g"}, []string{"x", "y"}, [][]float64{{1000, 2000}, {3000, 4000}}), half, 1)
	b := Thin(studytest.Reads([]string{"g", "f"}, []string{"y", "x"}, [][]float64{{4000, 3000}, {2000, 1000}}), half, 1)
	for i, row := range a.Rows() {
		if other := b.Rows()[1-i].Values; row.Values[0] != other[1] || row.Values[1] != other[0] {
			t.Errorf("%s: %v, but %v in reverse order", a.Features()[i], row.Values, other)
		}
	}
}

func TestOnlyReadsAreSimulatedFrom(t *testing.T) {
	shares := studytest.Proportions([]string{"f", "g"}, []string{"x", "y"}, [][]float64{{40, 25.5}, {60, 74.5}})
	_, _, planting := Plant(shares, design.Variable{}, Plan{})
	if _, fitting := Fit(t.Context(), shares, 1); !errors.Is(planting, errProportions) || !errors.Is(fitting, errProportions) {
		t.Errorf("got %v and %v", planting, fitting)
	}
	if got := Thin(shares, func(int, int) float64 { return 0.5 }, 1); got.Kind() != study.Proportions || got.Rows()[0].Values[1] != 12.75 {
		t.Errorf("got %+v", got)
	}
}
