package community

import (
	"fmt"
	"math"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
	"github.com/wastenot-bio/wastenot/tree"
)

// phylogeny is a tree joined to the samples. Rarefying draws only from the reads that
// are on it, so that others, such as a host's, do not make one sample the shallower.
type phylogeny struct {
	tree   *tree.Tree
	counts *study.Counts
	totals []float64 // per sample, on the tree
	depth  float64
}

// joinTree takes the features that the tree has: those before or after collapsing.
func (j *job) joinTree() error {
	t := j.opts.Tree
	if t == nil {
		return nil
	}
	counts, cover := j.values, t.Cover(j.values)
	if j.uncollapsed != nil && len(cover.Missing) > 0 {
		keep := index.Among(j.uncollapsed.Samples(), j.Samples)
		finer := j.uncollapsed.KeepSamples(table.Of(keep))
		if other := t.Cover(finer); other.Share <= cover.Share+negligible {
			counts, cover = finer, other
		}
	}
	if err := cover.Err(); err != nil {
		return err
	}
	j.Notes = append(j.Notes, cover.Notes()...)
	j.add(onTree(counts != j.values, cover))
	j.shares, j.phylogeny = &phylogeny{t, counts, cover.Totals, math.Inf(1)}, &phylogeny{t, counts, cover.Totals, j.Depth}
	if whole := normalize.Thinnable(counts); whole != counts {
		j.phylogeny.counts, j.phylogeny.totals = whole, t.Cover(whole).Totals
	}
	var short []string
	for sample, total := range j.phylogeny.totals {
		if total < (1-tree.MaxMissingShare)*j.Depth {
			short = append(short, j.Samples[sample])
		}
	}
	if len(short) > 0 {
		j.Notes = append(j.Notes, note.Warningf("The part of these samples that is on the tree is well below the common depth, "+
			"so they look poorer on it than they are; a lower %v cures that: %s.", optDepth, strings.Join(short, ", ")))
	}
	return nil
}

// onTree says which features the tree was given.
func onTree(uncollapsed bool, cover tree.Cover) note.Note {
	text := "Measures on the phylogeny used the table’s features as its tips"
	if uncollapsed {
		text = "Measures on the phylogeny used the original features, before they were added up by rank"
	}
	lacking := ""
	if n := len(cover.Missing); n > 0 {
		lacking = fmt.Sprintf(", without %d that it lacked (%.2g%% of the table’s total)", n, 100*cover.Share)
	}
	return note.Remarkf("%s.", text).Doing("%s%s.", text, lacking)
}
