package scoretest

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
)

// quantiles fills a histogram with n evenly spaced quantiles of |t|.
func quantiles(df float64, n int) *histogram {
	var h histogram
	for i := range n {
		h.add(dist.StudentsT{DF: df}.Quantile((float64(i) + 0.5) / float64(2*n)))
	}
	return &h
}

func TestTailFollowsTheRearrangements(t *testing.T) {
	const nominalDF = 20
	for _, df := range []float64{nominalDF, 4} {
		tail := fitTail(quantiles(df, 20_000), nominalDF)
		for _, p := range []float64{0.5, 0.05, 1e-3, 1e-4} {
			near(t, "log p", math.Log(tail.p(dist.StudentsT{DF: df}.Quantile(p/2), nominalDF)), math.Log(p), 0.25)
		}
		// Far beyond the data, it may be cautious but not bold.
		if p := tail.p(dist.StudentsT{DF: df}.Quantile(1e-6/2), nominalDF); p < 0.5e-6 {
			t.Errorf("df %v: p = %g where it is 1e-6", df, p)
		}
	}
}

func TestPFallsStrictlyWithTheStatistic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h histogram
		for _, v := range rapid.SliceOfN(rapid.Float64Range(0, 50), 0, 400).Draw(t, "null") {
			h.add(v)
		}
		tail, previous := fitTail(&h, 8), 1.0
		for statistic := 0.5; statistic < 1e4; statistic *= 1.3 {
			p := tail.p(statistic, 8)
			if !(p > 0 && p <= previous) || statistic > 60 && p == previous {
				t.Fatalf("p = %g at %g, after %g", p, statistic, previous)
			}
			previous = p
		}
	})
}

func TestTypicalChangeIgnoresAChangedThird(t *testing.T) {
	rng := random.Stream(1, 0)
	changes := make([]float64, 600)
	for i := range changes {
		if changes[i] = 0.7 + 0.2*rng.NormFloat64(); i%3 == 0 {
			changes[i] -= 2
		}
	}
	if mean := stat.Mean(changes, nil); mean > 0.2 {
		t.Fatalf("the changed third does not move the mean: %v", mean)
	}
	got, _ := typicalChange(changes, slices.Repeat([]float64{0.04}, len(changes)))
	near(t, "typical change", got, 0.7, 0.03)
}

func TestVariancePriorRecoversItsParameters(t *testing.T) {
	const priorDF, df = 6, 4
	rng := random.Stream(2, 0)
	chiSquared := func(df int) (mean float64) {
		for range df {
			z := rng.NormFloat64()
			mean += z * z / float64(df)
		}
		return mean
	}
	abundance, variances := make([]float64, 8000), make([]float64, 8000)
	for i := range variances {
		abundance[i] = 6 * rng.Float64()
		variances[i] = math.Exp(-abundance[i]/2) / chiSquared(priorDF) * chiSquared(df)
	}
	prior := fitVariancePrior(abundance, variances, df)
	near(t, "prior df", prior.DF, priorDF, 0.7)
	near(t, "log scale", math.Log(prior.scale(4)), -2, 0.06)
}
