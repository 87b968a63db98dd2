package index

import (
	"math"
	"math/bits"
	"slices"
)

// BySize lists the positions of values by rising absolute value, with NaN last. tie orders equal ones, and may be nil.
// It sorts by the leading bits without comparing, which is several times faster, and compares only what those leave tied.
func BySize(values []float64, tie func(a, b int) int) []int {
	const digit, digits = 11, 3
	place := bits.Len(uint(len(values))) // a key has so many bits of position, below those of the value
	size := func(at uint64) uint64 { return math.Float64bits(values[at&(1<<place-1)]) << 1 }
	keys, moved := make([]uint64, len(values)), make([]uint64, len(values))
	var starts [digits][1 << digit]int
	digitOf := func(key uint64, d int) uint64 { return key >> (64 - digit*(digits-d)) & (1<<digit - 1) }
	for i := range keys {
		keys[i] = size(uint64(i))>>place<<place | uint64(i)
		for d := range starts {
			starts[d][digitOf(keys[i], d)]++
		}
	}
	for d := range starts {
		next, below := &starts[d], 0
		for k, count := range next {
			next[k], below = below, below+count
		}
		for _, key := range keys {
			at := &next[digitOf(key, d)]
			moved[*at] = key
			*at++
		}
		keys, moved = moved, keys
	}
	order := make([]int, len(keys))
	for from, to := 0, 0; from < len(keys); from = to {
		for ; to < len(keys) && (keys[to]^keys[from])>>max(64-digit*digits, place) == 0; to++ {
			order[to] = int(keys[to] & (1<<place - 1))
		}
		if to-from > 1 {
			slices.SortFunc(order[from:to], func(a, b int) int {
				switch x, y := size(uint64(a)), size(uint64(b)); {
				case x < y:
					return -1
				case x > y:
					return 1
				case tie != nil:
					return tie(a, b)
				}
				return 0
			})
		}
	}
	return order
}
