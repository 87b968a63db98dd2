package community

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

// The values here come from testdata/reference.R.

func referenceStudy(t *testing.T) *study.Study {
	t.Helper()
	loaded, err := format.Load(t.Context(), format.Request{Tables: []string{"testdata/counts.tsv"}, Metadata: "testdata/samples.tsv"})
	if err != nil {
		t.Fatal(err)
	}
	return loaded.Study
}

func agrees(t *testing.T, name string, tolerance float64, got ...float64) {
	t.Helper()
	var text []byte
	for _, file := range []string{"testdata/reference.tsv", "testdata/unifrac.tsv", "testdata/dbrda.tsv"} {
		more, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, more...)
	}
	_, line, _ := strings.Cut("\n"+string(text), "\n"+name+"\t")
	line, _, _ = strings.Cut(line, "\n")
	cells := strings.Fields(line)
	if len(cells) != len(got) {
		t.Fatalf("%s: %d values, want %d", name, len(got), len(cells))
	}
	for k, cell := range cells {
		if want, err := strconv.ParseFloat(cell, 64); err != nil || !near(got[k], want, tolerance) {
			t.Errorf("%s[%d] = %v, want %s", name, k, got[k], cell)
		}
	}
}

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func run(t testing.TB, s *study.Study, spec design.Spec, opts Options) *Result {
	t.Helper()
	return ask(t, s, spec, design.Query{}, opts)
}

func ask(t testing.TB, s *study.Study, spec design.Spec, query design.Query, opts Options) *Result {
	t.Helper()
	s, q, err := design.Apply(s, spec, query)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func each[T any](items []T, value func(T) float64) (values []float64) {
	for _, item := range items {
		values = append(values, value(item))
	}
	return values
}

func TestAgreesWithVegan(t *testing.T) {
	const exact = 1e-9
	s := referenceStudy(t)
	for _, distance := range []Distance{ProportionBrayCurtis, Aitchison} {
		name, opts := string(distance)+" ", Options{Distance: distance, Permutations: 9}

		r := run(t, s, design.Spec{Formula: "batch + age + group"}, opts)
		p := r.Permanova
		agrees(t, name+"distances", exact, r.Distances.matrix.row(2)...)
		sums := each(p.Terms, func(t Test) float64 { return t.SumOfSquares })
		agrees(t, name+"sums", exact, append(sums, p.ResidualSumOfSquares, p.TotalSumOfSquares)...)
		agrees(t, name+"r2", exact, each(p.Terms, func(t Test) float64 { return t.R2 })...)
		agrees(t, name+"f", exact, each(p.Terms, func(t Test) float64 { return t.ClassicalF })...)
		agrees(t, name+"c vs b", exact, p.Pairs[2].SumOfSquares, p.Pairs[2].R2, p.Pairs[2].ClassicalF)

		agrees(t, name+"eigenvalues", exact, each(r.Axes, func(a Axis) float64 { return a.Eigenvalue })...)
		agrees(t, name+"shares", exact, each(r.Axes, func(a Axis) float64 { return a.Share })...)
		agrees(t, name+"axis 2", exact, each(r.Axes[1].Coordinates, math.Abs)...)
		agrees(t, name+"depth correlation", exact, math.Abs(r.Axes[1].DepthCorrelation))

		p = run(t, s, design.Spec{Formula: "group * age"}, opts).Permanova
		agrees(t, name+"interaction", exact, p.Tested.SumOfSquares, p.Tested.ClassicalF)

		r = run(t, s, design.Spec{Formula: "group"}, opts)
		agrees(t, name+"f2", exact, r.Permanova.Tested.Statistic)
		agrees(t, name+"dispersion", exact, r.Dispersion.Test.SumOfSquares, r.Dispersion.Test.ClassicalF)
		agrees(t, name+"to centre", exact, r.Dispersion.Values...)
	}
}

func TestDiversityIsTheExactExpectation(t *testing.T) {
	r := run(t, referenceStudy(t), design.Spec{Formula: "group"}, Options{Permutations: 9})
	agrees(t, "richness", 1e-9, r.Richness.Values...)
	agrees(t, "shannon", 1e-9, r.Shannon.Values...)
	agrees(t, "welch", 1e-9, r.Richness.Pairs[0].Statistic)
}

func TestRarefiedDistancesAgreeWithVegan(t *testing.T) {
	s := referenceStudy(t)
	for _, distance := range []Distance{RarefiedBrayCurtis, RarefiedJaccard} {
		r, err := Run(t.Context(), s, nil, Options{Distance: distance, Rarefactions: 1000})
		if err != nil {
			t.Fatal(err)
		}
		agrees(t, string(distance), 0.01, r.Distances.matrix.row(2)...)
	}
}
