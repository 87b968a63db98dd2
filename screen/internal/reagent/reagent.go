// Package reagent tells reagent contaminants from residents.
//
// Each library is part sample and part reagent. A contaminant keeps pace with the
// reagent's part, and a resident with the sample's. In a blank, the sample's part is
// what leaked in from other wells. Each feature is weighed against both parts, as the
// other features show them, and the parts are then added up anew, until little changes.
// How common each kind of feature is, and how noisy, is learned from the study.
//
// Residents that merely grow together would form such a pair of parts too. So an
// anchor, the blanks or the DNA concentrations, both starts the search and confirms it.
package reagent

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// Data is the libraries that were made with one lot of reagents. Each has reads, and one at least is no blank.
type Data struct {
	Rows          []study.Row // in reads, or in units of the least amount that a library could show
	Blank         []bool
	Concentration []float64 // of DNA, in any unit; nil, or NaN where unknown
	Groupings     [][]int   // ways to divide the samples into groups 0, 1, …, among which residents may differ
}

// Evidence is what a feature's counts say.
type Evidence struct {
	Probability float64 // that it is a contaminant
	LogFactor   float64 // the log Bayes factor of contaminant against resident; NaN if no sample has the feature
}

// Find returns the evidence on each feature, or nil if nothing shows contamination.
func Find(ctx context.Context, data Data, threads int) ([]Evidence, error) {
	p := newPlate(data)
	for _, anchor := range p.anchors() {
		m, err := p.settle(ctx, anchor.start(), threads)
		if err != nil {
			return nil, err
		}
		if anchor.confirms(m) {
			return m.verdicts, nil
		}
	}
	return nil, nil
}

// A plate is Data with its totals.
type plate struct {
	Data
	depths           []float64
	samples, blanks  []int
	logConcentration []float64 // NaN for blanks and where unknown; nil if it shows nothing
	features         []totals
}

// totals sums a feature up over the samples.
type totals struct {
	reads    float64
	share    float64 // on average
	clump    float64 // the count in which one of its reads typically lies, Σy²/Σy
	size     float64 // of the negative binomial distribution that has its shares' mean and variance
	inBlanks bool
}

func newPlate(data Data) *plate {
	p := &plate{Data: data, depths: make([]float64, len(data.Blank))}
	for j, blank := range data.Blank {
		if blank {
			p.blanks = append(p.blanks, j)
		} else {
			p.samples = append(p.samples, j)
		}
	}
	for _, row := range data.Rows {
		for k, j := range row.Samples {
			p.depths[j] += row.Values[k]
		}
	}
	for _, row := range data.Rows {
		p.features = append(p.features, p.total(row))
	}
	p.logConcentration = p.logsOf(data.Concentration)
	return p
}

func (p *plate) total(row study.Row) (t totals) {
	n, squares := float64(len(p.samples)), 0.0
	for k, j := range row.Samples {
		if y, share := row.Values[k], row.Values[k]/p.depths[j]; p.Blank[j] {
			t.inBlanks = true
		} else {
			t.reads, t.clump, t.share, squares = t.reads+y, t.clump+y*y, t.share+share/n, squares+share*share/n
		}
	}
	if t.reads > 0 {
		t.clump, t.size = t.clump/t.reads, t.share*t.share/max(squares-t.share*t.share, 0)
	}
	return t
}

func (p *plate) logsOf(concentration []float64) []float64 {
	if concentration == nil {
		return nil
	}
	// A reading of zero or less is below the instrument's limit, which the least other reading shows.
	least, most := math.Inf(1), 0.0
	for _, j := range p.samples {
		if concentration[j] > 0 {
			least, most = min(least, concentration[j]), max(most, concentration[j])
		}
	}
	if least >= most {
		return nil
	}
	logs := slices.Repeat([]float64{math.NaN()}, len(concentration))
	for _, j := range p.samples {
		logs[j] = math.Log(max(concentration[j], least) / most)
	}
	return logs
}

// countIn returns a feature's count in one library.
func countIn(row study.Row, j int) float64 {
	if k, found := slices.BinarySearch(row.Samples, int32(j)); found {
		return row.Values[k]
	}
	return 0
}
