package diff

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Baseline says what a fold change is measured against. Reads show only shares, so
// something must be taken as unchanged. The zero value lets the data choose.
type Baseline struct {
	Kind   BaselineKind
	Column string    // for LoadBaseline and SizeFactorBaseline: the column of the sheet that has the values
	Scale  LoadScale // for LoadBaseline: that of the Column
	// Loads has each sample's total amount, in any unit, by ID. Resolve fills it if it is nil: from the Column, from
	// the table's totals, or for size factors with each sample's total over its factor.
	Loads    map[string]float64
	Features []string // for FeatureBaseline: IDs, or names of taxa, which Resolve replaces by their features' IDs
}

// BaselineKind is one way to set a baseline.
type BaselineKind string

// BlendedBaseline is what a Comparison reports where AutoBaseline ended between its two ends. It cannot be asked for.
const BlendedBaseline BaselineKind = "blend"

// The kinds of baseline. With the last three, fold changes are absolute.
const (
	AutoBaseline       BaselineKind = ""             // TypicalBaseline as far as the common features move together, and for the rest ProportionBaseline
	TypicalBaseline    BaselineKind = "typical"      // the typical common feature is unchanged
	ProportionBaseline BaselineKind = "proportion"   // changes are of each feature's share of the reads
	SizeFactorBaseline BaselineKind = "size_factors" // counts are divided by the user's own size factors
	TotalBaseline      BaselineKind = "total"        // the table holds absolute amounts already, such as cells per gram
	LoadBaseline       BaselineKind = "load"         // shares times a measured total, as from qPCR or flow cytometry
	FeatureBaseline    BaselineKind = "features"     // some features are known to be unchanged, as spike-ins are
)

// Absolute reports whether fold changes against this kind are of absolute amounts.
func (k BaselineKind) Absolute() bool {
	return k == TotalBaseline || k == LoadBaseline || k == FeatureBaseline
}

// Select returns the samples of s that the question is about and that Resolve keeps, the question
// in those samples, and the baseline with its Loads.
func (b Baseline) Select(s *study.Study, q *design.Question) (*study.Study, *design.Question, Baseline, error) {
	s, err := q.Select(s)
	if err == nil {
		s, b, err = b.Resolve(s)
	}
	if err == nil && len(s.Counts().Samples()) < len(q.Samples) {
		q, err = q.Subset(index.Among(q.Samples, s.Counts().Samples()))
	}
	return s, q, b, err
}

// Resolve returns the study without the samples that have no load or were given no spike-in, and the baseline
// with its Loads or Features. Done before a question is asked, it lets that question's notes count the right samples.
func (b Baseline) Resolve(s *study.Study) (*study.Study, Baseline, error) {
	var lacks func(sample int) bool
	var reason string
	var err error
	samples := s.Counts().Samples()
	switch b.Kind {
	case LoadBaseline, TotalBaseline, SizeFactorBaseline:
		if b.Loads == nil {
			b.Loads, err = b.readLoads(s)
		}
		lacks = func(j int) bool { return !(b.Loads[samples[j]] > 0) }
		reason = map[BaselineKind]string{
			LoadBaseline: "no load in " + cmp.Or(b.Column, "the baseline"), TotalBaseline: "only zeros", SizeFactorBaseline: "no reads, or no size factor in " + b.Column,
		}[b.Kind]
	case FeatureBaseline:
		if b.Features, err = findFeatures(s, b.Features); err == nil {
			lacks, reason = unspiked(s.Counts(), b.Features), "no read of the baseline features, where many were due"
		}
	default:
		return s, b, nil
	}
	if err != nil {
		return nil, b, err
	}
	var unusable []study.Exclusion
	for j, id := range samples {
		if lacks(j) {
			unusable = append(unusable, study.Exclusion{Sample: id, Reason: reason})
		}
	}
	if len(unusable) == len(samples) {
		return nil, b, fmt.Errorf("every sample has %s", reason)
	}
	return s.Without(unusable), b, nil
}

// sizes returns what each sample's counts are in proportion to if nothing changes, and the rows of the Features.
func (b Baseline) sizes(counts *study.Counts, depths []float64, q *design.Question) (sizes []float64, rows []int, err error) {
	switch b.Kind {
	case AutoBaseline, TypicalBaseline, ProportionBaseline:
		return depths, nil, nil
	case LoadBaseline, TotalBaseline, SizeFactorBaseline:
		for j, id := range counts.Samples() {
			sizes = append(sizes, depths[j]/b.Loads[id])
		}
	case FeatureBaseline:
		var reads []float64
		reads, rows = readsOf(counts, b.Features)
		if sizes, err = spikeSizes(reads, depths, q); err != nil {
			return nil, nil, err
		}
	default:
		return nil, nil, fmt.Errorf("there is no baseline %q", b.Kind)
	}
	if j := slices.IndexFunc(sizes, func(size float64) bool { return !(size > 0) || math.IsInf(size, 1) }); j >= 0 {
		return nil, nil, fmt.Errorf("sample %s has nothing to measure the baseline by: leave it out", counts.Samples()[j])
	}
	return sizes, rows, nil
}

// ratioSizes returns the user's size factors, or else the median of ratios, or else those of the method for sparse tables.
func ratioSizes(ctx context.Context, counts *study.Counts, sparse normalize.Method, opts Options) ([]float64, []note.Note, error) {
	if opts.Baseline.Kind == SizeFactorBaseline {
		sizes, _, err := opts.Baseline.sizes(counts, counts.Depths(), nil)
		return sizes, nil, err
	}
	method, said := normalize.MedianOfRatios, note.Remarkf("Size factors: median of ratios.").Doing("Size factors were medians of ratios.")
	if normalize.Choose(counts) != method {
		name := string(sparse)
		if method = sparse; method == normalize.PositiveCounts {
			name = "positive counts (DESeq2's poscounts)"
		}
		said = note.Remarkf("Size factors: %s, since too few features are free of zeros for the median of ratios.", name).
			Doing("Size factors were estimated by the method of %s, since most features had zeros.", name)
	}
	sizes, err := normalize.SizeFactors(ctx, counts, method, opts.Threads)
	return sizes, []note.Note{said}, err
}
