package encode

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/wastenot-bio/wastenot/table"
)

// JSON writes an array with an object for each row, one to a line.
func JSON(ctx context.Context, w io.Writer, t *table.Table, threads int) error {
	names, _ := t.Header()
	keys, seen := make([][]byte, len(names)), map[string]bool{}
	for k, name := range names {
		if seen[name] {
			return fmt.Errorf("two columns are named %q, and JSON would keep only one: write TSV", name)
		}
		keys[k], seen[name] = append(appendString(nil, name), ':'), true
	}
	if _, err := io.WriteString(w, "["); err != nil {
		return err
	}
	err := Rows(ctx, w, t.Rows, len(names), threads, func() func([]byte, int) []byte {
		read := t.Reader()
		return func(dst []byte, row int) []byte {
			if row > 0 {
				dst = append(dst, ',')
			}
			dst = append(dst, "\n{"...)
			for k, cell := range read(row) {
				if k > 0 {
					dst = append(dst, ',')
				}
				dst = appendValue(append(dst, keys[k]...), &cell)
			}
			return append(dst, '}')
		}
	})
	if err == nil {
		_, err = io.WriteString(w, "\n]\n")
	}
	return err
}

func appendValue(dst []byte, c *table.Cell) []byte {
	switch {
	case missing(c):
		return append(dst, "null"...)
	case c.Kind == table.Text:
		return appendString(dst, c.Text)
	case math.IsInf(c.Number, 0): // JSON has no such number
		return append(Number(append(dst, '"'), c.Number, c.Kind), '"')
	}
	return Number(dst, c.Number, c.Kind)
}

func appendString(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // any string can be
	return append(dst, quoted...)
}
