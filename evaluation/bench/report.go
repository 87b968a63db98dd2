package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// report times the whole report of a large study, with two groups and with five.
func (b *benchmark) report(ctx context.Context) error {
	heading("The report of 20,000 features in 1,000 samples", "Groups", "Comparisons", "Time", "Over two groups", "Peak memory", "Page")
	var two cost
	for _, groups := range []int{2, 5} {
		dir := filepath.Join(b.Dir, fmt.Sprint("report-", groups))
		if _, _, err := execute(exec.CommandContext(ctx, b.binary, "simulate", "--features", "20000", "--samples", "1000", "--depth", "300000",
			"--groups", strconv.Itoa(groups), "--out", dir)); err != nil {
			return err
		}
		c, _, err := execute(exec.CommandContext(ctx, b.binary, "report", filepath.Join(dir, "counts.tsv"), "--metadata", filepath.Join(dir, "samples.tsv"),
			"--design", "group", "--threads", strconv.Itoa(cores), "--out", dir))
		if err != nil {
			return err
		}
		page, err := os.Stat(filepath.Join(dir, "report.html"))
		if err != nil {
			return err
		}
		if groups == 2 {
			two = c
		}
		row(strconv.Itoa(groups), strconv.Itoa(groups*(groups-1)/2), c.time(), times(c.seconds, two.seconds), c.memory(), fmt.Sprintf("%.1f MB", float64(page.Size())/1e6))
	}
	return nil
}
