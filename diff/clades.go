package diff

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// Clades is the taxonomy above a result's features, tested with them. Its
// q-values and theirs hold the false discovery rate together, and within each rank.
type Clades struct {
	Ranks []*Result // the features' own result first, and then each rank upwards
	// Taxa has one entry for each test, the features first and each clade after its members.
	Taxa  []Taxon
	Level float64 // a hit has a q-value below this

	taxonOf [][]int // by rank and row
	source  [][]int // by comparison and taxon: see ExplainedBy
}

// Taxon is one test: a feature or a clade, with every clade above it that has no other member.
type Taxon struct {
	Rank, Row int // into Clades.Ranks and that result's features: the lowest rank at which it has a name of its own
	Parent    int // into Clades.Taxa, or NoTaxon

	low, high int // the ranks that it spans
}

// NoTaxon stands for no position in Clades.Taxa.
const NoTaxon = fdr.NoParent

// Estimate returns a taxon's result in one of the comparisons.
func (c *Clades) Estimate(comparison, taxon int) *Estimate {
	t := c.Taxa[taxon]
	return &c.Ranks[t.Rank].Comparisons[comparison].Estimates[t.Row]
}

// Comparison returns comparison k with an estimate for each of Taxa.
func (c *Clades) Comparison(k int) Comparison {
	all := c.Ranks[0].Comparisons[k]
	all.Estimates = make([]Estimate, len(c.Taxa))
	for i := range c.Taxa {
		all.Estimates[i] = *c.Estimate(k, i)
	}
	return all
}

// RankName is the rank of Ranks[k], as the table has it.
func (c *Clades) RankName(k int) string { return cmp.Or(c.Ranks[k].Rank(), study.FeatureRank) }

// cladeTest tests every rank against the one baseline that the features give.
type cladeTest struct {
	*Clades
	plan     *defaultPlan
	question *design.Question
	opts     Options
	studies  []*study.Study        // by rank
	rows     []study.Row           // by taxon, as tested
	findings [][]scoretest.Finding // by comparison and taxon
	anchored [][]int               // by rank above the features: the clades that hold nothing but features of the baseline
}

func (m Method) testsRanks() bool {
	_, own := m.tester.(defaultTest)
	return own
}

func testRanks(ctx context.Context, m Method, s *study.Study, q *design.Question, opts Options) (*Result, error) {
	t, _ := m.tester.(defaultTest) // Options.Validate has refused any other
	tested, notes := AsTested(s.Counts(), q)
	plan, err := t.prepare(ctx, tested, notes, q, opts)
	if err != nil {
		return nil, err
	}
	c := &cladeTest{Clades: &Clades{Level: cmp.Or(opts.FDR, usualFDR)}, plan: plan, question: q, opts: opts, studies: []*study.Study{s}, rows: slices.Clone(tested.Rows())}
	for _, i := range plan.Anchors { // a spike-in is no part of its clade
		c.rows[i] = study.Row{}
	}
	if err := c.grow(); err != nil {
		return nil, err
	}
	if c.findings, err = plan.test(ctx, c.rows, q, opts); err != nil {
		return nil, err
	}
	c.estimate()
	for k, r := range c.Ranks {
		r.split(slices.All(index.Pick(c.rows, c.taxonOf[k])), q)
		r.finish(m, c.studies[k], q, opts)
	}
	if err := c.explain(ctx); err != nil {
		return nil, err
	}
	result := *c.Ranks[0]
	result.Clades = c.Clades
	return &result, nil
}

