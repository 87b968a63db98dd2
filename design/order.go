package design

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// order returns the levels that the spec lists for a column, or nil.
func (spec Spec) order(column string) []string {
	if k := slices.IndexFunc(spec.Levels, func(o LevelOrder) bool { return o.Column == column }); k >= 0 {
		return spec.Levels[k].Levels
	}
	return nil
}

// find returns the level that a user typed, or -1. It may be spelled in any way that fits only one.
func (f *Factor) find(typed string) int {
	if k := slices.Index(f.Levels, typed); k >= 0 {
		return k
	}
	alike := slices.DeleteFunc(index.All(len(f.Levels)), func(k int) bool { return study.FoldLevel(f.Levels[k]) != study.FoldLevel(typed) })
	if len(alike) != 1 {
		return -1
	}
	return alike[0]
}

// withReference returns the factor with the given level first.
func (f *Factor) withReference(reference string) (*Factor, error) {
	k := f.find(reference)
	if k < 0 {
		return nil, note.Errorf("%v: no sample used has %s=%s; its levels are %s", optReference, f.Name, reference, list(f.Levels))
	}
	return f.reordered(append([]int{k}, slices.Delete(index.All(len(f.Levels)), k, k+1)...)), nil
}

// inOrder returns the factor with its levels as listed. The list may name levels
// that no sample used has, but a level that it lacks is probably misspelled there.
func (f *Factor) inOrder(listed []string) (*Factor, error) {
	var order []int
	for _, level := range listed {
		if k := f.find(level); slices.Contains(order, k) {
			return nil, note.Errorf("%v lists %s=%s twice", optLevels, f.Name, level)
		} else if k >= 0 {
			order = append(order, k)
		}
	}
	if unlisted := slices.DeleteFunc(index.All(len(f.Levels)), func(k int) bool { return slices.Contains(order, k) }); len(unlisted) > 0 {
		return nil, note.Errorf("%v does not list %s of %s: list every level, or leave those samples out with %v", optLevels, list(index.Pick(f.Levels, unlisted)), f.Name, optWhere)
	}
	return f.reordered(order), nil
}

// inNumberedOrder returns the factor in the order of its levels' numbers, as for
// week2 and week10. Words have no order: the alphabet would put high before low.
func (f *Factor) inNumberedOrder() (*Factor, error) {
	if len(takeCensus(f.Levels).words) == 0 {
		return f, nil
	}
	digits, words := make([]string, len(f.Levels)), make([]string, len(f.Levels))
	for k, level := range f.Levels {
		digits[k] = strings.TrimFunc(level, func(r rune) bool { return !unicode.IsDigit(r) })
		words[k] = strings.Replace(level, digits[k], "\n", 1)
	}
	numbers := newFactor("", digits)
	// Before a number, - and . may be part of it or not.
	unclear := strings.Contains(words[0], "-\n") || strings.Contains(words[0], ".\n")
	if len(slices.Compact(words)) > 1 || takeCensus(digits).numbers < len(digits) || unclear {
		return nil, note.Errorf("ordered(%s) needs the order of its levels, which are %s: give it with %v", quoteName(f.Name), list(f.Levels), optLevels.Is(f.Name+"=FIRST,SECOND,..."))
	}
	order := make([]int, len(f.Levels))
	for level, rank := range numbers.Index {
		order[rank] = level
	}
	return f.reordered(order), nil
}

// trend turns a factor into the number that counts its levels from 1.
func (v Variable) trend() Variable {
	v.Steps, v.Factor = v.Factor, nil
	for _, level := range v.Steps.Index {
		v.Values = append(v.Values, float64(level+1))
	}
	v.Recorded = v.Values
	return v
}
