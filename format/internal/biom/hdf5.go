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
	t.Values, err = readMatrix(file, "observation", features, samples)
	if stale, ok := errors.AsType[*mismatch](err); ok {
		bySample, errBySample := readMatrix(file, "sample", samples, features)
		if errBySample != nil {
			return nil, err
		}
		t.Values, err = bySample.Transposed(), nil
		t.Notes = append(t.Notes, fmt.Sprintf("its matrix by feature (%.0f reads) does not fit its %d feature and %d sample IDs, "+
			"so its matrix by sample, which does, was read", stale.total, len(features), len(samples)))
	}
	if err != nil {
		return nil, err
	}
	err = t.readAnnotations(file, wanted)
	t.readSheet(file)
	return t, err
}

type mismatch struct{ total float64 }

func (*mismatch) Error() string { return "the BIOM file is damaged: its matrix does not fit its IDs" }

func readMatrix(file *hdf5.File, axis string, rows, columns []string) (*study.Values, error) {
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
	counts := &study.Values{Features: rows, Samples: columns, Rows: make([]study.Row, len(rows))}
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
		if len(values) != width*len(t.Values.Features) {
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

// readSheet passes over a column that is not one text or number for each sample.
func (t *Table) readSheet(file *hdf5.File) {
	names, _ := file.Members("sample/metadata")
	for _, name := range names {
		if values, _, err := file.Strings("sample/metadata/" + name); err == nil && len(values) == len(t.Values.Samples) {
			t.Sheet = append(t.Sheet, study.Column{Name: strings.ReplaceAll(name, "@@SLASH@@", "/"), Values: values})
		}
	}
	t.Categorical, _, _ = file.Strings("sample/categorical-columns")
}
