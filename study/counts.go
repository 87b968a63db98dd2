// Package study holds what a sequencing study consists of: a table of counts,
// the metadata of its samples and the taxonomy of its features, joined by ID.
//
// A [Counts] and a [Study] are checked when they are made, and never change. Each step
// returns another, which shares what the step left alone, so what their methods return
// is for reading only.
package study

import (
	"math"
	"slices"
)

// Counts is a sparse table of a known Kind, with features in rows. IDs are unique and kept byte for byte.
type Counts struct {
	values     Values
	kind       Kind
	resolution []float64
}

// Features returns the IDs of the rows.
func (c *Counts) Features() []string { return c.values.Features }

// Samples returns the IDs of the columns.
func (c *Counts) Samples() []string { return c.values.Samples }

// Rows returns each feature's values.
func (c *Counts) Rows() []Row { return c.values.Rows }

// Kind says what the values are.
func (c *Counts) Kind() Kind { return c.kind }

// Resolution is, for Proportions, about the least value that each sample could
// have shown. While it is nil, AtResolution estimates it.
func (c *Counts) Resolution() []float64 { return c.resolution }

// Depths returns each sample's total, which for counts is its number of reads.
func (c *Counts) Depths() []float64 { return c.values.Depths() }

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
	other := &Counts{*c.Values(), c.kind, c.resolution}
	other.values.Map(func(i, j int, x float64) float64 {
		if x = min(f(i, j, x), MaxValue-1); other.kind != Proportions {
			return math.RoundToEven(x)
		}
		return x
	})
	return other
}

// KeepSamples returns the table of the samples for which keep is true, in their
// present order. It returns c itself when all are kept.
func (c *Counts) KeepSamples(keep func(sample int) bool) *Counts {
	if len(kept(c.Samples(), keep)) == len(c.Samples()) {
		return c
	}
	other := &Counts{*c.Values(), c.kind, kept(c.resolution, keep)}
	other.values.KeepSamples(keep)
	return other
}

// KeepFeatures returns the table of the features for which keep is true.
func (c *Counts) KeepFeatures(keep func(feature int) bool) *Counts {
	other := *c
	other.values.Features, other.values.Rows = kept(c.Features(), keep), kept(c.Rows(), keep)
	return &other
}
