package diff

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// In each case the groups' samples are not exchangeable, though no feature changes. Of
// 2,000 valid p-values, more than 35 are under 0.01 one time in a thousand.
func TestDefaultKeepsItsLevelWhereSamplesDiffer(t *testing.T) {
	rng := random.Stream(9, 0)
	logNormal := func(spread float64) float64 { return math.Exp(spread * rng.NormFloat64()) }
	subject := func(j int) int { return max(j/8, j-105) }
	lastTen := func(j int) any { return j >= 40 }
	for name, c := range map[string]struct {
		study *study.Study
		spec  design.Spec
		opts  Options
	}{
		"a tenth of the reads, and abundances that are not gamma": {study: alternating(2000, 100, func(i, j int) float64 {
			return gammaPoisson(rng, float64(rng.IntN(2)*(10+i%40))*logNormal(0.3)/float64(1+9*(j%2)), 0)
		}), spec: byGroup},
		"the same, for prevalence": {study: alternating(2000, 100, func(i, j int) float64 {
			return gammaPoisson(rng, float64(rng.IntN(2)*(10+i%40))*logNormal(0.3)/float64(1+9*(j%2)), 0)
		}), spec: byGroup, opts: Options{Method: "prevalence"}},
		"a small group with a twentieth of the reads": {study: with(alternating(2000, 50, func(i, j int) float64 {
			return gammaPoisson(rng, float64(1+i%8)/float64(1+19*(j/40)), 0.1)
		}), "group", lastTen), spec: byGroup},
		// The common features follow the subject, so its eight visits count for little more than one.
		"eight visits against one": {study: with(with(alternating(2000, 135, func(i, j int) float64 {
			if i < 100 {
				return gammaPoisson(random.Stream(uint64(i), subject(j)), 1000, 1) + float64(rng.IntN(200))
			}
			return gammaPoisson(rng, 10, float64(30+i%20))
		}), "group", func(j int) any { return j >= 120 }), "pair", func(j int) any { return subject(j) }), spec: byPair},
		"a small group that varies more": {study: with(alternating(2000, 50, func(_, j int) float64 {
			return gammaPoisson(rng, 1000, 0.002*float64(1+5*(j/40)))
		}), "group", lastTen), spec: byGroup},
	} {
		result := runAll(t, c.study, c.spec, c.opts)[0]
		if low := share(result, func(_ int, e Estimate) bool { return e.P < 0.01 }); low > 35./2000 || len(result.Hits(0.05)) > 0 {
			t.Errorf("%s: %.3f of the p-values are under 0.01, and %d features are hits", name, low, len(result.Hits(0.05)))
		}
	}
}

// In lopsided groups a rare feature's statistic has a far longer tail than a common one's.
func TestDefaultCalibratesRareFeaturesApartFromCommonOnes(t *testing.T) {
	rng := random.Stream(15, 0)
	c := runDefault(t, with(alternating(4000, 64, func(i, _ int) float64 {
		return gammaPoisson(rng, 100, []float64{0.2, 120}[i%2])
	}), "group", func(j int) any { return j < 6 }), byGroup)
	for kind, name := range []string{"common", "rare"} {
		tested := share(c, func(i int, _ Estimate) bool { return i%2 == kind })
		if low := share(c, func(i int, e Estimate) bool { return i%2 == kind && e.P < 0.01 }) / tested; low < 0.004 || low > 0.0175 {
			t.Errorf("%.4f of the %s features' p-values are under 0.01", low, name)
		}
	}
}

// An outlier in a group's only sample looks like a change, and eight other samples cannot say how rare that is.
func TestDefaultTrustsNoOutlierInACellOfOne(t *testing.T) {
	rng := random.Stream(17, 0)
	s := alternating(200, 25, func(i, j int) float64 {
		if i == 0 && j == 24 {
			return 3000
		}
		return gammaPoisson(rng, 1000, 0.05)
	})
	s = with(with(s, "site", func(j int) any { return j < 16 }), "group", func(j int) any { return j < 8 || j == 24 })
	if e := runDefault(t, s, design.Spec{Formula: "site * group"}).Estimates[0]; e.Q < 0.05 {
		t.Errorf("%+v", e)
	}
}

// loaded has a hidden factor on which features load at random, and maybe some that change.
func loaded(rng *rand.Rand, features int, factor []float64, fold float64) *study.Study {
	var loading float64
	return alternating(features, len(factor), func(i, j int) float64 {
		if j == 0 {
			loading = rng.NormFloat64()
		}
		mean := 1000 * math.Exp(loading*factor[j])
		if i%40 == 0 && j%2 == 1 {
			mean *= fold
		}
		return gammaPoisson(rng, mean, 0.01)
	})
}

func TestDefaultAllowsForAHiddenBatchAmongFewSamples(t *testing.T) {
	c := runDefault(t, loaded(random.Stream(10, 0), 2000, []float64{-0.2, 0.2, -0.15, 0.15, 0, 0}, 1), byGroup)
	if low := share(c, func(_ int, e Estimate) bool { return e.P < 0.05 }); low > 0.08 {
		t.Errorf("%.3f of the p-values are under 0.05", low)
	}
}

