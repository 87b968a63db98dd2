package study

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is what a table's values are.
type Kind uint8

// The kinds of values.
const (
	Reads           Kind = iota // counted reads
	EstimatedCounts             // reads shared out among features by a program such as salmon, then rounded
	Proportions                 // amounts in any unit that do not show how many reads they rest on: percentages, TPM, cells per gram
)

var kindNames = []string{Reads: "counts", EstimatedCounts: "estimated_counts", Proportions: "proportions"}

// String is "counts", "estimated_counts" or "proportions".
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "unknown"
	}
	return kindNames[k]
}

// MarshalText is String.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of String. It takes any letter case, and "-" for "_".
func (k *Kind) UnmarshalText(text []byte) error {
	at := slices.Index(kindNames, strings.ReplaceAll(strings.ToLower(string(text)), "-", "_"))
	if at < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(kindNames, ", "))
	}
	*k = Kind(at)
	return nil
}
