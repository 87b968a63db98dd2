package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/table"
)

// Answer is one of several results of a run, such as that for one term.
type Answer struct {
	*diff.Result
	Keys    []Key          // what tells it from the others
	Columns []table.Column // to add to Result.Table, with the same rows
}

// Key is a column that has one value in all rows of an Answer.
type Key struct{ Column, Value string }

// Name joins the values of the keys. It is empty without any.
func (a Answer) Name() string {
	values := make([]string, len(a.Keys))
	for k, key := range a.Keys {
		values[k] = key.Value
	}
	return strings.Join(values, ", ")
}

// Title is the label of one of the answer's comparisons, with what tells it from those of other answers.
func (a Answer) Title(c diff.Comparison) string {
	if a.Keys == nil || c.Overall && a.Name() == a.Question.Term.Name {
		return c.Label
	}
	return a.Name() + ": " + c.Label
}

// Answers are results that are written, summarised and drawn together. They may differ in their features and samples.
type Answers []Answer

// Notes returns those of all the results, each once.
func (answers Answers) Notes() (notes []note.Note) {
	for _, a := range answers {
		notes = append(notes, a.Notes...)
	}
	return note.Distinct(notes)
}

// Table returns the rows of each answer in turn, with the keys as the last columns. A
// column that only some answers have, such as that of a level, is empty in the others.
func (answers Answers) Table() *table.Table {
	type heading struct {
		name   string
		repeat int // a level may be named like another column
	}
	var headings, keys []heading
	blanks, cells, tables := map[heading]table.Column{}, make([]map[heading]table.Column, len(answers)), make([]*table.Table, len(answers))
	for k, a := range answers {
		tables[k], cells[k] = a.Table(), map[heading]table.Column{}
		repeats := map[string]int{}
		enter := func(into *[]heading, c table.Column) {
			h := heading{c.Name, repeats[c.Name]}
			repeats[c.Name]++
			if _, known := blanks[h]; !known {
				*into, blanks[h] = append(*into, h), blank(c)
			}
			cells[k][h] = c
		}
		for _, c := range slices.Concat(tables[k].Columns, a.Columns) {
			enter(&headings, c)
		}
		for _, key := range a.Keys {
			enter(&keys, table.Texts(key.Column, func(int) string { return key.Value }))
		}
	}
	for k, t := range tables {
		t.Columns = nil
		for _, h := range slices.Concat(headings, keys) {
			c, has := cells[k][h]
			if !has {
				c = blanks[h]
			}
			t.Columns = append(t.Columns, c)
		}
	}
	if len(tables) == 1 {
		return tables[0]
	}
	return table.Stack(tables[0], tables[1:]...)
}

func blank(like table.Column) table.Column {
	if like.Kind == table.Text {
		return table.Texts(like.Name, func(int) string { return "" })
	}
	return table.Numbers(like.Name, like.Kind, func(int) float64 { return math.NaN() })
}
