// Package study holds what a sequencing study consists of: a table of counts,
// the metadata of its samples and the taxonomy of its features, joined by ID.
//
// A [Counts] and a [Study] are checked when they are made, and never change. Each step
// returns another, which shares what the step left alone, so what their methods return
// is for reading only.
package study

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Counts is a sparse table of a known Kind, with features in rows. IDs are unique and kept byte for byte.
type Counts struct {
	values     Values
	kind       Kind
	resolution []float64
	depths     []float64
}

func newCounts(values Values, kind Kind, resolution []float64) *Counts {
	return &Counts{values, kind, resolution, values.Depths()}
}

// Features returns the IDs of the rows.
func (c *Counts) Features() []string { return c.values.Features }

// Samples returns the IDs of the columns.
func (c *Counts) Samples() []string { return c.values.Samples }

// Rows returns each feature's values. That brings a table that a Scratch keeps into memory, as Row, All and Pages do not.
func (c *Counts) Rows() []Row {
	if c.values.stored != nil {
		return c.values.stored.whole()
	}
	return c.values.Rows
}

// Row is Values.Row.
func (c *Counts) Row(feature int) Row { return c.values.Row(feature) }

// Present is Values.Present.
func (c *Counts) Present(feature int) int { return c.values.Present(feature) }

// All is Values.All.
func (c *Counts) All() iter.Seq2[int, Row] { return c.values.All() }

// Pages is Values.Pages.
func (c *Counts) Pages(cells int) iter.Seq2[int, []Row] { return c.values.Pages(cells) }

// Commonest returns up to n rows that are not empty, for a positive n: those in most samples first, and among equals those with most reads.
func (c *Counts) Commonest(n int) []Row {
	if len(c.Features()) == 0 {
		return nil
	}
	// One number that never falls with that order picks the few that need sorting.
	totals, keys := make([]float64, len(c.Features())), make([]float64, len(c.Features()))
	key := func(i int) float64 { return float64(c.Present(i)) - 1/(1+totals[i]) }
	for i, row := range c.All() {
		totals[i] = row.Total()
		keys[i] = key(i)
	}
	bar := max(vec.Select(keys, max(len(keys)-n, 0)), 0)
	var order []int
	for i := range keys {
		if key(i) >= bar {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		if order := cmp.Or(c.Present(b)-c.Present(a), cmp.Compare(totals[b], totals[a])); order != 0 {
			return order
		}
		return cmp.Compare(c.Features()[a], c.Features()[b])
	})
	rows := make([]Row, min(len(order), n))
	for k := range rows {
		rows[k] = c.Row(order[k])
	}
	return rows
}

// Kind says what the values are.
func (c *Counts) Kind() Kind { return c.kind }

// Resolution is, for Proportions, about the least value that each sample could
// have shown. While it is nil, AtResolution estimates it.
func (c *Counts) Resolution() []float64 { return c.resolution }

// Depths returns each sample's total, which for counts is its number of reads.
func (c *Counts) Depths() []float64 { return slices.Clone(c.depths) }

// Values returns the table in a form whose methods leave c as it is.
func (c *Counts) Values() *Values {
	return &Values{Features: slices.Clip(c.Features()), Samples: slices.Clip(c.Samples()), Rows: slices.Clone(c.Rows())}
}

// WithRows returns a table of other features in the same samples, of the same kind and resolution. It is checked as by As.
func (c *Counts) WithRows(features []string, rows []Row) (*Counts, error) {
	other, err := (&Values{Features: features, Samples: c.Samples(), Rows: rows}).As(c.kind)
	if err == nil {
		other.resolution = c.resolution
	}
	return other, err
}

// Map is Values.Map for a copy. Its results are held below MaxValue, and rounded unless they are Proportions.
func (c *Counts) Map(f func(feature, sample int, value float64) float64) *Counts {
	values := c.values.shared()
	values.Map(func(i, j int, x float64) float64 {
		if x = min(f(i, j, x), MaxValue-1); c.kind != Proportions {
			return math.RoundToEven(x)
		}
		return x
	})
	return newCounts(values, c.kind, c.resolution)
}

// KeepSamples returns the table of the samples for which keep is true, in their
// present order. It returns c itself when all are kept.
func (c *Counts) KeepSamples(keep func(sample int) bool) *Counts {
	if len(kept(c.Samples(), keep)) == len(c.Samples()) {
		return c
	}
	values, kind, resolution := c.values.shared(), c.kind, kept(c.resolution, keep) // c is then free to go
	values.KeepSamples(keep)
	return newCounts(values, kind, resolution)
}

// KeepFeatures returns the table of the features for which keep is true.
func (c *Counts) KeepFeatures(keep func(feature int) bool) *Counts {
	values := c.values
	values.KeepFeatures(keep)
	return newCounts(values, c.kind, c.resolution)
}
