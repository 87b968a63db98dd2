package design

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// A number far from all others, such as an age of 999, sets its term's slope alone. The other
// samples then go unadjusted, and whatever the term confounds becomes a hit.

const optKeepExtremes note.Option = "keep extremes"

// extremeSamples returns the samples that have such a number in a variable of the formula.
func (q *Question) extremeSamples() (extreme []study.Exclusion) {
	if q.spec.KeepExtremes {
		return nil
	}
	listed := make([]bool, len(q.Samples))
	for _, v := range q.variables() {
		if v.Factor != nil || v.Steps != nil {
			continue
		}
		low, high := plausibleRange(v.Recorded)
		for j, x := range v.Recorded {
			if control := x == 0 && q.Term.has(v); (x < low || x > high) && !control && !listed[j] {
				reason := fmt.Sprintf("%s is %s, far outside the others' %s to %s", v.Column, formatNumber(x), formatNumber(low), formatNumber(high))
				listed[j], extreme = true, append(extreme, study.Exclusion{Sample: q.Samples[j], Reason: reason})
			}
		}
	}
	return extreme
}

// Slips and codes take few values. More are a group of their own, as mothers are among infants.
const maxExtremeValues = 3

// plausibleRange returns the narrowest range outside which every value is extreme.
func plausibleRange(values []float64) (low, high float64) {
	sorted, levels := slices.Sorted(slices.Values(values)), distinct(values)
	for outside := min(maxExtremeValues, len(levels)-3); outside > 0; outside-- {
		for below := range outside + 1 {
			from, to := below, len(levels)-1-(outside-below)
			first, _ := slices.BinarySearch(sorted, levels[from])
			end, _ := slices.BinarySearch(sorted, math.Nextafter(levels[to], math.Inf(1)))
			b := bulk{sorted[first:end], to - from + 1}
			if 3*len(b.values) >= 2*len(sorted) && b.excludes(sorted[:first]) && b.excludes(sorted[end:]) {
				return levels[from], levels[to]
			}
		}
	}
	return sorted[0], sorted[len(sorted)-1]
}

// bulk is the values that others are judged by, rising.
type bulk struct {
	values []float64
	levels int // how many differ
}

// missingCode matches what statistical packages and clinical forms write for no value.
var missingCode = regexp.MustCompile(`^(-9+|9{2,}|99+[78]|8{3,}|7{3,})(\.9+)?$`)

// excludes reports whether all of the values, which lie on one side, are extreme.
func (b bulk) excludes(values []float64) bool {
	low, high, n := b.values[0], b.values[len(b.values)-1], float64(len(b.values))
	// A level of a series has about as many replicates as the others.
	planned := n >= 2*float64(b.levels) && len(values) > 1 && 2*float64(len(values)*b.levels) >= n && b.levels <= maxIntegerLevels
	for _, x := range values {
		gap := max(x-high, low-x)
		switch {
		case missingCode.MatchString(formatNumber(x)) && gap > (high-low)*nextInTail(low, x):
		case planned || 4*float64(len(values)) > n || gap <= leastGap(len(b.values))*(high-low) || !b.beyondSkew(x):
			return false
		}
	}
	return true
}

// leastGap is the gap, in ranges of n other values, that chance does not leave; Dixon's test has the same ratio. Among twenty
// normal values, 1.5 ranges are about six standard deviations. The range of fewer is less sure.
func leastGap(n int) float64 { return max(1.5, 30/float64(n)) }

// nextInTail is the gap, in ranges, within which a code may be a real value. A negative one among positive values is none.
func nextInTail(low, code float64) float64 {
	if code < 0 && low >= 0 {
		return 0
	}
	return 1
}

// beyondSkew reports whether x is extreme on the log scale too, where concentrations, incomes and doses are
// evenly spread. It takes the bulk's values of the same sign from their median up, since small ones say nothing of a tail.
func (b bulk) beyondSkew(x float64) bool {
	var sizes []float64
	for _, v := range b.values {
		if v*x > 0 {
			sizes = append(sizes, math.Abs(v))
		}
	}
	if slices.Sort(sizes); len(sizes) == 0 || math.Abs(x) < sizes[0] {
		return true
	}
	median, top := sizes[(len(sizes)-1)/2], sizes[len(sizes)-1]
	return math.Log(math.Abs(x)/top) > leastGap(len(sizes))*math.Log(top/median)
}
