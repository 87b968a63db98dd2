package diff

import (
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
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

func TestAutoBaselineMustBeEarned(t *testing.T) {
	wave := func(i int) float64 { return math.Sin(float64(i)) }
	bloom := func(by float64, rest func(int) float64) func(int) float64 {
		return func(i int) float64 {
			if i == 0 {
				return by
			}
			return rest(i)
		}
	}
	rng := random.Stream(22, 0)
	still := func(int) float64 { return 0 }
	for name, c := range map[string]struct {
		study *study.Study
		want  BaselineKind
	}{
		"one feature blooms":                {shifted(40, 0.2, bloom(3, still)), TypicalBaseline},
		"a third clearly fall with it":      {shifted(40, 0.2, bloom(3, func(i int) float64 { return -2 * float64(i%3/2) })), TypicalBaseline},
		"all move, each its own way":        {shifted(40, 0.2, func(i int) float64 { return 2 * wave(i) }), ProportionBaseline},
		"they spread about a large shift":   {shifted(40, 1, bloom(3, func(i int) float64 { return 0.6 * wave(i) })), ProportionBaseline},
		"they spread about a small one":     {shifted(40, 1, func(i int) float64 { return 0.6 * wave(i) }), TypicalBaseline},
		"they spread about one of 1.3-fold": {shifted(40, 0.2, bloom(0.65, func(i int) float64 { return 0.33 * wave(i) })), TypicalBaseline},
		"four of six agree": {alternating(6, 40, func(i, j int) float64 {
			return gammaPoisson(rng, 1000*[]float64{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 8, 0.125}[i+6*(j%2)], 0.05)
		}), ProportionBaseline},
		"a quarter rise tenfold in a small study": {shifted(20, 1.5, func(i int) float64 { return math.Log(10) * float64(i%4/3) }), TypicalBaseline},
		"errors too wide to tell":                 {shifted(8, 2, bloom(6, still)), ProportionBaseline},
		"all move a little, precisely":            {shifted(40, 0.001, func(i int) float64 { return 0.15 * wave(i) }), TypicalBaseline},
	} {
		if got := runDefault(t, c.study, byGroup); got.Baseline != c.want {
			t.Errorf("%s: %s", name, got.DescribeBaseline())
		}
	}
}

func TestBaselinesMeasureWhatTheySay(t *testing.T) {
	// The first feature is a third of the reads, and rises tenfold. So the total rises fourfold.
	s := shifted(40, 0.05, func(i int) float64 { return math.Log(10) * float64(1-min(i, 1)) })
	depths := s.Counts.Depths()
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
		{Baseline{}, 0, -2, "typical feature, whose share of the total is 4"},
		{Baseline{Kind: ProportionBaseline}, -2, 0, "proportions"},
		{Baseline{Kind: LoadBaseline, Column: "load"}, -3, 1, "absolute"},
		{Baseline{Kind: FeatureBaseline, Features: []string{"f0"}}, -math.Log2(10), math.Log2(2.5), "absolute"},
	} {
		got := runAll(t, s, byGroup, Options{Baseline: c.baseline})[0]
		covered := share(got, func(_ int, e Estimate) bool { return covers(e, c.change) })
		if covered < 0.85 || math.Abs(got.Shift-c.shift) > 0.15 || !strings.Contains(got.DescribeBaseline(), c.inTheSummary) {
			t.Errorf("%.2f of the intervals hold %g, with a shift of %g. %s", covered, c.change, got.Shift, got.DescribeBaseline())
		}
		if anchored := got.Estimates[0].Status == StatusBaseline; anchored != (c.baseline.Kind == FeatureBaseline) {
			t.Errorf("%q: the first feature is %s", c.baseline.Kind, got.Estimates[0].Status)
		}
	}
	if used, _, err := (Baseline{Kind: LoadBaseline, Column: "load"}).Resolve(s); err != nil || len(used.LeftOut) != 1 || used.LeftOut[0].Sample != "s000" {
		t.Errorf("left out %v, with the error %v", used.LeftOut, err)
	}
}

func TestShiftIsOverANumbersWholeRange(t *testing.T) {
	s := shifted(40, 0.05, func(i int) float64 { return math.Log(10) * float64(1-min(i, 1)) })
	c := runDefault(t, with(s, "dose", func(j int) any { return 0.001*float64(j%2) + 1e-9*float64(j) }), design.Spec{Formula: "dose"})
	if math.Abs(c.Shift+2) > 0.15 || !strings.Contains(c.DescribeBaseline(), "over the whole range") {
		t.Errorf("shift %g. %s", c.Shift, c.DescribeBaseline())
	}
}

// The centre of noisy features is too unsure to judge the few precise ones by.
func TestTheBaselinesErrorReachesPreciseFeatures(t *testing.T) {
	wrong := 0
	for seed := range uint64(6) {
		rng := random.Stream(seed, 21)
		wrong += len(runDefault(t, alternating(30, 400, func(i, j int) float64 {
			if i < 5 {
				return gammaPoisson(rng, 1e4, 0)
			}
			return gammaPoisson(rng, 100*math.Exp(0.3*math.Sin(float64(i)*float64(seed+1))*float64(j%2)), 3)
		}), byGroup).Hits(0.05))
	}
	if wrong > 3 {
		t.Errorf("%d hits", wrong)
	}
}
