// Package nearmiss finds the name that a user probably meant.
package nearmiss

import (
	"strings"
	"unicode"
)

// Names longer than this, such as whole sequences, are compared only after folding.
const maxCompared = 100

// Find returns the candidate that most resembles name, or "" if none is close.
// Close means equal but for case, punctuation and leading zeros; or one being
// the other plus a prefix or suffix; or one or two typing slips apart. Names
// whose digits differ are different samples, not slips.
func Find(name string, candidates []string) string {
	return NewIndex(candidates).Find(name)
}

// Index answers Find for many names against the same candidates.
type Index struct {
	candidates, folded []string
}

// NewIndex prepares candidates for searching.
func NewIndex(candidates []string) *Index {
	folded := make([]string, len(candidates))
	for i, c := range candidates {
		folded[i] = fold(c)
	}
	return &Index{candidates, folded}
}

// Find is like the function Find.
func (x *Index) Find(name string) string {
	a := fold(name)
	best, least := "", 0
	for i, b := range x.folded {
		if cost, ok := distance(a, b); ok && (best == "" || cost < least) {
			best, least = x.candidates[i], cost
		}
	}
	return best
}

// fold drops what programs and people change in a name without meaning to:
// case, punctuation, leading zeros, the X that R puts before a digit, and the
// last zeros of an ID such as 10317.10 that was read as a number.
func fold(name string) string {
	if len(name) > 1 && name[0] == 'X' && isDigit(name[1]) {
		name = name[1:]
	}
	if whole, decimals, found := strings.Cut(name, "."); found && whole != "" && strings.Trim(whole+decimals, "0123456789") == "" {
		name = strings.TrimRight(name, "0")
	}
	var b strings.Builder
	inNumber := false
	for i, r := range name {
		switch {
		case r == '0' && !inNumber && i+1 < len(name) && isDigit(name[i+1]):
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if unicode.IsDigit(r) && !inNumber && b.Len() > 0 && isDigit(b.String()[b.Len()-1]) {
				b.WriteByte('.') // keeps 1-12 apart from 11-2
			}
			b.WriteRune(unicode.ToLower(r))
			inNumber = unicode.IsDigit(r)
		default:
			inNumber = false
		}
	}
	return b.String()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func distance(a, b string) (cost int, near bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case a == b:
		return 0, a != ""
	case len(a) < 2 || len(b) > maxCompared:
		return 0, false
	}
	if at := strings.Index(b, a); at >= 0 {
		end := at + len(a)
		splitsNumber := at > 0 && isDigit(b[at-1]) && isDigit(a[0]) || end < len(b) && isDigit(b[end]) && isDigit(a[len(a)-1])
		if !splitsNumber {
			return len(b) - len(a), true
		}
	}
	allowed := min(len(b)/4, 2)
	if len(b)-len(a) > allowed || digits(a) != digits(b) {
		return 0, false
	}
	cost = edits(a, b)
	return cost, cost <= allowed
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == '.' {
			return r
		}
		return -1
	}, s)
}

// edits counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
func edits(a, b string) int {
	var older, previous, current [maxCompared + 1]int
	for j := range len(b) + 1 {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			current[j] = min(replace, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous = previous, current
	}
	return previous[len(b)]
}

// Respell returns the only one of names that is typed in another letter case, and otherwise typed.
func Respell(typed string, names []string) string {
	spelled, matches := typed, 0
	for _, name := range names {
		if strings.EqualFold(name, typed) {
			spelled, matches = name, matches+1
		}
	}
	if matches != 1 {
		return typed
	}
	return spelled
}
