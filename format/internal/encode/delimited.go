package encode

import (
	"context"
	"io"
	"math"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/table"
)

// Delimited is a dialect of TSV or CSV.
type Delimited struct {
	Comma   bool     // CSV, in which text that would run as a formula gets a leading apostrophe
	Missing string   // what stands for a missing value
	Types   []string // a second header row, or nil
}

// Write writes the header and the rows.
func (d Delimited) Write(ctx context.Context, w io.Writer, t *table.Table, threads int) error {
	names, _ := t.Header()
	header := d.appendHeader(nil, names)
	if d.Types != nil {
		header = d.appendHeader(header, d.Types)
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	return Rows(ctx, w, t.Rows, len(names), threads, func() func([]byte, int) []byte {
		read := t.Reader()
		return func(dst []byte, row int) []byte { return d.appendRow(dst, read(row)) }
	})
}

func (d Delimited) appendHeader(dst []byte, names []string) []byte {
	cells := make([]table.Cell, len(names))
	for k, name := range names {
		cells[k].Text = name
	}
	d.Missing = ""
	return d.appendRow(dst, cells)
}

func (d Delimited) appendRow(dst []byte, cells []table.Cell) []byte {
	separator := byte('\t')
	if d.Comma {
		separator = ','
	}
	for k := range cells {
		if k > 0 {
			dst = append(dst, separator)
		}
		switch c := &cells[k]; {
		case missing(c):
			dst = append(dst, d.Missing...)
		case c.Kind == table.Text:
			dst = d.appendText(dst, c.Text)
		default:
			dst = Number(dst, c.Number, c.Kind)
		}
	}
	return append(dst, '\n')
}

func missing(c *table.Cell) bool {
	return c.Kind == table.Text && c.Text == "" || math.IsNaN(c.Number)
}

func (d Delimited) appendText(dst []byte, text string) []byte {
	if d.Comma && delimited.RunsAsFormula(text) {
		text = "'" + text
	}
	if d.needsQuotes(text) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(dst, text...)
}

func (d Delimited) needsQuotes(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '\n', '\r', '\t':
			return true
		case '"': // plain TSV keeps an ID's bytes where it can, for cut and awk
			if i == 0 || d.Comma || d.Types != nil {
				return true
			}
		case ',', ';': // spreadsheets in many countries split CSV at semicolons
			if d.Comma {
				return true
			}
		}
	}
	return false
}
