// Package table is the one form that results take: named, typed columns of equal
// length. It holds no text of numbers; package format writes that.
package table

import (
	"errors"
	"fmt"
	"slices"
)

// Table is a view of a result. Cells are computed when asked for, so a table of a
// million rows costs no memory, and may be asked for from several goroutines at once.
type Table struct {
	Rows    int
	Columns []Column
}

// Column is a name and a cell for each row, or a [Block] of such columns.
type Column struct {
	Name   string
	Kind   Kind
	Text   func(row int) string  // for the Kind Text; empty is a missing value
	Number func(row int) float64 // for every other Kind; NaN is a missing value

	Names []string                     // of a block's columns
	Fill  func(row int, dst []float64) // sets one number for each of Names; nil unless this is a block
}

// Kind is the type of a column's cells, and for numbers how many digits they deserve.
type Kind uint8

// The kinds of column.
const (
	Text     Kind = iota // never read as a number or a date, whatever it looks like
	Integer              // a count
	Estimate             // 6 significant digits, far more than any estimate is sure of
	Precise              // 8 significant digits: p-values, and what they can be recomputed from
	Exact                // every digit, for values that go into further analysis
)

// Texts returns a column of text.
func Texts(name string, cell func(row int) string) Column {
	return Column{Name: name, Kind: Text, Text: cell}
}

// Numbers returns a column of numbers of the given kind.
func Numbers(name string, kind Kind, cell func(row int) float64) Column {
	return Column{Name: name, Kind: kind, Number: cell}
}

// Block returns adjacent columns of numbers that are computed a row at a time, as those of a matrix are.
func Block(names []string, kind Kind, fill func(row int, dst []float64)) Column {
	return Column{Names: names, Kind: kind, Fill: fill}
}

// Of makes the cells of a column from a slice.
func Of[T any](values []T) func(row int) T {
	return func(row int) T { return values[row] }
}

// Stack returns the rows of each table in turn. All must have the columns of the first.
func Stack(first *Table, rest ...*Table) *Table {
	parts := append([]*Table{first}, rest...)
	stacked := &Table{Columns: slices.Clone(first.Columns)}
	ends := make([]int, len(parts))
	for p, part := range parts {
		stacked.Rows += part.Rows
		ends[p] = stacked.Rows
	}
	for k := range stacked.Columns {
		find := func(row int) (*Column, int) {
			p, _ := slices.BinarySearch(ends, row+1)
			return &parts[p].Columns[k], row - ends[p] + parts[p].Rows
		}
		switch c := &stacked.Columns[k]; {
		case c.Fill != nil:
			c.Fill = func(row int, dst []float64) { c, row := find(row); c.Fill(row, dst) }
		case c.Kind == Text:
			c.Text = func(row int) string { c, row := find(row); return c.Text(row) }
		default:
			c.Number = func(row int) float64 { c, row := find(row); return c.Number(row) }
		}
	}
	return stacked
}

// Header returns the name and kind of every column, those in blocks included.
func (t *Table) Header() (names []string, kinds []Kind) {
	for _, c := range t.Columns {
		if c.Fill == nil {
			c.Names = []string{c.Name}
		}
		for _, name := range c.Names {
			names, kinds = append(names, name), append(kinds, c.Kind)
		}
	}
	return names, kinds
}

// Validate returns an error for a table whose cells cannot be asked for.
func (t *Table) Validate() error {
	if t == nil || t.Rows < 0 || len(t.Columns) == 0 {
		return errors.New("the table has no columns, or a negative number of rows")
	}
	for _, c := range t.Columns {
		usable := c.Kind <= Exact && (c.Number != nil || c.Fill != nil)
		if c.Kind == Text {
			usable = c.Text != nil && c.Fill == nil
		}
		if !usable {
			return fmt.Errorf("column %q has no cells of its kind", c.Name)
		}
	}
	return nil
}

// Cell is one value: Text if its Kind is Text, and otherwise Number.
type Cell struct {
	Kind   Kind
	Text   string
	Number float64
}

// Reader returns a function that gives the cells of a row, in the order of Header.
// Each call overwrites the cells of the last, so a goroutine needs its own.
func (t *Table) Reader() func(row int) []Cell {
	var cells []Cell
	var numbers []float64
	return func(row int) []Cell {
		cells = cells[:0]
		for k := range t.Columns {
			switch c := &t.Columns[k]; {
			case c.Fill != nil:
				numbers = slices.Grow(numbers[:0], len(c.Names))[:len(c.Names)]
				c.Fill(row, numbers)
				for _, x := range numbers {
					cells = append(cells, Cell{Kind: c.Kind, Number: x})
				}
			case c.Kind == Text:
				cells = append(cells, Cell{Text: c.Text(row)})
			default:
				cells = append(cells, Cell{Kind: c.Kind, Number: c.Number(row)})
			}
		}
		return cells
	}
}
