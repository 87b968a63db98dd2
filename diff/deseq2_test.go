package diff

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// deseq2Case reads a table of testdata/deseq2/reference.R, and DESeq2's results by test.
func deseq2Case(t testing.TB, name string) (methodCase, map[string][]Estimate) {
	t.Helper()
	stem := "testdata/deseq2/" + name
	loaded, err := format.Load(t.Context(), format.Request{Tables: []string{stem + ".counts.tsv.gz"}, Metadata: stem + ".samples.tsv.gz"})
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(stem + ".expected.tsv.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	expected := map[string][]Estimate{}
	lines := bufio.NewScanner(text)
	for lines.Scan(); lines.Scan(); {
		cells := strings.Split(strings.ReplaceAll(lines.Text(), "NA", "NaN"), "\t")
		var v [4]float64
		for k := range v {
			if v[k], err = strconv.ParseFloat(cells[k+1], 64); err != nil {
				t.Fatal(err)
			}
		}
		expected[cells[0]] = append(expected[cells[0]], Estimate{Log2FoldChange: v[0], CIHigh: v[0] + 1.959964*v[1], P: v[2], Q: v[3]})
	}
	return methodCase{loaded.Study.Counts(), loaded.Study.Metadata()}, expected
}

// agreeWithDESeq2 wants each quantity to agree for 99% of features, and the same hits but for 1%.
func agreeWithDESeq2(t *testing.T, c Comparison, want []Estimate) {
	t.Helper()
	if len(c.Estimates) != len(want) {
		t.Fatalf("%s: %d estimates, want %d", c.Label, len(c.Estimates), len(want))
	}
	misses := map[string][]int{}
	both, either := 0, 0
	for i, e := range c.Estimates {
		w := want[i]
		compare := func(quantity string, got, want, tolerance float64) {
			if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
				misses[quantity] = append(misses[quantity], i)
			}
		}
		if !c.Overall {
			compare("fold change", e.Log2FoldChange, w.Log2FoldChange, 1e-3)
			if w.P != 1 {
				compare("interval", (e.CIHigh-e.Log2FoldChange)/(w.CIHigh-w.Log2FoldChange), w.CIHigh/w.CIHigh, 0.01)
			}
		}
		compare("p", math.Log(e.P), math.Log(w.P), 0.01*(1-math.Log(w.P)))
		compare("q", math.Log(e.Q), math.Log(w.Q), 0.02*(1-math.Log(w.Q)))
		if e.Q < 0.05 || w.Q < 0.05 {
			if either++; e.Q < 0.05 && w.Q < 0.05 {
				both++
			}
		}
		if math.IsNaN(e.Q) && (e.Status == StatusOK || e.Status == StatusAbsentInGroup) {
			t.Errorf("%s, feature %d: no q-value, and no reason why", c.Label, i)
		}
	}
	for quantity, features := range misses {
		if i := features[0]; 100*len(features) > len(want) {
			t.Errorf("%s: %s differs for %d features, such as %d: got %+v, want %+v", c.Label, quantity, len(features), i, c.Estimates[i], want[i])
		}
	}
	if both == 0 || 100*both < 99*either {
		t.Errorf("%s: %d hits shared of %d", c.Label, both, either)
	}
}

func TestDESeq2AgreesWithR(t *testing.T) {
	for _, c := range []struct{ name, formula, note string }{
		{"two-groups", "group", "0 refitted with those counts replaced, 17 left without a p-value"},
		{"covariate", "x + group", "median of ratios"},
		{"rising-trend", "group", "local regression"},
		{"sparse", "group", "60 refitted"},
		{"blooms", "group", "positive counts"},
		{"sparse-covariate", "x + group", "positive counts"},
	} {
		t.Run(c.name, func(t *testing.T) {
			table, want := deseq2Case(t, c.name)
			wald := table.run(t, "deseq2", design.Spec{Formula: c.formula})
			agreeWithDESeq2(t, wald.Comparisons[0], want["b vs a"])
			agreeWithDESeq2(t, table.run(t, "deseq2-lrt", design.Spec{Formula: c.formula}).Comparisons[0], want["LRT"])
			if notes := note.Text(wald.Notes); !strings.Contains(notes, c.note) {
				t.Errorf("no %q in the notes:\n%s", c.note, notes)
			}
		})
	}
}

func TestDESeq2AgreesWithROnThreeGroups(t *testing.T) {
	table, want := deseq2Case(t, "three-groups")
	comparisons := table.ask(t, "deseq2", design.Spec{Formula: "group"}, design.Query{AllPairs: true}).Comparisons
	if len(comparisons) != 4 || !comparisons[0].Overall {
		t.Fatalf("got %d comparisons, want an overall test and three pairs", len(comparisons))
	}
	agreeWithDESeq2(t, comparisons[0], want["LRT"])
	for _, c := range comparisons[1:] {
		agreeWithDESeq2(t, c, want[c.Label])
	}
}

