package study

import (
	"iter"
	"slices"
)

// This file has the ways to read and replace a table's rows, whether it holds them or a Scratch does.

// Row holds the non-zero values of one feature.
type Row struct {
	Samples []int32   // indices into the table's samples, ascending
	Values  []float64 // positive and below 2^53; whole numbers, except in Proportions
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

func (r Row) part(from, to int) Row { return Row{r.Samples[from:to:to], r.Values[from:to:to]} }

func (v *Values) length() int {
	if v.stored != nil {
		return len(v.stored.places)
	}
	return len(v.Rows)
}

// Row returns one feature's values.
func (v *Values) Row(feature int) Row {
	if v.stored != nil {
		return v.stored.read(v.stored.places[feature:][:1], new(page))[0]
	}
	return v.Rows[feature]
}

// Present is the number of samples that have the feature.
func (v *Values) Present(feature int) int {
	if v.stored != nil {
		return int(v.stored.places[feature].cells)
	}
	return len(v.Rows[feature].Samples)
}

// Pages yields runs of rows of about so many values, each with the number of its first.
// A run may be overwritten by the next.
func (v *Values) Pages(cells int) iter.Seq2[int, []Row] {
	const rowCells = 4 // take as much memory as an empty row
	return func(yield func(int, []Row) bool) {
		var storage page
		for from, to := 0, 0; from < v.length(); from = to {
			for taken := 0; to < v.length() && (taken < cells || to == from); to++ {
				taken += v.Present(to) + rowCells
			}
			if v.stored == nil && !yield(from, v.Rows[from:to:to]) || v.stored != nil && !yield(from, v.stored.read(v.stored.places[from:to], &storage)) {
				return
			}
		}
	}
}

// cachedCells stay in a processor's cache between being unpacked and being used.
const cachedCells = 1 << 15

// All yields each feature's row, which may be overwritten by later ones.
func (v *Values) All() iter.Seq2[int, Row] {
	return func(yield func(int, Row) bool) {
		for first, rows := range v.Pages(cachedCells) {
			for k, row := range rows {
				if !yield(first+k, row) {
					return
				}
			}
		}
	}
}

// Hold brings the rows into Rows, if a Scratch keeps them.
func (v *Values) Hold() {
	if v.stored != nil {
		v.Rows, v.stored = v.stored.read(v.stored.places, new(page)), nil
	}
}

// KeepFeatures removes the features for which keep is false. keep sees the table as it was.
func (v *Values) KeepFeatures(keep func(feature int) bool) {
	rest := *v
	if rest.Features, rest.Rows = kept(v.Features, keep), kept(v.Rows, keep); v.stored != nil {
		rest.stored = newStoredRows(v.stored.file, kept(v.stored.places, keep))
	}
	*v = rest
}

// shared returns the table in a form whose methods leave v as it is.
func (v *Values) shared() Values {
	return Values{Features: slices.Clip(v.Features), Samples: slices.Clip(v.Samples), Rows: slices.Clone(v.Rows), stored: v.stored}
}

// rewrite replaces each row by what edit adds to the builder. The old row is left as it is, for a table that shares it.
func (v *Values) rewrite(edit func(feature int, row Row, b *Builder)) {
	var b Builder
	if v.stored != nil {
		file, places := v.stored.file.scratch.newFile(), make([]place, 0, v.length())
		for first, rows := range v.Pages(cachedCells) {
			for k, row := range rows {
				edit(first+k, row, &b)
				rows[k] = b.row()
			}
			places, b.block = file.store(places, rows), Row{b.block.Samples[:0], b.block.Values[:0]}
		}
		v.stored = newStoredRows(file, places)
		return
	}
	for i, row := range v.Rows {
		edit(i, row, &b)
		v.Rows[i] = b.row()
	}
}

// gatheredCells, of the samples that bySample gathers in one pass, take 256 MB.
const gatheredCells = 32 << 20

// bySample yields each sample's non-zero values, for the caller to reorder. A pass over the table gathers about so many.
func (v *Values) bySample(cells int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		const maxPasses = 16 // so that time stays in proportion to the table
		sizes, all := v.sampleSizes()
		cells := max(cells, all/maxPasses)
		var store []float64
		for from, to := 0, 0; from < len(sizes); from = to {
			var ends []int // of each sample's values so far
			taken := 0
			for ; to < len(sizes) && (taken < cells || to == from); to++ {
				ends, taken = append(ends, taken), taken+sizes[to]
			}
			store = slices.Grow(store[:0], taken)[:taken]
			for _, row := range v.All() {
				k, _ := slices.BinarySearch(row.Samples, int32(from))
				for ; k < len(row.Samples) && int(row.Samples[k]) < to; k++ {
					end := &ends[int(row.Samples[k])-from]
					store[*end] = row.Values[k]
					*end++
				}
			}
			for o, end := range ends {
				if !yield(from+o, store[end-sizes[from+o]:end]) {
					return
				}
			}
		}
	}
}

// sampleSizes counts the features that each sample has, and all values.
func (v *Values) sampleSizes() (sizes []int, all int) {
	sizes = make([]int, len(v.Samples))
	for _, row := range v.All() {
		all += len(row.Samples)
		for _, j := range row.Samples {
			sizes[j]++
		}
	}
	return sizes, all
}
