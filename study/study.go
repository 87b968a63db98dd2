package study

import "slices"

// Study is a count table with what is known of its samples and features.
type Study struct {
	Counts   *Counts
	Metadata *Metadata // in the order of Counts.Samples; nil without a sample sheet
	Lineages []Lineage // in the order of Counts.Features; nil without taxonomy
	Names    []string  // likewise, such as gene symbols; nil without any, and empty for a feature without one
	// Uncollapsed is the table that Collapse added up, with the samples and features that it had then; otherwise nil.
	Uncollapsed *Counts
	LeftOut     []Exclusion
	History     History
}

// Exclusion names a sample that takes no part in an analysis, and says why.
type Exclusion struct {
	Sample   string
	Reason   string // the same words for every sample left out for one cause
	NearMiss string // for a sample found in one file only, a similar ID in the other; often empty
}

// KeepSamples returns the study of the samples for which keep is true. The
// others are added to LeftOut with the reason. s is not changed.
func (s *Study) KeepSamples(keep []bool, reason string) *Study {
	kept := s.withoutCounts(keep, reason)
	kept.Counts = s.Counts.KeepSamples(keep)
	return kept
}

// KeepSamplesInPlace is KeepSamples without a second copy of the table. Only
// the sole owner of s and of its rows may call it.
func (s *Study) KeepSamplesInPlace(keep []bool, reason string) {
	*s = *s.withoutCounts(keep, reason)
	s.Counts.KeepSamplesInPlace(keep)
}

// withoutCounts applies keep to everything but the count table.
func (s *Study) withoutCounts(keep []bool, reason string) *Study {
	rest := *s
	rest.LeftOut = slices.Clip(s.LeftOut)
	for j, id := range s.Counts.Samples {
		if j < len(keep) && !keep[j] {
			rest.LeftOut = append(rest.LeftOut, Exclusion{Sample: id, Reason: reason})
		}
	}
	if s.Metadata != nil {
		rest.Metadata = s.Metadata.KeepSamples(keep)
	}
	return &rest
}

// KeepFeatures returns the study of the features for which keep is true. It shares its rows with s.
func (s *Study) KeepFeatures(keep []bool) *Study {
	rest := *s
	if len(keep) != len(s.Counts.Features) {
		rest.Counts = s.Counts.withMisfit(keep, len(s.Counts.Features))
		return &rest
	}
	rest.Counts = s.Counts.WithRows(kept(s.Counts.Features, keep), kept(s.Counts.Rows, keep))
	rest.Lineages, rest.Names = kept(s.Lineages, keep), kept(s.Names, keep)
	return &rest
}
