package study

import (
	"strconv"
	"testing"
)

// Counting both mates leaves next to no 3, so that 2 stands out from its neighbour without any pseudocount.
func TestEvenCountsWithoutAZeroHoldNoPseudocount(t *testing.T) {
	var v Values
	for j := range 50 {
		v.Samples = append(v.Samples, "s"+strconv.Itoa(j))
	}
	for i := range 12 {
		var row Row
		for j := range v.Samples {
			row.Samples, row.Values = append(row.Samples, int32(j)), append(row.Values, float64(2+2*((7*i+j*(i+1))%37)))
		}
		v.Features, v.Rows = append(v.Features, "f"+strconv.Itoa(i)), append(v.Rows, row)
	}
	v.Rows[3].Values[0] = 3
	if kind, _, err := v.Recognise(); err != nil || kind != Reads {
		t.Errorf("read as %v, with the error %v", kind, err)
	}
}
