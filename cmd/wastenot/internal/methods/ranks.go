package methods

import "github.com/wastenot-bio/wastenot/diff"

var blanchard2008 = diff.Source{
	Short: "Blanchard and Roquain 2008", Authors: "Blanchard G, Roquain E (2008)",
	Title: "Two simple sufficient conditions for FDR control", Journal: "Electronic Journal of Statistics", Pages: "2: 963–992",
}

// ranks tells how the higher ranks were tested with the lowest.
func (w *writer) ranks() {
	c := w.Diff.Clades
	if c == nil {
		return
	}
	w.add("We tested the ranks %s together, against one baseline. Each clade was the sum of its members, and a clade with a single member shared that member’s test.", series(c.RankNames()))
	w.add("A taxon’s weight in the adjustment was raised if its relatives changed significantly in the same direction. "+
		"The false discovery rate was controlled over all ranks together and within each (%s).", blanchard2008)
}
