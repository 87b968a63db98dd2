package scoretest

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// evidence is what a feature says against no change. It is on the
// scale of log abundance, so that variances can be compared across features.
type evidence struct {
	values   []float64 // the scores: by unit with subjects, and otherwise by point
	products []float64 // of the scores with every rearranged column, in place of values, if they are known
	u        []float64 // U: their product with each tested column
	squares  float64   // the mean of U²

	// Variances of U:
	total   float64 // over rearrangements
	scatter float64 // that the scatter of each subject's samples would give alone
	unseen  float64 // that averaging over cuts hides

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

// scorer is one worker's workspace for one question. Its vectors are by point.
type scorer struct {
	*units
	feature
	on     *points
	fit    *gampois.Fit
	odds   *glm       // for prevalence
	lender *lenderFit // may be nil
	found  []int32    // the points that have the feature

	ones, emphasis []float64   // those of units
	columns        [][]float64 // the tested ones, summed over each point's samples

	score, weight             []float64 // a score, and its slope in the coefficient
	mean, rate, empty, missed []float64
	counts, scores            []float64 // by sample
}

// long returns a vector with an element for each sample, and room for padding.
func (s *subset) long() []float64 { return make([]float64, len(s.samples), vec.Padded(len(s.samples))) }

func padded(v []float64) []float64 { return v[:vec.Padded(len(v))] }

func (u *units) newScorer(on *points, depths, lenderDepths []float64) *scorer {
	s := &scorer{
		units: u, on: on, fit: on.regression(u.null).NewFit(), lender: u.lenders.newLenderFit(lenderDepths),
		ones: on.mean(u.ones), emphasis: on.total(u.emphasis),
		score: on.vector(), weight: on.vector(), mean: on.vector(), rate: on.vector(), empty: on.vector(), missed: on.vector(),
	}
	for _, column := range u.tested {
		s.columns = append(s.columns, on.total(column))
	}
	if s.counts = s.fit.Counts; on.likes == nil {
		copy(s.fit.Sizes, depths)
	} else {
		s.counts, s.fit.Sizes = u.long(), padded(on.mean(depths))
	}
	if u.subjects != nil {
		s.scores = u.long()
	}
	if u.prevalence {
		s.odds = u.newGLM(on, u.null)
	}
	return s
}

// load turns to a feature, and reports whether it can be tested.
func (s *scorer) load(row study.Row) bool {
	if s.found = s.gather(row, s.counts, s.found[:0]); !s.testable(s.found) {
		return false
	}
	if s.present = len(s.found); s.subjects != nil {
		s.present = 0
		for _, members := range s.subjects {
			if slices.ContainsFunc(members, func(o int) bool { return s.counts[o] > 0 }) {
				s.present++
			}
		}
	}
	if s.prevalence { // a feature that few samples lack says as little as one that few have
		s.present = min(s.present, len(s.samples)-len(s.found))
	}
	s.on.load(s.found)
	s.on.counts(s.fit.Counts, s.counts)
	s.hint, s.reads = s.lender.hint(row), vec.Dot(s.ones, s.fit.Counts)
	if !s.prevalence {
		s.fit.Run(gampois.Vague)
	}
	return true
}

// newEvidence returns room for so many scores.
func (u *units) newEvidence(scores int) []evidence {
	all, store := make([]evidence, scores), make([]float64, scores*len(u.x))
	for k := range all {
		all[k].u = store[k*len(u.x):][:len(u.x)]
	}
	return all
}

// weigh sets the loaded feature's evidence against a baseline, by each of the first scores.
// The depths may be followed by one other baseline.
func (s *scorer) weigh(o *offsets, by []evidence) {
	if s.prevalence {
		s.fitPresence(o)
	} else {
		s.fitAbundance(o)
	}
	information := vec.Dot(s.emphasis, s.weight)
	s.fit.Weigh(padded(s.weight))
	for k := range by {
		e := &by[k]
		var hidden float64
		if s.prevalence {
			hidden = s.scorePresence()
		} else {
			hidden = s.scoreAbundance(o, k)
		}
		e.feature, e.unseen = s.feature, hidden/(information*information)/float64(len(s.samples))*s.noise
		// An error in the null fit's coefficients moves each score by its weight times the error in its predictor.
		score := padded(s.score)
		vec.AddProduct(score, 1/information, score, -1/information, padded(s.weight), s.fit.Regress(score))
		s.sum(e)
		e.squares = meanSquare(e.u)
		if s.lender == nil && e.scatter > 0 {
			e.hint = hint{e.level, math.Log(max(e.scatter, tieFloor*e.counting))}
		}
	}
}

// sum sets U and its variances from the scores.
func (s *scorer) sum(e *evidence) {
	if s.subjects != nil {
		e.values = slices.Grow(e.values[:0], len(s.rows))[:len(s.rows)]
		e.total, e.scatter = s.reduce(e.values, s.on.spread(s.scores, s.score))
		for column, x := range s.x {
			e.u[column] = vec.Dot(x, e.values)
		}
		return
	}
	e.values, e.total, e.scatter = append(e.values[:0], s.score...), s.spread[0]*s.on.squares(s.score), 0
	for column, x := range s.columns {
		e.u[column] = vec.Dot(x, s.score)
	}
}
