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

// arrangements are the rearranged tested columns, and the same in batches for vec.Products.
type arrangements struct {
	columns [][]float64
	batches [][][vec.ProductColumns]float64
}

// arrange draws as many as a panel of that size needs.
func (u *units) arrange(panel int) arrangements {
	columns := u.rearrangements(min(max(int(nullBudget*u.effort())/panel/len(u.x), minArrangements), maxArrangements))
	return arrangements{columns, inBatches(columns)}
}

// calibrate completes the calibration of baseline b from the panel.
func (j *judge) calibrate(ctx context.Context, b int, drawn arrangements, panel []observation, common, threads int) error {
	u, c := j.units, j.baselines[b]
	all, statistics := make([]evidence, len(panel)), make([]float64, len(drawn.columns)/len(u.x)*len(panel))
	null, batch := slices.Collect(slices.Chunk(statistics, len(panel))), 1.0
	few := 1 < len(null) && len(null) < FewArrangements
	for score := range u.scores() {
		for i := range all {
			all[i] = panel[i].by[b][score]
		}
		if c.Priors[score] = u.fitPrior(all, common); few && score == 0 {
			batch = u.batchInflation(drawn.columns, all[:common], &c.Priors[0])
		}
		c.Inflations[score] = max(batch, u.imbalance(all[:common]))
		if err := u.raise(ctx, null, drawn.batches, all, &c.Priors[score], discounts[score], threads); err != nil {
			return err
		}
	}
	wild := int(wildShare * float64(len(null)))
	if c.Arrangements = len(null); few {
		levelBulks(null)
		wild = 1
	}
	c.Tails = u.poolTails(withoutWildest(null, wild), all, c.Priors[0].DF)
	return nil
}

// inBatches lays columns out for vec.Products.
func inBatches(columns [][]float64) (batches [][][vec.ProductColumns]float64) {
	for some := range slices.Chunk(columns, vec.ProductColumns) {
		batch := make([][vec.ProductColumns]float64, len(some[0]))
		for c, column := range some {
			for row, v := range column {
				batch[row][c] = v
			}
		}
		batches = append(batches, batch)
	}
	return batches
}

// raise raises the statistic of each rearrangement and feature to that of one score, if that is larger. Scores
// do not depend on the labels, so a rearrangement needs no new fit, only a product.
func (u *units) raise(ctx context.Context, null [][]float64, batches [][][vec.ProductColumns]float64, all []evidence, prior *Prior, discount float64, threads int) error {
	const perTask = 8 * vec.ProductVectors // so many features stay in the processor's cache while all rearrangements pass by
	k := len(u.x)
	return parallel.For(ctx, (len(all)+perTask-1)/perTask, threads, func() func(int) {
		var tile vec.Products
		var vectors [vec.ProductVectors][]float64
		products := slices.Collect(slices.Chunk(make([]float64, perTask*(len(batches)+1)*vec.ProductColumns), (len(batches)+1)*vec.ProductColumns))
		return func(task int) {
			some := all[task*perTask : min((task+1)*perTask, len(all))]
			for b, batch := range batches {
				for first := 0; first < len(some); first += len(vectors) {
					for v := range vectors {
						vectors[v] = some[min(first+v, len(some)-1)].values
					}
					tile.Multiply(&vectors, batch)
					for v := range tile {
						*(*[vec.ProductColumns]float64)(products[first+v][b*vec.ProductColumns:]) = tile[v]
					}
				}
			}
			for i := range some {
				variance, own := prior.line(u, &some[i]), products[i]
				for a, statistics := range null {
					squares := own[a] * own[a]
					if k > 1 {
						squares = meanSquare(own[a*k:][:k])
					}
					at := &statistics[task*perTask+i]
					*at = math.Float64frombits(max(math.Float64bits(*at), math.Float64bits(discount*squares/variance.at(squares)))) // as positive numbers' bits compare, with no branch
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
		sum := 0.0
		for _, square := range statistics {
			sum += math.Sqrt(square)
		}
		sums[b] = sum
	}
	// Dropping one that is the largest only by chance would trim the tail. A sum of n values of |T| varies by about 0.7·√n.
	const standardErrors = 2
	chance := vec.Select(slices.Clone(sums), (len(sums)-1)/2) + standardErrors*0.7*math.Sqrt(float64(len(null[0])))
	largest := max(vec.Select(slices.Clone(sums), len(sums)-1-drop), chance)
	for b, statistics := range null {
		if sums[b] <= largest {
			kept = append(kept, statistics)
		}
	}
	return kept
}
