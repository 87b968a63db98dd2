package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/simulate"
)

// The expected clusters come from testdata/pam.R, numbered by first appearance.
func TestPAMAgreesWithR(t *testing.T) {
	x := func(i int) float64 { return float64(i*i*7%31) + float64(i)/10 }
	y := func(i int) float64 { return float64(i * 11 % 17) }
	for k, want := range map[int]string{2: "001011001010100110011101001101", 3: "012122110120210220121202102202"} {
		var order []int
		var got strings.Builder
		for _, cluster := range partitionAroundMedoids(30, k, func(i, j int) float64 { return math.Hypot(x(i)-x(j), y(i)-y(j)) }) {
			if !slices.Contains(order, cluster) {
				order = append(order, cluster)
			}
			got.WriteString(strconv.Itoa(slices.Index(order, cluster)))
		}
		if got.String() != want {
			t.Errorf("k = %d: %s, want %s", k, &got, want)
		}
	}
}

// The vectors are those of the paper's figure of its design.
func TestMixAsPublished(t *testing.T) {
	a, b := []float64{191, 163, 173, 0, 0, 0}, []float64{0, 0, 0, 357, 899, 307}
	got := slices.Concat(mix(a, b, 10), mix(b, a, 10))
	if want := []float64{191, 163, 173, 12, 30, 10, 57, 48, 51, 357, 899, 307}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestJudgeCalls(t *testing.T) {
	got := judgeCalls([]float64{0.01, 0.5, 0.02, math.NaN(), 1, 0.3}, []int{0, 1})
	if want := []float64{power: 0.5, falseDiscoveryRate: 0.5, paperAUC: 0.625, paperFalsePositive: 1.0 / 3}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

// Two of the 70 ways to split eight samples are as extreme as a perfect split.
func TestPermutationT(t *testing.T) {
	q, err := permutationT(t.Context(), matrix{{1, 2, 3, 4, 15, 16, 17, 18}}, 1)
	if err != nil || math.Abs(q[0]-2.0/70) > 0.01 {
		t.Errorf("%v, %v; want about %v", q, err, 2.0/70)
	}
}

// standIn writes a small made-up study in the form of export.R's output.
func standIn(t *testing.T) string {
	t.Helper()
	rng, folder := rand.New(rand.NewPCG(1, 1)), t.TempDir()
	table, sheet := make(matrix, 80), "sample\tenvironment\n"
	for k, environment := range []string{"Feces", "Ocean"} {
		counts, _, err := simulate.LogNormal(len(table), 1.5, 0.5, rng.Uint64()).Draw([]float64{2e4, 1e5, 3e5}, design.Variable{}, simulate.Plan{})
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range dense(counts) {
			table[i] = append(table[i], row...)
		}
		for j := range 3 {
			sheet += fmt.Sprintf("s%d\t%s\n", 3*k+j, environment)
		}
	}
	counts := studytest.Reads(names(len(table)), []string{"s0", "s1", "s2", "s3", "s4", "s5"}, table)
	var text strings.Builder
	if err := format.WriteCounts(t.Context(), &text, "counts.tsv", counts, nil); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"counts.tsv": text.String(), "samples.tsv": sheet} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestUniFracRuns(t *testing.T) {
	counts, _, err := simulate.LogNormal(8, 1, 0.5, 1).Draw(slices.Repeat([]float64{5000}, 2*realPerClass), design.Variable{}, simulate.Plan{})
	if err != nil {
		t.Fatal(err)
	}
	table, tree := filepath.Join(t.TempDir(), "table.tsv"), filepath.Join(t.TempDir(), "tree.nwk")
	var text, out strings.Builder
	err = errors.Join(format.WriteCounts(t.Context(), &text, table, counts, nil), os.WriteFile(table, []byte(text.String()), 0o600),
		os.WriteFile(tree, []byte("[&R]("+strings.Join(counts.Features(), ":1,")+":1);"), 0o600))
	if err = errors.Join(err, run(t.Context(), []string{"-scale", "0.001", "-table", table, "-tree", tree}, &out)); err != nil {
		t.Fatal(err)
	}
	if want := "| `weighted-unifrac` | 0.000 / 1.000 | 0.000 / 1.000 | 0.000 / 1.000 |"; !strings.Contains(out.String(), want) {
		t.Errorf("the output lacks %q:\n%s", want, &out)
	}
}

func TestEveryExperimentRuns(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-scale", "0.001", standIn(t)}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| 0.0290 (0.0290) | 0.0272 (0.0272) |", "| 0.1171 (0.1171) | 0.1169 (0.1169) |", "in 29.9%",
		"| Ocean | 3 |", "Simulation A, both", "PERMANOVA", "Simulation B, both",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	if strings.Contains(out.String(), "NaN") {
		t.Errorf("a figure is missing:\n%s", &out)
	}
}
