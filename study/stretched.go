package study

import (
	"cmp"
	"slices"
)

// isStretched reports whether whole numbers are counts that were scaled up and then
// rounded. Real counts thin out smoothly, whereas a factor of 1.4 turns 1, 2, 3, 4
// into 1, 3, 4, 6: it leaves holes between common values, elsewhere in each sample.
func isStretched(c *Values) bool {
	const (
		sampled = 20   // samples
		rows    = 4000 // spread over the table, which may be sorted by abundance
		places  = 3    // one or two could come from a protocol, such as a cut-off
	)
	lowest := make([]lowValues, min(len(c.Samples), sampled))
	for i := 0; i < c.length(); i += 1 + c.length()/rows {
		row := c.Row(i)
		for k := 0; k < len(row.Samples) && row.Samples[k] < sampled; k++ {
			lowest[row.Samples[k]].add(row.Values[k])
		}
	}
	holes := map[[2]int64]bool{}
	for _, low := range lowest {
		if hole, found := low.firstHole(); found {
			holes[hole] = true
		}
	}
	return len(holes) >= places
}

// lowValues tallies a sample's ten lowest values, in rising order.
type lowValues []tally

const keptValues = 10

type tally struct {
	value float64
	times int
}

func (l *lowValues) add(value float64) {
	if len(*l) == keptValues && value > (*l)[keptValues-1].value {
		return
	}
	switch at, found := slices.BinarySearchFunc(*l, value, func(t tally, v float64) int { return cmp.Compare(t.value, v) }); {
	case found:
		(*l)[at].times++
	default:
		*l = slices.Insert((*l)[:min(len(*l), keptValues-1)], at, tally{value, 1})
	}
}

// firstHole returns two common values between which no value occurs, though one could.
// Two even values do not count, since reads counted once for each mate are nearly
// all even. Nor do exact multiples, which no rounding has touched.
func (l lowValues) firstHole() (hole [2]int64, found bool) {
	// Of three neighbouring Poisson tallies, the outer ones reach this and the
	// middle one is 0 with a probability under 2e-4, whatever their mean.
	const common = 8
	divisor := int64(0)
	for k, t := range l {
		if t.times < common {
			continue
		}
		value := int64(t.value)
		for rest := value; rest != 0; {
			divisor, rest = rest, divisor%rest
		}
		if found || k == 0 || l[k-1].times < common {
			continue
		}
		if below := int64(l[k-1].value); value > below+1 && (below%2 == 1 || value%2 == 1) {
			hole, found = [2]int64{below, value}, true
		}
	}
	return hole, found && divisor == 1
}
