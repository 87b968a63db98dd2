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
	w.add("The ranks %s were tested together against one baseline, each clade as the sum of its members, and a clade with a single member as one test with it.", series(c.RankNames()))
	w.add("Across ranks, a taxon’s weight was raised in the direction in which its relatives were significant without such help, "+
		"and the adjustment’s condition was required both of all ranks together and of each (%s).", blanchard2008)
}
