package tree

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// MaxMissingShare is the most of a table's reads that its tree may lack. A tree
// built from the table loses only the few sequences that would not align.
const MaxMissingShare = 0.1

// Cover says how much of a table a tree has. Tips join to features by exact ID, or as MetaPhlAn's do.
type Cover struct {
	Missing []string  // the features that have a read and no tip, the most abundant first
	Share   float64   // their share of all reads
	Totals  []float64 // per sample, the reads that are on the tree

	unit, someTip string
}

// Cover joins the tree to a table.
func (t *Tree) Cover(counts *study.Counts) Cover {
	c := Cover{Totals: make([]float64, len(counts.Samples())), unit: "reads"}
	if counts.Kind() == study.Proportions {
		c.unit = "abundance"
	}
	missing, all := map[string]float64{}, 0.0
	for i, id := range counts.Features() {
		row := counts.Rows()[i]
		total := row.Total()
		all += total
		if _, found := t.tip(id); found {
			for k, j := range row.Samples {
				c.Totals[j] += row.Values[k]
			}
		} else if total > 0 {
			missing[id], c.Missing, c.Share = total, append(c.Missing, id), c.Share+total
		}
	}
	if len(c.Missing) == 0 {
		return c
	}
	c.Share /= all
	slices.SortFunc(c.Missing, func(a, b string) int { return cmp.Or(cmp.Compare(missing[b], missing[a]), cmp.Compare(a, b)) })
	for k, node := range t.nodes {
		if t.tips[node.Name] == k && k > 0 {
			c.someTip = node.Name
			break
		}
	}
	return c
}

// Err is an error if more than MaxMissingShare is missing.
func (c Cover) Err() error {
	if c.Share <= MaxMissingShare {
		return nil
	}
	return fmt.Errorf("the tree lacks %s (%s), and at most %.0f%% may be missing: give the tree that was built from this table, "+
		"whose tips have exactly its feature IDs (one tip of this tree is %q)", c.amount(), phrase.List(c.Missing, 3), 100*MaxMissingShare, c.someTip)
}

// Notes names the missing features, if there are any.
func (c Cover) Notes() []note.Note {
	if len(c.Missing) == 0 {
		return nil
	}
	const named = 20
	return []note.Note{note.Caveatf("The tree lacks %s, left out of UniFrac and Faith's diversity only: %s.", c.amount(), phrase.List(c.Missing, named))}
}

func (c Cover) amount() string {
	return fmt.Sprintf("%s with %.3g%% of the %s", phrase.Count(len(c.Missing), "feature"), 100*c.Share, c.unit)
}
