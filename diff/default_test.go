package diff

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// alternating is a study whose samples are in groups a and b by turns. Each two make a pair.
func alternating(features, samples int, count func(feature, sample int) float64) *study.Study {
	meta := &study.Metadata{Columns: []study.Column{{Name: "group"}, {Name: "pair"}}}
	for j := range samples {
		meta.Samples = append(meta.Samples, fmt.Sprintf("s%03d", j))
		meta.Columns[0].Values = append(meta.Columns[0].Values, string(rune('a'+j%2)))
		meta.Columns[1].Values = append(meta.Columns[1].Values, "p"+strconv.Itoa(j/2))
	}
	var b study.Builder
	for i := range features {
		for j := range samples {
			b.Add(j, count(i, j))
		}
		b.EndRow("f" + strconv.Itoa(i))
	}
	return studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta)
}

func gammaPoisson(rng *rand.Rand, mean, phi float64) float64 {
	return dist.NegativeBinomial{Mu: mean, Phi: phi}.Rand(rng)
}

var byPair = design.Spec{Formula: "group", Subject: "pair"}

// with returns s with a column set, or added.
func with(s *study.Study, name string, value func(sample int) any) *study.Study {
	column := study.Column{Name: name}
	for j := range s.Metadata().Samples {
		column.Values = append(column.Values, fmt.Sprint(value(j)))
	}
	meta := *s.Metadata()
	meta.Columns = append(slices.DeleteFunc(slices.Clone(meta.Columns), func(c study.Column) bool { return c.Name == name }), column)
	return studytest.Join(s.Counts(), &meta)
}

