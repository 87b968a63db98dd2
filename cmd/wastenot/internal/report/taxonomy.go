package report

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// clade is a hit of any rank, or a clade above one. The fields that scripts/page.js gives to a row have their names here too.
type clade struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Rank    string `json:"rank"`
	Lineage string `json:"lineage"`
	Parent  int    `json:"parent"` // in the same list, or -1
	Source  string `json:"source"` // the label of the finding that it repeats, if any

	Hit            bool        `json:"hit"`
	Fold           number      `json:"fold"`
	Low            number      `json:"low"`
	High           number      `json:"high"`
	P              number      `json:"p"`
	Q              number      `json:"q"`
	Status         diff.Status `json:"status"`
	FromPrevalence number      `json:"fromPrevalence"`
	WherePresent   number      `json:"wherePresent"`
	ChangeIn       string      `json:"changeIn"`
}

// cladesOf lists the findings of comparison k, the clearest first, and then the clades above them.
func cladesOf(c *diff.Clades, k int) []clade {
	taxa, place := c.Findings(k), map[int]int{diff.NoTaxon: -1}
	for at, i := range taxa {
		place[i] = at
	}
	shown, labels := []clade{}, c.Labels()
	for at := 0; at < len(taxa); at++ {
		t, e := c.Taxa[taxa[at]], c.Estimate(k, taxa[at])
		if _, listed := place[t.Parent]; !listed {
			place[t.Parent], taxa = len(taxa), append(taxa, t.Parent)
		}
		s := c.Ranks[t.Rank].Study
		one := clade{
			ID: s.Counts().Features()[t.Row], Label: labels[taxa[at]], Rank: c.RankName(t.Rank), Lineage: s.Lineages()[t.Row].String(), Parent: place[t.Parent],
			Hit: c.IsHit(k, taxa[at]), Fold: number(e.Log2FoldChange), Low: number(e.CILow), High: number(e.CIHigh), P: number(e.P), Q: number(e.Q), Status: e.Status,
			FromPrevalence: number(e.FromPrevalence), WherePresent: number(e.WherePresent()), ChangeIn: e.In.String(),
		}
		if source := c.ExplainedBy(k, taxa[at]); source != diff.NoTaxon {
			one.Source = labels[source]
		}
		shown = append(shown, one)
	}
	return shown
}

// rankFindings says what the first comparison has over all ranks. It is empty for a single rank.
func (r *Report) rankFindings() []string {
	c := r.Diff.Clades
	if c == nil {
		return nil
	}
	findings, clearest := c.Findings(0), ""
	if k := slices.IndexFunc(findings, func(i int) bool { return c.Taxa[i].Rank > 0 }); k >= 0 {
		clearest = "; above the lowest rank, the clearest is " + c.Labels()[findings[k]]
	}
	return []string{fmt.Sprintf("Testing %d ranks together gives %s, with each signal counted once%s.", len(c.Ranks), phrase.Count(len(findings), "finding"), clearest)}
}
