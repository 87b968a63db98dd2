package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// Selection says which part of a study to analyse. Its fields apply in this order.
type Selection struct {
	Where           []Condition // which samples to keep
	Reads           string      // for Proportions, the metadata column of each sample's number of reads
	MinReads        float64     // leave out samples with fewer reads, before any feature is left out
	ExcludeTaxa     []string    // leave out features with one of these names in their lineage
	ExcludeFeatures []string    // leave out features with one of these IDs or Names, before Rank or after it
	Rank            string      // add up features at this rank, such as "genus"
	MinPrevalence   float64     // leave out features seen in less than this share of the samples, from 0 to 1
}

const (
	optMetadata      note.Option = "metadata"
	optTaxonomy      note.Option = "taxonomy"
	optValues        note.Option = "values"
	optReads         note.Option = "reads"
	optMinReads      note.Option = "min reads"
	optMinPrevalence note.Option = "min prevalence"
)

// Prepare applies the selection, and records it in History and LeftOut. It fixes the
// Resolution of Proportions first, since rare features that it may remove show it best.
// It works in place, so only the sole owner of s and of its rows may call it.
func (s *Study) Prepare(choice Selection) error {
	switch err := s.Validate(); {
	case err != nil:
		return err
	case !(choice.MinReads >= 0):
		return note.Errorf("%v is not a number of reads", optMinReads.Is(choice.MinReads))
	case !(choice.MinPrevalence >= 0 && choice.MinPrevalence <= 1):
		return note.Errorf("%v is not a share of the samples from 0 to 1; write 0.1 for 10%%", optMinPrevalence.Is(choice.MinPrevalence))
	}
	s.History.Selection = choice
	if s.Counts.Kind == Proportions && s.Counts.Resolution == nil {
		s.Counts.Resolution, _ = s.Counts.estimateResolution()
	}
	for _, step := range []func(Selection) error{s.chooseSamples, s.useReads, s.dropShallow, s.excludeTaxa, s.excludeAndCollapse, s.dropRare} {
		if err := step(choice); err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) chooseSamples(choice Selection) error {
	keep, err := s.meeting(choice.Where)
	if err != nil || len(choice.Where) == 0 {
		return err
	}
	before, leftOut := s.Counts.Samples, s.LeftOut
	s.KeepSamplesInPlace(keep, "")
	s.LeftOut = leftOut
	s.History.add(Step{Samples: dropped(before, keep)}, "Chose %d of %d samples by %s.", len(s.Counts.Samples), len(before), describe(choice.Where))
	return nil
}

// SequencingDepths returns each sample's number of reads: its total, or for
// Proportions the column that Selection.Reads named. Without that it returns nil.
func (s *Study) SequencingDepths() []float64 {
	if s.Counts.Kind != Proportions {
		return s.Counts.Depths()
	}
	reads, _ := s.readsIn(s.History.Reads)
	return reads
}

// readsIn gives 0 for a missing value.
func (s *Study) readsIn(name string) ([]float64, error) {
	if s.Metadata == nil || name == "" {
		return nil, note.Errorf("%v names a column of the sample sheet; give %v", optReads, optMetadata)
	}
	column, err := s.Metadata.Column(name)
	if err != nil {
		return nil, err
	}
	reads := make([]float64, len(column.Values))
	for j, v := range column.Values {
		var scale scale
		if reads[j], scale = quantity(v); v != "" && (scale != numbers || reads[j] < 0 || reads[j] >= MaxValue) {
			return nil, fmt.Errorf("%s: sample %.80q has %.40q in column %q, which is not a number of reads; correct it, or leave it empty",
				s.Metadata.name(), s.Metadata.Samples[j], v, column.Name)
		}
	}
	return reads, nil
}

func (s *Study) useReads(choice Selection) error {
	if choice.Reads == "" {
		return nil
	}
	if s.Counts.Kind != Proportions {
		return note.Errorf("%v is for proportions, but this table holds counts, whose totals are the depths; leave it out, or give %v",
			optReads, optValues.Is(Proportions))
	}
	reads, err := s.readsIn(choice.Reads)
	if err != nil {
		return err
	}
	keep, err := s.keepSamplesIf(func(j int) bool { return reads[j] > 0 }, "no number of reads in "+choice.Reads)
	if err != nil {
		return err
	}
	s.Counts.Resolution = resolutionFromReads(s.Counts.Resolution, s.Counts.Depths(), kept(reads, keep))
	s.History.add(Step{}, "Took each sample's depth from the column %s.", choice.Reads)
	return nil
}

func (s *Study) dropShallow(choice Selection) error {
	if choice.MinReads == 0 {
		return nil
	}
	reads := s.SequencingDepths()
	if reads == nil {
		return note.Errorf("%v needs each sample's reads, which proportions do not show; name their column with %v", optMinReads, optReads)
	}
	_, err := s.keepSamplesIf(func(j int) bool { return reads[j] >= choice.MinReads }, fmt.Sprintf("fewer than %.15g reads", choice.MinReads))
	return err
}

func (s *Study) keepSamplesIf(test func(j int) bool, reason string) ([]bool, error) {
	keep := make([]bool, len(s.Counts.Samples))
	for j := range keep {
		keep[j] = test(j)
	}
	if !slices.Contains(keep, true) {
		return nil, fmt.Errorf("every sample has %s, so none is left", reason)
	}
	s.KeepSamplesInPlace(keep, reason)
	return keep, nil
}

func (s *Study) excludeTaxa(choice Selection) error {
	for _, name := range choice.ExcludeTaxa {
		inside, err := s.InTaxon(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if !slices.Contains(inside, true) {
			s.History.add(Step{}, "No feature belongs to a taxon named %q, so none was left out for it.", name)
		} else if err := s.dropFeatures(func(i int) bool { return inside[i] }, "in the taxon "+name); err != nil {
			return err
		}
	}
	return nil
}

// excludeAndCollapse takes the IDs of the file and those of the collapsed table, since a user sees both.
func (s *Study) excludeAndCollapse(choice Selection) error {
	found := map[string]bool{}
	for _, id := range choice.ExcludeFeatures {
		found[strings.TrimSpace(id)] = false
	}
	exclude := func() error {
		if len(found) == 0 {
			return nil
		}
		return s.dropFeatures(func(i int) bool {
			for _, name := range []string{s.Counts.Features[i], s.name(i)} {
				if _, listed := found[name]; listed && name != "" {
					found[name] = true
					return true
				}
			}
			return false
		}, "by name")
	}
	if err := exclude(); err != nil {
		return err
	}
	if choice.Rank != "" {
		collapsed, err := s.Collapse(choice.Rank)
		if err != nil {
			return err
		}
		collapsed.History.add(Step{}, "Added up %s into %d at rank %s.", plural(len(s.Counts.Features), "feature"), len(collapsed.Counts.Features), choice.Rank)
		*s = *collapsed
		if err := exclude(); err != nil {
			return err
		}
	}
	absent := slices.DeleteFunc(slices.Clone(choice.ExcludeFeatures), func(id string) bool { return found[strings.TrimSpace(id)] })
	if len(absent) > 0 && len(absent) == len(choice.ExcludeFeatures) {
		return fmt.Errorf("the table has no feature %s to leave out%s", list(absent, 3), didYouMean(absent[0], s.Counts.Features))
	} else if len(absent) > 0 {
		s.History.add(Step{}, "The table lacks %d of the features to leave out: %s.", len(absent), list(absent, 6))
	}
	return nil
}

func (s *Study) dropRare(choice Selection) error {
	if choice.MinPrevalence == 0 {
		return nil
	}
	n := float64(len(s.Counts.Samples))
	return s.dropFeatures(func(i int) bool { return float64(len(s.Counts.Rows[i].Samples))/n < choice.MinPrevalence },
		fmt.Sprintf("seen in under %.4g%% of the samples", 100*choice.MinPrevalence))
}

func (s *Study) dropFeatures(drop func(i int) bool, which string) error {
	keep := make([]bool, len(s.Counts.Features))
	for i := range keep {
		keep[i] = !drop(i)
	}
	gone := dropped(s.Counts.Features, keep)
	if gone == nil {
		return nil
	} else if len(gone) == len(keep) {
		return fmt.Errorf("leaving out the features %s leaves none", which)
	}
	var lost, all float64
	for i, row := range s.Counts.Rows {
		if all += row.Total(); !keep[i] {
			lost += row.Total()
		}
	}
	amount := fmt.Sprintf("%.0f reads", lost)
	if s.Counts.Kind == Proportions {
		amount = fmt.Sprintf("%.3g%% of the table's total", 100*lost/all)
	}
	*s = *s.KeepFeatures(keep)
	s.History.add(Step{Features: gone}, "Excluded %s %s, with %s.", plural(len(gone), "feature"), which, amount)
	return nil
}

func dropped(ids []string, keep []bool) (gone []string) {
	for k, id := range ids {
		if !keep[k] {
			gone = append(gone, id)
		}
	}
	return gone
}
