package model

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/study"
)

// Property tests draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func halves(samples int) *design.Factor {
	index := make([]int, samples)
	for j := range index {
		index[j] = 2 * j / samples
	}
	return &design.Factor{Levels: []string{"a", "b"}, Index: index}
}

func mustFit(t *testing.T, rows [][]float64, sizes []float64, opts Options) *Model {
	t.Helper()
	m, err := Fit(t.Context(), study.New(reference.Counts(rows)), sizes, opts)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMomentsAndTrendsMatchDESeq(t *testing.T) {
	r := reference.Load(t, "testdata/r.txt")
	for name, conditions := range map[string][]int{"blind": nil, "pooled": halves(16).Index} {
		m := NewMoments(reference.Counts(r["counts"]), r["sizes"][0], conditions)
		reference.CheckAll(t, name, m.Dispersion, r[name][0], 1e-9)
		// DESeq stops its gamma regression early, and locfit interpolates between few knots.
		for kind, tolerance := range map[TrendKind]float64{Parametric: 1e-4, Local: 0.05} {
			trend, err := m.Trend(kind)
			if err != nil {
				t.Fatal(err)
			}
			var got []float64
			for _, mean := range m.Mean {
				got = append(got, trend.At(mean))
			}
			reference.CheckAll(t, name+" "+string(kind), got, r[name+"-"+string(kind)][0], tolerance)
			if kind == Local && conditions == nil {
				reference.CheckAll(t, "locfit without interpolation", got, r["locfit"][0], 0.005)
			}
		}
	}
}

func TestLikelihoodEstimatesMatchEdgeR(t *testing.T) {
	r := reference.Load(t, "testdata/r.txt")
	raw := mustFit(t, r["counts"], r["sizes"][0], Options{Conditions: halves(16), Sharing: Pooled}).Conditions[0].Dispersions.Raw
	for i, want := range r["cox-reid"][0] {
		if !(math.Abs(raw[i]-want) <= 2e-4*want+1e-5) { // R's search stops at 6e-6
			t.Errorf("feature %d: dispersion %g, want %g", i, raw[i], want)
		}
	}
	means, err := Means(t.Context(), reference.Counts(r["counts"]), r["sizes"][0], slices.Repeat([]float64{0.4}, len(raw)), 1)
	if err != nil {
		t.Fatal(err)
	}
	reference.CheckAll(t, "mean", means, r["mean"][0], 1e-8)
}

// simulate draws 1,000 features with means from 5 to 2,000 and dispersions scattered around phi(sample).
func simulate(sizes []float64, phi func(sample int) float64) (rows [][]float64, scatter []float64) {
	for i := range 1000 {
		rng := random.Stream(1, i)
		u, own := 5*math.Exp(6*rng.Float64()), math.Exp(0.5*rng.NormFloat64()-0.125)
		row := make([]float64, len(sizes))
		for j, s := range sizes {
			row[j] = dist.NegativeBinomial{Mu: u * s, Phi: phi(j) * own}.Rand(rng)
		}
		rows, scatter = append(rows, row), append(scatter, own)
	}
	return rows, scatter
}

func TestEachConditionRecoversItsDispersion(t *testing.T) {
	sizes := slices.Repeat([]float64{0.5, 1, 2}, 4)
	truth := []float64{0.1, 2}
	rows, scatter := simulate(sizes, func(j int) float64 { return truth[j/6] })
	for c, condition := range mustFit(t, rows, sizes, Options{Conditions: halves(12)}).Conditions {
		d := condition.Dispersions
		reference.Check(t, "trend", d.Trend.At(100), truth[c], 0.15) // six samples leave the raw estimates a tenth high
		var rawLoss, shrunkenLoss float64
		for i, own := range scatter {
			if !math.IsNaN(d.Raw[i]) {
				rawLoss += math.Abs(d.Raw[i]/own/truth[c] - 1)
				shrunkenLoss += math.Abs(d.Shrunken[i]/own/truth[c] - 1)
			}
		}
		if !(shrunkenLoss < 0.85*rawLoss) {
			t.Errorf("condition %d: error %.0f after shrinkage and %.0f before", c, shrunkenLoss, rawLoss)
		}
	}
}

func TestAFailedLibraryLeavesTheTrend(t *testing.T) {
	sizes := append(slices.Repeat([]float64{1}, 10), 1e-5)
	rows, _ := simulate(sizes, func(int) float64 { return 0.5 })
	d := mustFit(t, rows, sizes, Options{}).Conditions[0].Dispersions
	reference.Check(t, "trend", d.Trend.At(50), 0.5, 0.1)
	reference.Check(t, "prior variance", d.PriorVariance, 0.25, 0.3)
}

func TestPoissonCounts(t *testing.T) {
	sizes := slices.Repeat([]float64{1}, 20)
	rows, _ := simulate(sizes, func(int) float64 { return 0 })
	c := mustFit(t, rows, sizes, Options{}).Conditions[0]
	// Raw estimates cannot be negative, so their trend adds a little to the shot noise.
	if extra := floats.Dot(c.Mean, c.Dispersions.Shrunken) / 1000; !(extra < 0.2) {
		t.Errorf("the fitted variance is %g times the mean", 1+extra)
	}
}

func TestTypicalDispersionIgnoresRareFeaturesAndRowOrder(t *testing.T) {
	sizes := slices.Repeat([]float64{1, 3}, 15)
	rows, _ := simulate(sizes, func(int) float64 { return 2 })
	singleton := append(make([]float64, 29), 1)
	counts := reference.Counts(slices.Concat(rows, rows[:300], slices.Repeat([][]float64{singleton}, 3000)))
	got, err := TypicalDispersion(t.Context(), counts, sizes, nil, 2)
	if err != nil {
		t.Fatal(err)
	}
	reference.Check(t, "median", got, 2*math.Exp(-0.125), 0.08)
	slices.Reverse(counts.Rows())
	slices.Reverse(counts.Features())
	reversed, _ := TypicalDispersion(t.Context(), counts, sizes, nil, 1)
	reference.Check(t, "reversed", reversed, got, 0)
}

func TestDegenerateFeatures(t *testing.T) {
	rows := [][]float64{{0, 0, 0, 0}, {7, 7, 7, 7}, {0, 0, 9, 90}, {1e10, 3e10, 1e10, 3e10}}
	m := mustFit(t, rows, []float64{1, 1, 1, 1}, Options{Conditions: halves(4)})
	a, nan := m.Conditions[0], math.NaN()
	reference.CheckAll(t, "means", a.Mean, []float64{0, 7, 0, 2e10}, 1e-12)
	// With so many reads the last is the estimate for gamma variables 1 and 3, found with R's dgamma.
	reference.CheckAll(t, "raw", a.Dispersions.Raw, []float64{nan, 0, nan, 0.49538}, 1e-3)
	if _, err := Fit(t.Context(), study.New(reference.Counts(rows)), []float64{1, 1, 1, 1}, Options{Trend: Parametric}); !errors.Is(err, ErrNoParametricTrend) {
		t.Errorf("parametric trend of four features: error %v", err)
	}
}

func TestConditionsWithoutReplicates(t *testing.T) {
	lone := &design.Factor{Levels: []string{"a", "b"}, Index: []int{0, 0, 1}}
	m := mustFit(t, [][]float64{{5, 50, 20}, {0, 0, 3}}, []float64{1, 1, 2}, Options{Conditions: lone})
	b := m.Conditions[1]
	reference.CheckAll(t, "means", b.Mean, []float64{10, 1.5}, 1e-12)
	reference.Check(t, "borrowed dispersion", b.Dispersions.Raw[0], m.Conditions[0].Dispersions.Raw[0], 0.15)
	if len(m.Notes) != 1 {
		t.Errorf("notes: %q", m.Notes)
	}
	pair := reference.Counts([][]float64{{5, 50}})
	for sharing, want := range map[Sharing]error{PerCondition: errNoReplicates, Pooled: errNoReplicates, Blind: nil} {
		if _, err := Fit(t.Context(), study.New(pair), []float64{1, 1}, Options{Conditions: halves(2), Sharing: sharing}); !errors.Is(err, want) {
			t.Errorf("sharing %q: error %v, want %v", sharing, err, want)
		}
	}
}

func TestAnyTableGivesFiniteEstimatesOnAnyThreads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 7).Draw(t, "samples")
		count := rapid.Map(rapid.Float64Range(-15, 25), func(x float64) float64 { return math.Floor(math.Exp(x)) })
		rows := append(rapid.SliceOfN(rapid.SliceOfN(count, n, n), 0, 40).Draw(t, "rows"), slices.Repeat([]float64{1}, n))
		sizes := rapid.SliceOfN(rapid.Float64Range(1e-3, 100), n, n).Draw(t, "sizes")
		var fits []string
		for _, threads := range []int{1, 3} {
			m, err := Fit(t.Context(), study.New(reference.Counts(rows)), sizes, Options{Threads: threads})
			if err != nil {
				t.Fatal(err)
			}
			d := m.Conditions[0].Dispersions
			for i, u := range m.Conditions[0].Mean {
				low, high := min(d.Raw[i], d.Fitted[i]), max(d.Raw[i], d.Fitted[i])
				between := d.Shrunken[i] >= low*0.999 && d.Shrunken[i] <= high*1.001 && high < 2*maxDispersion
				if slices.Max(rows[i]) > 0 && (!between || !(u > 0) || math.IsInf(u, 1)) {
					t.Fatalf("%v: mean %g, raw %g, trend %g, shrunken %g", rows[i], u, d.Raw[i], d.Fitted[i], d.Shrunken[i])
				}
			}
			fits = append(fits, fmt.Sprint(m.Conditions[0].Mean, d.Shrunken))
		}
		if fits[0] != fits[1] {
			t.Fatal("the number of threads changed the fit")
		}
	})
}
