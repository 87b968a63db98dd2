package diff

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/study"
)

// The statuses that only the default test and prevalence give.
const (
	StatusNoReplicates Status = "no_replicates"   // other terms leave the comparison without any
	StatusEverywhere   Status = "in_every_sample" // so its prevalence cannot differ
	StatusBaseline     Status = "baseline"        // the feature is taken as unchanged, and so not tested
)

// findings makes the default test's result, from one range of features after another.
type findings struct {
	plan  *defaultPlan
	asked *design.Question
	// By comparison and feature. QProportion is a p-value until all are there.
	estimates [][]Estimate
	support   [][]scoretest.Support
}

func (p *defaultPlan) newFindings(features int, asked *design.Question) *findings {
	f := &findings{plan: p, asked: asked}
	for range p.Comparisons {
		f.estimates, f.support = append(f.estimates, make([]Estimate, features)), append(f.support, make([]scoretest.Support, features))
	}
	return f
}

// enter takes what was found, by comparison, for the features from first on. It puts their p-values in their final form.
func (f *findings) enter(first int, page [][]scoretest.Finding) {
	if f.asked.Joint != nil {
		sharpenJoint(page)
	}
	for k, found := range page {
		for _, i := range f.plan.Anchors {
			if i -= first; i >= 0 && i < len(found) {
				found[i].P, found[i].ShareP, found[i].Support = math.NaN(), math.NaN(), scoretest.Support{}
			}
		}
		for i := range found {
			f.estimates[k][first+i], f.support[k][first+i] = f.plan.estimate(k, &found[i]), found[i].Support
		}
	}
}

func (p *defaultPlan) estimate(comparison int, f *scoretest.Finding) Estimate {
	switch {
	case p.Comparisons[comparison].Samples == nil:
		return untested(StatusNoReplicates)
	case f.Everywhere && p.Prevalence:
		return untested(StatusEverywhere)
	case math.IsNaN(f.P):
		return untested(StatusTooRare)
	}
	e := Estimate{
		Log2FoldChange: f.Change / math.Ln2, StandardError: f.Error / math.Ln2, CILow: f.Low / math.Ln2, CIHigh: f.High / math.Ln2,
		FromPrevalence: f.Presence / math.Ln2, BaselineShift: (f.Change - f.ShareChange) / math.Ln2,
		P: f.P, QProportion: f.ShareP, Dispersion: f.Dispersion, Status: StatusOK,
	}
	if p.Prevalence {
		e.FromPrevalence, e.BaselineShift, e.QProportion = math.NaN(), math.NaN(), math.NaN()
	}
	return e
}

// result follows once every feature of counts has been entered.
func (f *findings) result(counts *study.Counts) *Result {
	p, asked := f.plan, f.asked
	result := &Result{SizeFactors: centred(p.Sizes), Notes: p.notes()}
	if first := p.Comparisons[0]; first.Main != nil && len(first.Samples) == len(p.Sizes) {
		for o, j := range first.Samples {
			result.SizeFactors[j] = first.Main.Sizes[o]
		}
	}
	overall := len(f.estimates) - len(asked.Contrasts)
	for k, estimates := range f.estimates {
		planned := &p.Comparisons[k]
		c := Comparison{Label: overallLabel(asked), Overall: true, Estimates: estimates, Baseline: p.used(planned.Trust), Trust: planned.Trust}
		if k >= overall {
			contrast := asked.Contrasts[k-overall]
			c.Label, c.Overall, c.Shift = contrast.Label, false, planned.Shift/math.Ln2
			c.Sloped = slices.ContainsFunc(contrast.Steps, func(s design.Step) bool { return s.Numeric || s.Span != 1 })
		}
		f.adjust(k)
		for _, i := range p.Anchors {
			estimates[i].Status = StatusBaseline
		}
		result.Comparisons = append(result.Comparisons, c)
	}
	for i, row := range counts.All() {
		for k, contrast := range asked.Contrasts {
			if e := &f.estimates[overall+k][i]; e.Status == StatusOK && emptyGroups(row, asked.Groups, contrast) > 0 {
				e.Status = StatusAbsentInGroup
			}
		}
	}
	return result
}

// adjust sets a comparison's q-values.
func (f *findings) adjust(comparison int) {
	estimates, weights := f.estimates[comparison], f.plan.Comparisons[comparison].Weights(f.support[comparison])
	f.support[comparison] = nil
	for i, q := range scoretest.QValues(weights, func(i int) float64 { return estimates[i].P }) {
		estimates[i].Q = q
	}
	for i, q := range scoretest.QValues(weights, func(i int) float64 { return estimates[i].QProportion }) {
		estimates[i].QProportion = q
	}
}
