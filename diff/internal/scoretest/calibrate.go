package scoretest

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/index"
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

// calibrate completes the calibration of baseline b from the panel.
func (j *judge) calibrate(ctx context.Context, b int, drawn arrangements, panel []observation, common, threads int) error {
	u, c := j.units, j.baselines[b]
	c.Arrangements = len(drawn.columns) / len(u.x)
	all, null, inflation := make([]evidence, len(panel)), make(nullStatistics, len(panel)), 1.0
	few := 1 < c.Arrangements && c.Arrangements < FewArrangements
	for score := range u.scores() {
		for i := range all {
			all[i] = panel[i].by[b][score]
		}
		if c.Priors[score] = u.fitPrior(all, common); few && score == 0 {
			inflation = u.batchInflation(drawn.columns, all[:common], &c.Priors[0])
		}
		c.Inflations[score] = max(inflation, u.imbalance(all[:common]))
		if err := u.raise(ctx, null, drawn, all, &c.Priors[score], discounts[score], threads); err != nil {
			return err
		}
	}
	wild := int(wildShare * float64(c.Arrangements))
	if few {
		null.levelBulks()
		wild = 1
	}
	c.Tails = u.poolTails(null, null.tamest(wild), all, c.Priors[0].DF)
	return nil
}

// nullStatistics are by feature of the panel, and then by rearrangement.
type nullStatistics [][]float64

// raise raises the statistic of each rearrangement and feature to that of one score, if that is larger.
func (u *units) raise(ctx context.Context, null nullStatistics, drawn arrangements, all []evidence, prior *Prior, discount float64, threads int) error {
	const perTask = 8 * vec.ProductVectors // so many features stay in the processor's cache while all rearrangements pass by
	k := len(u.x)
	return parallel.For(ctx, (len(all)+perTask-1)/perTask, threads, func() func(int) {
		var products [perTask][]float64
		var vectors, unknown [][]float64
		store := make([]float64, perTask*drawn.width())
		return func(task int) {
			some := all[task*perTask : min((task+1)*perTask, len(all))]
			vectors, unknown = vectors[:0], unknown[:0]
			for i := range some {
				if products[i] = some[i].products; products[i] == nil {
					products[i] = store[i*drawn.width():][:drawn.width()]
					vectors, unknown = append(vectors, some[i].values), append(unknown, products[i])
				}
			}
			drawn.multiply(unknown, vectors, func(b int) batch { return drawn.batches[b] })
			for i := range some {
				variance, own := prior.line(u, &some[i]), products[i][:len(drawn.columns)/k]
				for a := range own {
					squares := own[a] * own[a]
					if k > 1 {
						squares = meanSquare(products[i][a*k:][:k])
					}
					own[a] = discount * squares / variance.at(squares)
				}
				statistics := &null[task*perTask+i]
				if *statistics == nil {
					*statistics = slices.Clone(own)
					continue
				}
				for a, old := range (*statistics)[:len(own)] { // as positive numbers' bits compare, with no branch
					(*statistics)[a] = math.Float64frombits(max(math.Float64bits(old), math.Float64bits(own[a])))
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

// poolTails pools the statistics of the kept rearrangements within each class. Pools are closed from the commonest class down, and what is left joins the last.
func (u *units) poolTails(null nullStatistics, kept []int, all []evidence, priorDF float64) []Tail {
	var members [classes][]int
	for i := range all {
		members[classOf(all[i].present)] = append(members[classOf(all[i].present)], i)
	}
	left := len(all) * len(kept)
	tails, pool, pooled, open := make([]Tail, classes), new(histogram), 0, classes
	for class, features := range slices.Backward(members[:]) {
		for _, i := range features {
			for _, a := range kept {
				pool.add(null[i][a])
			}
		}
		pooled, left = pooled+len(features)*len(kept), left-len(features)*len(kept)
		if class == 0 || min(pooled, left) >= minClassStatistics {
			tail := fitTail(pool, pooled, u.repeats(len(kept)), dist.F{DF1: float64(len(u.x)), DF2: priorDF + u.df})
			for ; open > class; open-- {
				tails[open-1] = tail
			}
			*pool, pooled = histogram{}, 0
		}
	}
	return tails
}

// tamest lists the rearrangements but for so many with the largest sums of |T|. A sum of
// squares would pick those with one chance extreme, which the tail is there to count.
func (null nullStatistics) tamest(drop int) []int {
	sums := make([]float64, len(null[0]))
	if drop == 0 {
		return index.All(len(sums))
	}
	for _, statistics := range null {
		for a, square := range statistics[:len(sums)] {
			sums[a] += math.Sqrt(square)
		}
	}
	// Dropping one that is the largest only by chance would trim the tail. A sum of n values of |T| varies by about 0.7·√n.
	const standardErrors = 2
	chance := vec.Select(slices.Clone(sums), (len(sums)-1)/2) + standardErrors*0.7*math.Sqrt(float64(len(null)))
	largest := max(vec.Select(slices.Clone(sums), len(sums)-1-drop), chance)
	return slices.DeleteFunc(index.All(len(sums)), func(a int) bool { return !(sums[a] <= largest) })
}
