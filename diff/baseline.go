package diff

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/study"
)

// Baseline says what a fold change is measured against. Reads show only shares, so
// something must be taken as unchanged. The zero value lets the data choose.
type Baseline struct {
	Kind     BaselineKind
	Column   string             // for LoadBaseline: where the loads came from
	Loads    map[string]float64 // for LoadBaseline: each sample's total, in any unit, by ID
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

// Resolve readies a baseline for a study, before its design is applied. It reads the Loads
// from Column, and returns the study without the samples that have no load, or no read
// of the Features. Those are added to LeftOut. s is not changed.
func (b Baseline) Resolve(s *study.Study) (*study.Study, Baseline, error) {
	var amounts []float64
	var reason string
	var err error
	switch b.Kind {
	case LoadBaseline:
		amounts, err = b.readLoads(s.Metadata)
		reason = "no load in " + b.Column
	case FeatureBaseline:
		amounts, _, err = b.featureTotals(s.Counts)
		reason = "no read of the baseline features"
	default:
		return s, b, nil
	}
	if err != nil {
		return nil, b, err
	}
	keep := make([]bool, len(amounts))
	for j, amount := range amounts {
		keep[j] = amount > 0
	}
	if !slices.Contains(keep, true) {
		return nil, b, fmt.Errorf("every sample has %s", reason)
	}
	return s.KeepSamples(keep, reason), b, nil
}

// readLoads fills Loads, and returns them in the order of the samples, with 0 for none.
func (b *Baseline) readLoads(meta *study.Metadata) ([]float64, error) {
	column, err := meta.Column(b.Column)
	if err != nil {
		return nil, err
	}
	b.Loads = map[string]float64{}
	loads := make([]float64, len(meta.Samples))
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
	totals = make([]float64, len(counts.Samples))
	for i, id := range counts.Features {
		if wanted[id] {
			delete(wanted, id)
			rows = append(rows, i)
			for k, j := range counts.Rows[i].Samples {
				totals[j] += counts.Rows[i].Values[k]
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
		for j, id := range counts.Samples {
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
		return nil, nil, fmt.Errorf("sample %s has nothing to measure the baseline by: leave it out", counts.Samples[j])
	}
	return sizes, rows, nil
}
