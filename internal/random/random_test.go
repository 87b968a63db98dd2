package random

import "testing"

func TestKeyedFollowsSeedAndID(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(3) {
		for _, id := range []string{"", "s1", "s2", "S1", "1s"} {
			first := Keyed(seed, id).Uint64()
			if seen[first] || first != Lot(seed, id) {
				t.Errorf("seed %d and %q give a stream that is shared or not repeatable", seed, id)
			}
			seen[first] = true
		}
	}
}
