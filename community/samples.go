package community

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Of n reads, a feature with a share of 1/n gets none more than a third of the time.
const (
	uselessDepth = 10  // below this, even the dominant features are often missed
	lowDepth     = 100 // and below this, those of 1%
	// A depth below this is not chosen unasked, if most samples have over twice as much to offer.
	wastefulDepth = lowDepth / 2
)

// chooseSamples sets the common depth, and keeps the samples that can be compared at it.
func (j *job) chooseSamples(counts *study.Counts, q *design.Question) error {
	j.Kind, j.Question = counts.Kind(), q
	all := normalize.Thinnable(counts)
	offered, err := j.matchDistances(all)
	if err != nil {
		return err
	}
	if err := j.chooseDepth(offered); err != nil {
		return err
	}
	kept, shallow, err := normalize.AtLeast(offered, j.Depth)
	if err != nil {
		return err
	}
	if j.counts, j.LeftOut = kept, append(j.LeftOut, shallow...); kept.Kind() != study.Reads {
		if j.counts, err = kept.Values().As(study.Reads); err != nil { // to be thinned as they are
			return err
		}
	}
	j.Samples, j.depths = kept.Samples(), kept.Depths()
	if len(j.Samples) < 2 {
		return fmt.Errorf("only sample %s reaches %s, and comparing takes two", j.Samples[0], j.common())
	}
	if err := checkSize(len(j.Samples)); err != nil {
		return err
	}

	depths, keep := all.Depths(), index.Among(all.Samples(), j.Samples)
	if j.values = j.counts; j.Kind == study.Proportions {
		j.values = counts.KeepSamples(table.Of(keep))
	}
	j.record(all.Samples(), depths, q)
	if q == nil {
		return nil
	}
	if len(j.LeftOut) > 0 {
		if j.Question, err = q.Subset(keep); err != nil && len(shallow) == 0 {
			return fmt.Errorf("the distances lack %d samples, and without them: %w", len(j.LeftOut), err)
		} else if err != nil {
			return note.Errorf("%d samples do not reach %s (%v keeps them all), and without them: %w",
				len(shallow), j.common(), depthOf(max(slices.Min(offered.Depths()), 1)), err)
		}
		if err := j.noteLosses(q, keep, depths); err != nil {
			return err
		}
	}
	parts, notes := partsOf(j.Question)
	j.parts, j.Notes = parts, append(j.Notes, notes...)
	return nil
}

// matchDistances leaves out the samples that the user's own distances lack.
func (j *job) matchDistances(counts *study.Counts) (*study.Counts, error) {
	own := j.opts.Distances
	if own == nil {
		return counts, nil
	}
	if err := own.validate(); err != nil {
		return nil, err
	}
	keep := index.Among(counts.Samples(), own.Samples)
	matched := counts.KeepSamples(table.Of(keep))
	if len(matched.Samples()) < 2 {
		return nil, fmt.Errorf("the distances share %d samples with the table, and comparing takes two: their IDs are like %q, and the table's like %q",
			len(matched.Samples()), own.Samples[0], strings.Join(counts.Samples()[:min(len(counts.Samples()), 1)], ""))
	}
	for k, id := range counts.Samples() {
		if !keep[k] {
			j.LeftOut = append(j.LeftOut, study.Exclusion{Sample: id, Reason: "not among the distances"})
		}
	}
	if unused := len(own.Samples) - len(matched.Samples()); unused > 0 {
		j.add(note.Caveatf("The distances have %d more samples, which are not in the table or were not chosen.", unused))
	}
	return matched, nil
}

