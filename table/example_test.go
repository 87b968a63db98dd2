package table_test

import (
	"fmt"

	"github.com/wastenot-bio/wastenot/table"
)

func ExampleStack() {
	part := func(ids []string, p []float64) *table.Table {
		return &table.Table{Rows: len(ids), Columns: []table.Column{
			table.Texts("feature", table.Of(ids)),
			table.Numbers("p_value", table.Precise, table.Of(p)),
			table.Block([]string{"half", "twice"}, table.Estimate, func(row int, dst []float64) { dst[0], dst[1] = p[row]/2, p[row]*2 }),
		}}
	}
	t := table.Stack(part([]string{"007", "NA"}, []float64{0.5, 0.25}), part(nil, nil), part([]string{"1e5"}, []float64{0.125}))
	names, _ := t.Header()
	fmt.Println(names)
	read := t.Reader()
	for row := range t.Rows {
		cells := read(row)
		fmt.Println(cells[0].Text, cells[1].Number, cells[2].Number, cells[3].Number)
	}
	// Output:
	// [feature p_value half twice]
	// 007 0.5 0.25 1
	// NA 0.25 0.125 0.5
	// 1e5 0.125 0.0625 0.25
}
