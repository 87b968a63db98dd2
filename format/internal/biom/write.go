package biom

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/encode"
	"github.com/wastenot-bio/wastenot/format/internal/hdf5"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Content is what a BIOM file is written from.
type Content struct {
	Values   *study.Values  // any finite numbers
	Taxonomy [][]string     // a list of names for each feature, or nil
	Names    []string       // such as gene symbols, or nil
	Sheet    []study.Column // the samples' metadata, in the order of Values.Samples
}

// Both versions require these. The date is fixed, since the same input must give the same bytes.
const (
	tableID     = "No Table ID"
	tableType   = "OTU table"
	formatURL   = "http://biom-format.org"
	generatedBy = "wastenot"
	created     = "1970-01-01T00:00:00"
)

// categorical names the columns that were declared so. BIOM has no place for
// that, and without it cages 1, 2 and 3 would come back as a quantity.
func (c Content) categorical() []string {
	var names []string
	for _, column := range c.Sheet {
		if column.Declared == study.Categorical {
			names = append(names, column.Name)
		}
	}
	return names
}

// WriteJSON writes BIOM 1.0, with a sparse matrix.
func (c Content) WriteJSON(ctx context.Context, w io.Writer, threads int) error {
	type entry struct {
		ID       string         `json:"id"`
		Metadata map[string]any `json:"metadata"`
	}
	rows, columns := make([]entry, len(c.Values.Features)), make([]entry, len(c.Values.Samples))
	for i, id := range c.Values.Features {
		if rows[i].ID = id; c.Taxonomy != nil || c.Names != nil {
			rows[i].Metadata = map[string]any{}
		}
		if c.Taxonomy != nil {
			rows[i].Metadata["taxonomy"] = c.Taxonomy[i]
		}
		if c.Names != nil {
			rows[i].Metadata["name"] = c.Names[i]
		}
	}
	for j, id := range c.Values.Samples {
		if columns[j].ID = id; len(c.Sheet) > 0 {
			columns[j].Metadata = map[string]any{}
		}
		for _, column := range c.Sheet {
			columns[j].Metadata[column.Name] = column.Values[j]
		}
	}
	fields := map[string]any{
		"id": tableID, "format": "Biological Observation Matrix 1.0.0", "format_url": formatURL, "type": tableType,
		"generated_by": generatedBy, "date": created, "matrix_type": "sparse", "matrix_element_type": "float",
		"shape": []int{len(rows), len(columns)}, "rows": rows, "columns": columns,
	}
	if names := c.categorical(); names != nil {
		fields["categorical_columns"] = names
	}
	head, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, `%s,"data":[`, head[:len(head)-1]); err != nil {
		return err
	}
	first := slices.IndexFunc(c.Values.Rows, func(row study.Row) bool { return len(row.Values) > 0 })
	err = encode.Rows(ctx, w, len(rows), len(columns), threads, func() func([]byte, int) []byte {
		return func(dst []byte, i int) []byte {
			for k, j := range c.Values.Rows[i].Samples {
				if i > first || k > 0 {
					dst = append(dst, ',')
				}
				dst = append(strconv.AppendInt(append(dst, '['), int64(i), 10), ',')
				dst = append(strconv.AppendInt(dst, int64(j), 10), ',')
				dst = append(appendFloat(dst, c.Values.Rows[i].Values[k]), ']')
			}
			return dst
		}
	})
	if err == nil {
		_, err = io.WriteString(w, "]}\n")
	}
	return err
}

// appendFloat writes 3 as 3.0, since "biom validate-table" takes the former for an integer.
func appendFloat(dst []byte, x float64) []byte {
	text := encode.Number(dst, x, table.Exact)
	if !strings.ContainsAny(string(text[len(dst):]), ".e") {
		return append(text, ".0"...)
	}
	return text
}

// HDF5 returns a BIOM 2.1 file.
func (c Content) HDF5(ctx context.Context) ([]byte, error) {
	cells := 0
	for _, row := range c.Values.Rows {
		cells += len(row.Values)
	}
	if int(int32(cells)) != cells {
		return nil, fmt.Errorf("BIOM cannot index %d values; write TSV", cells)
	}
	w := hdf5.NewWriter(ctx)
	annotations := map[string]hdf5.Object{}
	if len(c.Taxonomy) > 0 {
		width := max(len(slices.MaxFunc(c.Taxonomy, func(a, b []string) int { return len(a) - len(b) })), 1)
		names := make([]string, len(c.Taxonomy)*width)
		for i, lineage := range c.Taxonomy {
			copy(names[i*width:], lineage)
		}
		annotations["taxonomy"] = w.Dataset(w.Strings(names...).Shaped(len(c.Taxonomy), width))
	}
	if c.Names != nil {
		annotations["name"] = w.Dataset(w.Strings(c.Names...))
	}
	sheet := map[string]hdf5.Object{}
	for _, column := range c.Sheet {
		// A slash would separate groups. The biom package spells it so.
		sheet[strings.ReplaceAll(column.Name, "/", "@@SLASH@@")] = w.Dataset(w.Strings(column.Values...))
	}
	observation, sample := axisMembers(w, c.Values, cells, annotations), axisMembers(w, c.Values.Transposed(), cells, sheet)
	if names := c.categorical(); names != nil {
		sample["categorical-columns"] = w.Dataset(w.Strings(names...))
	}
	text := func(s string) hdf5.Array { return w.Strings(s).Shaped() }
	return w.Finish(w.Group(map[string]hdf5.Object{
		"observation": w.Group(observation, nil),
		"sample":      w.Group(sample, nil),
	}, map[string]hdf5.Array{
		"id":             text(tableID),
		"type":           text(tableType),
		"format-url":     text(formatURL),
		"format-version": hdf5.Integers(2, 1),
		"generated-by":   text(generatedBy),
		"creation-date":  text(created),
		"shape":          hdf5.Integers(int32(len(c.Values.Features)), int32(len(c.Values.Samples))),
		"nnz":            hdf5.Integers(int32(cells)).Shaped(),
	}))
}

func axisMembers(w *hdf5.Writer, matrix *study.Values, cells int, metadata map[string]hdf5.Object) map[string]hdf5.Object {
	values, indices, starts := make([]float64, 0, cells), make([]int32, 0, cells), []int32{0}
	for _, row := range matrix.Rows {
		values, indices = append(values, row.Values...), append(indices, row.Samples...)
		starts = append(starts, int32(len(values)))
	}
	return map[string]hdf5.Object{
		"ids": w.Dataset(w.Strings(matrix.Features...)),
		"matrix": w.Group(map[string]hdf5.Object{
			"data":    w.Dataset(hdf5.Floats(values)),
			"indices": w.Dataset(hdf5.Integers(indices...)),
			"indptr":  w.Dataset(hdf5.Integers(starts...)),
		}, nil),
		"metadata":       w.Group(metadata, nil),
		"group-metadata": w.Group(nil, nil),
	}
}