func (j *job) chooseDepth(counts *study.Counts) error {
	depths := slices.DeleteFunc(counts.Depths(), func(depth float64) bool { return depth == 0 })
	if len(depths) == 0 {
		return errors.New("the table has no reads")
	}
	why := "as asked"
	switch j.Depth = j.opts.Depth; {
	case j.Depth != 0:
	case j.opts.Distances != nil: // whoever made them has chosen the samples
		j.Depth, why = min(slices.Min(depths), normalize.DefaultDepth(counts)), "which every sample of the distances reaches"
	case j.Kind == study.Proportions:
		j.Depth, why = normalize.DefaultDepth(counts), "which all but outliers reach"
	default:
		j.Depth, why = normalize.DefaultDepth(counts), "the smallest that is not an outlier"
	}
	if j.Kind == study.Proportions {
		j.add(note.Remarkf("Common detection limit: 1 part in %.0f, %s.", j.Depth, why))
	} else {
		j.add(note.Remarkf("Common depth: %.0f reads, %s.", j.Depth, why))
	}

	deep := floats.Count(func(depth float64) bool { return depth >= lowDepth }, depths)
	switch {
	case j.Depth >= lowDepth:
	case j.Depth < uselessDepth && slices.Max(depths) < uselessDepth:
		return fmt.Errorf("no sample has %d reads, which is too few to compare communities on", uselessDepth)
	case j.Depth < uselessDepth || j.Depth < wastefulDepth && j.opts.Depth == 0 && j.opts.Distances == nil && 2*deep > len(depths):
		better := float64(lowDepth)
		if 2*deep <= len(depths) {
			better = uselessDepth
		}
		return note.Errorf("%s is too low to compare communities at: choose another, such as %v, which %d of the %d samples reach",
			j.common(), depthOf(better), floats.Count(func(depth float64) bool { return depth >= better }, depths), len(counts.Samples()))
	default:
		j.add(note.Warningf("At %s only the commonest features count, and a real difference is easily missed.", j.common()))
	}
	return nil
}

// common words the common depth.
func (j *job) common() string {
	if j.Kind == study.Proportions {
		return fmt.Sprintf("the common detection limit of 1 part in %.0f", j.Depth)
	}
	return fmt.Sprintf("the common depth of %.0f reads", j.Depth)
}

func depthOf(reads float64) note.Setting { return optDepth.Is(fmt.Sprintf("%.0f", reads)) }

// record keeps the reads of every sample, and the groups of those left out.
func (j *job) record(samples []string, depths []float64, q *design.Question) {
	position := index.Of(samples)
	reads := func(id string) float64 {
		if j.Kind == study.Proportions {
			return math.NaN()
		}
		return depths[position[id]]
	}
	for _, id := range j.Samples {
		j.Reads = append(j.Reads, reads(id))
	}
	for _, e := range j.LeftOut {
		j.leftOutReads, j.leftOutGroups = append(j.leftOutReads, reads(e.Sample)), append(j.leftOutGroups, groupOf(q, position[e.Sample]))
	}
}

// groupOf is empty if there are no groups.
func groupOf(q *design.Question, sample int) string {
	if q == nil || q.Groups == nil {
		return ""
	}
	return q.Groups.Levels[q.Groups.Index[sample]]
}

// noteLosses says which groups of the full design the lost samples came from. Losing
// a whole group changes the question, so only a choice of the user's may do that.
func (j *job) noteLosses(full *design.Question, keep []bool, depths []float64) error {
	if full.Groups == nil {
		return nil
	}
	left := design.Factor{Levels: full.Groups.Levels, Index: index.Pick(full.Groups.Index, index.Where(keep))}
	before := full.Groups.Sizes()
	var losses []string
	for k, after := range left.Sizes() {
		if after == 0 && j.opts.Depth == 0 && j.opts.Distances == nil {
			least := j.Depth
			for sample, group := range full.Groups.Index {
				if group == k {
					least = min(least, cmp.Or(depths[sample], least))
				}
			}
			return note.Errorf("no sample of %s reaches %s: %v keeps that group, and %v compares the others",
				left.Levels[k], j.common(), depthOf(least), depthOf(j.Depth))
		}
		if after < before[k] {
			losses = append(losses, fmt.Sprintf("%d of %d in %s", before[k]-after, before[k], left.Levels[k]))
		}
	}
	if j.opts.Distances != nil {
		j.add(note.Caveatf("Left out of these comparisons: %s.", strings.Join(losses, ", ")))
	} else {
		j.add(note.Caveatf("Short of %s: %s. A lower %v keeps more samples.", j.common(), strings.Join(losses, ", "), optDepth))
	}
	return nil
}
