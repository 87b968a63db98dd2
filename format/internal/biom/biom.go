// Package biom reads BIOM 1.0 (JSON) and BIOM 2 (HDF5), and writes BIOM 2.1, as
// specified at biom-format.org.
package biom

import (
	"cmp"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// Table is the content of a BIOM file. Its values are as stored: they need not be counts.
type Table struct {
	Values *study.Values
	// Annotations holds the features' metadata by key, with a list of values for each feature.
	Annotations map[string][][]string
	// Ranks names the steps of the "taxonomy" annotation, if the file does.
	Ranks []string
	// Sheet is the samples' metadata, and Categorical names its columns that were declared so.
	Sheet       []study.Column
	Categorical []string
	Notes       []string
}

// tidy puts a row's cells in order, adds up repeated ones and drops zeros, in place.
func tidy(row study.Row) study.Row {
	if !slices.IsSorted(row.Samples) {
		type cell struct {
			sample int32
			value  float64
		}
		cells := make([]cell, len(row.Samples))
		for k := range cells {
			cells[k] = cell{row.Samples[k], row.Values[k]}
		}
		slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.sample, b.sample) })
		for k, c := range cells {
			row.Samples[k], row.Values[k] = c.sample, c.value
		}
	}
	n := 0
	for k, j := range row.Samples {
		switch v := row.Values[k]; {
		case v == 0:
		case n > 0 && row.Samples[n-1] == j:
			row.Values[n-1] += v
		default:
			row.Samples[n], row.Values[n] = j, v
			n++
		}
	}
	return study.Row{Samples: row.Samples[:n:n], Values: row.Values[:n:n]}
}
