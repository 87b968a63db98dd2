package simulate

import (
	"errors"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// Plant returns a copy of counts in which some features change along v, a factor
// or a number, and the truth. It only discards reads: a feature rises in one group
// by being thinned in the others. The truth is complete only if nothing differed
// along v before, so v should be drawn or shuffled at random.
func Plant(counts *study.Counts, v design.Variable, plan Plan) (*study.Counts, *Truth, error) {
	if counts.Kind() == study.Proportions {
		return nil, nil, errProportions
	}
	along, err := plan.axis(v, len(counts.Samples()))
	if err != nil {
		return nil, nil, err
	}
	prevalences := make([]float64, len(counts.Rows()))
	for i, row := range counts.Rows() {
		prevalences[i] = float64(len(row.Samples)) / float64(len(counts.Samples()))
	}
	truth, err := plan.choose(counts.Features(), prevalences, along)
	if err != nil {
		return nil, nil, err
	}
	keep := func(feature, sample int) float64 {
		change := truth.Changes[feature]
		if change.Log2FoldChange > 0 {
			return along.factor(change, sample) / change.Fold
		}
		return along.factor(change, sample)
	}
	return Thin(counts, keep, plan.Seed), truth, nil
}

// Thin returns a copy of counts in which each read survives, independently, with
// the probability that keep gives for its cell. Thinning a gamma-Poisson count
// scales its mean and leaves its dispersion as it was. Proportions, which have no
// reads, are multiplied.
func Thin(counts *study.Counts, keep func(feature, sample int) float64, seed uint64) *study.Counts {
	return counts.Map(func(i, j int, value float64) float64 {
		switch p := keep(i, j); {
		case p >= 1:
			return value
		case !(p > 0):
			return 0
		case counts.Kind() == study.Proportions:
			return p * value
		default:
			return dist.Binomial{N: value, P: p}.Rand(random.Keyed(seed, counts.Features()[i]+"\x00"+counts.Samples()[j]))
		}
	})
}

var errProportions = errors.New("a simulation discards or draws reads, which proportions do not show: give the table of counts")
