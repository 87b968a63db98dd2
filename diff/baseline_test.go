package diff

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// shifted has 200 features, of which the first is dominant. Each changes by the given log in group b.
func shifted(samples int, phi float64, change func(feature int) float64) *study.Study {
	rng := random.Stream(20, 0)
	return alternating(200, samples, func(i, j int) float64 {
		mean := 300 * math.Exp(change(i)*float64(j%2))
		if i == 0 {
			mean *= 100
		}
		return gammaPoisson(rng, mean, phi)
	})
}

func bloom(by float64, rest func(int) float64) func(int) float64 {
	return func(i int) float64 {
		if i == 0 {
			return by
		}
		return rest(i)
	}
}

func wave(size float64) func(int) float64 {
	return func(i int) float64 { return size * math.Sin(float64(i)) }
}

func TestAutoBaselineTrustsFeaturesThatMoveTogether(t *testing.T) {
	for name, c := range map[string]struct {
		study *study.Study
		want  BaselineKind
		shift float64
	}{
		"one feature blooms":                      {shifted(40, 0.2, bloom(3, wave(0))), TypicalBaseline, -2.9},
		"a third fall threefold as it does":       {shifted(80, 0.3, bloom(3, func(i int) float64 { return -1.1 * float64(i%3/2) })), TypicalBaseline, -2.7},
		"all move, each its own way":              {shifted(40, 0.2, wave(2)), ProportionBaseline, 0},
		"a quarter rise tenfold in a small study": {shifted(20, 0.5, func(i int) float64 { return math.Log(10) * float64(i%4/3) }), TypicalBaseline, -1.3},
		"all move a little, precisely":            {shifted(40, 0.001, bloom(1, wave(0.15))), TypicalBaseline, -0.66},
	} {
		if got := runDefault(t, c.study, byGroup); got.Baseline != c.want || math.Abs(got.Shift-c.shift) > 0.3 {
			t.Errorf("%s: %s, with a shift of %g", name, got.Baseline, got.Shift)
		}
	}
}

// As the features drift apart, the baseline goes from one end to the other. On the way, neither end may make hits.
func TestAutoBaselineIsCautiousWhereItIsUnsure(t *testing.T) {
	last, blends := 1.0, 0
	for spread := 0.3; spread < 1.1; spread += 0.05 {
		c := runDefault(t, shifted(200, 0.05, bloom(2, func(i int) float64 { return spread * []float64{-1.2, -0.9, -0.6, 0, 0, 0, 0.6, 0.9, 1.2}[i%9] })), byGroup)
		if last-c.Trust > 0.3 || c.Trust > last {
			t.Errorf("at a spread of %.2f, the trust goes from %.2f to %.2f", spread, last, c.Trust)
		}
		if last = c.Trust; 0.3 < c.Trust && c.Trust < 0.9 {
			blends++
			if wrong := share(c, func(i int, e Estimate) bool { return i%9 == 4 && e.Q < 0.05 }); wrong > 0 || c.Baseline != BlendedBaseline {
				t.Errorf("at a trust of %.2f, %.2f of the features are unchanged hits. %s", c.Trust, wrong, c.Baseline)
			}
		}
	}
	if last != 0 || blends < 2 {
		t.Errorf("the trust ends at %g, after %d blends", last, blends)
	}
}

func TestOneSampleLessMovesNoResultALot(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		changed, fold := rapid.IntRange(0, 100).Draw(r, "changed"), rapid.Float64Range(0, 2).Draw(r, "log fold")
		s := shifted(40, 0.5, bloom(rapid.Float64Range(0, 2).Draw(r, "bloom"), func(i int) float64 { return fold * float64(min(changed/i, 1)) }))
		gone := rapid.IntRange(0, 39).Draw(r, "sample")
		all, less := runAll(r, s, byGroup, Options{})[0], runAll(r, s.KeepSamples(func(j int) bool { return j != gone }), byGroup, Options{})[0]
		for i, e := range all.Estimates {
			if moved := math.Abs(less.Estimates[i].BaselineShift - e.BaselineShift); moved > e.StandardError {
				r.Fatalf("the baseline moves feature %d by %.2f more, with a standard error of %.2f", i, moved, e.StandardError)
			}
		}
	})
}

func TestAContrastsScaleChangesNoPValue(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		s := shifted(42, 0.2, bloom(2, wave(rapid.Float64Range(0, 1).Draw(r, "spread"))))
		s = with(s, "group", func(j int) any { return []string{"A", "C", "B", "C"}[j%4] })
		scale := rapid.SampledFrom([]float64{0.01, 2, 50}).Draw(r, "scale")
		ask := func(contrast string) Comparison {
			q := studytest.Must(design.Build(s.Metadata(), byGroup, design.Query{Contrasts: []string{contrast}}))
			return studytest.Must(Run(t.Context(), s, q, Options{})).Comparisons[1]
		}
		alike(r, ask(fmt.Sprintf("%g*(A + B)/2 - %[1]g*C", scale)), ask("(A + B)/2 - C"), scale)
	})
}

