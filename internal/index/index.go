// Package index chooses and orders the elements of slices by their positions.
package index

import (
	"cmp"
	"iter"
	"slices"
)

// All is 0, 1, ..., n-1.
func All(n int) []int {
	all := make([]int, n)
	for k := range all {
		all[k] = k
	}
	return all
}

// Where lists the positions at which keep is true.
func Where(keep []bool) []int {
	positions := []int{}
	for k, kept := range keep {
		if kept {
			positions = append(positions, k)
		}
	}
	return positions
}

// Order lists the positions of the IDs in their sorted order, so that nothing depends on that of a table.
func Order(ids []string) []int {
	return slices.SortedFunc(slices.Values(All(len(ids))), func(a, b int) int { return cmp.Compare(ids[a], ids[b]) })
}

// Pick returns the values at the positions. It is nil if values is.
func Pick[T any](values []T, positions []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(positions))
	for k, at := range positions {
		picked[k] = values[at]
	}
	return picked
}

// Among reports for each ID whether it is one of the wanted.
func Among(ids, wanted []string) []bool {
	position, found := Of(wanted), make([]bool, len(ids))
	for k, id := range ids {
		_, found[k] = position[id]
	}
	return found
}

// Of returns the position of each ID.
func Of(ids []string) map[string]int {
	position := make(map[string]int, len(ids))
	for k, id := range ids {
		position[id] = k
	}
	return position
}

// Least returns the n least items in order, and sorts few of the others.
func Least[T any](items iter.Seq[T], n int, compare func(a, b T) int) (least []T) {
	if n <= 0 {
		return nil
	}
	full := false
	for item := range items {
		if full && compare(item, least[n-1]) > 0 {
			continue
		}
		if least = append(least, item); len(least) == 2*n {
			slices.SortFunc(least, compare)
			least, full = least[:n], true
		}
	}
	slices.SortFunc(least, compare)
	return least[:min(n, len(least))]
}
