package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// evidence is what a feature says against one value of the coefficient. It is on the
// scale of log abundance, so that variances can be compared across features.
type evidence struct {
	by       [scores]part
	counting float64 // the variance of U that counting alone would give
	level    float64 // the log of the mean count, after any cut
	hint     hint
	reads    float64
	present  int // subjects, or independent samples, that have the feature
}

// part is one score's evidence.
type part struct {
	values   []float64 // by unit
	u        []float64 // U: their product with each tested column
	squares  float64   // the mean of U²
	variance float64   // of U over rearrangements
	unseen   float64   // what averaging over cuts hides of the variance
	least    float64   // the variance of U that the scatter within subjects alone would give
}

// response is what is compared: a feature's abundance, or only whether it is there.
type response interface {
	// start fits the null model to the scorer's counts, and weighs their evidence against no change.
	start()
	// try weighs it against a coefficient of the tested column.
	try(coefficient float64)
	// reach is the size of the coefficient, of the given sign, at which the lower side would expect so much in all.
	reach(sign, expected float64) float64
	// dispersion is phi, given the coefficient, or NaN.
	dispersion(coefficient float64) float64
}

// scorer is one worker's workspace for one question.
type scorer struct {
	*units
	evidence
	response
	fit    *gampois.Fit
	lender *lenderFit // may be nil
	sizes  []float64
	depths []float64 // the part of the log sizes that follows the tested columns
	even   []float64 // the share of reads that evens that out

	score, weight []float64 // by sample: a score, and its slope in the coefficient
}

// long returns a vector with an element for each sample, and room for padding.
func (u *units) long() []float64 {
	return make([]float64, len(u.samples), vec.Padded(len(u.samples)))
}

func (u *units) newScorer(sizes, lenderSizes []float64) *scorer {
	s := &scorer{units: u, fit: u.null.NewFit(), lender: u.lenders.newLenderFit(lenderSizes), sizes: sizes, score: u.long(), weight: u.long()}
	vec.Log(s.score, sizes)
	s.depths = u.tied(s.score)
	s.even = evenOut(slices.Clone(s.depths))
	for k := range s.by {
		s.by[k].values, s.by[k].u = make([]float64, len(u.rows)), make([]float64, len(u.x))
	}
	if u.prevalence {
		s.response = s.newPrevalence()
	} else {
		s.response = s.newAbundance()
	}
	return s
}

// load turns to a feature and, if it can be tested, weighs its evidence against no change.
func (s *scorer) load(row study.Row) bool {
	samples := s.gather(row, s.fit.Counts)
	if s.present = samples; !s.testable(samples) {
		return false
	}
	if s.subjects != nil {
		s.present = 0
		for _, members := range s.subjects {
			if meanOver(s.fit.Counts, members) > 0 {
				s.present++
			}
		}
	}
	if s.prevalence { // a feature that few samples lack says as little as one that few have
		s.present = min(s.present, len(s.samples)-samples)
	}
	s.hint, s.reads = s.lender.hint(row), floats.Sum(s.fit.Counts)
	s.start()
	return true
}

// record makes the current score into one part of the evidence, given the fit's weights. hidden
// is the sum of the variances that really making the cut would add.
func (s *scorer) record(which int, hidden float64) {
	// An error in the null fit's coefficients moves each score by its weight times the error in its predictor.
	errors := s.fit.Regress(s.score[:cap(s.score)])[:len(s.score)]
	for j, w := range s.weight[:len(errors)] {
		s.score[j] -= w * errors[j]
	}
	p := &s.by[which]
	p.variance, p.least = s.reduce(p.values, s.score)
	p.squares, p.unseen = 0, hidden/float64(len(s.samples))*s.noise
	for column, x := range s.x {
		p.u[column] = vec.Dot(x, p.values)
		p.squares += p.u[column] * p.u[column] / float64(len(s.x))
	}
}
