package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// A score is the posterior mean of 1 - exp(-c·λ), where λ is the feature's true abundance in
// a sample relative to its expectation: the chance of seeing it in a fresh sample that
// expects c reads. It is bounded, so no count can dominate, and by the tower rule its
// expectation is the same at every depth.

// There are two scores, and the statistic is the larger of their U²/V, times its discount.
const scores = 2

// The first score is the more efficient where a feature grows in every sample, and an equal rival would raise its bar.
var discounts = [scores]float64{1, 0.9}

func (s *subset) scores() int {
	if s.prevalence {
		return 1
	}
	return scores
}

// probe returns c. The first score is nearly linear, as the model's own is, up to the root mean square of λ. The
// second looks for a feature that more samples have. Its c lies two thirds of the way, on the log scale, to that with
// which half of the samples would show the feature: all the way, it would no longer tell much from little.
func probe(phi float64, score int) float64 {
	linear := 1 / math.Sqrt(1+phi)
	if score == 0 {
		return linear
	}
	halving := (vec.ExpOf(math.Ln2*min(phi, 30)) - 1) / phi // beyond 2^30, any read makes the score 1
	return vec.ExpOf(vec.LogOf(linear*halving*halving) / 3)
}

// scoreAbundance sets each sample's score, less its expectation and over its slope in log abundance. It returns
// the sum of the variances, to first order, that really cutting reads would add.
//
// Given count y and mean m, λ is gamma with shape k + y and rate k + m, where k = 1/phi, so
// E exp(-c·λ) = z^k·z^y with z = 1/(1 + c/(k + m)). Over every way to keep each read with
// the chance p, the mean of z^y is (1 - p + p·z)^y.
func (s *scorer) scoreAbundance(o *offsets, which int) (hidden float64) {
	phi := s.fit.Phi
	k, c := 1/phi, probe(phi, which)
	counts, empty, score, missed := s.fit.Counts, s.empty, s.score, s.missed[:len(s.found)]
	vec.Power(padded(empty), padded(s.rate), c, -k)
	for i, j := range s.found {
		missed[i] = -o.kept[j] * c / (k + s.mean[j] + c)
	}
	vec.Log1p(missed, missed)
	for i, j := range s.found {
		missed[i] *= counts[j]
	}
	vec.Exp(missed, missed)

	expected := vec.ExpOf(-k * vec.Log1pOf(c*phi))
	scale := (1 + c*phi) / (expected * c)
	vec.AddProduct(padded(score), scale*expected, padded(s.ones), -scale, padded(s.ones), padded(empty))
	for i, j := range s.found {
		score[j] += scale * empty[j] * (1 - missed[i])
		if p := o.kept[j]; p < 1 {
			perRead := empty[j] * missed[i] * c / (k + s.mean[j] + c*(1-p))
			hidden += perRead * perRead * counts[j] * p * (1 - p)
		}
	}
	return hidden * scale * scale
}

// fitAbundance turns the null fit, which load made for the depths, to a baseline, and sets the means and weights that its cut leaves.
func (s *scorer) fitAbundance(o *offsets) {
	if o.ratios != nil {
		s.fit.Rescale(padded(o.ratios), gampois.Vague)
	}
	if o.cut {
		slices.Sort(s.found) // so that no sum depends on the order of the table's columns
	}
	vec.ProductAtLeast(padded(s.mean), padded(o.kept), s.fit.Mean, 0)
	vec.Saturate(padded(s.weight), padded(s.rate), padded(s.mean), 1/s.fit.Phi)
	s.counting, s.level = s.noise/vec.Dot(s.emphasis, s.mean), vec.LogOf(vec.Dot(o.kept, s.fit.Counts)/float64(len(s.samples)))
}

// scorePresence is scoreAbundance for a logistic regression on whether a sample has the feature.
// After a cut that is the chance of it still being there, which is exact for any law of abundance.
func (s *scorer) scorePresence() (hidden float64) {
	for j, seen := range s.empty {
		s.score[j], hidden = seen-s.odds.mean[j], hidden+seen*(1-seen)
	}
	return hidden
}

func (s *scorer) fitPresence(o *offsets) {
	guard := vanishing / float64(len(s.samples))
	for j := range s.empty {
		s.empty[j] = (1 - math.Pow(1-o.kept[j], s.fit.Counts[j]) + guard) / (1 + 2*guard)
	}
	s.odds.fit(s.empty)
	copy(s.weight, s.odds.weight)
	information := vec.Dot(s.emphasis, s.weight)
	s.counting, s.level = s.noise/information, vec.LogOf(information)
}

// dispersion is phi of the feature that was last weighed, given the coefficient of the tested column.
func (s *scorer) dispersion(coefficient float64, column []float64) float64 {
	vec.Exp(s.mean, floats.ScaleTo(s.mean, coefficient, column))
	s.fit.Rescale(padded(s.mean), gampois.Vague)
	return s.fit.Phi
}
