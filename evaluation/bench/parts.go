package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
)

// cores is how many threads wastenot gets, so that ratios compare across machines.
const cores = 2

func row(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

// heading starts a Markdown table, of which the first two columns are text.
func heading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println("|---|---|" + strings.Repeat("--:|", len(columns)-2))
}

// times is a ratio, or a dash if one side was not measured.
func times(a, b float64) string {
	switch ratio := a / b; {
	case !(ratio > 0) || math.IsInf(ratio, 0):
		return "–"
	case ratio < 3:
		return fmt.Sprintf("%.2f×", ratio)
	case ratio < 30:
		return fmt.Sprintf("%.1f×", ratio)
	default:
		return fmt.Sprintf("%.0f×", ratio)
	}
}

func (b *benchmark) chosen() []table {
	return slices.DeleteFunc([]table{dense, sparse, mouse}, func(t table) bool { return !slices.Contains(b.Tables, t.name) })
}

func (b *benchmark) peers(ctx context.Context) error {
	heading("Beside the R packages", "Table", "Program", "Time", "Peak memory", "Speed over DESeq2", "Speed over the fastest peer", "DESeq2's memory over this")
	for _, t := range b.chosen() {
		var deseq2 cost
		fastest := math.Inf(1)
		for _, peer := range b.Peers {
			c, version, err := b.runPeer(ctx, t, peer)
			if err != nil {
				return err
			}
			if fastest = min(fastest, c.seconds); peer == "DESeq2" {
				deseq2 = c
			}
			row(t.String(), peer+" "+version, c.time(), c.memory(), "", "", "")
		}
		for _, method := range b.Methods {
			c, err := b.runDiff(ctx, t, method, cores, b.Repeats)
			if err != nil {
				return err
			}
			row(t.String(), "**wastenot** `"+method+"`", c.time(), c.memory(),
				times(deseq2.seconds, c.seconds), times(fastest, c.seconds), times(deseq2.bytes, c.bytes))
		}
	}
	return nil
}

func (b *benchmark) threads(ctx context.Context) error {
	heading("Two threads against one", "Table", "Method", "One thread", "Two threads", "Gain")
	for _, t := range b.chosen() {
		for _, method := range b.Methods {
			// Runs take turns, so that a slow spell of the machine falls on both alike.
			best := [cores]cost{{seconds: math.Inf(1)}, {seconds: math.Inf(1)}}
			for run := range cores * max(b.Repeats, 1) {
				c, err := b.runDiff(ctx, t, method, 1+run%cores, 1)
				if err != nil {
					return err
				}
				best[run%cores].seconds = min(best[run%cores].seconds, c.seconds)
			}
			one, two := best[0], best[1]
			row(t.String(), "`"+method+"`", one.time(), two.time(), times(one.seconds, two.seconds))
		}
	}
	return nil
}

func (b *benchmark) scaling(ctx context.Context) error {
	heading("Ten times the features, or the samples", "Table", "Method", "Time, features", "Memory, features", "Time, samples", "Memory, samples")
	for _, t := range b.chosen() {
		if t == mouse {
			continue
		}
		taller, wider := t, t
		taller.features *= 10
		wider.samples *= 10
		for _, method := range b.Methods {
			var costs [3]cost
			for k, variant := range []table{t, taller, wider} {
				var err error
				if costs[k], err = b.runDiff(ctx, variant, method, cores, b.Repeats); err != nil {
					return err
				}
			}
			row(t.String(), "`"+method+"`",
				times(costs[1].seconds, costs[0].seconds), times(costs[1].bytes, costs[0].bytes),
				times(costs[2].seconds, costs[0].seconds), times(costs[2].bytes, costs[0].bytes))
		}
	}
	return nil
}

func (b *benchmark) catalogue(ctx context.Context) error {
	heading("A gene catalogue", "Table", "Method", "Time", "Peak memory")
	for _, method := range b.Methods {
		c, err := b.runDiff(ctx, catalogue, method, cores, 1)
		if err != nil {
			return err
		}
		row(catalogue.String(), "`"+method+"`", c.time(), c.memory())
	}
	return nil
}
