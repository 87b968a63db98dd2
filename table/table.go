// Package table is the one form that results take: named, typed columns of equal
// length. It holds no text of numbers; package format writes that.
package table

// Table is a view of a result. Cells are computed when asked for, so a table of a
// million rows costs no memory, and may be asked for from several goroutines at once.
type Table struct {
	Rows    int
	Columns []Column
}

// Column is a name and a cell for each row.
type Column struct {
	Name   string
	Kind   Kind
	Text   func(row int) string  // for the Kind Text; empty is a missing value
	Number func(row int) float64 // for every other Kind; NaN is a missing value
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

// Of makes the cells of a column from a slice.
func Of[T any](values []T) func(row int) T {
	return func(row int) T { return values[row] }
}
