package scoretest

import (
	"math"
	"slices"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
)

// rawScore is the bounded score of count y at mean m, averaged over keeping each read with probability p.
func rawScore(s *scorer, y, m, p, c float64) float64 {
	for j := range s.sizes {
		s.thinned[j], s.kept[j] = m*p, p
	}
	s.uneven = p < 1
	scale := s.setBoundedScore(padded([]float64{y, 0, 0, 0}), c)
	return s.score[0] / scale
}

func fourSampleScorer(t *testing.T, phi float64) *scorer {
	t.Helper()
	f := sheet{"g": "a a b b"}.frame(t, design.Spec{Formula: "g"})
	s := newQuestion(f, f.hypotheses()[0], 0).newScorer(padded([]float64{1, 1, 1, 1}))
	s.fit.phi = phi
	return s
}

func TestBoundedScoresHaveMeanZeroAtEveryDepth(t *testing.T) {
	for _, phi := range []float64{0.01, 1, 6} {
		s := fourSampleScorer(t, phi)
		for _, c := range probeDepths(phi) {
			for _, m := range []float64{0.05, 2, 30} {
				mean := 0.0
				for y := 0.0; y < 5000; y++ {
					mean += math.Exp(dist.NegativeBinomial{Mu: m, Phi: phi}.LogProb(y)) * rawScore(s, y, m, 1, c)
				}
				near(t, "expected score", mean, 0, 1e-9)
			}
		}
	}
}

func TestEvenedScoreIsTheMeanOverSubsamples(t *testing.T) {
	const y, m, p, phi = 17, 6, 0.2, 2.5
	s := fourSampleScorer(t, phi)
	for _, c := range probeDepths(phi) {
		want := 0.0
		for kept := 0.0; kept <= y; kept++ {
			want += math.Exp(dist.Binomial{N: y, P: p}.LogProb(kept)) * rawScore(s, kept, m*p, 1, c)
		}
		near(t, "evened score", rawScore(s, y, m, p, c), want, 1e-12)
	}
}

func TestOneFailedLibraryDoesNotMakeDepthsUneven(t *testing.T) {
	f := sheet{"g": "a a a a a a a a b b b b b b b b"}.frame(t, design.Spec{Formula: "g"})
	q := newQuestion(f, f.hypotheses()[0], 0)
	sizes := []float64{1e-4, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}
	if _, uneven := q.evenDepths(sizes); uneven {
		t.Error("one failed library made the other group be thinned")
	}
	for j := range 8 {
		sizes[j] = 0.1
	}
	kept, _ := q.evenDepths(sizes)
	near(t, "share kept of the shallow group", kept[0], 1, 0)
	near(t, "share kept of the deep group", kept[15], 0.1*math.Exp(harmlessDepthGap), 1e-9)
}

func TestSmallArmWithMoreReadsWidensTheVariance(t *testing.T) {
	f := sheet{
		"arm": "a a a a a a a a a a a a b b b b", "time": "x y x y x y x y x y x y x y x y", "id": "c c d d e e f f g g h h i i j j",
	}.frame(t, design.Spec{Formula: "arm * time", Subject: "id"})
	s := newQuestion(f, f.hypotheses()[0], 0).newScorer(padded(slices.Repeat([]float64{1}, 16)))
	// Poisson variances are the means. The real labels weigh each arm by 1/size, and shuffled ones by its size.
	for _, c := range []struct{ large, small, want float64 }{{1, 1, 1}, {5, 1, 1}, {1, 5, (1*0.25 + 5*0.75) / (1*0.75 + 5*0.25)}} {
		copy(s.fit.mean, slices.Concat(slices.Repeat([]float64{c.large}, 12), slices.Repeat([]float64{c.small}, 4)))
		near(t, "imbalance", s.conditionalImbalance(), c.want, 1e-9)
	}
}
