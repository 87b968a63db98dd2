package dist

import (
	"fmt"
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/reference"
)

const (
	tolerance    = 1e-10
	smallestTail = 1e-300
)

type counting interface {
	LogProb(k float64) float64
	CDF(k float64) float64
	Survival(k float64) float64
}

var countFamilies = map[string]func(p []float64) counting{
	"negativebinomial": func(p []float64) counting { return NegativeBinomial{p[0], p[1]} },
	"skewed":           func(p []float64) counting { return NegativeBinomial{p[0], p[1]} },
	"binomial":         func(p []float64) counting { return Binomial{p[0], p[1]} },
	"betabinomial":     func(p []float64) counting { return BetaBinomial{p[0], p[1], p[2]} },
}

// disagreement is the largest relative error among a probability, given as its log, and two tails.
func disagreement(got, want []float64) float64 {
	worst := math.Abs(got[0] - want[0])
	for i := 1; i <= 2; i++ {
		if max(got[i], want[i]) >= smallestTail || math.IsNaN(got[i]) {
			worst = max(worst, reference.Error(got[i], want[i]))
		}
	}
	return worst
}

// With -v this prints the figures in the package comment.
func TestCountsMatchReferences(t *testing.T) {
	r, exact := reference.Load(t, "testdata/r.txt"), reference.Load(t, "testdata/exact.txt")
	check := func(source, family string, file reference.File, excused func(i int) bool) {
		worst, cases := 0.0, 0
		for i, line := range file[family] {
			if excused(i) {
				continue
			}
			d, k := countFamilies[family](line), line[len(line)-4]
			got, want := []float64{d.LogProb(k), d.CDF(k), d.Survival(k)}, line[len(line)-3:]
			e := disagreement(got, want)
			if !(e <= tolerance) {
				t.Errorf("%s%v at %v: got %v, %s has %v (%.2g)", family, d, k, got, source, want, e)
			}
			worst, cases = max(worst, e), cases+1
		}
		if cases == 0 {
			t.Errorf("%s has no case of %s", source, family)
		}
		t.Logf("%s against %s: %d of %d cases, worst error %.2g", family, source, cases, len(file[family]), worst)
	}
	never := func(int) bool { return false }
	check("R", "binomial", r, never)
	check("R", "skewed", r, never)
	for _, family := range []string{"negativebinomial", "betabinomial"} {
		check("mpmath", family, exact, never)
		check("R", family, r, func(i int) bool { // R is excused where it is itself inexact
			line := r[family][i]
			values := len(line) - 3
			e := disagreement(line[values:], exact[family][i][values:])
			if e > tolerance {
				t.Logf("R is off by %.2g for %s%v", e, family, line[:values])
			}
			return e > tolerance
		})
	}
}

func TestHypergeometricMatchesR(t *testing.T) {
	for _, line := range reference.Load(t, "testdata/r.txt")["hypergeometric"] {
		h := Hypergeometric{line[0], line[1], line[2]}
		reference.Check(t, fmt.Sprint(h, line[3]), h.LogProb(line[3]), line[4], tolerance)
	}
}

func TestNormalMatchesR(t *testing.T) {
	for _, line := range reference.Load(t, "testdata/r.txt")["normal"] {
		z := line[0]
		reference.Check(t, fmt.Sprint("CDF ", z), NormalCDF(z), line[1], 1e-12)
		reference.Check(t, fmt.Sprint("log survival ", z), NormalLogSurvival(z), line[2], 1e-12)
		reference.Check(t, fmt.Sprint("quantile of log ", z), 100-NormalQuantileLog(line[2]), 100+z, 1e-14)
		if z <= 0 {
			reference.Check(t, fmt.Sprint("quantile ", z), NormalQuantile(line[1]), z, 1e-14)
		}
	}
}

func TestContinuousMatchR(t *testing.T) {
	type continuous interface {
		CDF(x float64) float64
		Survival(x float64) float64
		LogSurvival(x float64) float64
		Quantile(p float64) float64
	}
	file := reference.Load(t, "testdata/r.txt")
	for family, build := range map[string]func(p []float64) continuous{
		"t":          func(p []float64) continuous { return StudentsT{p[0]} },
		"chisquared": func(p []float64) continuous { return ChiSquared{p[0]} },
		"f":          func(p []float64) continuous { return F{p[0], p[1]} },
	} {
		worst := 0.0
		for _, line := range file[family] {
			d, x, lower, upper := build(line), line[len(line)-3], line[len(line)-2], line[len(line)-1]
			if min(lower, upper) < smallestTail/10 {
				continue
			}
			got, want := []float64{d.CDF(x), d.Survival(x), math.Exp(d.LogSurvival(x))}, []float64{lower, upper, upper}
			if lower < 0.99 {
				got, want = append(got, d.Quantile(lower)), append(want, x)
			}
			if d, ok := d.(interface{ UpperQuantile(float64) float64 }); ok && upper < 0.99 {
				got, want = append(got, d.UpperQuantile(upper)), append(want, x)
			}
			reference.CheckAll(t, fmt.Sprint(family, line), got, want, tolerance)
			for i := range got {
				worst = max(worst, reference.Error(got[i], want[i]))
			}
		}
		t.Logf("%s against R: %d cases, worst error %.2g", family, len(file[family]), worst)
	}
}
