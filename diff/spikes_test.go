package diff

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
)

func TestSpikeSizesAreUnbiased(t *testing.T) {
	for _, mean := range []float64{0.7, 1.5, 6, 99, 101} {
		root := 0.0
		for n := range 300 {
			root += distuv.Poisson{Lambda: mean}.Prob(float64(n)) / math.Cbrt(unbiasedSize(float64(n), mean)/mean)
		}
		if math.Abs(root-1) > 1e-4 {
			t.Errorf("at %g reads, the root of an amount is %g times what it should be", mean, root)
		}
	}
}

// Group b has a fifth of the depth, so a third of its samples have no read of the spike-in.
func TestSamplesWithoutASpikeReadStay(t *testing.T) {
	rng := random.Stream(5, 0)
	s := alternating(30, 400, func(i, j int) float64 {
		mean := 5 - 4*float64(j%2)
		if i > 0 {
			mean *= 30
		}
		return gammaPoisson(rng, mean, 0.05)
	})
	_, q, err := design.Apply(s, byGroup, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), s, q, Options{Baseline: Baseline{Kind: FeatureBaseline, Features: []string{"f0"}}})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Question.Samples) != 400 {
		t.Errorf("%d samples are left", len(result.Question.Samples))
	}
	if change := result.Comparisons[0].Estimates[1].Log2FoldChange; math.Abs(change) > 0.3 {
		t.Errorf("an unchanged feature changes by %g", change)
	}
}

func TestLoadsThatMayBeLogarithms(t *testing.T) {
	for _, c := range []struct {
		name   string
		values []float64
		want   bool
	}{
		{"qpcr", []float64{11.2, 12, 15.7, 33}, true},
		{"qpcr", []float64{4.5, 8.8, 10.2}, true},
		{"log10_ng", []float64{0.3, 1.2, 2.1}, true},
		{"ng", []float64{0.3, 1.2, 2.1}, false},
		{"billions", []float64{2.5, 8, 31}, false},
		{"cell_ct", []float64{8e9, 9e9}, false},
		{"bacteria", []float64{10, 10}, false},
	} {
		if got := mayBeLogarithms(c.name, c.values); got != c.want {
			t.Errorf("%s %v: %v", c.name, c.values, got)
		}
	}
}
