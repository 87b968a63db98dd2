package design

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// Columns are compared in pairs, so only this many are, from the left.
const maxGroupings = 200

// Groupings returns the columns that divide the samples into a few groups. A
// sample without a value has the index NoGroup.
func Groupings(meta *study.Metadata) (factors []*Factor) {
	if meta.Validate() != nil {
		return nil
	}
	for _, g := range findGroupings(meta) {
		if !g.manySmallGroups() && len(g.Levels) <= maxIntegerLevels {
			factors = append(factors, g.Factor)
		}
	}
	return factors
}

// DescribeColumns says how a formula would read each column.
func DescribeColumns(meta *study.Metadata) (notes []string) {
	if meta.Validate() != nil {
		return nil
	}
	var constant []string
	for _, column := range meta.Columns {
		present := study.Metadata{Source: meta.Source, Columns: []study.Column{{Name: column.Name, Declared: column.Declared}}}
		values := &present.Columns[0].Values
		for j, value := range column.Values {
			if value != "" {
				present.Samples, *values = append(present.Samples, meta.Samples[j]), append(*values, value)
			}
		}
		var note string
		switch distinct := len(takeCensus(*values).counts); distinct {
		case 0, 1:
			constant = append(constant, column.Name)
			continue
		default:
			v, err := readVariable(&present, atom{column: column.Name}, Spec{}, true)
			switch {
			case err != nil:
				note = err.Error() + "."
			case v.Factor != nil && distinct == len(*values):
				note = column.Name + " differs for every sample."
			default:
				note = v.describe()
			}
		}
		if missing := len(column.Values) - len(*values); missing > 0 {
			note += fmt.Sprintf(" Samples without a value: %d.", missing)
		}
		notes = append(notes, note)
	}
	if len(constant) > 0 {
		notes = append(notes, "Constant or empty: "+list(constant)+".")
	}
	return notes
}

// grouping is a column whose values mostly repeat. A missing value has the index NoGroup.
type grouping struct {
	*Factor
	present   int  // samples with a value
	measured  bool // the values look like measurements or times, not labels
	fractions bool // some are numbers that are not whole
}

func findGroupings(meta *study.Metadata) (groupings []grouping) {
	for _, column := range meta.Columns {
		c := takeCensus(column.Values)
		// Two samples a group is the least that shows a pattern; a subject's name vouches for less.
		repeats := 3*len(c.counts) <= 2*c.samples || namesSource(column.Name) && len(c.counts) < c.samples
		if len(c.counts) < 2 || !repeats || 2*c.samples < len(column.Values) {
			continue
		}
		f := newFactor(column.Name, column.Values)
		if k := slices.Index(f.Levels, ""); k >= 0 {
			f.Levels = slices.Delete(f.Levels, k, k+1)
			for j, level := range f.Index {
				if level == k {
					f.Index[j] = NoGroup
				} else if level > k {
					f.Index[j]--
				}
			}
		}
		numbers := len(c.words) == 0 && !c.numbersAreLabels(column.Name) && (!c.whole || !c.evenlyRepeated())
		measured := namesTime(column.Name) || numbers && column.Declared != study.Categorical
		if groupings = append(groupings, grouping{f, c.samples, measured, !c.whole && len(c.words) == 0}); len(groupings) == maxGroupings {
			break
		}
	}
	return groupings
}

// named reports whether the column's name says that its samples come from one source.
func (g grouping) named() bool { return namesSource(g.Name) }

// mayName reports whether the values could be the names of subjects.
func (g grouping) mayName() bool { return g.named() || !g.fractions && !namesTime(g.Name) }

func (g grouping) isOf(v Variable) bool { return v.Column == g.Name }

func (g grouping) within(outer *Factor) bool { return isNested(g.Factor, outer) }

func (g grouping) sameAs(other grouping) bool {
	return g.within(other.Factor) && other.within(g.Factor)
}

// isNested reports whether each level of inner occurs with only one level of outer.
func isNested(inner, outer *Factor) bool {
	partner := make(map[int]int, len(inner.Levels))
	for j, level := range inner.Index {
		if level == NoGroup {
			continue
		}
		if other, seen := partner[level]; seen && other != outer.Index[j] {
			return false
		}
		partner[level] = outer.Index[j]
	}
	return true
}

// With fewer groups than this, a column is more likely a batch or a trait than a subject.
const manySubjects = 5

// manySmallGroups is the shape of subjects: at least as many groups as samples in each.
func (g grouping) manySmallGroups() bool {
	return len(g.Levels) >= manySubjects && len(g.Levels)*len(g.Levels) >= g.present
}
