package study

import "slices"

// Rows are carved from blocks, so a growing table is never copied and its peak
// memory stays near its final size. Blocks double up to this many cells.
const maxBlockCells = 1 << 18

// Builder assembles Values one feature at a time. The zero value is ready to use.
type Builder struct {
	values  Values
	current Row // the feature being added
	block   Row // storage for finished rows
}

// Add records a count for the current feature. Samples must come in ascending
// order; zeros are not stored.
func (b *Builder) Add(sample int, count float64) {
	if count != 0 {
		b.current.Samples = append(b.current.Samples, int32(sample))
		b.current.Values = append(b.current.Values, count)
	}
}

// EndRow names the current feature and starts the next.
func (b *Builder) EndRow(feature string) {
	b.values.Features, b.values.Rows = append(b.values.Features, feature), append(b.values.Rows, b.row())
}

func (b *Builder) row() Row {
	cells := len(b.current.Values)
	if len(b.block.Values)+cells > cap(b.block.Values) {
		size := max(cells, min(2*cap(b.block.Values), maxBlockCells))
		b.block = Row{make([]int32, 0, size), make([]float64, 0, size)}
	}
	from := len(b.block.Values)
	to := from + cells
	b.block.Samples = append(b.block.Samples, b.current.Samples...)
	b.block.Values = append(b.block.Values, b.current.Values...)
	b.current = Row{b.current.Samples[:0], b.current.Values[:0]}
	return b.block.part(from, to)
}

// Values returns the finished table.
func (b *Builder) Values(samples []string) *Values {
	return &Values{Features: b.values.Features, Samples: slices.Clone(samples), Rows: b.values.Rows}
}
