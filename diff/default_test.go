package diff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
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
	return &study.Study{Counts: b.Counts(meta.Samples), Metadata: meta}
}

func gammaPoisson(rng *rand.Rand, mean, phi float64) float64 {
	return dist.NegativeBinomial{Mu: mean, Phi: phi}.Rand(rng)
}

var byPair = design.Spec{Formula: "group", Subject: "pair"}

func runDefault(t *testing.T, s *study.Study, spec design.Spec, threads int) Comparison {
	t.Helper()
	s, d, err := design.Apply(s, spec)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), s.Counts, d, Options{Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return result.Comparisons[0]
}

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
		c := runDefault(t, plantedStudy(1000, 2*perGroup, 16, 0.05), byGroup, 0)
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

func TestDefaultIgnoresThreadsAndOrder(t *testing.T) {
	s := plantedStudy(900, 14, 3, 0.5)
	want := runDefault(t, s, byPair, 1).Estimates

	dense := make([][]float64, len(s.Counts.Rows))
	for i, row := range s.Counts.Rows {
		dense[i] = make([]float64, 14)
		row.Dense(dense[i])
		slices.Reverse(dense[i])
	}
	slices.Reverse(dense)
	slices.Reverse(s.Counts.Features)
	slices.Reverse(s.Metadata.Samples)
	for _, column := range s.Metadata.Columns {
		slices.Reverse(column.Values)
	}
	s.Counts = study.FromDense(s.Counts.Features, s.Metadata.Samples, dense)
	got := runDefault(t, s, byPair, 3).Estimates
	slices.Reverse(got)
	for i := range want {
		if fmt.Sprintf("%.12v", got[i]) != fmt.Sprintf("%.12v", want[i]) {
			t.Fatalf("feature %d: %v, but %v in reverse order on three threads", i, want[i], got[i])
		}
	}
}

func TestDefaultIsSymmetricInTheReference(t *testing.T) {
	s := plantedStudy(300, 20, 3, 0.5)
	forward := runDefault(t, s, byGroup, 0).Estimates
	backward := runDefault(t, s, design.Spec{Formula: "group", References: map[string]string{"group": "b"}}, 0).Estimates
	for i, e := range forward {
		if math.Abs(e.Log2FoldChange+backward[i].Log2FoldChange) > 1e-6 || math.Abs(math.Log(e.P/backward[i].P)) > 1e-3 {
			t.Fatalf("feature %d: %v, but %v against the other level", i, e, backward[i])
		}
	}
}

func TestDefaultTopHitsDoNotTie(t *testing.T) {
	c := runDefault(t, plantedStudy(20_000, 12, 8, 0.1), byGroup, 0)
	hits := c.Hits(0.05)[:500]
	for k, i := range hits[1:] {
		if p := c.Estimates[i].P; p == c.Estimates[hits[k]].P || p > 0.05/20_000 {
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
		if hits := runDefault(t, c.study, c.spec, 0).Hits(0.05); len(hits) > 0 {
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
	}), byGroup, 0)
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

// Whatever the counts, a tested feature has finite values that agree with one another.
func TestDefaultGivesCoherentValuesOnAnyTable(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		counts := rapid.SampledFrom([]float64{0, 0, 0, 1, 1, 2, 7, 300, 1e6, 9e12})
		s := alternating(rapid.IntRange(2, 8).Draw(r, "features"), rapid.IntRange(4, 9).Draw(r, "samples"), func(int, int) float64 { return counts.Draw(r, "count") })
		s, d, err := design.Apply(s, rapid.SampledFrom([]design.Spec{byGroup, byPair, {Formula: "pair + group"}}).Draw(r, "design"))
		if err != nil {
			return
		}
		result, err := Run(t.Context(), s.Counts, d, Options{Threads: 1})
		if err != nil {
			return
		}
		for _, e := range result.Comparisons[0].Estimates {
			if e.Status == StatusTooRare {
				continue
			}
			excludesZero := e.CILow > 0 || e.CIHigh < 0
			if !(0 < e.P && e.P <= e.Q && e.Q <= 1) || !(e.CILow < e.CIHigh) || math.IsInf(e.CIHigh-e.CILow, 0) || excludesZero && e.P > 0.05 {
				r.Fatalf("%+v", e)
			}
		}
	})
}
