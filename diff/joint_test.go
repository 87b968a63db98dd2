package diff

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
)

// A tenth of the features are three times as high in group b at the start, and level with a by the end.
func TestAJointTestFindsAGapThatCloses(t *testing.T) {
	rng, month := random.Stream(33, 0), func(j int) float64 { return float64(j / 2 % 13) }
	s := alternating(200, 156, func(i, j int) float64 {
		return gammaPoisson(rng, 100*math.Pow(3, float64(i%10/9*(j%2))*(1-month(j)/12)), 0.3)
	})
	s = with(s, "month", func(j int) any { return month(j) })
	q := studytest.Must(design.Build(s.Metadata(), design.Spec{Formula: "group * ns(month, 5)"}, design.Query{Term: "group"}))
	c := studytest.Must(Run(t.Context(), s, q, Options{})).Comparisons
	if hits := c[0].Hits(0.05); len(hits) < 17 || len(hits) > 23 {
		t.Errorf("%s has the hits %v", c[0].Label, hits)
	}
	var gaps [3]float64
	for i, e := range c[0].Estimates {
		for k := range gaps {
			gap := c[k+1].Estimates[i]
			if gaps[k] += gap.Log2FoldChange * float64(i%10/9) / 20; e.P > 6*gap.P*(1+1e-9) {
				t.Fatalf("feature %d has p = %g in %s, but %g overall", i, gap.P, c[k+1].Label, e.P)
			}
		}
	}
	for k, want := range []float64{math.Log2(3), math.Log2(3) / 2, 0} {
		if math.Abs(gaps[k]-want) > 0.25 {
			t.Errorf("%s: %.2f, want %.2f", c[k+1].Label, gaps[k], want)
		}
	}
}
