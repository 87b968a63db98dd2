package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/random"
)

// manyTerms is the size of a table of genera. Its sheet has factors and covariates that change nothing.
var manyTerms = table{"terms", 500, 210, 0.6, ""}

const mostCovariates = 50

// designs shows how time grows with the number of levels, comparisons and covariates.
func (b *benchmark) designs(ctx context.Context) error {
	counts, _, err := manyTerms.files(ctx, b.Dir)
	if err != nil {
		return err
	}
	sheet := filepath.Join(b.Dir, "terms-sheet.tsv")
	if err := os.WriteFile(sheet, manyTermsSheet(), 0o644); err != nil {
		return err
	}
	covariates := func(n int) string {
		var formula strings.Builder
		for k := range n {
			fmt.Fprintf(&formula, "x%d + ", k)
		}
		return formula.String() + "two"
	}
	heading("Levels and covariates", "Table", "Design", "Time", "Over the first of its kind")
	var first float64
	for _, c := range []struct {
		name  string
		first bool
		flags []string
	}{
		{"3 levels", true, []string{"--design", "three"}},
		{"30 levels", false, []string{"--design", "thirty"}},
		{"30 levels, all 435 pairs", false, []string{"--design", "thirty", "--all-pairs"}},
		{"5 covariates", true, []string{"--design", covariates(5)}},
		{"50 covariates", false, []string{"--design", covariates(mostCovariates)}},
		{"6 terms, a run for each", true, []string{"--design", covariates(5)}},
		{"6 terms, `--term all`", false, []string{"--design", covariates(5), "--term", "all"}},
	} {
		best := cost{seconds: math.Inf(1)}
		for range max(b.Repeats/5, 1) {
			args := append([]string{"diff", counts, "--metadata", sheet, "--threads", strconv.Itoa(cores), "--out", filepath.Join(b.Dir, "result.tsv"), "--quiet"}, c.flags...)
			runs := [][]string{args}
			for k := 0; k < 5 && strings.HasSuffix(c.name, "a run for each"); k++ {
				runs = append(runs, append(slices.Clip(args), "--term", fmt.Sprint("x", k)))
			}
			seconds := 0.0
			for _, args := range runs {
				run, _, err := execute(exec.CommandContext(ctx, b.binary, args...))
				if err != nil {
					return err
				}
				seconds += run.seconds
			}
			best.seconds = min(best.seconds, seconds)
		}
		if c.first {
			first = best.seconds
		}
		row(manyTerms.String(), c.name, best.time(), times(best.seconds, first))
	}
	return b.batches(ctx)
}

// batches adds rows for studies of ten samples a batch.
func (b *benchmark) batches(ctx context.Context) error {
	var first float64
	for _, samples := range []int{100, 1000} {
		t := table{"batches", 2000, samples, 0.6, "batch + group"}
		c, err := b.runDiff(ctx, t, "default", cores, b.Repeats/5)
		if err != nil {
			return err
		}
		first = cmp.Or(first, c.seconds)
		row(t.String(), fmt.Sprint(samples/batchSize, " batches"), c.time(), times(c.seconds, first))
	}
	return nil
}

func manyTermsSheet() []byte {
	sheet, rng := []byte("sample\ttwo\tthree\tthirty"), random.Stream(2, 0)
	for k := range mostCovariates {
		sheet = fmt.Appendf(sheet, "\tx%d", k)
	}
	for j, place := range rng.Perm(manyTerms.samples) {
		sheet = fmt.Appendf(sheet, "\ns%d\tl%d\tl%d\tl%d", j, place%2, place%3, place%30)
		for range mostCovariates {
			sheet = fmt.Appendf(sheet, "\t%.4f", rng.NormFloat64())
		}
	}
	return append(sheet, '\n')
}