// failer is a testing.T or a rapid.T.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func runAll(t failer, s *study.Study, spec design.Spec, opts Options) []Comparison {
	t.Helper()
	s, baseline, err := opts.Baseline.Resolve(s)
	if err != nil {
		t.Fatal(err)
	}
	spec.Subject, opts.Baseline = cmp.Or(spec.Subject, design.NoSubject), baseline
	s, q, err := design.Apply(s, spec, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(context.Background(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Comparisons
}

func runDefault(t *testing.T, s *study.Study, spec design.Spec) Comparison {
	t.Helper()
	return runAll(t, s, spec, Options{})[0]
}

// share is the share of the tested features for which holds is true.
func share(c Comparison, holds func(feature int, e Estimate) bool) float64 {
	var tested, count float64
	for i, e := range c.Estimates {
		if !math.IsNaN(e.P) {
			if tested++; holds(i, e) {
				count++
			}
		}
	}
	return count / tested
}

func covers(e Estimate, log2 float64) bool { return e.CILow <= log2 && log2 <= e.CIHigh }

// plantedStudy raises every tenth feature by fold in group b.
func plantedStudy(features, samples int, fold, phi float64) *study.Study {
	rng := random.Stream(1, 0)
	return alternating(features, samples, func(i, j int) float64 {
		mean := math.Pow(2, float64(i%11)) * (1 + float64(j%3)/2)
		if i%10 == 0 && j%2 == 1 {
			mean *= fold
		}
		return gammaPoisson(rng, mean, phi)
	})
}

func TestDefaultFindsPlantedChangesAtAnySize(t *testing.T) {
	for _, perGroup := range []int{2, 3, 10, 60} {
		c := runDefault(t, plantedStudy(1000, 2*perGroup, 16, 0.05), byGroup)
		var right, wrong, covered int
		for _, i := range c.Hits(0.05) {
			if e := c.Estimates[i]; i%10 != 0 {
				wrong++
			} else if right++; e.CILow < 4 && 4 < e.CIHigh {
				covered++
			}
		}
		if right < 70 || wrong > 12 || covered < right*9/10 {
			t.Errorf("%d a group: %d of 100 found, %d intervals cover, %d false hits", perGroup, right, covered, wrong)
		}
	}
}

func TestDefaultTopHitsDoNotTie(t *testing.T) {
	c := runDefault(t, plantedStudy(8000, 12, 8, 0.1), byGroup)
	hits := c.Hits(0.05)[:500]
	for k, i := range hits[1:] {
		if p := c.Estimates[i].P; p == c.Estimates[hits[k]].P || p > 0.05/8000 {
			t.Fatalf("hit %d has p = %g, after %g", k+2, p, c.Estimates[hits[k]].P)
		}
	}
}

func TestDefaultFindsNothingWhereNothingDiffers(t *testing.T) {
	rng := random.Stream(3, 0)
	levels := map[[2]int]float64{}
	for name, c := range map[string]struct {
		study *study.Study
		spec  design.Spec
	}{
		"replicates that agree exactly": {alternating(100, 8, func(i, j int) float64 { return float64((10 + i) * (1 + j%2)) }), byGroup},
		"rare features and a twentieth of the reads": {alternating(1500, 120, func(i, j int) float64 {
			return gammaPoisson(rng, math.Pow(0.75, float64(i%20))*5/float64(1+19*(j%2)), 1)
		}), byGroup},
		"pairs that mostly lack a feature, one side shallow": {alternating(300, 160, func(i, j int) float64 {
			if j%2 == 0 {
				levels[[2]int{i, j / 2}] = 200 * float64(rng.IntN(2+i%25)/(1+i%25))
			}
			return gammaPoisson(rng, levels[[2]int{i, j / 2}]/float64(1+3*(j%2)), 0.2)
		}), byPair},
		"Poisson counts and depths thirtyfold apart": {alternating(1000, 20, func(i, j int) float64 {
			return gammaPoisson(rng, 2e4/float64((1+i)*(1+i/100))*float64(1+j/2)/float64(1+29*(j%2)), 0)
		}), byGroup},
		"three against three, one side too shallow to see most features": {alternating(1000, 6, func(i, j int) float64 {
			return gammaPoisson(rng, 2e4/float64((1+i)*(1+i/100))*float64(1+j/2)/float64(1+29*(j%2)), 0)
		}), byGroup},
		"two against two across an unmodelled batch": {alternating(80, 4, func(i, j int) float64 {
			if i < 20 && j >= 2 {
				return gammaPoisson(rng, 6000, 0.1)
			}
			return gammaPoisson(rng, 200, 0.1)
		}), byGroup},
	} {
		if hits := runDefault(t, c.study, c.spec).Hits(0.05); len(hits) > 0 {
			t.Errorf("%s: %d hits", name, len(hits))
		}
	}
}

func TestDefaultComparesCommunitiesWithLittleInCommon(t *testing.T) {
	rng := random.Stream(4, 0)
	c := runDefault(t, alternating(110, 18, func(i, j int) float64 {
		if i < 50 && j%2 == 1 || i >= 50 && i < 100 && j%2 == 0 {
			return 0
		}
		return gammaPoisson(rng, 100, 0.5)
	}), byGroup)
	shared := 0
	for i, e := range c.Estimates {
		switch {
		case i >= 100:
			if e.Q < 0.05 {
				shared++
			}
		case e.Q > 0.01 || e.Status != StatusAbsentInGroup || e.Log2FoldChange > 0 != (i >= 50) || math.Abs(e.Log2FoldChange) > 13:
			t.Fatalf("feature %d, which one group lacks: %+v", i, e)
		}
	}
	if shared > 2 {
		t.Errorf("%d of the 10 shared features are hits", shared)
	}
}

// A bounded score falls further when a feature vanishes from some samples than when it shrinks in all.
func TestDefaultMeasuresAFeatureThatVanishesFromMostSamples(t *testing.T) {
	rng := random.Stream(5, 0)
	c := runDefault(t, alternating(400, 80, func(i, j int) float64 {
		if i < 50 && j%2 == 1 && rng.IntN(4) > 0 {
			return 0
		}
		return gammaPoisson(rng, 500, 2)
	}), byGroup)
	c.Estimates = c.Estimates[:50]
	found := share(c, func(_ int, e Estimate) bool { return e.Q < 0.001 && e.Log2FoldChange < 0 })
	if covered := share(c, func(_ int, e Estimate) bool { return covers(e, -2) }); found < 0.9 || covered < 0.9 {
		t.Errorf("%.2f are found, and %.2f of the intervals hold the fourfold fall", found, covered)
	}
}

func TestDefaultDirectionIsThatOfMostSamples(t *testing.T) {
	rng := random.Stream(6, 0)
	e := runDefault(t, alternating(100, 80, func(i, j int) float64 {
		switch {
		case i == 0 && j == 1:
			return 20_000 // which gives its group the larger mean
		case i == 0 && j%2 == 1:
			return gammaPoisson(rng, 10, 0.3)
		}
		return gammaPoisson(rng, 200, 0.3)
	}), byGroup).Estimates[0]
	if !(e.Q < 0.05 && e.CIHigh < 0) {
		t.Errorf("%+v, want a fall", e)
	}
}

// One rearrangement lines up with a batch that switches some features off, as sex does.
func TestDefaultFindsAKnockoutInTwoAgainstTwo(t *testing.T) {
	rng := random.Stream(7, 0)
	c := runDefault(t, alternating(4000, 4, func(i, j int) float64 {
		mean := 5000 * math.Pow(0.5, float64(i%10))
		if i == 0 && j%2 == 1 || i > 0 && i < 9 && j < 2 {
			return 0
		}
		return gammaPoisson(rng, mean, 0.02*math.Exp(math.Sin(float64(i))))
	}), byGroup)
	if e := c.Estimates[0]; !slices.Equal(c.Hits(0.05), []int{0}) || e.CIHigh > -8 {
		t.Errorf("hits %v; the knockout has %+v", c.Hits(0.05), e)
	}
}

// 4 samples a group with a dispersion of 0.02 give a standard error of 0.1, or 0.144 in log2.
func TestDefaultIntervalsDoNotWidenWithTheChange(t *testing.T) {
	c := runDefault(t, plantedStudy(1100, 8, 30, 0.02), byGroup)
	var widths []float64
	for i := 10; i < 1100; i += 110 { // the abundant changed features
		widths = append(widths, c.Estimates[i].CIHigh-c.Estimates[i].CILow)
	}
	if slices.Sort(widths); widths[5] > 1.5*2*1.96*0.144 {
		t.Errorf("widths %.2f", widths)
	}
}

func TestMinFoldTestsThatTheChangeExceedsIt(t *testing.T) {
	rng := random.Stream(8, 0)
	s := alternating(400, 40, func(i, j int) float64 {
		return gammaPoisson(rng, 300*math.Pow([]float64{2, 4, 1, 1, 1, 1, 1, 1, 1, 1}[i%10], float64(j%2)), 0.05)
	})
	c := runAll(t, s, byGroup, Options{MinFold: 2})[0]
	for i, e := range c.Estimates {
		if (e.P < 0.05) != (e.CILow > 1 || e.CIHigh < -1) || i%10 == 1 && e.Q > 0.05 {
			t.Fatalf("feature %d: %+v", i, e)
		}
	}
	if wrong := share(c, func(i int, e Estimate) bool { return i%10 != 1 && e.Q < 0.05 }); wrong > 0.005 {
		t.Errorf("%.3f of the features are hits with a change of twofold or less", wrong)
	}
}

func TestShrunkenChangesAreNearerTheTruth(t *testing.T) {
	var raw, shrunken float64
	for i, e := range runDefault(t, plantedStudy(1000, 12, 4, 1), byGroup).Estimates {
		truth := 0.0
		if i%10 == 0 {
			truth = 2
		}
		if !math.IsNaN(e.P) {
			before, after := e.Log2FoldChange-truth, e.Shrunken-truth
			raw, shrunken = raw+before*before, shrunken+after*after
		}
	}
	if !(shrunken < raw/2) {
		t.Errorf("squared error %.0f, and %.0f before shrinking", shrunken, raw)
	}
	strong := runDefault(t, plantedStudy(220, 40, 16, 0.05), byGroup).Estimates[10]
	if math.Abs(strong.Shrunken-4) > 0.3 {
		t.Errorf("a sure change of 4 is shrunk to %g", strong.Shrunken)
	}
}

// Where subjects differ far more than their samples do, a few pairs say more than many single samples, and must outweigh them.
func TestAFewClosePairsOutweighManySingles(t *testing.T) {
	rng, level := random.Stream(31, 0), 0.0
	s := alternating(200, 80, func(i, j int) float64 {
		if j >= 20 || j%2 == 0 {
			level = rng.NormFloat64()
		}
		return gammaPoisson(rng, 2000*math.Exp(level+0.4*float64(j%2*(i%5/4))), 0.002)
	})
	s = with(s, "pair", func(j int) any { return fmt.Sprint("p", max(j/2, j-10)) })
	if found := share(runDefault(t, s, byPair), func(i int, e Estimate) bool { return i%5 == 4 && e.Q < 0.05 }); found < 0.9/5 {
		t.Errorf("%.2f of the changes are found", 5*found)
	}
}
