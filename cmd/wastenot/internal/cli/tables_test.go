package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
)

// writeNullStudy is the script command
//
//	nullstudy N [ROWS]
//
// It writes counts.tsv and samples.tsv for samples a1 to aN and b1 to bN, whose 300
// features do not differ by group. The lines of the file ROWS become further
// features, with their cells separated by spaces.
func writeNullStudy(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	var counts, samples strings.Builder
	counts.WriteString("feature")
	samples.WriteString("sample\tgroup\n")
	for j := range 2 * n {
		group := "ab"[j/n]
		fmt.Fprintf(&counts, "\t%c%d", group, j%n+1)
		fmt.Fprintf(&samples, "%c%d\t%[1]c\n", group, j%n+1)
	}
	rng := random.Stream(1, n)
	for i := range 300 {
		fmt.Fprintf(&counts, "\nf%d", i)
		mean := math.Exp(2 + 1.5*rng.NormFloat64())
		for j := range 2 * n {
			fmt.Fprintf(&counts, "\t%.0f", dist.NegativeBinomial{Mu: mean * float64(2+j%3) / 3, Phi: 0.5}.Rand(rng))
		}
	}
	counts.WriteString("\n")
	if len(args) > 1 {
		counts.WriteString(strings.ReplaceAll(ts.ReadFile(args[1]), " ", "\t"))
	}
	writeScriptFile(ts, "counts.tsv", counts.String())
	writeScriptFile(ts, "samples.tsv", samples.String())
}

// starveSample is the script command
//
//	starve FILE SAMPLE READS
//
// It leaves a sample with one read of each of the first READS features, and no others.
func starveSample(ts *testscript.TestScript, _ bool, args []string) {
	reads, err := strconv.Atoi(args[2])
	ts.Check(err)
	rows := readScriptTable(ts, args[0])
	var text strings.Builder
	for i, row := range rows {
		if i > 0 {
			row[slices.Index(rows[0], args[1])] = strconv.Itoa(min(max(reads-i+1, 0), 1))
		}
		fmt.Fprintln(&text, strings.Join(row, "\t"))
	}
	writeScriptFile(ts, args[0], text.String())
}

// checkBetween is the script command
//
//	between FILE ROW COLUMN LOW HIGH
//
// It wants a number from LOW to HIGH in the first row whose first cell is ROW.
func checkBetween(ts *testscript.TestScript, _ bool, args []string) {
	rows := readScriptTable(ts, args[0])
	i := slices.IndexFunc(rows, func(row []string) bool { return row[0] == args[1] })
	k := slices.Index(rows[0], args[2])
	if i < 0 || k < 0 {
		ts.Fatalf("%s has no such row or column", args[0])
	}
	var numbers []float64
	for _, text := range []string{args[3], rows[i][k], args[4]} {
		x, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		numbers = append(numbers, x)
	}
	if !slices.IsSorted(numbers) {
		ts.Fatalf("it is %s, in %v", rows[i][k], rows[i])
	}
}

func readScriptTable(ts *testscript.TestScript, name string) (rows [][]string) {
	for line := range strings.Lines(ts.ReadFile(name)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows
}

func writeScriptFile(ts *testscript.TestScript, name, text string) {
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}
