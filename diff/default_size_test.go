package diff

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// amid puts one feature first among a hundred steady ones, and a last that gives every sample the same depth.
func amid(samples int, first func(sample int) float64) *study.Study {
	rng, left := random.Stream(30, 0), make([]float64, samples)
	return alternating(102, samples, func(i, j int) (count float64) {
		switch i {
		case 0:
			count = first(j)
		case 101:
			return 1e7 - left[j]
		default:
			count = gammaPoisson(rng, 200, 0.3)
		}
		left[j] += count
		return count
	})
}

var onShares = Options{Baseline: Baseline{Kind: ProportionBaseline}}

// Group a has 8, 27, 64 and 125 in four of eight samples, and b has 1000 in all: levels of 3.5³/2 and 1000.
// The empty samples' traces, which are a twentieth of a sample in all, move that by about 1%.
func TestFoldChangeIsTheRatioOfTwoLevels(t *testing.T) {
	counts := []float64{8, 1000, 27, 1000, 64, 1000, 125, 1000, 0, 1000, 0, 1000, 0, 1000, 0, 1000}
	e := runAll(t, amid(16, func(j int) float64 { return counts[j] }), byGroup, onShares)[0].Estimates[0]
	if want := math.Log2(1000 / (3.5 * 3.5 * 3.5 / 2)); math.Abs(e.Log2FoldChange-want) > 0.02 || math.Abs(e.FromPrevalence-1) > 0.02 {
		t.Errorf("%+v, want %g, of which 1 from prevalence", e, want)
	}
}

func TestALoadMultipliesEveryFoldChange(t *testing.T) {
	s := with(with(varied(1), "load", func(j int) any { return (5 + j%3) << 30 }), "more", func(j int) any { return (5 + j%3) << 30 << (4 * (j % 2)) })
	for _, spec := range []design.Spec{byGroup, byPair, {Formula: "dose + arm + group"}} {
		less := runAll(t, s, spec, Options{Baseline: Baseline{Kind: LoadBaseline, Column: "load", Scale: LinearLoads}})[0]
		more := runAll(t, s, spec, Options{Baseline: Baseline{Kind: LoadBaseline, Column: "more"}})[0]
		for i, e := range more.Estimates {
			if step := e.Log2FoldChange - less.Estimates[i].Log2FoldChange; math.Abs(step-4) > 1e-6 {
				t.Fatalf("%+v: feature %d moves by %g", spec, i, step)
			}
		}
	}
}

// People carry a taxon at very different levels or not at all, and those who carry most give the fewest samples in state b.
func TestAChangeIsMeasuredWithinItsCarriers(t *testing.T) {
	rng, inB := random.Stream(31, 0), func(j int) bool { return j%8 <= j/8%5 }
	s := amid(240, func(j int) float64 {
		mean := float64(j/8%3/2) * math.Pow(4, float64(6-j/8%5))
		if inB(j) {
			mean *= 8
		}
		return gammaPoisson(rng, mean, 0.1)
	})
	s = with(with(s, "pair", func(j int) any { return j / 8 }), "group", func(j int) any { return inB(j) })
	if e := runDefault(t, s, byPair).Estimates[0]; math.Abs(e.Log2FoldChange-3) > 0.4 || e.Q > 0.05 {
		t.Errorf("%+v, want 3", e)
	}
}

// The exact 95% interval of two Poisson rates starts at p/(1 - p), where p to the power of the reads is 0.025.
func TestNoIntervalClaimsMoreThanTheReadsShow(t *testing.T) {
	for _, reads := range []int{6, 12, 40, 1000} {
		e := runAll(t, amid(80, func(j int) float64 { return float64(j % 2 * (reads + j/2) / 40) }), byGroup, onShares)[0].Estimates[0]
		p := math.Pow(0.025, 1/float64(reads))
		if bound := math.Log2(p / (1 - p)); e.CILow > bound || math.Abs(e.Log2FoldChange-math.Log2(2*float64(reads))) > 0.1 {
			t.Errorf("%d reads against none: %+v, want a near end of at most %.2f", reads, e, bound)
		}
	}
}

