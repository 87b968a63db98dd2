package study

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/note"
)

// MaxValue bounds a table's values: up to it, a float64 holds every whole number.
const MaxValue = 1 << 53

// Validate returns the first way in which c breaks the rules on Counts and Row.
// Every analysis starts with it. It takes one pass over the table.
func (c *Counts) Validate() error {
	if err := c.checkShape(); err != nil {
		return err
	}
	return cmp.Or(CheckIDs(c.Samples, "sample"), CheckIDs(c.Features, "feature"), c.checkCells(c.Kind != Proportions))
}

func (c *Counts) checkShape() error {
	switch {
	case c == nil:
		return errors.New("there is no count table")
	case c.fault != nil:
		return c.fault
	case c.Kind > Proportions:
		return fmt.Errorf("the table's kind of values, %d, is unknown", c.Kind)
	case len(c.Rows) != len(c.Features):
		return fmt.Errorf("the table has %d rows for %d feature IDs", len(c.Rows), len(c.Features))
	case c.Resolution != nil && len(c.Resolution) != len(c.Samples):
		return fmt.Errorf("the table has %d resolutions for %d samples", len(c.Resolution), len(c.Samples))
	}
	for j, least := range c.Resolution {
		if !(least > 0) || math.IsInf(least, 1) {
			return fmt.Errorf("sample %.80q has the resolution %v, which is not a positive number", c.Samples[j], least)
		}
	}
	return nil
}

func (c *Counts) checkCells(whole bool) error {
	for i, row := range c.Rows {
		if len(row.Samples) != len(row.Values) {
			return fmt.Errorf("feature %.80q has %d values for %d sample indices", c.Features[i], len(row.Values), len(row.Samples))
		}
		previous := int32(-1)
		for k, j := range row.Samples {
			switch v := row.Values[k]; {
			case j <= previous || int(j) >= len(c.Samples):
				return fmt.Errorf("feature %.80q has the sample index %d out of order, or outside the %d samples", c.Features[i], j, len(c.Samples))
			case !(v > 0 && v < MaxValue):
				return fmt.Errorf("feature %.80q, sample %.80q: the value %v is no count or proportion, which is above 0 and below 2^53; "+
					"give the values from before any transformation", c.Features[i], c.Samples[j], v)
			case whole && v != float64(int64(v)):
				return note.Errorf("feature %.80q, sample %.80q: %v is not a whole number of reads; round estimated counts, or set %v",
					c.Features[i], c.Samples[j], v, optValues.Is(Proportions))
			}
			previous = j
		}
	}
	return nil
}

// Validate checks that the sheet has distinct IDs, and a value in each column for each.
func (m *Metadata) Validate() error {
	if m == nil {
		return errors.New("there is no sample sheet")
	}
	for _, column := range m.Columns {
		if len(column.Values) != len(m.Samples) {
			return fmt.Errorf("column %.80q of %s has %d values for %d samples", column.Name, m.name(), len(column.Values), len(m.Samples))
		}
	}
	if err := CheckIDs(m.Samples, "sample"); err != nil {
		return fmt.Errorf("%s: %w", m.name(), err)
	}
	return nil
}

// Validate checks the table, and that the study's other parts are in step with it.
func (s *Study) Validate() error {
	if s == nil {
		return errors.New("there is no study")
	}
	if err := s.Counts.Validate(); err != nil {
		return err
	}
	if n := len(s.Counts.Features); s.Lineages != nil && len(s.Lineages) != n || s.Names != nil && len(s.Names) != n {
		return fmt.Errorf("the study has %d lineages and %d names for %d features", len(s.Lineages), len(s.Names), n)
	}
	if s.Metadata == nil {
		return nil
	}
	if !slices.Equal(s.Metadata.Samples, s.Counts.Samples) {
		return errors.New("the sample sheet does not list the table's samples in the table's order; join the two first")
	}
	return s.Metadata.Validate()
}

// IDError is an ID that is empty, repeated or not UTF-8.
type IDError struct {
	At, First int // its position, and that of its first use
	text      string
}

func (e *IDError) Error() string { return e.text }

// CheckIDs returns an *IDError for the first bad ID. of is what they name, such as "sample".
func CheckIDs(ids []string, of string) error {
	// A table of positions takes a sixth of the memory of a map. The bits that a
	// position does not need hold some of the hash, which spares most comparisons.
	size := bits.Len(uint(len(ids)))
	slots := make([]uint32, 2<<size)
	mask, position, seed := uint64(len(slots)-1), uint32(1)<<size-1, maphash.MakeSeed()
	for i, id := range ids {
		if id == "" {
			return &IDError{i, i, fmt.Sprintf("%s number %d has no ID", of, i+1)}
		}
		if !utf8.ValidString(id) {
			return &IDError{i, i, fmt.Sprintf("the %s ID %.80q is not UTF-8 text", of, id)}
		}
		hash := maphash.String(seed, id)
		at, tag := hash&mask, uint32(hash>>32)&^position
		for ; slots[at] != 0; at = (at + 1) & mask {
			if first := int(slots[at]&position) - 1; slots[at]&^position == tag && ids[first] == id {
				return &IDError{i, first, fmt.Sprintf("the %s ID %.80q is a duplicate; rename one, or merge the two", of, id)}
			}
		}
		slots[at] = tag | uint32(i+1)
	}
	return nil
}
