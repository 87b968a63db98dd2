package community

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
)

func wantInterval(t *testing.T, got Test, of string, estimate, variance, df float64) {
	t.Helper()
	margin := dist.StudentsT{DF: df}.Quantile(0.975) * math.Sqrt(variance)
	if got.EstimateOf != of || !near(got.Estimate, estimate, 1e-9) || !near(got.Low, estimate-margin, 1e-9) || !near(got.High, estimate+margin, 1e-9) {
		t.Errorf("%+v, want %s = %v ± %v", got, of, estimate, margin)
	}
}

func TestIntervalsAreTheFamiliarT(t *testing.T) {
	r := run(t, apart(changed(groups(8, 8), func(s *specimen) { s.subject %= 8 })), bySubject, Options{})
	differences := make([]float64, 8)
	for k := range differences {
		differences[k] = r.Simpson.Values[8+k] - r.Simpson.Values[k]
	}
	mean, variance := stat.MeanVariance(differences, nil)
	wantInterval(t, *r.Simpson.Test, "b vs a", mean, variance/8, 7)

	s := apart(groups(6, 6, 6))
	r = run(t, s, design.Spec{Formula: "group", References: map[string]string{"group": "c"}}, Options{})
	var means, variances [3]float64
	for g := range means {
		means[g], variances[g] = stat.MeanVariance(r.Shannon.Values[6*g:][:6], nil)
	}
	wantInterval(t, r.Shannon.Pairs[0], "a vs c", means[0]-means[2], (variances[0]+variances[2])/6, 10)
	if !math.IsNaN(r.Shannon.Test.Estimate) {
		t.Error("three groups were given one estimate")
	}

	r = ask(t, s, byGroup, design.Query{Contrasts: []string{"(a + b)/2 - c"}}, Options{})
	if len(r.Shannon.Pairs) != 1 || len(r.Permanova.Pairs) != 1 {
		t.Fatalf("%+v, want only the contrast", r.Shannon.Pairs)
	}
	got, estimate := r.Shannon.Pairs[0], (means[0]+means[1])/2-means[2]
	variance = (variances[0]/4 + variances[1]/4 + variances[2]) / 6
	wantInterval(t, got, got.Comparison, estimate, variance, 5*1.5*1.5/(1+2.0/16)) // Satterthwaite's for equal variances
	if !near(got.Statistic, estimate*estimate/variance, 1e-9) {
		t.Errorf("the statistic is %v, want t squared, %v", got.Statistic, estimate*estimate/variance)
	}
}

// The outcome is 2 for group b, plus 3·age², plus noise that is wider in b and shared within subjects.
func TestIntervalsCoverTheTruth(t *testing.T) {
	rng := random.Stream(15, 0)
	specimens := changed(repeated(groups(12, 6), func() int { return 1 + rng.IntN(4) }), func(s *specimen) { s.age = rng.Float64() })
	specimens[0].age, specimens[1].age = 0, 1
	for formula, truth := range map[string]float64{"poly(age, 2) + group": 2, "group + poly(age, 2)": 3} {
		q, err := design.Build(sheet(specimens), design.Spec{Formula: formula, Subject: "subject"}, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		c, misses := whole(q, q.Term), 0
		if parts, _ := partsOf(q); parts != nil {
			c = parts[0]
		}
		const tables = 1000
		for range tables {
			ofSubject, y := each(slices.Repeat([]int{0}, 18), func(int) float64 { return rng.NormFloat64() }), make(numbers, len(specimens))
			for j, s := range specimens {
				y[j] = 2*float64(s.group) + 3*s.age*s.age + (1+0.5*float64(s.group))*(ofSubject[s.subject]+rng.NormFloat64())
			}
			var test Test
			if err := c.estimate(t.Context(), y, &test); err != nil {
				t.Fatal(err)
			}
			if !(test.Low < truth && truth < test.High) {
				misses++
			}
		}
		if t.Log(formula, misses); misses < 0.02*tables || misses > 0.075*tables {
			t.Errorf("%s: %d of %d intervals miss", formula, misses, tables)
		}
	}
}
