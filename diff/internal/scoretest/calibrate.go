package scoretest

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Calibration turns a feature's evidence against one baseline into a p-value.
type Calibration struct {
	Sizes        []float64 // of Comparison.Samples
	Doubt        float64   // the variance of U that the baseline adds
	Priors       [scores]Prior
	Inflations   [scores]float64
	Arrangements int    // that were tried
	Tails        []Tail // by class
}

// variance is that of one score's U under the real labels.
func (c *Calibration) variance(u *units, score int, e *evidence) float64 {
	return c.Inflations[score]*c.Priors[score].line(u, e).at(e.squares) + e.unseen + c.Doubt
}

const (
	// So many null statistics have 30 beyond p = 0.0001, near which the first hits lie.
	nullBudget = 300_000
	// Features are correlated, so many features do not make up for few rearrangements. The first
	// hit's bar is what one rearrangement in twenty passes, and 30 such fix it to within a fifth.
	minArrangements, maxArrangements = 200, 600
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

// calibrate completes each calibration, whose Sizes and Doubt are set, on the same rearrangements.
func (u *units) calibrate(ctx context.Context, calibrations []*Calibration, p panel, lenderDepths []float64, threads int) error {
	columns := u.rearrangements(min(max(nullBudget/len(p.rows)/len(u.x), minArrangements), maxArrangements))
	for _, c := range calibrations {
		by, err := u.evidenceOf(ctx, p.rows, c.Sizes, lenderDepths, u.scores(), threads)
		if err != nil {
			return err
		}
		null := slices.Collect(slices.Chunk(make([]float64, len(columns)/len(u.x)*len(p.rows)), len(p.rows)))
		for score, all := range by {
			c.Priors[score] = u.fitPrior(all, p.common)
			if err := u.raise(ctx, null, columns, all, &c.Priors[score], discounts[score], threads); err != nil {
				return err
			}
		}
		wild, batch := int(wildShare*float64(len(null))), 1.0
		if c.Arrangements = len(null); 1 < len(null) && len(null) < FewArrangements {
			levelBulks(null)
			wild, batch = 1, u.batchInflation(columns, by[0][:p.common], &c.Priors[0])
		}
		for score, all := range by {
			c.Inflations[score] = max(batch, u.imbalance(all[:p.common]))
		}
		c.Tails = u.poolTails(withoutWildest(null, wild), by[0], c.Priors[0].DF)
	}
	return nil
}

// raise raises the statistic of each rearrangement and feature to that of one score, if that is larger. Scores
// do not depend on the labels, so a rearrangement needs no new fit, only a product.
func (u *units) raise(ctx context.Context, null, columns [][]float64, all []evidence, prior *Prior, discount float64, threads int) error {
	const perBatch = 16 // so many rearrangements stay in the processor's cache while all features pass by
	k := len(u.x)
	variances := make([]moderated, len(all))
	for i := range all {
		variances[i] = prior.line(u, &all[i])
	}
	batches := slices.Collect(slices.Chunk(columns, perBatch*k))
	return parallel.For(ctx, len(batches), threads, func() func(int) {
		products := make([]float64, perBatch*k)
		return func(batch int) {
			columns := batches[batch]
			matrix := vec.NewColumns(len(u.rows), len(columns), func(row, col int) float64 { return columns[col][row] })
			for i := range all {
				matrix.Project(products, padded(all[i].values))
				for b, statistics := range null[batch*perBatch:][:len(columns)/k] {
					squares := meanSquare(products[b*k:][:k])
					if statistic := discount * squares / variances[i].at(squares); statistic > statistics[i] {
						statistics[i] = statistic
					}
				}
			}
		}
	})
}

func meanSquare(u []float64) (sum float64) {
	for _, v := range u {
		sum += v * v
	}
	return sum / float64(len(u))
}

// poolTails pools the null statistics within each class. Pools are closed from the commonest class down, and what is left joins the last.
func (u *units) poolTails(null [][]float64, all []evidence, priorDF float64) []Tail {
	var members [classes][]int
	for i := range all {
		members[classOf(all[i].present)] = append(members[classOf(all[i].present)], i)
	}
	left := len(all) * len(null)
	tails, pool, pooled, open := make([]Tail, classes), new(histogram), 0, classes
	for class, features := range slices.Backward(members[:]) {
		for _, statistics := range null {
			for _, i := range features {
				pool.add(statistics[i])
			}
		}
		pooled, left = pooled+len(features)*len(null), left-len(features)*len(null)
		if class == 0 || min(pooled, left) >= minClassStatistics {
			tail := fitTail(pool, pooled, u.repeats(len(null)), dist.F{DF1: float64(len(u.x)), DF2: priorDF + u.df})
			for ; open > class; open-- {
				tails[open-1] = tail
			}
			*pool, pooled = histogram{}, 0
		}
	}
	return tails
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
