package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// Condition chooses samples by one metadata column, or by their IDs: these answer
// to their heading in the sheet, and to "sample", "sample-id" and "id".
type Condition struct {
	Column string
	Value  string // one value, or several separated by commas
	Not    bool   // choose the samples with any other value
	Order  string // "<", "<=", ">" or ">=", to compare numbers or dates with Value; empty to match it
}

// UnmarshalText reads "column=value", and the same with !=, <, <=, > or >=.
// The first sign counts, so "age=>65" chooses the level ">65".
func (c *Condition) UnmarshalText(text []byte) error {
	at := strings.IndexAny(string(text), "=<>")
	column, rest := string(text[:max(at, 0)]), string(text[max(at, 0):])
	*c = Condition{}
	value := strings.TrimPrefix(rest[min(1, len(rest)):], "=")
	if strings.HasPrefix(rest, "=") {
		column, c.Not = strings.CutSuffix(column, "!")
	} else {
		c.Order = strings.TrimSuffix(rest, value)
	}
	if c.Column, c.Value = strings.TrimSpace(column), strings.TrimSpace(value); c.Column == "" {
		return fmt.Errorf("%q is not a condition; write COLUMN=VALUE, COLUMN=VALUE1,VALUE2, COLUMN!=VALUE or COLUMN<NUMBER, "+
			"with quotes around < and > in a shell", text)
	}
	return nil
}

// String is the inverse of UnmarshalText.
func (c Condition) String() string {
	if c.Not {
		return c.Column + "!=" + c.Value
	}
	return c.Column + cmp.Or(c.Order, "=") + c.Value
}

// meeting reports which samples meet the conditions. Several "=" conditions on one
// column are alternatives; all others must hold together. Numbers match by value, so
// dose=1 chooses 1.0; IDs match only as text. A value that no sample has is an error,
// and so is choosing no sample.
func (s *Study) meeting(conditions []Condition) ([]bool, error) {
	keep := slices.Repeat([]bool{true}, len(s.counts.Samples()))
	ids := &Column{Name: "sample", Values: s.counts.Samples(), Declared: Categorical}
	alternatives := map[*Column][]bool{}
	var all [][]bool
	for _, c := range conditions {
		column, err := s.columnOr(ids, c.Column)
		if err != nil {
			return nil, err
		}
		test := c.matches
		if c.Order != "" {
			test = c.compares
		}
		met, err := test(column)
		if err != nil {
			return nil, err
		}
		if either := alternatives[column]; c.Not || c.Order != "" {
			all = append(all, met)
		} else if either == nil {
			alternatives[column], all = met, append(all, met)
		} else {
			for j := range either {
				either[j] = either[j] || met[j]
			}
		}
	}
	for _, met := range all {
		for j := range keep {
			keep[j] = keep[j] && met[j]
		}
	}
	if all != nil && !slices.Contains(keep, true) {
		return nil, fmt.Errorf("no sample has %s", describe(conditions))
	}
	return keep, nil
}

func describe(conditions []Condition) string {
	words := make([]string, len(conditions))
	for k, c := range conditions {
		words[k] = c.String()
	}
	return strings.Join(words, " and ")
}

// columnOr returns the metadata's column of that name, or else ids if the name can mean them.
func (s *Study) columnOr(ids *Column, name string) (*Column, error) {
	fold := strings.NewReplacer("#", "", "-", "", "_", "", " ", "", ".", "").Replace
	headings := []string{"sample", "sampleid", "id"}
	var column *Column
	err := note.Errorf("choosing samples by the column %q needs a sample sheet; give %v", name, optMetadata)
	if s.metadata != nil {
		column, err = s.metadata.Column(name)
		headings = append(headings, strings.ToLower(fold(s.metadata.IDHeading)))
	}
	if err != nil && slices.Contains(headings, strings.ToLower(fold(name))) {
		return ids, nil
	}
	return column, err
}

// matches splits the condition's value at commas, unless the whole is a level.
func (c Condition) matches(column *Column) ([]bool, error) {
	levels := slices.Compact(slices.Sorted(slices.Values(column.Values)))
	values := []string{c.Value}
	if !slices.Contains(levels, c.Value) {
		values = strings.Split(c.Value, ",")
	}
	wanted := map[string]bool{}
	for _, v := range values {
		v = nearmiss.Respell(strings.TrimSpace(v), levels)
		found := slices.Contains(levels, v)
		if wanted[v] = true; !found && (v == "" || v == "NA") {
			wanted[""] = true
			continue
		}
		if x, scale := quantity(v); scale != unordered && column.Declared != Categorical {
			for _, level := range levels {
				if y, other := quantity(level); other == scale && x == y && (!found || !isCode(level) && !isCode(v)) {
					wanted[level], found = true, true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("no sample has %q in column %q%s; its values are %s", v, c.Column, didYouMean(v, levels), phrase.Quoted(levels, 20))
		}
	}
	met := make([]bool, len(column.Values))
	for j, v := range column.Values {
		met[j] = wanted[v] != c.Not
	}
	return met, nil
}

// isCode reports whether digits are a label, which is not the same as another of equal value: 007, or more than a float64 holds.
func isCode(v string) bool {
	return strings.Trim(v, "0123456789") == "" && (len(v) > 1 && v[0] == '0' || len(v) > 15)
}

// compares does not choose a sample whose value is missing.
func (c Condition) compares(column *Column) ([]bool, error) {
	signs, known := map[string][]int{"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[c.Order]
	bound, scale := quantity(c.Value)
	if !known || c.Not || scale == unordered {
		return nil, fmt.Errorf("%s cannot be tested: <, <=, > and >= take one number, or a date such as 2024-03-01", c)
	}
	met := make([]bool, len(column.Values))
	for j, v := range column.Values {
		x, other := quantity(v)
		if v != "" && other != scale {
			return nil, fmt.Errorf("%s cannot be tested, since column %q has the value %.60q; correct that, or list the wanted values after =", c, column.Name, v)
		}
		met[j] = v != "" && slices.Contains(signs, cmp.Compare(x, bound))
	}
	return met, nil
}

// scale is the way in which a value can be ordered.
type scale uint8

const (
	unordered scale = iota
	numbers
	dates
)

func quantity(value string) (float64, scale) {
	if x, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) && !strings.ContainsAny(value, "xX_") {
		return x, numbers
	}
	if date, ok := parseDate(value); ok {
		return float64(date.Unix()), dates
	}
	return 0, unordered
}
