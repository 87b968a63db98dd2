package study

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"unicode/utf8"
)

// IDError is an ID that is empty, repeated or not UTF-8.
type IDError struct {
	At, First int // its position, and that of its first use
	text      string
}

func (e *IDError) Error() string { return e.text }

// CheckIDs returns an *IDError for the first bad ID. of is what they name, such as "sample".
func CheckIDs(ids []string, of string) error {
	// A table of positions takes a sixth of the memory of a map and half its time (BenchmarkCheckIDs).
	// The bits that a position does not need hold some of the hash, which spares most comparisons.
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
