package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/biom"
	"github.com/wastenot-bio/wastenot/format/internal/encode"
	"github.com/wastenot-bio/wastenot/format/internal/qza"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Matrix is a table of real numbers, features in rows, that is produced one
// row at a time and so never has to be held whole.
type Matrix struct {
	Features []string
	Samples  []string
	Lineages []study.Lineage // nil without taxonomy
	Names    []string        // such as gene symbols; nil without any
	Metadata *study.Metadata // for BIOM; nil, or a sheet that has every one of Samples
	Shares   bool            // whether the values are relative and not counts; a .qza then holds them as parts of 1
	Threads  int             // 0 means all cores
	// Row fills dst, which has one element per sample, with the values of
	// feature i. It may be called from several goroutines at once.
	Row func(i int, dst []float64)
	// Sparse has the same values, if they are at hand. BIOM is then written without visiting the zeros.
	Sparse []study.Row
}

// StudyMatrix returns a study's table, to be written.
func StudyMatrix(s *study.Study) Matrix {
	c := s.Counts()
	row := func(i int, dst []float64) { c.Rows()[i].Dense(dst) }
	return Matrix{
		Features: c.Features(), Samples: c.Samples(), Lineages: s.Lineages(), Names: s.Names(), Metadata: s.Metadata(),
		Shares: c.Kind() == study.Proportions && !c.LooksAbsolute(), Row: row, Sparse: c.Rows(),
	}
}

// WriteCounts writes a count table as WriteMatrix does. lineages may be nil.
func WriteCounts(ctx context.Context, w io.Writer, name string, counts *study.Counts, lineages []study.Lineage) error {
	m := StudyMatrix(study.New(counts))
	m.Lineages = lineages
	return WriteMatrix(ctx, w, name, m)
}

// WriteMatrix writes m, with every digit of its values, in the format that name ends in:
//
//   - ".biom" is BIOM 2.1, and ".qza" a QIIME 2 feature table.
//   - ".json" is BIOM 1.0. So is ".biom.gz", since the biom package opens no compressed HDF5.
//   - Any other is as for WriteTable.
func WriteMatrix(ctx context.Context, w io.Writer, name string, m Matrix) error {
	if m.Row == nil || m.Lineages != nil && len(m.Lineages) != len(m.Features) || m.Names != nil && len(m.Names) != len(m.Features) {
		return errors.New("the table needs values, and a lineage or name for every feature or for none")
	}
	if err := CheckMatrixName(name); err != nil {
		return err
	}
	o := outputFor(name)
	if !HoldsSheet(name) {
		return WriteTable(ctx, w, name, m.Table(), m.Threads)
	}
	content, err := m.biomContent(ctx)
	if err != nil {
		return err
	}
	if o.suffix == ".json" || o.compression != "" {
		return o.write(w, func(w io.Writer) error { return content.WriteJSON(ctx, w, m.Threads) })
	}
	if o.suffix == ".qza" && m.Shares {
		totals := content.Values.Depths() // QIIME 2 defines a relative frequency as a part of 1
		content.Values.Map(func(_, j int, v float64) float64 { return v / totals[j] })
	}
	data, err := content.HDF5(ctx)
	switch {
	case err != nil:
		return err
	case o.suffix == ".biom":
		_, err = w.Write(data)
		return err
	case m.Shares:
		return qza.Write(w, qza.RelativeFrequency, data)
	}
	return qza.Write(w, qza.Frequency, data)
}

// HoldsSheet reports whether WriteMatrix writes BIOM, and so Matrix.Metadata, to a file of that name.
func HoldsSheet(name string) bool {
	return slices.Contains([]string{".biom", ".qza", ".json"}, outputFor(name).suffix)
}

// Table returns the matrix as it is written to text: the feature, its values, and what is known of it.
func (m Matrix) Table() *table.Table {
	columns := []table.Column{table.Texts("feature", table.Of(m.Features)), table.Block(m.Samples, table.Exact, m.Row)}
	if m.Lineages != nil {
		columns = append(columns, table.Texts("taxonomy", func(i int) string { return strings.Join(lineageLabels(m.Lineages[i]), "; ") }))
	}
	if m.Names != nil {
		columns = append(columns, table.Texts("name", table.Of(m.Names)))
	}
	return &table.Table{Rows: len(m.Features), Columns: columns}
}

func lineageLabels(lineage study.Lineage) []string {
	if len(lineage) == 0 {
		return []string{"Unassigned"} // QIIME's word; the biom package cannot export an empty lineage
	}
	return labels(lineage)
}

func (m Matrix) biomContent(ctx context.Context) (content biom.Content, err error) {
	sparse := &study.Values{Features: m.Features, Samples: m.Samples, Rows: m.Sparse}
	if positive, err := sparse.As(study.Proportions); err == nil {
		content.Values = positive.Values()
	} else {
		var b study.Builder
		values := make([]float64, len(m.Samples))
		for i := 0; i < len(m.Features) && ctx.Err() == nil; i++ {
			m.Row(i, values)
			for j, v := range values {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					return content, fmt.Errorf("BIOM cannot hold the value %v of %s in %s: write TSV", v, m.Features[i], m.Samples[j])
				}
				b.Add(j, v)
			}
			b.EndRow(m.Features[i])
		}
		content.Values = b.Values(m.Samples)
	}
	for _, lineage := range m.Lineages {
		content.Taxonomy = append(content.Taxonomy, lineageLabels(lineage))
	}
	if content.Names = m.Names; m.Metadata != nil {
		content.Sheet, err = columnsFor(m.Metadata, m.Samples)
	}
	return content, errors.Join(err, ctx.Err())
}

// columnsFor returns the sheet's columns with the rows of these samples.
func columnsFor(sheet *study.Metadata, samples []string) ([]study.Column, error) {
	rows := map[string]int{}
	for row, id := range sheet.Samples {
		rows[id] = row
	}
	columns := slices.Clone(sheet.Columns)
	for k, column := range sheet.Columns {
		columns[k].Values = make([]string, len(samples))
		for j, id := range samples {
			row, found := rows[id]
			if !found || row >= len(column.Values) {
				return nil, fmt.Errorf("the sample sheet has no %s for %s", column.Name, id)
			}
			columns[k].Values[j] = column.Values[row]
		}
	}
	return columns, nil
}

// WriteMetadata writes a sample sheet as TSV or CSV, as WriteTable does but with
// missing values empty. Declared column types go into a #q2:types row.
func WriteMetadata(w io.Writer, name string, m *study.Metadata) error {
	o := outputFor(name)
	if m == nil || CheckTableName(name) != nil || o.suffix == ".xlsx" || o.suffix == ".json" {
		return fmt.Errorf("%s: give a sample sheet, and a name that ends in .tsv or .csv", name)
	}
	columns, err := columnsFor(m, m.Samples)
	if err != nil {
		return err
	}
	t := &table.Table{Rows: len(m.Samples), Columns: []table.Column{table.Texts("sample-id", table.Of(m.Samples))}}
	dialect, types := encode.Delimited{Comma: o.suffix == ".csv"}, []string{"#q2:types"}
	for _, column := range columns {
		t.Columns = append(t.Columns, table.Texts(column.Name, table.Of(column.Values)))
		types = append(types, typeNames[column.Declared])
	}
	if strings.Join(types[1:], "") != "" {
		dialect.Types = types
	}
	return o.write(w, func(w io.Writer) error { return dialect.Write(context.Background(), w, t, 1) })
}

// typeNames are the words of a #q2:types row.
var typeNames = [...]string{study.Undeclared: "", study.Categorical: "categorical", study.Numeric: "numeric"}
