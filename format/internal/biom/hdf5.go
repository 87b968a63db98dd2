package biom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/hdf5"
	"github.com/wastenot-bio/wastenot/study"
)

// ReadHDF5 reads a BIOM 2 file, with the annotations for whose key wanted is
// true. It decodes at most allowance bytes.
func ReadHDF5(ctx context.Context, data []byte, allowance int64, wanted func(key string) bool) (*Table, error) {
	file, err := hdf5.Open(ctx, data, uint64(allowance))
	if err != nil {
		return nil, err
	}
	features, _, err := file.Strings("observation/ids")
	if errors.Is(err, hdf5.ErrNotFound) {
		return nil, fmt.Errorf("it is HDF5 but not a BIOM table: %w", err)
	} else if err != nil {
		return nil, err
	}
	samples, _, err := file.Strings("sample/ids")
	if err != nil {
		return nil, err
	}
	t := &Table{}
	// The matrix is stored twice, by feature and by sample. Programs that subset
	// a file have been seen to update only the second.
	t.Counts, err = readMatrix(file, "observation", features, samples)
	if stale, ok := errors.AsType[*mismatch](err); ok {
		bySample, errBySample := readMatrix(file, "sample", samples, features)
		if errBySample != nil {
			return nil, err
		}
		t.Counts, err = bySample.Transposed(), nil
		t.Notes = append(t.Notes, fmt.Sprintf("its matrix by feature (%.0f reads) does not fit its %d feature and %d sample IDs, "+
			"so its matrix by sample, which does, was read", stale.total, len(features), len(samples)))
	}
	if err != nil {
		return nil, err
	}
	return t, t.readAnnotations(file, wanted)
}

type mismatch struct{ total float64 }

func (*mismatch) Error() string { return "the BIOM file is damaged: its matrix does not fit its IDs" }

func readMatrix(file *hdf5.File, axis string, rows, columns []string) (*study.Counts, error) {
	values, err := file.Floats(axis + "/matrix/data")
	if err != nil {
		return nil, err
	}
	indices, err := file.Indices(axis + "/matrix/indices")
	if err != nil {
		return nil, err
	}
	starts, err := file.Indices(axis + "/matrix/indptr")
	if err != nil {
		return nil, err
	}
	if len(starts) != len(rows)+1 || starts[0] != 0 || int(starts[len(rows)]) != len(values) || !slices.IsSorted(starts) ||
		len(indices) != len(values) || len(indices) > 0 && int(slices.Max(indices)) >= len(columns) {
		return nil, &mismatch{study.Row{Values: values}.Total()}
	}
	counts := &study.Counts{Features: rows, Samples: columns, Rows: make([]study.Row, len(rows))}
	for i := range rows {
		counts.Rows[i] = tidy(study.Row{Samples: indices[starts[i]:starts[i+1]], Values: values[starts[i]:starts[i+1]]})
	}
	return counts, nil
}

func (t *Table) readAnnotations(file *hdf5.File, wanted func(string) bool) error {
	keys, err := file.Members("observation/metadata")
	if err != nil && !errors.Is(err, hdf5.ErrNotFound) {
		return err
	}
	t.Annotations = map[string][][]string{}
	for _, key := range keys {
		if !wanted(key) {
			continue
		}
		values, width, err := file.Strings("observation/metadata/" + key)
		if err != nil {
			return err
		}
		if len(values) != width*len(t.Counts.Features) {
			return fmt.Errorf("the BIOM file is damaged: its %s does not fit its features", key)
		}
		if width > 0 {
			t.Annotations[key] = slices.Collect(slices.Chunk(values, width))
		}
	}
	// This is where taxpasta names the ranks.
	ranks, _, err := file.Strings("observation/group-metadata/ranks")
	if len(ranks) == 1 && strings.Count(ranks[0], ";") < 100 {
		t.Ranks = strings.Split(ranks[0], ";")
	}
	if errors.Is(err, hdf5.ErrNotFound) {
		return nil
	}
	return err
}

// Encode returns a BIOM 2.1 file. taxonomy has a list of names for each feature, or is nil.
func Encode(ctx context.Context, table *study.Counts, taxonomy [][]string) ([]byte, error) {
	cells := 0
	for _, row := range table.Rows {
		cells += len(row.Values)
	}
	if int(int32(cells)) != cells {
		return nil, fmt.Errorf("BIOM cannot index %d values; write TSV", cells)
	}
	w := hdf5.NewWriter(ctx)
	annotations := map[string]hdf5.Object{}
	if len(taxonomy) > 0 {
		width := max(len(slices.MaxFunc(taxonomy, func(a, b []string) int { return len(a) - len(b) })), 1)
		names := make([]string, len(taxonomy)*width)
		for i, lineage := range taxonomy {
			copy(names[i*width:], lineage)
		}
		annotations["taxonomy"] = w.Dataset(w.Strings(names...).Shaped(len(taxonomy), width))
	}
	text := func(s string) hdf5.Array { return w.Strings(s).Shaped() }
	return w.Finish(w.Group(map[string]hdf5.Object{
		"observation": writeAxis(w, table, cells, annotations),
		"sample":      writeAxis(w, table.Transposed(), cells, nil),
	}, map[string]hdf5.Array{
		"id":             text("No Table ID"),
		"type":           text("OTU table"),
		"format-url":     text("http://biom-format.org"),
		"format-version": hdf5.Integers(2, 1),
		"generated-by":   text("wastenot"),
		"creation-date":  text("1970-01-01T00:00:00"), // required, but the same input must give the same bytes
		"shape":          hdf5.Integers(int32(len(table.Features)), int32(len(table.Samples))),
		"nnz":            hdf5.Integers(int32(cells)).Shaped(),
	}))
}

func writeAxis(w *hdf5.Writer, table *study.Counts, cells int, annotations map[string]hdf5.Object) hdf5.Object {
	values, indices, starts := make([]float64, 0, cells), make([]int32, 0, cells), []int32{0}
	for _, row := range table.Rows {
		values, indices = append(values, row.Values...), append(indices, row.Samples...)
		starts = append(starts, int32(len(values)))
	}
	return w.Group(map[string]hdf5.Object{
		"ids": w.Dataset(w.Strings(table.Features...)),
		"matrix": w.Group(map[string]hdf5.Object{
			"data":    w.Dataset(hdf5.Floats(values)),
			"indices": w.Dataset(hdf5.Integers(indices...)),
			"indptr":  w.Dataset(hdf5.Integers(starts...)),
		}, nil),
		"metadata":       w.Group(annotations, nil),
		"group-metadata": w.Group(nil, nil),
	}, nil)
}
