package model

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func column[T any](name string, values []T) study.Column {
	return study.Column{Name: name, Values: strings.Fields(strings.Trim(fmt.Sprint(values), "[]"))}
}

func withCovariates(t *testing.T) reference.File {
	t.Helper()
	r := reference.Load(t, "testdata/r.txt")
	maps.Copy(r, reference.Load(t, "testdata/covariates.txt"))
	return r
}

func fitFormula(t *testing.T, counts *study.Counts, sizes []float64, sharing Sharing, spec design.Spec, columns ...study.Column) *Model {
	t.Helper()
	s := studytest.Join(counts, &study.Metadata{Samples: counts.Samples(), Columns: columns})
	c, err := studytest.Must(design.New(s, spec)).Conditions("")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Fit(t.Context(), s, sizes, Options{Conditions: c.Groups, Covariates: c.Covariates, Sharing: sharing})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCovariatesMatchEdgeR(t *testing.T) {
	r := withCovariates(t)
	for _, formula := range []string{"~batch+age+group", "~batch+age*group"} {
		for _, want := range r[formula][:20] {
			// Alone in its table a feature is its own trend, so its means are at its raw dispersion.
			m := fitFormula(t, reference.Counts(r["counts"][int(want[0]):][:1]), r["sizes"][0], Pooled, design.Spec{Formula: formula},
				column("batch", r["batch"][0]), column("age", r["age"][0]), column("group", halves(16).Index))
			a, b := m.Conditions[0], m.Conditions[1]
			reference.CheckAll(t, formula, []float64{a.Dispersions.Raw[0], a.Mean[0], b.Mean[0]}, want[1:], 5e-4)
		}
	}
}

func TestUnitsReferencesAndOrderChangeNothing(t *testing.T) {
	r := withCovariates(t)
	rows, sizes, batch, age, group := r["counts"], r["sizes"][0], r["batch"][0], r["age"][0], halves(16).Index
	for i := range 40 { // sparse features, some absent from a batch or a group
		for j := range rows[i] {
			if (j*j+i)%(2+i%9) != 0 {
				rows[i][j] = 0
			}
		}
	}
	fit := func(counts *study.Counts, spec design.Spec) (estimates [][]float64) {
		spec.Formula = "batch + age*group"
		for _, c := range fitFormula(t, counts, sizes, PerCondition, spec, column("batch", batch), column("age", age), column("group", group)).Conditions {
			estimates = append(estimates, c.Mean, c.Dispersions.Shrunken)
		}
		return estimates
	}
	first := reference.Counts(rows)
	want := fit(first, design.Spec{})

	features, samples := slices.Clone(first.Features()), slices.Clone(first.Samples())
	for _, values := range append([][]float64{sizes, batch, age}, rows...) {
		slices.Reverse(values)
	}
	slices.Reverse(rows)
	slices.Reverse(features)
	slices.Reverse(samples)
	slices.Reverse(group)
	for j := range age {
		age[j] = 1e9 - 365.25*age[j]
	}
	got := fit(studytest.Reads(features, samples, rows), design.Spec{References: map[string]string{"batch": "3", "group": "1"}})
	for k, values := range got {
		slices.Reverse(values)
		for i, value := range values {
			if other := want[(k+2)%4][i]; reference.Error(value, other) > 1e-6 && !(math.Abs(value-other) < 1e-9) {
				t.Errorf("estimate %d of %v: %g, and before %g", k, rows[len(rows)-1-i], value, other)
			}
		}
	}
}

func TestABatchWithoutReadsLeavesTheDispersion(t *testing.T) {
	counts, ones := []float64{0, 0, 300, 0, 0, 1, 0, 0, 9, 0}, slices.Repeat([]float64{1}, 16)
	want := mustFit(t, [][]float64{counts}, ones[:10], Options{}).Conditions[0].Dispersions.Raw[0]
	m := fitFormula(t, reference.Counts([][]float64{append(counts, 0, 0, 0, 0, 0, 0), slices.Repeat([]float64{5}, 16)}), ones, Blind, design.Spec{Formula: "batch + group"},
		column("batch", strings.Split("aaaaaaaaaabbccdd", "")), column("group", strings.Split("xxxxxxxxxxxyxyxy", "")))
	reference.Check(t, "dispersion", m.Conditions[0].Dispersions.Raw[0], want, 2e-3)
	reference.Check(t, "mean of a condition without reads", m.Conditions[1].Mean[0], 0, 0)
}

func TestAFeatureTooRareForTheCovariatesTakesTheTrend(t *testing.T) {
	counts := reference.Counts([][]float64{{0, 0, 0, 12, 0, 0, 0, 0}, {5, 50, 9, 20, 3, 70, 11, 8}})
	m := fitFormula(t, counts, slices.Repeat([]float64{1}, 8), Pooled, design.Spec{Formula: "age + dose"},
		column("age", []int{1, 9, 2, 5, 8, 3, 7, 4}), column("dose", []int{1, 2, 8, 5, 9, 4, 6, 3}))
	d := m.Conditions[0].Dispersions
	reference.CheckAll(t, "raw and shrunken", []float64{d.Raw[0], d.Shrunken[0]}, []float64{math.NaN(), d.Raw[1]}, 0)
}

func TestPairsTakeThePooledDispersion(t *testing.T) {
	counts, ones := reference.Counts([][]float64{{10, 1000, 100, 21, 1990, 200}}), slices.Repeat([]float64{1}, 6)
	m := fitFormula(t, counts, ones, PerCondition, design.Spec{Formula: "patient + tissue"},
		column("patient", strings.Split("abcabc", "")), column("tissue", halves(6).Index))
	a, b := m.Conditions[0], m.Conditions[1]
	reference.CheckAll(t, "means", []float64{a.Mean[0], b.Mean[0]}, []float64{370, 737}, 0.001) // each tissue's mean over the patients
	if a.Dispersions != b.Dispersions || a.Dispersions.Raw[0] != 0 || len(m.Notes) != 2 {
		t.Errorf("dispersion %g, notes %v", a.Dispersions.Raw[0], m.Notes)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	good, ones := reference.Counts([][]float64{{1, 20, 3, 40}}), []float64{1, 1, 1, 1}
	fit := func(counts *study.Counts, sizes []float64, covariates ...[]float64) error {
		_, err := Fit(t.Context(), study.New(counts), sizes, Options{Conditions: halves(4), Covariates: covariates})
		return err
	}
	shares := studytest.Must(good.Values().As(study.Proportions))
	_, negative := Means(t.Context(), good, ones, []float64{-1}, 1)
	_, short := NewMoments(good, ones[:2], nil).Trend(Local)
	for cause, err := range map[string]error{
		"size factor 0": fit(good, []float64{1, 0, 1, 1}),
		"covariate 1":   fit(good, ones, ones[:3]), "covariate 2": fit(good, ones, ones, []float64{1, math.NaN(), 1, 1}),
		"told apart": fit(good, ones, []float64{-1, -1, 1, 1}), "dispersion -1": negative, "2 size factors": short,
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want one with %q", err, cause)
		}
	}
	if err := fit(shares, ones); !errors.Is(err, ErrProportions) {
		t.Errorf("proportions: error %v", err)
	}
}

// BenchmarkFit has a twentieth of the features of a large study.
func BenchmarkFit(b *testing.B) {
	const samples = 1000
	sizes, covariates := make([]float64, samples), [][]float64{make([]float64, samples), make([]float64, samples)}
	for j := range sizes {
		sizes[j], covariates[0][j], covariates[1][j] = 0.5+float64(j%11)/10, float64(j%2)-0.5, float64(j%41-20)
	}
	rows, _ := simulate(sizes, func(int) float64 { return 0.3 })
	counts := reference.Counts(rows)
	for _, k := range []int{0, 2} {
		b.Run(fmt.Sprint(k, " covariates"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Fit(b.Context(), study.New(counts), sizes, Options{Conditions: halves(samples), Covariates: covariates[:k], Sharing: Pooled, Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
