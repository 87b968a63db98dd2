package study

import (
	"fmt"
	"slices"
)

// Study is a count table with what is known of its samples and features. New and Join make one.
type Study struct {
	counts      Counts
	metadata    *Metadata
	lineages    []Lineage
	names       []string
	uncollapsed *Counts
	leftOut     []Exclusion
	history     History
}

// Exclusion names a sample that takes no part in an analysis, and says why.
type Exclusion struct {
	Sample   string
	Reason   string // the same words for every sample left out for one cause
	NearMiss string // for a sample found in one file only, a similar ID in the other; often empty
}

// New returns the study of a table without a sample sheet.
func New(counts *Counts) *Study { return &Study{counts: *counts} }

// Counts returns the table.
func (s *Study) Counts() *Counts { return &s.counts }

// Metadata returns the sample sheet in the order of the table's samples, or nil without one.
func (s *Study) Metadata() *Metadata { return s.metadata }

// Lineages returns each feature's classification, or nil without taxonomy.
func (s *Study) Lineages() []Lineage { return s.lineages }

// Names returns each feature's name, such as a gene symbol, or nil if none has one.
func (s *Study) Names() []string { return s.names }

// Uncollapsed returns the table that Collapse added up, with the samples and features that it had then, or else nil.
func (s *Study) Uncollapsed() *Counts { return s.uncollapsed }

// LeftOut returns the samples that could not be used, in the order in which they were found.
func (s *Study) LeftOut() []Exclusion { return slices.Clip(s.leftOut) }

// History returns what was done to the study since it was made.
func (s *Study) History() History { return s.history }

// Annotated returns the study with a lineage and a name for each feature. Either list may be nil.
func (s *Study) Annotated(lineages []Lineage, names []string) (*Study, error) {
	if n := len(s.counts.Features()); lineages != nil && len(lineages) != n || names != nil && len(names) != n {
		return nil, fmt.Errorf("the study has %d lineages and %d names for %d features", len(lineages), len(names), n)
	}
	other := *s
	other.lineages, other.names = slices.Clone(lineages), slices.Clone(names)
	return &other, nil
}

// Without returns the study without these samples, which are added to LeftOut.
func (s *Study) Without(samples []Exclusion) *Study {
	gone := map[string]bool{}
	for _, e := range samples {
		gone[e.Sample] = true
	}
	ids, leftOut := s.counts.Samples(), slices.Concat(s.leftOut, samples)
	rest := s.KeepSamples(func(j int) bool { return !gone[ids[j]] })
	rest.leftOut = leftOut
	return rest
}

// KeepSamples returns the study of the samples for which keep is true. The others are not recorded.
func (s *Study) KeepSamples(keep func(sample int) bool) *Study {
	rest, counts := *s, s.counts
	if s.metadata != nil {
		rest.metadata = s.metadata.KeepSamples(keep)
	}
	rest.counts = Counts{} // so that the old rows can be freed as they are copied, unless the caller holds on to them
	rest.counts = *counts.KeepSamples(keep)
	return &rest
}

// KeepFeatures returns the study of the features for which keep is true. The others are not recorded.
func (s *Study) KeepFeatures(keep func(feature int) bool) *Study {
	rest := *s
	rest.counts, rest.lineages, rest.names = *s.counts.KeepFeatures(keep), kept(s.lineages, keep), kept(s.names, keep)
	return &rest
}

// KeepColumns returns the study whose sheet has only the named columns, and that of the samples' reads if one was named.
func (s *Study) KeepColumns(names []string) (*Study, error) {
	if s.metadata == nil {
		return s, nil
	}
	if s.history.Reads != "" {
		names = append(slices.Clip(names), s.history.Reads)
	}
	wanted := map[string]bool{}
	for _, name := range names {
		column, err := s.metadata.Column(name)
		if err != nil {
			return nil, err
		}
		wanted[column.Name] = true
	}
	rest, sheet := *s, *s.metadata
	sheet.Columns = kept(sheet.Columns, func(k int) bool { return wanted[s.metadata.Columns[k].Name] })
	rest.metadata = &sheet
	return &rest, nil
}
