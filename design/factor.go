package design

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// newFactor sorts numbers by value, before words, and words without regard to case.
func newFactor(name string, values []string) *Factor {
	position := map[string]int{}
	for _, value := range values {
		position[value] = 0
	}
	value := func(level string) float64 {
		if x, isNumber := parseNumber(level); isNumber {
			return x
		}
		return math.Inf(1)
	}
	f := &Factor{Name: name, Index: make([]int, len(values))}
	f.Levels = slices.SortedFunc(maps.Keys(position), func(a, b string) int {
		return cmp.Or(cmp.Compare(value(a), value(b)), cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
	for k, level := range f.Levels {
		position[level] = k
	}
	for j, level := range values {
		f.Index[j] = position[level]
	}
	return f
}

// checkSpelling refuses levels that differ only in case or spacing or, in a column of numbers, as 1 and 1.0 do.
func (f *Factor) checkSpelling(numbers bool) error {
	seen := map[string]string{}
	for _, level := range f.Levels {
		key := study.FoldLevel(level)
		if x, _ := parseNumber(level); numbers && strings.Contains(level, ".") {
			key = strconv.FormatFloat(x, 'f', -1, 64)
		}
		if other, found := seen[key]; found {
			return fmt.Errorf("%s has the values %q and %q, which look like one: spell them alike", f.Name, other, level)
		}
		seen[key] = level
	}
	return nil
}

// Sizes returns the number of samples of each level.
func (f *Factor) Sizes() []int {
	sizes := make([]int, len(f.Levels))
	for _, k := range f.Index {
		if k != NoGroup {
			sizes[k]++
		}
	}
	return sizes
}

// members returns the samples of each level.
func (f *Factor) members() [][]int {
	members := make([][]int, len(f.Levels))
	for j, k := range f.Index {
		if k != NoGroup {
			members[k] = append(members[k], j)
		}
	}
	return members
}

// cross returns the factor of the combinations that occur, or nil if no variable is a factor.
func cross(variables []Variable) (cells *Factor) {
	for _, v := range variables {
		switch f := v.Factor; {
		case f == nil:
		case cells == nil:
			cells = f
		default:
			codes := make([]int, len(f.Index))
			for j, k := range f.Index {
				codes[j] = cells.Index[j]*len(f.Levels) + k
			}
			occurring := slices.Compact(slices.Sorted(slices.Values(codes)))
			crossed := &Factor{Name: cells.Name + ":" + f.Name, Index: codes}
			for _, code := range occurring {
				crossed.Levels = append(crossed.Levels, cells.Levels[code/len(f.Levels)]+":"+f.Levels[code%len(f.Levels)])
			}
			for j, code := range codes {
				crossed.Index[j], _ = slices.BinarySearch(occurring, code)
			}
			cells = crossed
		}
	}
	return cells
}
