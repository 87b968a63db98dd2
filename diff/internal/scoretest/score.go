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

// abundance is the response of the default test.
type abundance struct {
	*scorer
	sides
	probes [scores]float64
	unseen [scores]float64 // the prior mean of exp(-c·λ)
	gap    float64         // see presenceGap; with no cut but for depth

	// A cut spares a sample with the chance spared, and then each of its reads with the chance kept.
	spared, kept []float64
	all, some    []float64 // what spared is set to: ones, or a workspace
	mean, empty  []float64
	found        []int32   // the samples that have the feature
	missed       []float64 // by those
}

func (s *scorer) newAbundance() *abundance {
	return &abundance{scorer: s, sides: newSides(s.tested[0]), all: slices.Repeat([]float64{1}, len(s.samples)), some: s.long(), kept: s.long(), mean: s.long(), empty: s.long(), missed: s.long()}
}

func (a *abundance) start() {
	copy(a.fit.Sizes, a.sizes)
	a.fit.Run(gampois.Vague)
	a.probes, a.gap, a.found = probes(a.fit.Phi, a.df), math.NaN(), a.found[:0]
	for which, c := range a.probes {
		a.unseen[which] = math.Exp(-math.Log1p(c*a.fit.Phi) / a.fit.Phi)
	}
	copy(a.kept, a.even)
	a.spared = a.all
	for j, count := range a.fit.Counts {
		if count > 0 {
			a.found = append(a.found, int32(j))
		}
	}
	a.weigh()
}

// weigh sets the evidence from the null fit and the cut.
func (a *abundance) weigh() {
	k, n, reads := 1/a.fit.Phi, len(a.kept), 0.0
	spared, fitted, counts, means, weight := a.spared[:n], a.fit.Mean[:n], a.fit.Counts[:n], a.mean[:n], a.weight[:n]
	for j, kept := range a.kept {
		share := kept * spared[j]
		m := fitted[j] * share
		means[j], weight[j] = m, m/(k+m)
		reads += counts[j] * share
	}
	a.counting, a.level = a.noise/vec.Dot(a.emphasis, means), math.Log(reads/float64(n))
	a.fit.Weigh(weight[:cap(weight)])
	information := vec.Dot(a.emphasis, weight)
	for which, c := range a.probes {
		a.record(which, a.setScore(c, a.unseen[which], information))
	}
}

// setScore computes each sample's score, less its expectation and over its slope in log abundance.
// It returns the sum of the variances, to first order, that really cutting reads would add.
//
// Given count y and mean m, λ is gamma with shape k + y and rate k + m, where k = 1/phi, so
// E exp(-c·λ) = z^k·z^y with z = 1/(1 + c/(k + m)). Over every way to keep each read with
// the chance p, the mean of z^y is (1 - p + p·z)^y.
func (a *abundance) setScore(c, expected, information float64) (hidden float64) {
	phi, n := a.fit.Phi, len(a.kept)
	k := 1 / phi
	counts, kept, spared, mean, empty, score := a.fit.Counts[:n], a.kept, a.spared[:n], a.mean[:n], a.empty[:n], a.score[:n]
	missed := a.missed[:len(a.found)]
	for j, m := range mean {
		empty[j] = c / (k + m)
	}
	for i, j := range a.found {
		missed[i] = -kept[j] * c / (k + mean[j] + c)
	}
	vec.Log1p(empty, empty)
	vec.Log1p(missed, missed)
	floats.Scale(-k, empty)
	for i, j := range a.found {
		missed[i] *= counts[j]
	}
	vec.Exp(empty, empty)
	vec.Exp(missed, missed)
	scale := (1 + c*phi) / (expected * c * information)
	for j, e := range empty {
		score[j] = scale * (expected - e)
	}
	for i, j := range a.found {
		score[j] += scale * spared[j] * empty[j] * (1 - missed[i])
		if p := kept[j]; p < 1 {
			perRead := empty[j] * missed[i] * c / (k + mean[j] + c*(1-p))
			hidden += spared[j] * perRead * perRead * counts[j] * p * (1 - p)
		}
	}
	return hidden * scale * scale
}
