package diff

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/table"
)

func (c *Clades) id(taxon int) string {
	t := c.Taxa[taxon]
	return c.Ranks[t.Rank].Study.Counts().Features()[t.Row]
}

// Labels names each taxon in one line. A clade's label ends in its rank.
func (c *Clades) Labels() []string {
	byRank, labels := make([][]string, len(c.Ranks)), make([]string, len(c.Taxa))
	for k, r := range c.Ranks {
		byRank[k] = r.Study.Labels()
	}
	for i, t := range c.Taxa {
		if labels[i] = byRank[t.Rank][t.Row]; c.Ranks[t.Rank].Rank() != "" {
			labels[i] += " (" + c.RankName(t.Rank) + ")"
		}
	}
	return labels
}

// RankNames lists the ranks from the highest down.
func (c *Clades) RankNames() (names []string) {
	for k := range slices.Backward(c.Ranks) {
		names = append(names, c.RankName(k))
	}
	return names
}

// DescribeFindings counts a comparison's hits at each rank, and then its findings, in a sentence each.
func (c *Clades) DescribeFindings(comparison int) []string {
	var counts []string
	rows := 0
	for k, r := range slices.Backward(c.Ranks) {
		n := r.Comparisons[comparison].Tally(c.Level)
		counts, rows = append(counts, fmt.Sprintf("%s %d of %d", c.RankName(k), n.Hits, n.Tested)), rows+n.Hits
	}
	sentences := []string{fmt.Sprintf("Hits by rank: %s.", phrase.List(counts, len(counts)))}
	if findings := len(c.Findings(comparison)); findings < rows {
		sentences = append(sentences, fmt.Sprintf("Of those %d hits, %d only repeat a signal from another rank, which leaves %s.", rows, rows-findings, phrase.Count(findings, "finding")))
	}
	return sentences
}

// table stacks the first so many comparisons of each rank, from the highest rank down.
func (c *Clades) table(comparisons int) *table.Table {
	var parts []*table.Table
	columns, _ := c.Ranks[0].Table().Header()
	for rank, r := range slices.Backward(c.Ranks) {
		part, features := r.Table(), len(c.taxonOf[rank])
		part.Rows = comparisons * features
		if k := slices.Index(columns, "name"); rank > 0 && k >= 0 {
			part.Columns = slices.Insert(part.Columns, k, table.Texts("name", func(int) string { return "" }))
		}
		source := func(of func(taxon int) string) func(row int) string {
			return func(row int) string {
				k, taxon := row/features, c.taxonOf[rank][row%features]
				switch {
				case c.ExplainedBy(k, taxon) != NoTaxon:
					return of(c.ExplainedBy(k, taxon))
				case c.IsHit(k, taxon) && c.Taxa[taxon].Rank != rank:
					return of(taxon)
				}
				return ""
			}
		}
		part.Columns = append(part.Columns,
			table.Texts("rank", func(int) string { return c.RankName(rank) }),
			table.Texts("explained_by", source(c.id)),
			table.Texts("explained_by_rank", source(func(taxon int) string { return c.RankName(c.Taxa[taxon].Rank) })),
		)
		parts = append(parts, part)
	}
	return table.Stack(parts[0], parts[1:]...)
}