// grow makes the taxa, from the features upwards.
func (c *cladeTest) grow() error {
	s := c.studies[0]
	features := len(c.rows)
	c.taxonOf = [][]int{index.All(features)}
	for i := range features {
		c.Taxa = append(c.Taxa, Taxon{Row: i, Parent: NoTaxon})
	}
	tops := index.All(features)                 // each feature's highest taxon so far
	order := index.Order(s.Counts().Features()) // so that no sum depends on the order of the rows
	sums := make([]float64, len(s.Counts().Samples()))
	for _, name := range slices.Backward(c.opts.Ranks) {
		clades, cladeOf, err := s.Clades(name)
		if err != nil {
			return err
		}
		rank, members := len(c.studies), make([][]int, len(clades.Lineages()))
		for _, i := range order {
			if len(c.rows[i].Values) > 0 {
				members[cladeOf[i]] = append(members[cladeOf[i]], i)
			}
		}
		// A taxonomy whose ranks do not nest can split a taxon between two clades, and then it is the child of neither.
		parentOf := map[int]int{}
		for g, own := range members {
			for _, i := range own {
				if other, seen := parentOf[tops[i]]; seen && other != g {
					parentOf[tops[i]] = NoTaxon
				} else {
					parentOf[tops[i]] = g
				}
			}
		}
		taxonOf := make([]int, len(members))
		for g, own := range members {
			children := slices.Compact(slices.Sorted(slices.Values(index.Pick(tops, own))))
			if len(children) == 1 && parentOf[children[0]] == g {
				only := &c.Taxa[children[0]]
				if only.high = rank; only.Rank > 0 && c.studies[only.Rank].Unclassified(only.Row) {
					only.Rank, only.Row = rank, g
				}
				taxonOf[g] = children[0]
				continue
			}
			taxonOf[g] = len(c.Taxa)
			c.Taxa, c.rows = append(c.Taxa, Taxon{rank, g, NoTaxon, rank, rank}), append(c.rows, study.Sum(index.Pick(c.rows, own), sums))
			for _, child := range children {
				if parentOf[child] == g {
					c.Taxa[child].Parent = taxonOf[g]
				}
			}
		}
		for i, g := range cladeOf {
			tops[i] = taxonOf[g]
		}
		c.studies, c.taxonOf = append(c.studies, clades), append(c.taxonOf, taxonOf)
		c.anchored = append(c.anchored, slices.DeleteFunc(index.Pick(cladeOf, c.plan.Anchors), func(g int) bool { return members[g] != nil }))
	}
	return nil
}

// estimate makes each rank's result, and replaces its q-values with those of the whole tree.
func (c *cladeTest) estimate() {
	raw := c.findings
	c.findings = make([][]scoretest.Finding, len(raw))
	for k := range raw {
		c.findings[k] = make([]scoretest.Finding, len(c.Taxa))
	}
	for rank, s := range c.studies {
		plan, findings := *c.plan, make([][]scoretest.Finding, len(raw))
		if rank > 0 {
			plan.Anchors = c.anchored[rank-1]
		}
		for k, all := range raw {
			findings[k] = index.Pick(all, c.taxonOf[rank])
		}
		found := plan.newFindings(len(c.taxonOf[rank]), c.question)
		found.enter(0, findings)
		c.Ranks = append(c.Ranks, found.result(s.Counts()))
		for k, settled := range findings { // enter has put the p-values in their final form
			for i, taxon := range c.taxonOf[rank] {
				c.findings[k][taxon] = settled[i]
			}
		}
	}
	for k, found := range c.findings {
		support := make([]scoretest.Support, len(found))
		for i := range found {
			support[i] = found[i].Support
		}
		weights := c.plan.Comparisons[k].Weights(support)
		adjust := func(of func(f *scoretest.Finding) (p, change float64)) []float64 {
			nodes := make([]fdr.Node, len(found))
			for i, t := range c.Taxa {
				p, change := of(&found[i])
				nodes[i] = fdr.Node{P: p, Falls: change < 0, Weight: weights[i], Parent: t.Parent, Low: t.low, High: t.high}
			}
			return fdr.Tree(nodes, !c.Ranks[0].Comparisons[k].Overall, usualFDR)
		}
		q := adjust(func(f *scoretest.Finding) (float64, float64) { return f.P, f.Change })
		shareQ := adjust(func(f *scoretest.Finding) (float64, float64) { return f.ShareP, f.ShareChange })
		for rank, r := range c.Ranks {
			for i, taxon := range c.taxonOf[rank] {
				e := &r.Comparisons[k].Estimates[i]
				if e.Q = q[taxon]; !math.IsNaN(e.QProportion) {
					e.QProportion = shareQ[taxon]
				}
			}
		}
	}
}
