package scoretest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// A class with fewer null statistics could not fix p = 0.01 to within a fifth, and joins its neighbour.
	minClassStatistics = 3000

	// FewArrangements is the number of rearrangements with which, beside the real labels, a feature could reach p = 0.05 alone.
	FewArrangements = 19
	// A rare arrangement that lines up with a hidden factor makes hundreds of features extreme at
	// once, and would put a floor under every p-value. But it spoils one study only, so leaving
	// out this share of the most extreme adds at most as much to the false discovery rate.
	// Of few arrangements a hidden batch nearly always lines up with one, and that one is left out.
	wildShare = 0.01
)

// calibrate pools the statistic over rearrangements, within each class of the panel.
func (c *Comparison) calibrate(ctx context.Context, u *units, panel []evidence, common, threads int) error {
	null, err := c.nullStatistics(ctx, u, panel, common, threads)
	if err != nil {
		return err
	}
	c.Arrangements = len(null)
	wild := int(wildShare * float64(len(null)))
	if 1 < len(null) && len(null) < FewArrangements {
		observed := make([]float64, len(panel))
		for i := range panel {
			own, factor := c.statistic(u, &panel[i])
			observed[i] = own * own * factor * factor
		}
		c.Inflation, wild = levelBulks(null, observed), 1
	}
	null = withoutWildest(null, wild)
	c.Inflation = max(c.Inflation, u.imbalance(panel[:common]))

	// Pools are closed from the commonest class down, and what is left joins the last.
	var members [classes][]int
	for i := range panel {
		members[classOf(panel[i].present)] = append(members[classOf(panel[i].present)], i)
	}
	c.Tails = make([]Tail, classes)
	pool, pooled, left, open := new(histogram), 0, len(panel)*len(null), classes
	for class, features := range slices.Backward(members[:]) {
		for _, statistics := range null {
			for _, i := range features {
				pool.add(statistics[i])
			}
		}
		pooled, left = pooled+len(features)*len(null), left-len(features)*len(null)
		if class == 0 || min(pooled, left) >= minClassStatistics {
			tail := fitTail(pool, pooled, u.repeats(len(null)), dist.F{DF1: float64(len(u.x)), DF2: c.Lent.DF + u.df})
			for ; open > class; open-- {
				c.Tails[open-1] = tail
			}
			*pool, pooled = histogram{}, 0
		}
	}
	return nil
}

// withoutWildest drops so many of the rearrangements with the largest sums of |T|. A sum of
// squares would pick those with one chance extreme, which the tail is there to count.
func withoutWildest(null [][]float64, drop int) (kept [][]float64) {
	if drop == 0 {
		return null
	}
	sums := make([]float64, len(null))
	for b, statistics := range null {
		for _, square := range statistics {
			sums[b] += math.Sqrt(square)
		}
	}
	largest := vec.Select(slices.Clone(sums), len(sums)-1-drop)
	for b, statistics := range null {
		if sums[b] <= largest {
			kept = append(kept, statistics)
		}
	}
	return kept
}

// levelBulks gives each rearrangement's statistics the same bulk, and returns how much wider the real
// labels' is. Among few arrangements, a hidden batch often lines up with one, the real one
// included, and widens it alone. This is genomic control (Devlin and Roeder 1999). Real labels
// that are wider than any rearrangement may be so because most features change, and get the widest's.
func levelBulks(null [][]float64, observed []float64) (inflation float64) {
	bulks := make([]float64, len(null))
	for b, statistics := range null {
		bulks[b] = bulk(statistics)
	}
	usual := stat.Mean(bulks, nil)
	if floats.Min(bulks) == 0 {
		return 1
	}
	for b, statistics := range null {
		floats.Scale(usual/bulks[b], statistics)
	}
	return max(min(bulk(observed), floats.Max(bulks))/usual, 1)
}

// bulk is the median of squared statistics without the clear changes: those over 16 medians, or 2.7 standard errors.
func bulk(squares []float64) float64 {
	squares = slices.Clone(squares)
	limit := 16 * vec.Median(squares)
	return vec.Median(slices.DeleteFunc(squares, func(v float64) bool { return v > limit }))
}
