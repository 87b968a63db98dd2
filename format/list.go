package format

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/format/internal/source"
)

// ReadIDs reads a list of features, one to a row, from text or a workbook. It may
// have a header, row numbers and further columns, as R and spreadsheets write them.
func ReadIDs(ctx context.Context, name string) (ids []string, err error) {
	err = readAlone(ctx, name, "text file", func(file *source.File) error {
		r, err := input{file, &account{}}.text()
		if err != nil {
			return err
		}
		// R heads a vector "x", and a matrix's first column "V1".
		isHeading := func(cell string) bool { return isIDHeading(cell) || cell == "x" || cell == "V1" }
		at := slices.IndexFunc(r.Head[:min(len(r.Head), 5)], func(record delimited.Record) bool {
			return isHeading(strings.Join(record.Cells, " ")) || r.Separator != ' ' && isHeading(cmp.Or(record.Cells[0], cell(record.Cells, 1)))
		})
		if at < 0 && len(r.Head) > 1 && len(r.Head[0].Cells)+1 == len(r.Head[1].Cells) && areRowNumbers(columnOf(r.Head[1:], 0)) {
			at = 0
		}
		rows := slices.DeleteFunc(slices.Clone(r.Head[at+1:]), func(r delimited.Record) bool { return isRemark(r.Cells) })
		if len(rows) == 0 {
			return errNoIDs
		}
		column := btoi(filledWidth(rows[0].Cells) > 1 && (rows[0].Cells[0] == "" ||
			areRowNumbers(columnOf(rows, 0)) && (at < 0 || !isIDHeading(r.Head[at].Cells[0]) || len(r.Head[at].Cells) < len(rows[0].Cells))))
		// Names and lineages hold spaces, commas and semicolons, which part columns only in what is plainly a table.
		hasColumns := r.Separator == '\t' || column > 0 || at >= 0 && r.Separator != ' ' && len(r.Head[at].Cells) > 1
		r.StartAt(slices.IndexFunc(r.Head, func(r delimited.Record) bool { return r.Line == rows[0].Line }))
		return r.Each(func(record delimited.Record, line []byte) error {
			id, text := cell(record.Cells, column), strings.TrimSpace(string(line))
			if !hasColumns && !strings.HasPrefix(text, `"`) {
				id = strings.TrimRight(text, ", ")
			}
			if id != "" && !isRemark(record.Cells) {
				ids = append(ids, id)
			}
			return nil
		})
	})
	return ids, err
}

var errNoIDs = errors.New("it lists no feature; write one ID on each line")
