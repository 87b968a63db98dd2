// Package phrase words counts and lists for messages.
package phrase

import (
	"fmt"
	"slices"
	"strings"
)

// Noun returns the form of a regular noun that goes with the number n.
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count counts things, as in "1 sample" and "2 samples".
func Count(n int, noun string) string { return fmt.Sprintf("%d %s", n, Noun(n, noun)) }

// List joins up to limit names with commas, and counts the rest.
func List(names []string, limit int) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > limit:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

// Quoted is List for text from a user's file, which may be long or hold anything.
func Quoted(names []string, limit int) string {
	names = slices.Clone(names)
	for k, name := range names[:min(len(names), limit)] {
		names[k] = fmt.Sprintf("%.60q", name)
	}
	return List(names, limit)
}

// Series is List for a sentence, as in "a, b and c".
func Series(names []string, limit int) string {
	if last := len(names) - 1; last > 0 && last < limit {
		return List(names[:last], limit) + " and " + names[last]
	}
	return List(names, max(limit-1, 1))
}
