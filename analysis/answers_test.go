package analysis

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/table"
)

func TestStackedAnswersKeepTheirOwnRows(t *testing.T) {
	site, _ := analyse(t, simulated(20), "site", Options{})
	age, _ := analyse(t, simulated(9), "age", Options{})
	extra := table.Numbers("extra", table.Integer, func(row int) float64 { return float64(row) })
	answers := Answers{{age.Asked, []Key{{"term", "age"}}, []table.Column{extra}}, {Result: site.Asked, Keys: []Key{{"term", "site"}}}}
	stacked := answers.Table()
	names, _ := stacked.Header()
	cell := func(row int, name string) table.Cell { return stacked.Reader()(row)[slices.Index(names, name)] }
	row := 0
	for _, a := range answers {
		own := a.Table()
		ownNames, _ := own.Header()
		for r := range own.Rows {
			for k, want := range own.Reader()(r) {
				if got := cell(row, ownNames[k]); fmt.Sprint(got) != fmt.Sprint(want) || cell(row, "term").Text != a.Name() {
					t.Fatalf("row %d has %v in %s, want %v", row, got, ownNames[k], want)
				}
			}
			row++
		}
	}
	if row != stacked.Rows || names[len(names)-1] != "term" || cell(8, "extra").Number != 8 || !math.IsNaN(cell(9, "extra").Number) || !math.IsNaN(cell(0, "prevalence_b").Number) {
		t.Errorf("%d rows, with the columns %v", stacked.Rows, names)
	}
}
