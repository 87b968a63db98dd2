package diff

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/study"
)

// ExplainedBy returns NoTaxon unless the taxon is a hit only through hits below it, and then the most abundant of those.
func (c *Clades) ExplainedBy(comparison, taxon int) int { return c.source[comparison][taxon] }

// IsHit reports whether the taxon's q-value is below Level.
func (c *Clades) IsHit(comparison, taxon int) bool { return c.Estimate(comparison, taxon).Q < c.Level }

func (c *Clades) isFinding(comparison, taxon int) bool {
	return c.IsHit(comparison, taxon) && c.ExplainedBy(comparison, taxon) == NoTaxon
}

// Findings returns the taxa that are hits in their own right, the strongest first.
func (c *Clades) Findings(comparison int) []int {
	return slices.DeleteFunc(c.Comparison(comparison).Hits(c.Level), func(i int) bool { return !c.isFinding(comparison, i) })
}

// explain finds the echoes among the hits. A clade with findings of its direction below it is an echo of them,
// unless most of its children are such findings, or its other members, added up, change that way too.
func (c *cladeTest) explain(ctx context.Context) error {
	children := make([][]int, len(c.Taxa))
	for i, t := range c.Taxa {
		if t.Parent != NoTaxon {
			children[t.Parent] = append(children[t.Parent], i)
		}
	}
	scratch := make([]float64, len(c.question.Samples))
	for k := range c.findings {
		c.source = append(c.source, slices.Repeat([]int{NoTaxon}, len(c.Taxa)))
		for rank := 1; rank < len(c.Ranks); rank++ {
			var doubted []int
			var rests []study.Row
			for _, i := range c.taxonOf[rank] {
				if c.Taxa[i].low != rank || !c.IsHit(k, i) {
					continue
				}
				found, others := c.divide(k, i, children)
				if len(found) == 0 || c.mostChildren(k, found, children[i]) {
					continue
				}
				c.source[k][i] = slices.MaxFunc(found, func(a, b int) int {
					return cmp.Or(cmp.Compare(c.rows[a].Total(), c.rows[b].Total()), cmp.Compare(c.id(b), c.id(a)))
				})
				doubted, rests = append(doubted, i), append(rests, study.Sum(others, scratch))
			}
			if doubted == nil {
				continue
			}
			tested, err := c.planFor(k).Test(ctx, rests, c.question, c.opts.Threads, nil)
			if err != nil {
				return err
			}
			for o, i := range doubted {
				if rest := tested[k][o]; rest.P < usualFDR && sameWay(rest.Change, c.findings[k][i].Change) {
					c.source[k][i] = NoTaxon
				}
			}
		}
	}
	return nil
}

// sameWay is also true in an overall test, which has no direction.
func sameWay(a, b float64) bool { return !(a*b < 0) }

// divide returns the highest findings below a clade that go its way, and the rows of all its other members.
func (c *cladeTest) divide(comparison, clade int, children [][]int) (found []int, others []study.Row) {
	changes := c.findings[comparison]
	var visit func(taxon int)
	visit = func(taxon int) {
		for _, child := range children[taxon] {
			switch {
			case c.isFinding(comparison, child) && sameWay(changes[child].Change, changes[clade].Change):
				found = append(found, child)
			case children[child] == nil:
				others = append(others, c.rows[child])
			default:
				visit(child)
			}
		}
	}
	visit(clade)
	return found, others
}

// mostChildren reports whether several of a clade's children are found, and over half of those that were tested.
func (c *cladeTest) mostChildren(comparison int, found, children []int) bool {
	hits, tested := 0, 0
	for _, i := range found {
		if c.Taxa[i].Parent == c.Taxa[children[0]].Parent {
			hits++
		}
	}
	for _, i := range children {
		if !math.IsNaN(c.findings[comparison][i].P) {
			tested++
		}
	}
	return hits > 1 && 2*hits > tested
}

// planFor gives p-values in one comparison, and spends no time on the others.
func (c *cladeTest) planFor(comparison int) *scoretest.Plan {
	plan := *c.plan.Plan
	plan.Comparisons, plan.Brief = make([]scoretest.Comparison, len(c.plan.Comparisons)), true
	plan.Comparisons[comparison] = c.plan.Comparisons[comparison]
	plan.Comparisons[comparison].Shares = nil
	return &plan
}
