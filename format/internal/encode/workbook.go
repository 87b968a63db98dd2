package encode

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/wastenot-bio/wastenot/table"
)

// Workbook writes an Excel workbook of one sheet, whose header and first column stay in view.
func Workbook(ctx context.Context, w io.Writer, t *table.Table) (err error) {
	names, _ := t.Header()
	if t.Rows >= excelize.TotalRows || len(names) > excelize.MaxColumns {
		return fmt.Errorf("%d rows by %d columns do not fit a worksheet's %d by %d: write TSV or CSV", t.Rows+1, len(names), excelize.TotalRows, excelize.MaxColumns)
	}
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	// With Excel's format 49, "Text", an ID stays text even after a user edits its cell.
	textStyle, err := book.NewStyle(&excelize.Style{NumFmt: 49})
	if err != nil {
		return err
	}
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	const characters = 18 // fits the usual headings, and an Ensembl ID
	if err := errors.Join(
		sheet.SetColWidth(1, len(names), characters),
		sheet.SetPanes(&excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}),
	); err != nil {
		return err
	}
	cells, values, read := make([]table.Cell, len(names)), make([]any, len(names)), t.Reader()
	for k, name := range names {
		cells[k].Text = name
	}
	for line := range t.Rows + 1 {
		if line > 0 {
			cells = read(line - 1)
		}
		for k := range cells {
			if text := cells[k].Text; len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("%.30q... is longer than the %d characters of a worksheet's cell: write TSV", text, excelize.TotalCellChars)
			}
			values[k] = sheetValue(&cells[k], textStyle)
		}
		if err := errors.Join(ctx.Err(), sheet.SetRow("A"+strconv.Itoa(line+1), values)); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// sheetValue gives a number the digits that it has in every other format.
func sheetValue(c *table.Cell, textStyle int) any {
	switch {
	case missing(c):
		return nil
	case c.Kind == table.Text:
		return excelize.Cell{StyleID: textStyle, Value: c.Text}
	}
	text := string(Number(nil, c.Number, c.Kind))
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
		return x
	}
	return text
}
