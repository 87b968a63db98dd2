package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/wastenot-bio/wastenot/format/internal/encode"
	"github.com/wastenot-bio/wastenot/table"
)

// WriteTable writes a result in the format that name ends in, on up to threads cores (0 means all):
//
//   - ".csv", for spreadsheets. A cell that would run as a formula gets a leading apostrophe, which Load removes again.
//   - ".xlsx", with text in text cells, and missing values empty.
//   - ".json", an array with an object for each row. A missing value is null, and an infinite one "Inf" or "-Inf".
//   - otherwise TSV, whose text is exact. Here and in CSV a missing value is NA.
//
// ".gz" or ".zst" may follow any but ".xlsx".
func WriteTable(ctx context.Context, w io.Writer, name string, t *table.Table, threads int) error {
	if err := errors.Join(CheckTableName(name), t.Validate()); err != nil {
		return err
	}
	o := outputFor(name)
	return o.write(w, func(w io.Writer) error {
		switch o.suffix {
		case ".xlsx":
			return encode.Workbook(ctx, w, t)
		case ".json":
			return encode.JSON(ctx, w, t, threads)
		}
		return encode.Delimited{Comma: o.suffix == ".csv", Missing: "NA"}.Write(ctx, w, t, threads)
	})
}

// WriteTypedTable writes TSV that a program can read without guessing. A second row gives
// each column's type, "text", "integer" or "number", and a missing value is an empty cell.
func WriteTypedTable(ctx context.Context, w io.Writer, t *table.Table, threads int) error {
	if err := t.Validate(); err != nil {
		return err
	}
	var types []string
	_, kinds := t.Header()
	for _, kind := range kinds {
		types = append(types, [...]string{table.Text: "text", table.Integer: "integer", table.Estimate: "number"}[min(kind, table.Estimate)])
	}
	return encode.Delimited{Types: types}.Write(ctx, w, t, threads)
}

// CheckTableName returns the error that WriteTable would give for this name.
func CheckTableName(name string) error {
	if o := outputFor(name); o.suffix == ".biom" || o.suffix == ".qza" {
		return fmt.Errorf("%s: only a table of features by samples can be written as %s; end the name in .tsv, .csv, .xlsx or .json", name, o.suffix)
	}
	return CheckMatrixName(name)
}

// CheckMatrixName returns the error that WriteMatrix would give for this name.
func CheckMatrixName(name string) error {
	switch o := outputFor(name); {
	case o.suffix == ".xls" || o.suffix == ".h5" || o.suffix == ".qzv":
		return fmt.Errorf("%s: %s is not written; end the name in .tsv, .csv, .xlsx or .json", name, o.suffix)
	case o.compression != "" && (o.suffix == ".xlsx" || o.suffix == ".qza") || o.compression == ".zst" && o.suffix == ".biom":
		return fmt.Errorf("%s: other programs could not open that; %s is compressed already, so leave out %s", name, o.suffix, o.compression)
	}
	return nil
}

// output is what a file's name says of its format.
type output struct {
	suffix      string // lower case, without that of the compression
	compression string // ".gz", ".zst" or empty
}

func outputFor(name string) output {
	name = strings.ToLower(name)
	suffix := filepath.Ext(name)
	if suffix == ".gz" || suffix == ".zst" {
		return output{filepath.Ext(strings.TrimSuffix(name, suffix)), suffix}
	}
	return output{suffix: suffix}
}

// write passes what content writes through the compression, and leaves w open.
func (o output) write(w io.Writer, content func(w io.Writer) error) error {
	w, finish, err := o.compress(w)
	if err != nil {
		return err
	}
	if err := content(w); err != nil {
		return err
	}
	return finish()
}

func (o output) compress(w io.Writer) (io.Writer, func() error, error) {
	switch o.compression {
	case ".gz":
		z := gzip.NewWriter(w)
		return z, z.Close, nil
	case ".zst":
		z, err := zstd.NewWriter(w)
		return z, z.Close, err
	}
	return w, func() error { return nil }, nil
}
