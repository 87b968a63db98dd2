package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// A score is the posterior mean of 1 - exp(-c·λ), where λ is the feature's true abundance in
// a sample relative to its expectation: the chance of seeing it in a fresh sample that
// expects c reads. It is bounded, so no count can dominate, and by the tower rule its
// expectation is the same at every depth.
const (
	abundanceScore = iota // nearly linear, as the model's own score is, up to the root mean square of λ
	presenceScore         // has an expectation of one half, and so splits samples as a rank test does
	scores
)

// probes returns c for each score. A small study can find only very large changes, whose size a
// linear score cannot see, so with df residual degrees of freedom it moves 2/(2 + df) of the way to the other.
func probes(phi, df float64) [scores]float64 {
	// Beyond 2^30 the presence score is already the indicator of a count above zero.
	linear, halving := 1/math.Sqrt(1+phi), math.Expm1(math.Ln2*min(phi, 30))/phi
	return [scores]float64{linear * math.Pow(halving/linear, 2/(2+df)), halving}
}

// evidence is what a feature says against one value of the coefficient. It is on the
// scale of log abundance, so that variances can be compared across features.
type evidence struct {
	by        [scores]part
	counting  float64 // the variance of U that counting alone would give
	abundance float64 // the log of the mean count, after any cut
	hint      float64 // see lenderFit.hint
	reads     float64
	present   int // subjects, or independent samples, that have the feature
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

// scorer is one worker's workspace for one question.
type scorer struct {
	*units
	evidence
	fit    *gampois.Fit
	lender *lenderFit // may be nil
	probes [scores]float64
	sizes  []float64
	depths []float64 // the part of the log sizes that follows the tested columns
	even   []float64 // the share of reads that evens that out

	// A cut spares a sample with the chance spared, and then each of its reads with the chance kept.
	spared, kept             []float64
	mean, weight, score, tmp []float64
}

func (u *units) newScorer(sizes, lenderSizes []float64) *scorer {
	n := len(sizes)
	long := func() []float64 { return make([]float64, n, vec.Padded(n)) }
	s := &scorer{
		units: u, fit: u.null.NewFit(), lender: u.lenders.newLenderFit(lenderSizes), sizes: sizes, even: long(),
		spared: long(), kept: long(), mean: long(), weight: long(), score: long(), tmp: long(),
	}
	vec.Log(s.tmp, sizes)
	s.depths = u.tied(s.tmp)
	copy(s.even, s.depths)
	evenOut(s.even)
	for k := range s.by {
		s.by[k].values, s.by[k].u = make([]float64, len(u.rows)), make([]float64, len(u.x))
	}
	return s
}

// load turns to a feature and, if it can be tested, weighs its evidence against no change.
func (s *scorer) load(row study.Row) bool {
	if s.present = s.gather(row, s.fit.Counts); !s.testable(s.present) {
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
	s.hint, s.reads = s.lender.hint(row), floats.Sum(s.fit.Counts)
	copy(s.fit.Sizes, s.sizes)
	s.fit.Run(gampois.Vague)
	s.probes = probes(s.fit.Phi, s.df)
	copy(s.kept, s.even)
	for j := range s.spared {
		s.spared[j] = 1
	}
	s.weigh()
	return true
}

// weigh sets the evidence from the null fit and the cut.
func (s *scorer) weigh() {
	k, reads := 1/s.fit.Phi, 0.0
	for j, kept := range s.kept {
		share := kept * s.spared[j]
		s.mean[j] = s.fit.Mean[j] * share
		s.weight[j] = s.mean[j] / (k + s.mean[j])
		reads += s.fit.Counts[j] * share
	}
	n := float64(len(s.kept))
	s.counting, s.abundance = s.noise/vec.Dot(s.emphasis, s.mean), math.Log(reads/n)
	for which, c := range s.probes {
		p, hidden := &s.by[which], s.setScore(c)
		s.fit.Detrend(s.score[:cap(s.score)], s.weight[:cap(s.weight)])
		p.variance, p.least = s.reduce(p.values, s.score)
		p.squares, p.unseen = 0, hidden/n*s.noise
		for column, x := range s.x {
			p.u[column] = vec.Dot(x, p.values)
			p.squares += p.u[column] * p.u[column] / float64(len(s.x))
		}
	}
}

// setScore computes each sample's score, less its expectation and over its slope in log abundance.
// It returns the sum of the variances, to first order, that really making the cut would add.
//
// Given count y and mean m, λ is gamma with shape k + y and rate k + m, where k = 1/phi, so
// E exp(-c·λ) = z^k·z^y with z = 1/(1 + c/(k + m)). Over every way to keep each read with
// the chance p, the mean of z^y is (1 - p + p·z)^y.
func (s *scorer) setScore(c float64) (hidden float64) {
	phi, n := s.fit.Phi, len(s.kept)
	k := 1 / phi
	counts, kept, spared, mean, empty, missed := s.fit.Counts[:n], s.kept, s.spared[:n], s.mean[:n], s.tmp[:n], s.score[:n]
	for j, m := range mean {
		empty[j], missed[j] = c/(k+m), -kept[j]*c/(k+m+c)
	}
	vec.Log1p(empty, empty)
	vec.Log1p(missed, missed)
	for j, y := range counts {
		empty[j] *= -k
		missed[j] *= y
	}
	vec.Exp(empty, empty)
	vec.Exp(missed, missed)
	expected := math.Exp(-k * math.Log1p(c*phi))
	scale := (1 + c*phi) / (expected * c * vec.Dot(s.emphasis, s.weight))
	for j, p := range kept {
		seen := empty[j] * (1 - missed[j])
		if p < 1 && seen > 0 {
			perRead := empty[j] * missed[j] * c / (k + mean[j] + c*(1-p))
			hidden += spared[j] * perRead * perRead * counts[j] * p * (1 - p)
		}
		s.score[j] = scale * (expected - empty[j] + spared[j]*seen)
	}
	return hidden * scale * scale
}