func TestDESeq2IgnoresTheThreadCount(t *testing.T) {
	table, _ := deseq2Case(t, "three-groups")
	q := table.design(t, design.Spec{Formula: "group"})
	var printed []string
	for _, threads := range []int{1, 5} {
		result, err := Run(t.Context(), study.New(table.counts), q, Options{Method: "deseq2", Threads: threads})
		if err != nil {
			t.Fatal(err)
		}
		printed = append(printed, fmt.Sprint(result.Comparisons, result.SizeFactors, result.Notes))
	}
	if printed[0] != printed[1] {
		t.Error("five threads give another result than one")
	}
}

// A year as covariate puts the intercept far from 0, which must not move the fold change.
func TestDESeq2IsIndifferentToACovariatesOrigin(t *testing.T) {
	table, want := deseq2Case(t, "covariate")
	q := table.design(t, design.Spec{Formula: "x + group"})
	for j := range q.Samples {
		q.Matrix.Set(j, 1, q.Matrix.At(j, 1)+2020)
	}
	result, err := Run(t.Context(), study.New(table.counts), q, Options{Method: "deseq2"})
	if err != nil {
		t.Fatal(err)
	}
	agreeWithDESeq2(t, result.Comparisons[0], want["b vs a"])
}

// With so few replicates DESeq2's prior comes from a simulation, whose noise can
// move the filter's threshold. So q-values are not compared.
func TestDESeq2AgreesWithROnTwoReplicates(t *testing.T) {
	table, want := deseq2Case(t, "two-replicates")
	for i, e := range table.run(t, "deseq2", design.Spec{Formula: "group"}).Comparisons[0].Estimates {
		w := want["b vs a"][i]
		if math.IsNaN(e.P) != math.IsNaN(w.P) || math.Abs(e.Log2FoldChange-w.Log2FoldChange) > 0.01 || math.Abs(e.P-w.P) > 0.01 {
			t.Errorf("feature %d: got %+v, want %+v", i, e, w)
		}
	}
}

func TestDESeq2OnAwkwardTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		samples := 2 * (3 + rng.IntN(8))
		rows := [][]float64{slices.Repeat([]float64{9}, samples), make([]float64, samples), make([]float64, samples)}
		rows[2][0] = math.Pow(10, float64(rng.IntN(13)))
		for range rng.IntN(12) {
			feature := dist.NegativeBinomial{Mu: math.Pow(10, 10*rng.Float64()-1), Phi: math.Pow(10, 5*rng.Float64()-3)}
			row := make([]float64, samples)
			for j := range row {
				row[j] = feature.Rand(rng)
			}
			rows = append(rows, row)
		}
		table := twoGroupCase(rows...)
		q := table.design(t, design.Spec{Formula: []string{"group", "dose + group", "group + trio", "pair + group", "dose"}[trial%5]})
		result, err := Run(t.Context(), study.New(table.counts), q, Options{Method: []string{"deseq2", "deseq2-lrt"}[trial%2]})
		if err != nil {
			if !strings.Contains(err.Error(), "no dispersion trend") {
				t.Errorf("trial %d: %v", trial, err)
			}
			continue
		}
		for _, c := range result.Comparisons {
			for i, e := range c.Estimates {
				noP := e.Status == StatusTooRare || e.Status == StatusOutlier || e.Status == StatusNotConverged && math.IsNaN(e.P)
				if noP != math.IsNaN(e.P) || e.P < 0 || e.P > 1 || e.Q < e.P*0.999 || math.IsInf(e.CIHigh, 0) || i == 1 && e.Status != StatusTooRare {
					t.Errorf("trial %d, %s, counts %v: %+v", trial, c.Label, rows[i], e)
				}
			}
		}
	}
}

func TestDESeq2Refusals(t *testing.T) {
	table := twoGroupCase([]float64{5, 5, 5, 5, 5, 5}, []float64{8, 8, 8, 8, 8, 8})
	for want, spec := range map[string]design.Spec{
		"add pair to the formula": {Formula: "group", Subject: "pair"},
		"no dispersion trend":     {Formula: "group"},
	} {
		if _, err := Run(t.Context(), study.New(table.counts), table.design(t, spec), Options{Method: "deseq2"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, study.New(table.counts), table.design(t, design.Spec{Formula: "group"}), Options{Method: "deseq2"}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}
