package main

import (
	"cmp"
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
	heading("Beside the R packages", "Table", "Program", "Time", "Peak memory", "The default's speed over it", "On one thread")
	for _, t := range b.chosen() {
		ours, err := b.runDiff(ctx, t, "default", cores, b.Repeats)
		if err != nil {
			return err
		}
		alone, err := b.runDiff(ctx, t, "default", 1, b.Repeats)
		if err != nil {
			return err
		}
		for _, method := range b.Methods {
			c := ours
			if method != "default" {
				if c, err = b.runDiff(ctx, t, method, cores, b.Repeats); err != nil {
					return err
				}
			}
			row(t.String(), "**wastenot** `"+method+"`", c.time(), c.memory(), "", "")
		}
		for _, peer := range b.Peers {
			c, version, err := b.runPeer(ctx, t, peer)
			if err != nil && strings.Contains(err.Error(), "cannot allocate vector") {
				row("", peer, "out of memory", "", "", "")
				continue
			} else if err != nil {
				return err
			}
			row("", peer+" "+version, c.time(), c.memory(), times(c.seconds, ours.seconds), times(c.seconds, alone.seconds))
		}
	}
	return nil
}

// threads also times the plain Go code, which every processor without AVX2 runs.
func (b *benchmark) threads(ctx context.Context) error {
	heading("Threads and processors", "Table", "Method", "One thread", "Two threads", "Gain", "Time without AVX2")
	for _, t := range b.chosen() {
		for _, method := range b.Methods {
			settings := []struct {
				threads     int
				environment []string
				seconds     float64
			}{{1, nil, math.Inf(1)}, {cores, nil, math.Inf(1)}, {cores, []string{"GODEBUG=cpu.avx2=off"}, math.Inf(1)}}
			for run := range len(settings) * max(b.Repeats, 1) { // in turns, so that a slow spell of the machine falls on all alike
				s := &settings[run%len(settings)]
				c, err := b.runDiff(ctx, t, method, s.threads, 1, s.environment...)
				if err != nil {
					return err
				}
				s.seconds = min(s.seconds, c.seconds)
			}
			one, two := cost{seconds: settings[0].seconds}, cost{seconds: settings[1].seconds}
			row(t.String(), "`"+method+"`", one.time(), two.time(), times(one.seconds, two.seconds), times(settings[2].seconds, two.seconds))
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

// zeros shows how far time follows the values that are not zero.
func (b *benchmark) zeros(ctx context.Context) error {
	heading("Zeros", "Table", "Zeros", "Time", "Over the first")
	var first float64
	for _, t := range []table{{"full", 20_000, 1_000, 0, dense.formula}, {"sparse", 20_000, 1_000, 0.9, dense.formula}, {"rare", 20_000, 1_000, 0.98, dense.formula}} {
		c, err := b.runDiff(ctx, t, "default", cores, b.Repeats/3)
		if err != nil {
			return err
		}
		first = cmp.Or(first, c.seconds)
		zeros := "few"
		if t.zeros > 0 {
			zeros = fmt.Sprintf("%.0f%%", 100*t.zeros)
		}
		row(t.String(), zeros, c.time(), times(c.seconds, first))
	}
	return nil
}

func (b *benchmark) catalogue(t table) func(context.Context) error {
	return func(ctx context.Context) error {
		heading(fmt.Sprintf("A catalogue of %d million genes", t.features/1e6), "Table", "Method", "Time", "Peak memory")
		c, err := b.runDiff(ctx, t, "default", cores, 1)
		if err == nil {
			row(t.String(), "`default`", c.time(), c.memory())
		}
		return err
	}
}