// Four pairs, in which a third of the genes change, the pairs respond unequally, and half of the genes have next to no reads.
func TestFilteringRareFeaturesCostsNoHits(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		rng := random.Stream(anySeed.Draw(r, "seed"), 0)
		var change, quirk float64
		s := alternating(3000, 8, func(i, j int) float64 {
			if j == 0 {
				change, quirk = rng.NormFloat64()*float64(i%3/2), 0.15*rng.NormFloat64()
			}
			mean := []float64{0.8, 50 * math.Pow(2, float64(i%7))}[i%2]
			return gammaPoisson(rng, mean*math.Exp(float64(j%2)*(change+quirk*float64(j/4*2-1))), 0.01)
		})
		keep := func(i int) bool { return s.Counts().Rows()[i].Total() >= 10 }
		all, filtered := len(runAll(r, s, byPair, Options{})[0].Hits(0.05)), len(runAll(r, s.KeepFeatures(keep), byPair, Options{})[0].Hits(0.05))
		if all < 50 || 100*filtered < 93*all {
			r.Fatalf("%d hits, and %d after filtering", all, filtered)
		}
	})
}

func TestBothStoriesAreToldWhereTheyDiffer(t *testing.T) {
	s := shifted(40, 0.2, bloom(3, wave(0)))
	typical, shares := runDefault(t, s, byGroup), runAll(t, s, byGroup, onShares)[0]
	for i, e := range typical.Estimates {
		if want := shares.Estimates[i]; e.QProportion != want.Q || math.Abs(e.Log2FoldChange-e.BaselineShift-want.Log2FoldChange) > 1e-9 {
			t.Fatalf("feature %d: %+v, and on proportions %+v", i, e, want)
		}
	}
	if sentence, only := typical.BothStories(0.05); !strings.Contains(sentence, "plain share for 200") || len(only) < 195 {
		t.Errorf("%q, with %d features in share only", sentence, len(only))
	}
	if sentence, _ := runDefault(t, plantedStudy(500, 40, 1.01, 0.1), byGroup).BothStories(0.05); sentence != "" {
		t.Errorf("where nothing differs: %q", sentence)
	}
}

func TestBaselinesMeasureWhatTheySay(t *testing.T) {
	// The first feature is a third of the reads, and rises tenfold. So the total rises fourfold.
	s := shifted(40, 0.05, func(i int) float64 { return math.Log(10) * float64(1-min(i, 1)) })
	depths := s.Counts().Depths()
	s = with(s, "load", func(j int) any {
		if j == 0 {
			return ""
		}
		return 1e6 * depths[j] / float64(1+7*(j%2)) // and everything falls eightfold
	})
	for _, c := range []struct {
		baseline      Baseline
		change, shift float64
		inTheSummary  string
	}{
		{Baseline{}, 0, -2, "typical feature (its share of a sample: -2)"},
		{Baseline{Kind: ProportionBaseline}, -2, 0, "each feature’s share"},
		{Baseline{Kind: LoadBaseline, Column: "load"}, -3, 1, "absolute"},
		{Baseline{Kind: FeatureBaseline, Features: []string{"f0"}}, -math.Log2(10), math.Log2(2.5), "absolute"},
	} {
		got := runAll(t, s, byGroup, Options{Baseline: c.baseline})[0]
		covered := share(got, func(_ int, e Estimate) bool { return covers(e, c.change) })
		said := (&Result{Baseline: c.baseline}).DescribeBaseline(got, "feature", func(log2 float64) string { return fmt.Sprint(math.Round(log2)) })
		if covered < 0.85 || math.Abs(got.Shift-c.shift) > 0.15 || !strings.Contains(said, c.inTheSummary) {
			t.Errorf("%.2f of the intervals hold %g, with a shift of %g. %s", covered, c.change, got.Shift, said)
		}
		if anchored := got.Estimates[0].Status == StatusBaseline; anchored != (c.baseline.Kind == FeatureBaseline) {
			t.Errorf("%q: the first feature is %s", c.baseline.Kind, got.Estimates[0].Status)
		}
	}
	if used, _, err := (Baseline{Kind: LoadBaseline, Column: "load"}).Resolve(s); err != nil || len(used.LeftOut()) != 1 || used.LeftOut()[0].Sample != "s000" {
		t.Errorf("left out %v, with the error %v", used.LeftOut(), err)
	}
}

func TestShiftIsOverANumbersWholeRange(t *testing.T) {
	s := shifted(40, 0.05, func(i int) float64 { return math.Log(10) * float64(1-min(i, 1)) })
	c := runDefault(t, with(s, "dose", func(j int) any { return 0.001*float64(j%2) + 1e-9*float64(j) }), design.Spec{Formula: "dose"})
	if math.Abs(c.Shift+2) > 0.15 || !c.Sloped {
		t.Errorf("shift %g, sloped: %v", c.Shift, c.Sloped)
	}
}

// A centre that rests on a few noisy features is too unsure to call the others by.
func TestTheBaselinesErrorReachesEveryFeature(t *testing.T) {
	low := 0.0
	for seed := range uint64(100) {
		rng := random.Stream(seed, 21)
		c := runDefault(t, alternating(6, 40, func(int, int) float64 { return gammaPoisson(rng, 1000, 0.3) }), byGroup)
		low += share(c, func(_ int, e Estimate) bool { return e.P < 0.05 }) / 100
	}
	if low > 0.07 {
		t.Errorf("%.3f of the p-values are under 0.05", low)
	}
}
