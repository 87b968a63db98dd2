package community

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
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
	if j.opts.Uncollapsed != nil && len(cover.Missing) > 0 {
		if err := j.opts.Uncollapsed.Validate(); err != nil {
			return err
		}
		finer := j.opts.Uncollapsed.KeepSamples(among(j.opts.Uncollapsed.Samples, j.Samples))
		if !slices.Equal(finer.Samples, j.Samples) {
			return errors.New("the table from before collapsing has other samples, or has them in another order")
		}
		if other := t.Cover(finer); other.Share <= cover.Share+negligible {
			counts, cover = finer, other
		}
	}
	if err := cover.Err(); err != nil {
		return err
	}
	j.Notes = append(j.Notes, cover.Notes()...)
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

// among reports for each ID whether it is one of the wanted.
func among(ids, wanted []string) []bool {
	position, found := positions(wanted), make([]bool, len(ids))
	for k, id := range ids {
		_, found[k] = position[id]
	}
	return found
}

func positions(ids []string) map[string]int {
	position := make(map[string]int, len(ids))
	for k, id := range ids {
		position[id] = k
	}
	return position
}
