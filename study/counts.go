// Package study holds what a sequencing study consists of: a table of counts,
// the metadata of its samples and the taxonomy of its features, joined by ID.
package study

import (
	"fmt"
	"slices"
)

// Counts is a sparse table with features in rows. IDs are unique and kept byte
// for byte. Analyses never change a Counts, so tables may share rows.
type Counts struct {
	Features []string
	Samples  []string
	Rows     []Row // one per feature
	Kind     Kind
	// Resolution is, for Proportions, about the least value that each sample could
	// have shown. If it is nil, AtResolution estimates it.
	Resolution []float64

	fault error // found by a function that returns no error, for Validate to return
}

// Row holds the non-zero values of one feature.
type Row struct {
	Samples []int32   // indices into Counts.Samples, ascending
	Values  []float64 // positive and below 2^53; whole numbers, except in Proportions
}

// WithRows returns a table of other features in the same samples, of the same kind and resolution.
func (c *Counts) WithRows(features []string, rows []Row) *Counts {
	other := *c
	other.Features, other.Rows = features, rows
	return &other
}

// Dense writes the row, zeros included, into dst, which has one element per sample.
func (r Row) Dense(dst []float64) {
	clear(dst)
	for k, j := range r.Samples {
		dst[j] = r.Values[k]
	}
}

// Total is the feature's number of reads over all samples.
func (r Row) Total() float64 {
	total := 0.0
	for _, v := range r.Values {
		total += v
	}
	return total
}

// Depths returns each sample's total, which for counts is its number of reads.
func (c *Counts) Depths() []float64 {
	depths := make([]float64, len(c.Samples))
	for _, row := range c.Rows {
		for k, j := range row.Samples {
			depths[j] += row.Values[k]
		}
	}
	return depths
}

// KeepSamples returns the table of the samples for which keep is true, in their
// present order. It returns c itself when all are kept.
func (c *Counts) KeepSamples(keep []bool) *Counts {
	if len(keep) != len(c.Samples) {
		return c.withMisfit(keep, len(c.Samples))
	}
	samples, position := c.renumber(keep)
	if len(samples) == len(c.Samples) {
		return c
	}
	var b Builder
	for _, row := range c.Rows {
		for k, j := range row.Samples {
			if keep[j] {
				b.Add(int(position[j]), row.Values[k])
			}
		}
		b.EndRow("")
	}
	out := c.WithRows(slices.Clone(c.Features), b.counts.Rows)
	out.Samples, out.Resolution = samples, kept(c.Resolution, keep)
	return out
}

// KeepSamplesInPlace is KeepSamples without a second copy of the table. Only
// the sole owner of c and of its rows may call it.
func (c *Counts) KeepSamplesInPlace(keep []bool) {
	if len(keep) != len(c.Samples) {
		*c = *c.withMisfit(keep, len(c.Samples))
		return
	}
	samples, position := c.renumber(keep)
	if len(samples) == len(c.Samples) {
		return
	}
	c.Samples, c.Resolution = samples, kept(c.Resolution, keep)
	for i, row := range c.Rows {
		n := 0
		for k, j := range row.Samples {
			if keep[j] {
				row.Samples[n], row.Values[n] = position[j], row.Values[k]
				n++
			}
		}
		c.Rows[i] = Row{row.Samples[:n:n], row.Values[:n:n]}
	}
}

// withMisfit returns c with the fault that a choice has the wrong length, for Validate to report.
func (c *Counts) withMisfit(keep []bool, want int) *Counts {
	other := *c
	other.fault = fmt.Errorf("a choice among %d samples or features has %d entries", want, len(keep))
	return &other
}

// renumber returns the IDs of the kept samples and each one's new index.
func (c *Counts) renumber(keep []bool) (samples []string, position []int32) {
	position = make([]int32, len(c.Samples))
	for j, id := range c.Samples {
		if keep[j] {
			position[j] = int32(len(samples))
			samples = append(samples, id)
		}
	}
	return samples, position
}

// Transposed returns the table with features and samples exchanged.
func (c *Counts) Transposed() *Counts {
	sizes := make([]int, len(c.Samples))
	cells := 0
	for _, row := range c.Rows {
		cells += len(row.Samples)
		for _, j := range row.Samples {
			sizes[j]++
		}
	}
	store := Row{make([]int32, cells), make([]float64, cells)}
	rows := make([]Row, len(c.Samples))
	for j, size := range sizes {
		rows[j] = Row{store.Samples[:0:size], store.Values[:0:size]}
		store = Row{store.Samples[size:], store.Values[size:]}
	}
	for i, row := range c.Rows {
		for k, j := range row.Samples {
			rows[j] = Row{append(rows[j].Samples, int32(i)), append(rows[j].Values, row.Values[k])}
		}
	}
	return &Counts{Features: c.Samples, Samples: c.Features, Rows: rows, Kind: c.Kind, fault: c.fault}
}

// FromDense makes a table of Reads from one slice per feature; for other values see
// SetKind and Recognise. If the slices do not fit the IDs, Validate and every analysis say so.
func FromDense(features, samples []string, rows [][]float64) *Counts {
	var b Builder
	var fault error
	if len(rows) != len(features) {
		fault = fmt.Errorf("the table has %d rows for %d feature IDs", len(rows), len(features))
	}
	for i, row := range rows[:min(len(rows), len(features))] {
		if len(row) != len(samples) && fault == nil {
			fault = fmt.Errorf("feature %.80q has %d values for %d samples", features[i], len(row), len(samples))
		}
		for j, v := range row[:min(len(row), len(samples))] {
			b.Add(j, v)
		}
		b.EndRow(features[i])
	}
	c := b.Counts(samples)
	c.fault = fault
	return c
}

// kept returns the values for which keep is true, or nil for nil.
func kept[T any](values []T, keep []bool) []T {
	if values == nil {
		return nil
	}
	out := []T{}
	for k, v := range values {
		if k < len(keep) && keep[k] {
			out = append(out, v)
		}
	}
	return out
}
