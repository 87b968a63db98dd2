package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// variable has a level for each sample, or a number, or both if its levels are ranges of the number.
type variable struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels,omitempty"`
	Index  []int    `json:"index,omitempty"` // negative for no value
	Values []number `json:"values,omitempty"`
	Ranges bool     `json:"ranges,omitempty"`
	// Each level of a group by time has the hue of its group, and a shade from 0 to 1 for its time.
	Hues   []int    `json:"hues,omitempty"`
	Shades []number `json:"shades,omitempty"`
}

// layout says how to draw a value per sample so that the figure shows what was tested.
type layout struct {
	X       *variable `json:"x"` // a number, or the groups along the axis
	Colour  *variable `json:"colour"`
	Crossed bool      `json:"crossed"` // Colour holds the other variables of an interaction
	Groups  *variable `json:"groups"`  // both together, with numbers cut into ranges that no test uses

	variables []*variable // that X and Colour were made of
}

const (
	groupRanges  = 3
	colourRanges = 6
)

func layoutOf(q *design.Question) layout {
	var variables []*variable
	for _, v := range drawnVariables(q) {
		switch {
		case v.Factor != nil:
			variables = append(variables, ofFactor(v.Factor))
		case v.Steps != nil:
			variables = append(variables, ofFactor(v.Steps))
		default:
			variables = append(variables, &variable{Name: v.Column, Values: numbers(v.Recorded)})
		}
	}
	// Along the axis goes a number, or else what a shuffle leaves in place, as time is in treatment by time.
	along := slices.IndexFunc(variables, func(v *variable) bool { return v.Values != nil })
	if along < 0 {
		moved := q.Repeated().Exchange().Moved.Name
		along = max(0, slices.IndexFunc(drawnVariables(q), func(v design.Variable) bool { return v.Name != moved }))
	}
	l := layout{X: variables[along], Colour: variables[along], Crossed: len(variables) > 1, variables: variables}
	others := slices.Delete(slices.Clone(variables), along, along+1)
	if l.Groups = cross(append(others, l.X)); l.Crossed {
		l.Colour = cross(others)
		l.Groups.shadeBy(l.Colour, cross([]*variable{l.X}))
	} else if l.X.Values != nil {
		l.Colour = &variable{Levels: []string{""}, Index: make([]int, len(l.X.Values))}
	}
	return l
}

// drawnVariables are those of the tested term, or of the largest interaction that it is part of.
func drawnVariables(q *design.Question) []design.Variable {
	drawn := q.Term.Variables
	for _, term := range q.Terms {
		lacks := func(v design.Variable) bool {
			return !slices.ContainsFunc(term.Variables, func(w design.Variable) bool { return w.Name == v.Name })
		}
		if len(term.Variables) > len(drawn) && !slices.ContainsFunc(q.Term.Variables, lacks) {
			drawn = term.Variables
		}
	}
	return drawn
}

func ofFactor(f *design.Factor) *variable {
	return &variable{Name: f.Name, Levels: f.Levels, Index: f.Index}
}

// cross returns the combinations of levels that occur, with any number cut into ranges.
func cross(variables []*variable) *variable {
	variables = slices.Clone(variables)
	var names []string
	for k, v := range variables {
		if names = append(names, v.Name); v.Levels == nil {
			variables[k] = v.inRanges(groupRanges, v.Name+" ")
		}
	}
	if len(variables) == 1 {
		return variables[0]
	}
	cells := make([][]int, len(variables[0].Index))
	for j := range cells {
		for _, v := range variables {
			cells[j] = append(cells[j], v.Index[j])
		}
	}
	distinct := slices.CompactFunc(slices.SortedFunc(slices.Values(cells), slices.Compare), slices.Equal)
	crossed := &variable{Name: strings.Join(names, " and ")}
	for _, cell := range distinct {
		parts := make([]string, len(cell))
		for k, level := range cell {
			parts[k] = variables[k].Levels[level]
		}
		crossed.Levels = append(crossed.Levels, strings.Join(parts, ", "))
	}
	for _, cell := range cells {
		level, _ := slices.BinarySearchFunc(distinct, cell, slices.Compare)
		crossed.Index = append(crossed.Index, level)
	}
	return crossed
}

// shadeBy sets the hues and shades of the levels that cross made of a group and a time.
func (v *variable) shadeBy(group, time *variable) {
	v.Hues, v.Shades = make([]int, len(v.Levels)), make([]number, len(v.Levels))
	for j, level := range v.Index {
		v.Hues[level], v.Shades[level] = group.Index[j], number(time.Index[j])/number(max(len(time.Levels)-1, 1))
	}
}

// inRanges cuts a number into at most n ranges of similar size, whose names start with prefix.
func (v *variable) inRanges(n int, prefix string) *variable {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(v.Values)), func(x number) bool { return math.IsNaN(float64(x)) })
	tops := slices.Compact(slices.Clone(sorted))
	if len(tops) > n {
		for k := range n {
			tops[k] = sorted[(k+1)*(len(sorted)-1)/n]
		}
		tops = slices.Compact(tops[:n])
	}
	ranges := &variable{Name: v.Name, Values: v.Values, Ranges: true}
	for _, value := range v.Values {
		level, _ := slices.BinarySearch(tops, value)
		if math.IsNaN(float64(value)) {
			level = -1
		}
		ranges.Index = append(ranges.Index, level)
	}
	for _, top := range tops {
		name := prefix + recorded(sorted[0])
		if top > sorted[0] {
			name += " to " + recorded(top)
		}
		ranges.Levels = append(ranges.Levels, name)
		for len(sorted) > 0 && sorted[0] <= top {
			sorted = sorted[1:]
		}
	}
	return ranges
}

func recorded(x number) string {
	if math.Abs(float64(x)) >= 1e5 {
		return whole(float64(x))
	}
	return strconv.FormatFloat(float64(x), 'g', 6, 64)
}

// colourings lists what the ordination can be coloured by: first what was tested, then
// the subjects, every other column of the sheet, and depth.
func colourings(l layout, s samples, meta *study.Metadata) (list []*variable) {
	add := func(v *variable) {
		if v == nil || v.Name == "" || slices.ContainsFunc(list, func(w *variable) bool { return w.Name == v.Name }) {
			return
		}
		if v.Levels == nil {
			v = v.inRanges(colourRanges, "")
		}
		list = append(list, v)
	}
	for _, v := range slices.Concat([]*variable{l.Colour}, l.variables, []*variable{l.Groups, s.Subjects}) {
		add(v)
	}
	if meta != nil {
		for _, column := range meta.Columns {
			add(ofColumn(column))
		}
	}
	if s.Reads != nil {
		add(&variable{Name: "sequencing depth", Values: numbers(s.Reads)})
	}
	return list
}

// ofColumn reads a column of the sheet as a number if all its values are, and returns nil if it has none.
func ofColumn(column study.Column) *variable {
	v, numeric := &variable{Name: column.Name}, column.Declared != study.Categorical
	for _, text := range column.Values {
		x, err := strconv.ParseFloat(cmp.Or(text, "NaN"), 64)
		v.Values, numeric = append(v.Values, number(x)), numeric && err == nil && (text == "" || x-x == 0)
	}
	levels := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(column.Values))), func(text string) bool { return text == "" })
	if len(levels) == 0 {
		return nil
	}
	if numeric {
		return v
	}
	v.Values, v.Levels = nil, levels
	for _, text := range column.Values {
		level, found := slices.BinarySearch(levels, text)
		if !found {
			level = -1
		}
		v.Index = append(v.Index, level)
	}
	return v
}
