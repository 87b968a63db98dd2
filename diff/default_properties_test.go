package diff

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// Property tests draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

// varied is a small sparse study with three arms, a number, and pairs within the arms.
func varied(seed uint64) *study.Study {
	rng := random.Stream(seed, 0)
	s := alternating(40, 18, func(i, j int) float64 {
		return gammaPoisson(rng, math.Pow(2, float64(i%9))*float64(1+j%4)*math.Pow(6, float64(i%7/6*(j%2))), 1)
	})
	return with(with(s, "arm", func(j int) any { return string(rune('x' + j/2%3)) }), "dose", func(int) any { return rng.Float64() })
}

// alike fails unless got has the p-values of want, and its fold changes times scale.
func alike(r failer, got, want Comparison, scale float64) {
	r.Helper()
	near := func(a, b, unit float64) bool { return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-4*unit }
	for i, w := range want.Estimates {
		g := got.Estimates[i]
		low, high, width := min(g.CILow/scale, g.CIHigh/scale), max(g.CILow/scale, g.CIHigh/scale), w.CIHigh-w.CILow
		if !near(g.P, w.P, w.P) || !near(g.Q, w.Q, w.Q) || !near(g.Log2FoldChange/scale, w.Log2FoldChange, width) ||
			!near(low, w.CILow, width) || !near(high, w.CIHigh, width) {
			r.Fatal(fmt.Sprintf("%s, feature %d: %+v, want %+v times %g", want.Label, i, g, w, scale))
		}
	}
}

var (
	anySeed    = rapid.Uint64()
	anyTest    = rapid.SampledFrom([]string{DefaultMethod, "prevalence"})
	anySubject = rapid.SampledFrom([]string{"", "pair"})
)

// sometimes runs a property on a few cases, since each is a whole analysis.
func sometimes(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	checks := flag.Lookup("rapid.checks").Value
	defer func(usual string) { _ = checks.Set(usual) }(checks.String())
	if err := checks.Set("8"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

func TestDefaultIgnoresANumbersUnitAndOrigin(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		s, opts := varied(anySeed.Draw(r, "seed")), Options{Method: anyTest.Draw(r, "method")}
		spec := design.Spec{Formula: rapid.SampledFrom([]string{"group + dose", "group * dose", "dose + group"}).Draw(r, "formula"), Subject: anySubject.Draw(r, "subject")}
		unit := rapid.SampledFrom([]float64{1e-9, 1e-3, 1e6}).Draw(r, "unit")
		doses, _ := s.Metadata().Column("dose")
		moved := with(s, "dose", func(j int) any {
			var dose float64
			if _, err := fmt.Sscan(doses.Values[j], &dose); err != nil {
				r.Fatal(err)
			}
			return (dose + 2000) * unit
		})
		scale := 1 / unit
		if spec.Formula == "dose + group" {
			scale = 1
		}
		alike(r, runAll(r, moved, spec, opts)[0], runAll(r, s, spec, opts)[0], scale)
	})
}

func TestDefaultIgnoresTheReferenceLevel(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		s, opts := varied(anySeed.Draw(r, "seed")), Options{Method: anyTest.Draw(r, "method")}
		spec := design.Spec{Formula: rapid.SampledFrom([]string{"arm", "dose + group + arm", "group * arm"}).Draw(r, "formula"), Subject: anySubject.Draw(r, "subject")}
		want := runAll(r, s, spec, opts)
		spec.References = map[string]string{"arm": "y"}
		got := runAll(r, s, spec, opts)
		alike(r, got[0], want[0], 1)
		alike(r, got[1], want[1], -1) // x against y, and y against x
	})
}

func TestDefaultIgnoresThreadsAndOrder(t *testing.T) {
	sometimes(t, func(r *rapid.T) {
		s, method := varied(anySeed.Draw(r, "seed")), anyTest.Draw(r, "method")
		spec := design.Spec{Formula: "dose + arm", Subject: anySubject.Draw(r, "subject")}
		want := runAll(r, s, spec, Options{Method: method, Threads: 1})
		dense := make([][]float64, len(s.Counts().Rows()))
		for i, row := range s.Counts().Rows() {
			dense[i] = make([]float64, len(s.Counts().Samples()))
			row.Dense(dense[i])
			slices.Reverse(dense[i])
		}
		slices.Reverse(dense)
		features, samples := slices.Clone(s.Counts().Features()), slices.Clone(s.Counts().Samples())
		slices.Reverse(features)
		slices.Reverse(samples)
		s = studytest.Join(studytest.Reads(features, samples, dense), s.Metadata())
		for k, got := range runAll(r, s, spec, Options{Method: method, Threads: 3}) {
			if slices.Reverse(got.Estimates); fmt.Sprint(got.Estimates) != fmt.Sprint(want[k].Estimates) {
				r.Fatalf("%s differs in reverse order on three threads:\n%v\n%v", got.Label, got.Estimates, want[k].Estimates)
			}
		}
	})
}

