package simulate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
)

// maxGroups lets each group be named by one letter.
const maxGroups = 26

// RandomGroups deals samples at random into groups a, b, c and so on, whose sizes
// differ by one at most. The factor is named "group".
func RandomGroups(samples, groups int, seed uint64) (design.Variable, error) {
	if groups < 2 || groups > maxGroups {
		return design.Variable{}, fmt.Errorf("there must be 2 to %d groups, not %d", maxGroups, groups)
	}
	if samples < groups {
		return design.Variable{}, fmt.Errorf("%d samples cannot fill %d groups", samples, groups)
	}
	factor := &design.Factor{Name: "group", Index: random.Stream(seed, groupStream).Perm(samples)}
	for j := range factor.Index {
		factor.Index[j] %= groups
	}
	for g := range groups {
		factor.Levels = append(factor.Levels, string(rune('a'+g)))
	}
	return design.Variable{Name: factor.Name, Factor: factor}, nil
}

// RandomGradient gives the samples evenly spaced values from 0 to 1, in random
// order. The variable is named "gradient".
func RandomGradient(samples int, seed uint64) (design.Variable, error) {
	if samples < 2 {
		return design.Variable{}, fmt.Errorf("a gradient needs 2 samples or more, not %d", samples)
	}
	values := make([]float64, samples)
	for j, rank := range random.Stream(seed, groupStream).Perm(samples) {
		values[j] = float64(rank) / float64(samples-1)
	}
	return design.Variable{Name: "gradient", Values: values}, nil
}

// LogNormalDepths draws a depth for each sample. Spread is the standard deviation
// of the depths' natural logarithms; 0 gives every sample the median.
func LogNormalDepths(samples int, median, spread float64, seed uint64) []float64 {
	rng := random.Stream(seed, depthStream)
	depths := make([]float64, max(samples, 0))
	for j := range depths {
		depths[j] = median * math.Exp(spread*rng.NormFloat64())
	}
	return depths
}

// ResampledDepths draws a depth for each sample from the positive ones among
// observed, with replacement. It returns nil if there are none.
func ResampledDepths(samples int, observed []float64, seed uint64) []float64 {
	var positive []float64
	for _, depth := range observed {
		if depth > 0 {
			positive = append(positive, depth)
		}
	}
	if len(positive) == 0 {
		return nil
	}
	slices.Sort(positive)
	rng := random.Stream(seed, depthStream)
	depths := make([]float64, max(samples, 0))
	for j := range depths {
		depths[j] = positive[rng.IntN(len(positive))]
	}
	return depths
}

// numbered returns n IDs that sort in their order, such as S01 to S12.
func numbered(prefix string, n int) []string {
	ids := make([]string, n)
	width := len(strconv.Itoa(n))
	for i := range ids {
		ids[i] = fmt.Sprintf("%s%0*d", prefix, width, i+1)
	}
	return ids
}

// RandomSubset marks n of the samples, chosen at random, for study.Counts.KeepSamples.
func RandomSubset(samples, n int, seed uint64) []bool {
	keep := make([]bool, max(samples, 0))
	for j, rank := range random.Stream(seed, subsetStream).Perm(len(keep)) {
		keep[j] = rank < n
	}
	return keep
}
