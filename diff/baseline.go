package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// Baseline says what a fold change is measured against. Reads show only shares, so
// something must be taken as unchanged. The zero value lets the data choose.
type Baseline struct {
	Kind     BaselineKind
	Column   string             // for LoadBaseline: the column of the sheet that has the loads
	Loads    map[string]float64 // for LoadBaseline: each sample's total, in any unit, by ID; if nil, they are read from Column
	Features []string           // for FeatureBaseline: the IDs
}

// BaselineKind is one way to set a baseline.
type BaselineKind string

// BlendedBaseline is what a Comparison reports where AutoBaseline ended between its two ends. It cannot be asked for.
const BlendedBaseline BaselineKind = "blend"

// The kinds of baseline. With the last two, fold changes are absolute.
const (
	AutoBaseline       BaselineKind = ""           // TypicalBaseline as far as the common features move together, and for the rest ProportionBaseline
	TypicalBaseline    BaselineKind = "typical"    // the typical common feature is unchanged
	ProportionBaseline BaselineKind = "proportion" // changes are of each feature's share of the reads
	LoadBaseline       BaselineKind = "load"       // shares times a measured total, as from qPCR or flow cytometry
	FeatureBaseline    BaselineKind = "features"   // some features are known to be unchanged, as spike-ins are
)

// Absolute reports whether fold changes against this kind are of absolute amounts.
func (k BaselineKind) Absolute() bool { return k == LoadBaseline || k == FeatureBaseline }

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

// Resolve returns the study without the samples that have no load, or no read of the Features, and the
// baseline with its Loads. Done before a question is asked, it lets that question's notes count the right samples.
func (b Baseline) Resolve(s *study.Study) (*study.Study, Baseline, error) {
	var amounts []float64
	var reason string
	var err error
	switch b.Kind {
	case LoadBaseline:
		amounts, err = b.readLoads(s)
		reason = "no load in " + cmp.Or(b.Column, "the baseline")
	case FeatureBaseline:
		amounts, _, err = b.featureTotals(s.Counts())
		reason = "no read of the baseline features"
	default:
		return s, b, nil
	}
	if err != nil {
		return nil, b, err
	}
	var unusable []study.Exclusion
	for j, amount := range amounts {
		if !(amount > 0) {
			unusable = append(unusable, study.Exclusion{Sample: s.Counts().Samples()[j], Reason: reason})
		}
	}
	if len(unusable) == len(amounts) {
		return nil, b, fmt.Errorf("every sample has %s", reason)
	}
	return s.Without(unusable), b, nil
}

// readLoads fills Loads if need be, and returns them in the order of the samples, with 0 for none.
func (b *Baseline) readLoads(s *study.Study) ([]float64, error) {
	meta, loads := s.Metadata(), make([]float64, len(s.Counts().Samples()))
	if b.Loads != nil {
		for j, id := range s.Counts().Samples() {
			loads[j] = b.Loads[id]
		}
		return loads, nil
	} else if meta == nil {
		return nil, fmt.Errorf("the loads are to come from the column %q, but the study has no sample sheet", b.Column)
	}
	column, err := meta.Column(b.Column)
	if err != nil {
		return nil, err
	}
	b.Loads = map[string]float64{}
	for j, text := range column.Values {
		if text == "" {
			continue
		}
		if loads[j], err = strconv.ParseFloat(text, 64); err != nil || !(loads[j] >= 0) || math.IsInf(loads[j], 1) {
			return nil, fmt.Errorf("%s: sample %s has the load %q in column %s: give a positive number that is no logarithm, or leave the cell empty",
				meta.Source, meta.Samples[j], text, column.Name)
		}
		b.Loads[meta.Samples[j]] = loads[j]
	}
	return loads, nil
}

// featureTotals returns each sample's reads of the Features, and their rows.
func (b Baseline) featureTotals(counts *study.Counts) (totals []float64, rows []int, err error) {
	wanted := map[string]bool{}
	for _, id := range b.Features {
		wanted[id] = true
	}
	totals = make([]float64, len(counts.Samples()))
	for i, id := range counts.Features() {
		if wanted[id] {
			delete(wanted, id)
			rows = append(rows, i)
			for k, j := range counts.Rows()[i].Samples {
				totals[j] += counts.Rows()[i].Values[k]
			}
		}
	}
	if k := slices.IndexFunc(b.Features, func(id string) bool { return wanted[id] }); k >= 0 {
		return nil, nil, fmt.Errorf("the baseline names the feature %q, which the table lacks: give IDs as the result table has them, after any rank or filter", b.Features[k])
	}
	return totals, rows, nil
}

// sizes returns what each sample's counts are in proportion to if nothing changes, and the rows of the Features.
func (b Baseline) sizes(counts *study.Counts, depths []float64) (sizes []float64, rows []int, err error) {
	switch b.Kind {
	case AutoBaseline, TypicalBaseline, ProportionBaseline:
		return depths, nil, nil
	case LoadBaseline:
		for j, id := range counts.Samples() {
			sizes = append(sizes, depths[j]/b.Loads[id])
		}
	case FeatureBaseline:
		if sizes, rows, err = b.featureTotals(counts); err != nil {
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