func TestBothWaysOfWritingPairsAgree(t *testing.T) {
	s := plantedStudy(100, 12, 4, 0.2)
	used, q, err := design.Apply(s, design.Spec{Formula: "pair + group"}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	asTerm, err := Run(t.Context(), used, q, Options{})
	if err != nil || fmt.Sprint(asTerm.Comparisons[0]) != fmt.Sprint(runDefault(t, s, byPair)) {
		t.Errorf("they differ, or there is the error %v", err)
	}
}

// Whatever the counts, a design that can be built is tested, and a tested feature has finite values that agree.
func TestDefaultGivesCoherentValuesOnAnyTable(t *testing.T) {
	tested := 0
	rapid.Check(t, func(r *rapid.T) {
		counts := rapid.SampledFrom([]float64{0, 0, 0, 1, 1, 2, 7, 300, 1e6, 9e12})
		s := alternating(rapid.IntRange(1, 8).Draw(r, "features"), rapid.IntRange(4, 9).Draw(r, "samples"), func(int, int) float64 { return counts.Draw(r, "count") })
		s = with(s, "dose", func(j int) any { return math.Sqrt(float64(j)) })
		s, q, err := design.Apply(s, rapid.SampledFrom([]design.Spec{byGroup, byPair, {Formula: "pair + group"}, {Formula: "group + dose"}}).Draw(r, "design"), design.Query{})
		if err != nil {
			return // too few samples have reads
		}
		result, err := Run(t.Context(), s, q, Options{Method: anyTest.Draw(r, "method"), Threads: 1})
		if errors.Is(err, errNoReplicates) && q.Repeated().Subjects != nil {
			return
		} else if err != nil {
			r.Fatal(err)
		}
		for _, e := range result.Comparisons[0].Estimates {
			if e.Status == StatusTooRare || e.Status == StatusEverywhere {
				continue
			}
			tested++
			finite := !math.IsInf(e.CIHigh-e.CILow, 0) && !math.IsNaN(e.Shrunken+e.Statistic)
			if !finite || !(0 < e.P && e.P <= e.Q && e.Q <= 1) || !(e.CILow < e.Log2FoldChange && e.Log2FoldChange < e.CIHigh) || covers(e, 0) == (e.P < 0.05) {
				r.Fatalf("%+v", e)
			}
		}
	})
	if tested < 100 {
		t.Errorf("only %d features were tested", tested)
	}
}

// The expected odds ratios are R's: glm(seen ~ group, binomial), and with dose before group. testdata/prevalence.R prints them.
func TestPrevalenceGivesTheOddsRatioOfALogisticRegression(t *testing.T) {
	s := with(alternating(3, 40, func(i, j int) float64 {
		switch {
		case i == 0 && (j*j/7)%(2+3*(j%2)) == 0:
			return 1
		case i == 0:
			return 0
		}
		return 1e9
	}), "dose", func(j int) any { return float64(j*j%23) + 0.5 })
	for formula, want := range map[string]float64{"group": 0.1836735, "dose + group": 0.1842705} {
		c := runAll(t, s, design.Spec{Formula: formula}, Options{Method: "prevalence"})[0]
		if got := math.Exp2(c.Estimates[0].Log2FoldChange); math.Abs(got/want-1) > 0.01 || c.Estimates[1].Status != StatusEverywhere {
			t.Errorf("%s: odds ratio %g, want %g; a feature in every sample is %s", formula, got, want, c.Estimates[1].Status)
		}
	}
}

// In a study of this size, the zeros of like samples are pooled.
func TestPooledZerosIgnoreUnitsReferenceThreadsAndOrder(t *testing.T) {
	const features, samples = 60, 900
	rng := random.Stream(1, 0)
	counts, doses := make([]float64, features*samples), make([]float64, samples)
	for k := range counts {
		counts[k], doses[k%samples] = gammaPoisson(rng, []float64{500, 1}[k/samples%2], []float64{0.1, 60}[k/samples%2]), rng.Float64()
	}
	s := with(alternating(features, samples, func(i, j int) float64 { return counts[i*samples+j] }), "dose", func(j int) any { return doses[j] })
	spec := design.Spec{Formula: "dose + group"}
	want := runAll(t, s, spec, Options{Threads: 1})[0]

	alike(t, runAll(t, with(s, "dose", func(j int) any { return 7 - 1e3*doses[j] }), spec, Options{})[0], want, 1)
	alike(t, runAll(t, s, design.Spec{Formula: spec.Formula, References: map[string]string{"group": "b"}}, Options{})[0], want, -1)

	backwards := index.All(samples)
	slices.Reverse(backwards)
	turned := studytest.Must(s.Counts().Copies(index.Pick(s.Counts().Samples(), backwards), backwards))
	if got := runAll(t, studytest.Join(turned, s.Metadata()), spec, Options{Threads: 3})[0]; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("with the samples backwards: %v, want %v", got, want)
	}
}
