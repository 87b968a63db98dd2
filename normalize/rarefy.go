package normalize

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// AtLeast returns the samples that have depth reads or more, and names the others.
// It is an error if none is left, or if depth is not a positive whole number.
func AtLeast(counts *study.Counts, depth float64) (*study.Counts, []study.Exclusion, error) {
	if !(depth >= 1) || depth != math.Floor(depth) {
		return nil, nil, fmt.Errorf("the common depth must be a whole number of reads, at least 1, not %v", depth)
	}
	keep := make([]bool, len(counts.Samples()))
	var leftOut []study.Exclusion
	deepest := 0.0
	for j, reads := range counts.Depths() {
		deepest = max(deepest, reads)
		if keep[j] = reads >= depth; !keep[j] {
			reason := fmt.Sprintf("fewer reads than the common depth of %.0f", depth)
			switch {
			case counts.Kind() == study.Proportions && reads == 0:
				reason = "nothing detected"
			case counts.Kind() == study.Proportions:
				reason = fmt.Sprintf("a detection limit above the common one of 1 part in %.0f", depth)
			case reads == 0:
				reason = "no reads"
			}
			leftOut = append(leftOut, study.Exclusion{Sample: counts.Samples()[j], Reason: reason})
		}
	}
	if deepest == 0 {
		return nil, nil, errors.New("the table has no reads")
	}
	if deepest < depth {
		return nil, nil, fmt.Errorf("no sample has %.0f reads: choose a depth of at most %.0f, that of the deepest sample", depth, deepest)
	}
	return counts.KeepSamples(func(j int) bool { return keep[j] }), leftOut, nil
}

// Rarefy draws depth reads from each sample without replacement. Samples with fewer
// are left out, as by AtLeast. Every feature keeps its row, even if it loses all its
// reads. The time grows with the number of non-zero counts, not of reads. The draws
// follow the IDs, so the order of rows and columns changes none of them.
func Rarefy(counts *study.Counts, depth float64, seed uint64) (*study.Counts, []study.Exclusion, error) {
	kept, leftOut, err := AtLeast(counts, depth)
	if err != nil {
		return nil, nil, err
	}
	if counts.Kind() == study.Proportions {
		return nil, nil, errors.New("proportions have no reads to draw")
	}
	// Given the draws for earlier features, the next is hypergeometric in what remains.
	type urn struct {
		reads, draws float64
		rng          *rand.Rand
	}
	urns := make([]urn, len(kept.Samples()))
	for j, reads := range kept.Depths() {
		urns[j] = urn{reads, depth, random.Keyed(seed, kept.Samples()[j])}
	}
	var b study.Builder
	byID := index.Order(kept.Features())
	for _, i := range byID {
		row := kept.Rows()[i]
		for k, j := range row.Samples {
			u := &urns[j]
			drawn := dist.Hypergeometric{Total: u.reads, Marked: row.Values[k], Draws: u.draws}.Rand(u.rng)
			u.reads -= row.Values[k]
			u.draws -= drawn
			b.Add(int(j), drawn)
		}
		b.EndRow(kept.Features()[i])
	}
	rows := make([]study.Row, len(byID))
	for k, row := range b.Values(kept.Samples()).Rows {
		rows[byID[k]] = row
	}
	rarefied, err := kept.WithRows(kept.Features(), rows)
	return rarefied, leftOut, err
}
