package format

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/wastenot-bio/wastenot/table"
)

// WriteTable writes a result in the format that name ends in, on up to threads cores (0 means all).
func WriteTable(ctx context.Context, w io.Writer, name string, t *table.Table, _ int) error {
	out, err := NewRowWriter(w, name)
	if err != nil {
		return err
	}
	cells := make([]string, len(t.Columns))
	for k, c := range t.Columns {
		cells[k] = c.Name
	}
	out.Write(cells...)
	for row := 0; row < t.Rows && ctx.Err() == nil; row++ {
		for k, c := range t.Columns {
			cells[k] = cellText(c, row)
		}
		out.Write(cells...)
	}
	return errors.Join(ctx.Err(), out.Close())
}

func cellText(c table.Column, row int) string {
	if c.Kind == table.Text {
		return cmp.Or(c.Text(row), "NA")
	}
	switch x := c.Number(row); {
	case math.IsNaN(x):
		return "NA"
	case x == 0: // and not -0
		return "0"
	case c.Kind == table.Integer:
		return strconv.FormatFloat(x, 'f', -1, 64)
	default:
		return strconv.FormatFloat(x, 'g', [...]int{table.Estimate: 6, table.Precise: 8, table.Exact: -1}[c.Kind], 64)
	}
}
