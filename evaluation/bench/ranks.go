package main

import (
	"context"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
)

// ranks times every rank of the demo's study beside the lowest alone.
func (b *benchmark) ranks(ctx context.Context) error {
	dir := filepath.Join(b.Dir, "demo")
	if _, _, err := execute(exec.CommandContext(ctx, b.binary, "demo", "--out", dir, "--quiet")); err != nil {
		return err
	}
	heading("Every rank", "Table", "`--rank`", "Time", "Over the lowest rank alone")
	for _, pair := range [][2]string{{"feature", "all"}, {"genus", "all,genus"}} {
		best := [2]cost{{seconds: math.Inf(1)}, {seconds: math.Inf(1)}}
		for run := range len(pair) * max(b.Repeats, 1) {
			c, _, err := execute(exec.CommandContext(ctx, b.binary, "diff", filepath.Join(dir, "counts.tsv"), "--metadata", filepath.Join(dir, "samples.tsv"),
				"--taxonomy", filepath.Join(dir, "taxonomy.tsv"), "--design", "diet", "--subject", "mouse", "--rank", pair[run%2],
				"--threads", strconv.Itoa(cores), "--out", filepath.Join(b.Dir, "result.tsv"), "--quiet"))
			if err != nil {
				return err
			}
			best[run%2].seconds = min(best[run%2].seconds, c.seconds)
		}
		row("the demo", "`"+pair[1]+"`", best[1].time(), times(best[1].seconds, best[0].seconds))
	}
	return nil
}
