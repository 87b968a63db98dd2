package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
)

// hypothesis says that one column adds nothing to a model of others.
type hypothesis struct {
	tested   []float64
	nuisance [][]float64 // the intercept comes first
	outside  []bool      // observations in groups that are not compared; may be nil
}

// maxPairedColumns bounds the tested columns for which the overall test tries
// every pair of levels, whose number grows with the square.
const maxPairedColumns = 5

// hypotheses lists the design's contrasts, and after them the further ones that
// an overall test combines: the other pairs of levels, and each level against the rest.
func (f *frame) hypotheses() (all []hypothesis) {
	d := f.design
	covered := map[[2]int]bool{}
	for _, c := range d.Contrasts {
		all = append(all, f.difference(c))
		covered[[2]int{max(c.Plus, c.Minus), min(c.Plus, c.Minus)}] = true
	}
	tested := d.Tested.Columns
	if len(tested) == 1 {
		return all
	}
	others := f.nuisance()
	notReference := make([]float64, f.size())
	for a, plus := range tested {
		all = append(all, hypothesis{tested: f.columns[plus], nuisance: others})
		floats.Add(notReference, f.columns[plus])
		for b, minus := range tested[:a] {
			if len(tested) <= maxPairedColumns && !covered[[2]int{plus, minus}] {
				all = append(all, f.difference(design.Contrast{Plus: plus, Minus: minus, High: d.Contrasts[a].High, Low: d.Contrasts[b].High}))
			}
		}
	}
	return append(all, hypothesis{tested: notReference, nuisance: others})
}

// nuisance returns the columns of every term but the tested one.
func (f *frame) nuisance() (columns [][]float64) {
	for k, column := range f.columns {
		if !slices.Contains(f.design.Tested.Columns, k) {
			columns = append(columns, column)
		}
	}
	return columns
}

// difference is the hypothesis that a contrast is zero, whatever the other levels do.
func (f *frame) difference(c design.Contrast) hypothesis {
	h := hypothesis{tested: f.columns[c.Plus]}
	for k, column := range f.columns {
		switch k {
		case c.Plus:
		case c.Minus:
			h.nuisance = append(h.nuisance, floats.AddTo(make([]float64, f.size()), column, h.tested))
		default:
			h.nuisance = append(h.nuisance, column)
		}
	}
	if c.High != design.NoGroup && c.Low != design.NoGroup {
		for _, j := range f.leaders {
			group := f.design.Groups.Index[j]
			h.outside = append(h.outside, group != c.High && group != c.Low)
		}
	}
	return h
}
