package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// evidence is what a feature says against no change. It is on the
// scale of log abundance, so that variances can be compared across features.
type evidence struct {
	values  []float64 // the scores, by unit
	u       []float64 // U: their product with each tested column
	squares float64   // the mean of U²

	// Variances of U:
	total   float64 // over rearrangements
	scatter float64 // that the scatter of each subject's samples would give alone
	unseen  float64 // that rearrangements cannot show

	feature
}

// feature is what does not depend on the score.
type feature struct {
	counting float64 // the variance of U that counting would give alone
	level    float64 // the log of the mean count, after any cut
	hint     hint
	reads    float64
	present  int // subjects, or independent samples, that have the feature
}

// scorer is one worker's workspace for one question.
type scorer struct {
	*units
	feature
	by     []evidence // for each score
	fit    *gampois.Fit
	odds   *glm       // for prevalence
	lender *lenderFit // may be nil
	found  []int32    // the samples that have the feature

	score, weight               []float64 // by sample: a score, and its slope in the coefficient
	mean, empty, missed, excess []float64
}

// long returns a vector with an element for each sample, and room for padding.
func (s *subset) long() []float64 { return make([]float64, len(s.samples), vec.Padded(len(s.samples))) }

func padded(v []float64) []float64 { return v[:vec.Padded(len(v))] }

func (u *units) newScorer(lenderDepths []float64) *scorer {
	s := &scorer{
		units: u, fit: u.null.NewFit(), lender: u.lenders.newLenderFit(lenderDepths),
		score: u.long(), weight: u.long(), mean: u.long(), empty: u.long(), missed: u.long(), excess: u.long(),
	}
	for range u.scores() {
		s.by = append(s.by, evidence{values: make([]float64, len(u.rows)), u: make([]float64, len(u.x))})
	}
	if u.prevalence {
		s.odds = u.newGLM(u.null, nil)
	}
	return s
}

// load turns to a feature, and reports whether it can be tested.
func (s *scorer) load(row study.Row) bool {
	if s.found = s.gather(row, s.fit.Counts, s.found[:0]); !s.testable(s.found) {
		return false
	}
	if s.present = len(s.found); s.subjects != nil {
		s.present = 0
		for _, members := range s.subjects {
			if slices.ContainsFunc(members, func(o int) bool { return s.fit.Counts[o] > 0 }) {
				s.present++
			}
		}
	}
	if s.prevalence { // a feature that few samples lack says as little as one that few have
		s.present = min(s.present, len(s.samples)-len(s.found))
	}
	s.hint, s.reads = s.lender.hint(row), floats.Sum(s.fit.Counts)
	return true
}

// weigh sets the evidence of the loaded feature against one baseline.
func (s *scorer) weigh(o *offsets) {
	fit, score := s.fitAbundance, s.scoreAbundance
	if s.prevalence {
		fit, score = s.fitPresence, s.scorePresence
	}
	fit(o)
	information := vec.Dot(s.emphasis, s.weight)
	s.fit.Weigh(padded(s.weight))
	lopsided := s.lopsided()
	for k := range s.by {
		e := &s.by[k]
		e.feature, e.unseen = s.feature, score(o, k)/(information*information)/float64(len(s.samples))*s.noise
		// An error in the null fit's coefficients moves each score by its weight times the error in its predictor.
		errors, excess := s.fit.Regress(padded(s.score)), 0.0
		for j, w := range s.weight {
			s.score[j] = (s.score[j] - w*errors[j]) / information
		}
		for j, w := range lopsided {
			excess += w * s.score[j] * s.score[j]
		}
		e.unseen += max(excess, 0) * s.noise
		e.total, e.scatter = s.reduce(e.values, s.score)
		for column, x := range s.x {
			e.u[column] = vec.Dot(x, e.values)
		}
		e.squares = meanSquare(e.u)
		if s.lender == nil && e.scatter > 0 {
			e.hint = hint{e.level, math.Log(max(e.scatter, tieFloor*e.counting))}
		}
	}
}

// lopsided weighs squared scores so that they sum to the variance that U gains where a feature's own weights
// put the tested column on other samples than the design does, as when some batches nearly lack it.
func (s *scorer) lopsided() []float64 {
	if len(s.tested) > 1 || s.null.Rank() == 1 {
		return nil
	}
	x := s.tested[0]
	fitted := s.fit.Regress(padded(floats.MulTo(s.excess, s.weight, x)))
	for j, v := range x {
		s.excess[j] = fitted[j] * (fitted[j] - 2*v)
	}
	return s.excess
}
