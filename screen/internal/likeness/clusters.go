package likeness

import "slices"

// strays is for groups too small to show their spread along an axis. It moves at most one sample
// each way, and returns those if every sample is then much nearer to its group than to the other.
func (p *pair) strays() []member {
	const minRatio = 1.2 // of mean distances; over hundreds of features, chance seldom gives half of that excess to all samples at once
	all := p.members()
	if len(all) > maxFolds {
		return nil
	}
	distances := make([][]float64, len(all))
	for a := range all {
		for b := range all {
			distances[a] = append(distances[a], p.points[all[a].sample].distance(p.points[all[b].sample]))
		}
	}
	leastRatio := func(moved []int) float64 {
		side := func(k int) int {
			if slices.Contains(moved, k) {
				return 1 - all[k].side
			}
			return all[k].side
		}
		least := 2 * minRatio
		for a := range all {
			var sums, sizes [2]float64 // of its own group, and of the other
			for b, d := range distances[a] {
				if a != b {
					sums[side(a)^side(b)] += d
					sizes[side(a)^side(b)]++
				}
			}
			if sizes[0] < minGroup-1 {
				return 0
			}
			if least = min(least, sums[1]/sizes[1]/(sums[0]/sizes[0])); least < minRatio {
				break
			}
		}
		return least
	}
	for a := range all {
		for b := range a + 1 {
			if moved := slices.Compact([]int{a, b}); (a == b || all[a].side != all[b].side) && leastRatio(moved) >= minRatio {
				var found []member
				for _, k := range moved {
					all[k].depth = 1
					found = append(found, all[k])
				}
				return found
			}
		}
	}
	return nil
}
