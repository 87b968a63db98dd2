package study

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func numberedIDs(prefix string, n int) (ids []string) {
	for k := range n {
		ids = append(ids, prefix+strconv.Itoa(k))
	}
	return ids
}

// gathered hands in the rows in runs of a length, the last run first, as threads may.
func gathered(v *Values, scratch *Scratch, length int) *Values {
	g, parts := NewGatherer(scratch), slices.Collect(slices.Chunk(v.Rows, length))
	runs := make([]Run, len(parts))
	for k, part := range slices.Backward(parts) {
		runs[k] = g.Take(part)
	}
	return g.Values(v.Features, v.Samples, runs)
}

// everyWay reads a table by each method that there is.
func everyWay(c *Counts, page int) string {
	var text strings.Builder
	for i, row := range c.All() {
		fmt.Fprintln(&text, c.Features()[i], row, c.Row(i), c.Present(i))
	}
	for first, rows := range c.Pages(page) {
		fmt.Fprintln(&text, first, rows)
	}
	fmt.Fprintln(&text, c.Samples(), c.Depths(), c.Commonest(3), c.Rows(), c.values.Transposed().Rows)
	return text.String()
}

func TestAScratchFileChangesNoValue(t *testing.T) {
	folders := []string{t.TempDir(), filepath.Join(t.TempDir(), "absent")}
	rapid.Check(t, func(r *rapid.T) {
		samples, features := rapid.SampledFrom([]int{1, 6, 150}).Draw(r, "samples"), rapid.IntRange(1, 9).Draw(r, "features")
		dense := make([][]float64, features)
		for i := range dense {
			dense[i] = make([]float64, samples)
			for range rapid.IntRange(0, 6).Draw(r, "cells") {
				dense[i][rapid.IntRange(0, samples-1).Draw(r, "at")] = rapid.SampledFrom([]float64{1, 127, 128, 1e9, MaxValue - 1, 0.25, 1e-300}).Draw(r, "value")
			}
		}
		scratch, _ := NewScratch(t.Context(), rapid.SampledFrom(folders).Draw(r, "folder"), rapid.IntRange(0, 8).Draw(r, "held"))
		defer scratch.Close()
		length, page := rapid.IntRange(1, 4).Draw(r, "run"), rapid.IntRange(0, 30).Draw(r, "page")
		var read [2]string
		for k, s := range []*Scratch{nil, scratch} {
			c, err := gathered(FromDense(numberedIDs("f", features), numberedIDs("s", samples), dense), s, length).As(Proportions)
			if err != nil {
				r.Fatal(err)
			}
			groups := make([]int, samples)
			groups[samples/2] = min(1, samples-1)
			evened, _ := c.AtCommonLimit(groups)
			odd := func(at int) bool { return at%2 == 1 }
			for _, made := range []*Counts{c.KeepSamples(odd), c.KeepFeatures(odd), evened, c.Map(func(i, _ int, x float64) float64 { return x - float64(i) }), c} {
				read[k] += everyWay(made, page)
			}
		}
		if read[0] != read[1] {
			r.Fatalf("in memory:\n%s\nwith a scratch file:\n%s", read[0], read[1])
		}
	})
}

func TestSamplesAreGatheredInAnyNumberOfPasses(t *testing.T) {
	v := FromDense(numberedIDs("f", 3), numberedIDs("s", 4), [][]float64{{1, 0, 0, 2}, {3, 0, 4, 5}, {0, 0, 6, 7}})
	for cells := range 9 {
		got := ""
		for j, values := range v.bySample(cells) {
			got += fmt.Sprint(j, values)
		}
		if want := "0 [1 3]1 []2 [4 6]3 [2 5 7]"; got != want {
			t.Errorf("%d values a pass: %s, want %s", cells, got, want)
		}
	}
}

func TestAScratchFileIsLeftNowhere(t *testing.T) {
	folder := t.TempDir()
	scratch, _ := NewScratch(t.Context(), folder, 0)
	v := gathered(FromDense([]string{"f"}, []string{"s"}, [][]float64{{2}}), scratch, 1)
	if v.Rows != nil || v.stored.file.size == 0 {
		t.Fatal("the table stayed in memory")
	}
	scratch.Close()
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestAScratchFileThatFailsEndsTheContext(t *testing.T) {
	scratch, ctx := NewScratch(t.Context(), t.TempDir(), 0)
	defer scratch.Close()
	v := gathered(FromDense([]string{"f"}, []string{"a", "b"}, [][]float64{{2, 3}}), scratch, 1)
	if err := v.stored.file.file.Truncate(1); err != nil {
		t.Fatal(err)
	}
	if row := v.Row(0); len(row.Values) != 2 || ctx.Err() == nil || !strings.Contains(context.Cause(ctx).Error(), "TMPDIR") {
		t.Errorf("read %v, and the context has %v", row, context.Cause(ctx))
	}
}
