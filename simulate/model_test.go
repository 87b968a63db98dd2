package simulate

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
)

func TestDrawHasThePlannedMoments(t *testing.T) {
	const samples, depth = 20000, 1000
	m := Model{[]string{"a", "b", "c"}, []float64{0.9, 0.09, 0.01}, []float64{0, 0.3, 1}}
	groups := must(RandomGroups(samples, 2, 1))
	counts, truth, err := m.Draw(LogNormalDepths(samples, depth, 0, 1), groups, Plan{Share: 0.7, Folds: []float64{3}})
	if err != nil || truth.Changed() != 2 {
		t.Fatalf("got %v, %v; want two changes", truth, err)
	}
	y := make([]float64, samples)
	for i, row := range counts.Rows() {
		row.Dense(y)
		var byLevel [2][]float64
		for j, level := range groups.Factor.Index {
			byLevel[level] = append(byLevel[level], y[j])
		}
		for level, values := range byLevel {
			want := depth * m.Shares[i] * math.Exp2(truth.Between(i, level, 0))
			wantVariance := want + m.Dispersions[i]*want*want
			if mean, variance := stat.MeanVariance(values, nil); math.Abs(mean/want-1) > 0.04 || math.Abs(variance/wantVariance-1) > 0.12 {
				t.Errorf("feature %d, level %d: mean %v and variance %v, want %v and %v", i, level, mean, variance, want, wantVariance)
			}
		}
	}
}

func TestFitRecoversTheModel(t *testing.T) {
	given := LogNormal(150, 0.5, 0.4, 1)
	given.Shares[7] = 0
	depths := append(LogNormalDepths(200, 20000, 0.5, 1), 0)
	counts, _, err := given.Draw(depths, design.Variable{}, Plan{})
	if err != nil {
		t.Fatal(err)
	}
	fitted := must(Fit(t.Context(), counts, 0))
	if fitted.Shares[7] != 0 || fitted.validate(depths) != nil {
		t.Errorf("an absent feature has share %v; validate gives %v", fitted.Shares[7], fitted.validate(depths))
	}
	for i, share := range given.Shares {
		if share > 0 && (math.Abs(fitted.Shares[i]/share-1) > 0.2 || math.Abs(fitted.Dispersions[i]/0.4-1) > 0.3) {
			t.Errorf("feature %d: share %v and phi %v, want %v and 0.4", i, fitted.Shares[i], fitted.Dispersions[i], share)
		}
	}
}

func TestModelRefusals(t *testing.T) {
	for want, m := range map[string]Model{
		"2 shares":     {[]string{"f"}, []float64{1, 1}, []float64{1}},
		"a share":      {[]string{"f"}, []float64{math.NaN()}, []float64{1}},
		"a dispersion": {[]string{"f"}, []float64{1}, []float64{-1}},
		"too large":    {[]string{"f"}, []float64{1e15}, []float64{1}},
	} {
		if _, _, err := m.Draw([]float64{10, 10}, design.Variable{}, Plan{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := Fit(t.Context(), studytest.Reads([]string{"f"}, []string{"a", "b"}, [][]float64{{5, 0}}), 0); err == nil {
		t.Error("a model was fitted to one sample")
	}
}

func TestRandomSamples(t *testing.T) {
	if got := slices.Sorted(slices.Values(must(RandomGroups(7, 3, 1)).Factor.Index)); !slices.Equal(got, []int{0, 0, 0, 1, 1, 2, 2}) {
		t.Errorf("groups %v are uneven", got)
	}
	if got := slices.Sorted(slices.Values(must(RandomGradient(3, 1)).Values)); !slices.Equal(got, []float64{0, 0.5, 1}) {
		t.Errorf("gradient %v is uneven", got)
	}
	if got := slices.Compact(slices.Sorted(slices.Values(ResampledDepths(50, []float64{0, 7, 9}, 1)))); !slices.Equal(got, []float64{7, 9}) {
		t.Errorf("resampled depths are %v", got)
	}
}