// A shallow sample misses a rare feature that a deep one sees, which is no change in its level.
func TestDepthMovesNoFoldChange(t *testing.T) {
	rng, sum := random.Stream(32, 0), 0.0
	for _, e := range runAll(t, alternating(400, 200, func(_, j int) float64 {
		return gammaPoisson(rng, math.Exp(1.5*rng.NormFloat64())*float64(1+19*(j%2)), 0)
	}), byGroup, onShares)[0].Estimates {
		sum += e.Log2FoldChange
	}
	if math.Abs(sum/400) > 0.1 {
		t.Errorf("the mean log2 fold change is %.2f", sum/400)
	}
}

func TestAnInteractionThatRestsOnOneSampleIsNotTested(t *testing.T) {
	s := with(amid(80, func(j int) float64 { return float64(17*(1-min(j, 1)) + j/40*(j%3)) }), "site", func(j int) any { return j < 40 })
	if e := runDefault(t, s, design.Spec{Formula: "site * group"}).Estimates[0]; e.Status != StatusTooRare {
		t.Errorf("%+v", e)
	}
}

func TestShrinkingKeepsAGeneThatIsSwitchedOn(t *testing.T) {
	rng := random.Stream(33, 0)
	e := runDefault(t, alternating(5000, 8, func(i, j int) float64 {
		if i == 0 {
			return gammaPoisson(rng, float64(100*(j%2)), 0.02)
		}
		return gammaPoisson(rng, 500*math.Exp(0.1*math.Sin(float64(i))*float64(j%2)), 0.02)
	}), byGroup).Estimates[0]
	if e.Shrunken < 0.8*e.Log2FoldChange || e.Shrunken < e.CILow {
		t.Errorf("%+v", e)
	}
}

// Six mice give only 32 arrangements and 5 degrees of freedom, but their many visits show each feature's variance.
func TestVisitsLendTheirScatterToFewSubjects(t *testing.T) {
	rng := random.Stream(34, 0)
	s := with(alternating(600, 72, func(i, j int) float64 {
		mean := 1000 * math.Exp(math.Sin(float64(i*(1+j/12))))
		if i%10 == 0 && j%2 == 1 {
			mean *= math.Exp(1.3 * math.Sqrt(0.002*math.Pow(3, float64(i%7))))
		}
		return gammaPoisson(rng, mean, 0.002*math.Pow(3, float64(i%7)))
	}), "pair", func(j int) any { return j / 12 })
	if found := share(runDefault(t, s, byPair), func(i int, e Estimate) bool { return i%10 == 0 && e.Q < 0.05 }); found < 0.075 {
		t.Errorf("%.3f of the features are true hits, and a tenth change", found)
	}
}

// The last ten people stay in state a, and only they have the first feature.
func TestPeopleWhoNeverChangeAreLeftOutOfAComparisonWithin(t *testing.T) {
	s := with(amid(240, func(j int) float64 { return float64(j / 200 * (5 + j%7)) }), "dose", func(j int) any { return math.Sin(float64(j)) })
	s = with(with(s, "pair", func(j int) any { return j / 4 }), "group", func(j int) any { return j < 200 && j%2 == 1 })
	if e := runDefault(t, s, design.Spec{Formula: "dose + group", Subject: "pair"}).Estimates[0]; e.Status != StatusTooRare {
		t.Errorf("%+v", e)
	}
}

func TestEqualPrevalenceExplainsExactlyNothing(t *testing.T) {
	// Each group lacks a feature in as many samples, but not in the same places.
	s := alternating(40, 46, func(i, j int) float64 { return float64(min((j/2+i+j%2*5)%23/(1+i%17), 1) * (50 + (i+3)*j%11)) })
	for i, e := range runAll(t, s, design.Spec{Formula: "group"}, Options{})[0].Estimates {
		if e.FromPrevalence != 0 {
			t.Errorf("feature %d: %g of the change is from prevalence", i, e.FromPrevalence)
		}
	}
}

func TestAChangeOfExactlyZeroInformsTheShrinking(t *testing.T) {
	if m, ok := (&Estimate{CILow: -normal975, CIHigh: normal975}).measured(); !ok || m != (measurement{0, 1}) {
		t.Errorf("it is taken for %v, %v", m, ok)
	}
}