// One rearrangement in 462 is the hidden factor itself, and has many features far beyond the changed ones.
func TestDefaultIsNotBlindedByOneWildRearrangement(t *testing.T) {
	rng := random.Stream(11, 0)
	s := alternating(400, 12, func(i, j int) float64 {
		switch {
		case i == 0:
			return gammaPoisson(rng, float64(500+1000*(j%2)), 0.03)
		case i%4 != 1:
			return gammaPoisson(rng, 1000, 0.03)
		case (j < 6) == (i%8 < 4):
			return gammaPoisson(rng, 1950, 0.03)
		}
		return gammaPoisson(rng, 50, 0.03)
	})
	if e := runDefault(t, s, byGroup).Estimates[0]; e.Q > 0.05 {
		t.Errorf("%+v", e)
	}
}

// In batches of three and four, two of the 17 rearrangements are nearly the real labels reversed.
func TestDefaultKeepsRealChangesOutOfTheNullDistribution(t *testing.T) {
	rng := random.Stream(16, 0)
	s := alternating(2000, 7, func(i, j int) float64 {
		if i%10 == 0 && j%2 == 1 { // from 1.5-fold to 30-fold
			return gammaPoisson(rng, 1500*math.Pow(20, math.Pow(float64(i)/2000, 2)), 0.02)
		}
		return gammaPoisson(rng, 1000, 0.02)
	})
	c := runDefault(t, with(s, "batch", func(j int) any { return j < 3 }), design.Spec{Formula: "batch + group"})
	if found := share(c, func(i int, e Estimate) bool { return i%10 == 0 && e.Q < 0.001 }); found < 0.075 {
		t.Errorf("%.4f of the features are true hits, and a tenth change", found)
	}
}

// In batch 1 the labels are lopsided and the noise is small, so shuffling across batches would misjudge them.
func TestDefaultShufflesWithinBatches(t *testing.T) {
	rng := random.Stream(12, 0)
	s := alternating(1000, 60, func(_, j int) float64 { return gammaPoisson(rng, 1000, 0.001+0.05*float64(j/20/2^1)) })
	s = with(with(s, "batch", func(j int) any { return j < 40 }), "group", func(j int) any { return j < 2 || j >= 40 && j%2 == 0 })
	c := runDefault(t, s, design.Spec{Formula: "batch + group"})
	if low := share(c, func(_ int, e Estimate) bool { return e.P < 0.05 }); low < 0.03 || low > 0.07 {
		t.Errorf("%.3f of the p-values are under 0.05", low)
	}
}

// Subjects differ far more than their two samples do, so the few singles should hardly count.
func TestDefaultWeighsIncompletePairsByTheirCorrelation(t *testing.T) {
	rng, levels := random.Stream(13, 0), map[[2]int]float64{}
	subject := func(j int) int { return max(j/2, j-12) }
	s := with(alternating(300, 48, func(i, j int) float64 {
		key := [2]int{i, subject(j)}
		if levels[key] == 0 {
			levels[key] = 1000 * math.Exp(0.6*rng.NormFloat64())
		}
		if i%10 == 0 && j%2 == 1 {
			return gammaPoisson(rng, 1.4*levels[key], 0.01)
		}
		return gammaPoisson(rng, levels[key], 0.01)
	}), "pair", func(j int) any { return subject(j) })
	if found := share(runDefault(t, s, byPair), func(i int, e Estimate) bool { return i%10 == 0 && e.Q < 0.05 }); found < 0.085 {
		t.Errorf("%.3f of the features are true hits, and a tenth change", found)
	}
}

func TestOtherGroupsLendVarianceButMoveNoFoldChange(t *testing.T) {
	rng := random.Stream(14, 0)
	s := with(alternating(600, 18, func(i, j int) float64 {
		mean := 500.0
		if i%10 == 0 && j%6 == 1 {
			mean *= 3
		} else if j%6 > 1 { // other communities altogether
			mean *= math.Exp(2 * math.Sin(float64(i*(j%6))))
		}
		return gammaPoisson(rng, mean, 0.005*math.Pow(2, float64(i%7)))
	}), "group", func(j int) any { return string(rune('a' + j%6)) })
	among, alone := runAll(t, s, byGroup, Options{})[1], runDefault(t, s.KeepSamples(func(j int) bool { return j%6 < 2 }), byGroup)
	for i, e := range alone.Estimates {
		if math.Abs(e.Log2FoldChange-among.Estimates[i].Log2FoldChange) > 1e-9 {
			t.Fatalf("feature %d: %g alone, and %g beside other groups", i, e.Log2FoldChange, among.Estimates[i].Log2FoldChange)
		}
	}
	if lent, own := len(among.Hits(0.05)), len(alone.Hits(0.05)); lent < own+5 {
		t.Errorf("%d hits beside other groups, and %d alone", lent, own)
	}
}
