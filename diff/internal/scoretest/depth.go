package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// A log depth further than this from its fit, as a failed library's is, counts as if it were this far.
	depthResidualLimit = 1.5
	// A gap in log depth up to this, a factor of 1.4, is common by chance and is left as it is.
	harmlessDepthGap = 0.35
	huberRounds      = 10
)

// evenDepths returns for each observation the share of reads at which depth would no longer
// follow the tested column. Scores are averaged over every such subsample, so no read is
// discarded, and both sides are judged at one depth whether or not the model is right.
func (q *question) evenDepths(sizes []float64) (kept []float64, uneven bool) {
	n := len(q.null.axes[0])
	tested := q.tested[:n]
	model := append(slices.Clone(q.null.axes), tested)
	logs, residuals := make([]float64, n), make([]float64, n)
	vec.Log(logs, sizes)
	limited := slices.Clone(logs)
	for range huberRounds {
		copy(residuals, limited)
		model.remove(residuals)
		for j, residual := range residuals {
			fitted := limited[j] - residual
			limited[j] = fitted + min(max(logs[j]-fitted, -depthResidualLimit), depthResidualLimit)
		}
	}
	kept = floats.ScaleTo(make([]float64, n), vec.Dot(limited, tested), tested)
	// The lower end is the median of the shallower side, which an extreme covariate cannot move.
	shallow := slices.DeleteFunc(slices.Clone(kept), func(trend float64) bool { return trend >= -rankTolerance })
	low := 0.0
	if len(shallow) > 0 {
		low = vec.Median(shallow)
	}
	for j, trend := range kept {
		kept[j] = min(math.Exp(low+harmlessDepthGap-trend), 1)
	}
	return padded(kept), floats.Min(kept) < 1
}

// imbalance is the factor by which the real labels' variance exceeds that of rearranged ones,
// as it does when the smaller group is the noisier. A score's variance is taken to be that of its
// linear part. It is never below 1: less variance comes with more skew, which rearrangements would miss.
func (s *scorer) imbalance() float64 {
	f := s.fit
	var observed, rearranged float64
	for j, m := range f.mean[:len(s.sizes)] {
		variance := f.weight[j] * s.kept[j] * (1 + f.phi*m) / (1 + f.phi*s.thinned[j])
		observed, rearranged = observed+s.tested[j]*s.tested[j]*variance, rearranged+s.emphasis[j]*variance
	}
	return max(observed/rearranged, 1)
}

// unseenVariance is the counting noise that the shallow side should show and does not. A rare feature
// may have no read there by chance, and then shows no variance. The deep side tells how much to
// expect: it is the variance of the current bounded score over the subsamples that it averages.
func (s *scorer) unseenVariance(counts []float64, c, scale float64) float64 {
	k := 1 / s.fit.phi
	var noise, averaged, shallow, sum, squares float64
	for j, p := range s.kept[:len(s.sizes)] {
		share := s.emphasis[j] - s.within[j]
		if y := counts[j]; y > 0 && p < 1 {
			z := 1 / (1 + c/(k+s.thinned[j]))
			noise += share * math.Pow(z, 2*k) * (math.Pow(1-p+p*z*z, y) - math.Pow(1-p+p*z, 2*y))
		}
		averaged += share * (1 - p)
		if weight := s.tested[j] * s.tested[j] * p; share > 0 {
			shallow, sum, squares = shallow+weight, sum+weight*s.score[j], squares+weight*s.score[j]*s.score[j]
		}
	}
	if averaged <= 0 {
		return 0
	}
	// The last factor fades the term out as the depths become even.
	return max(scale*scale*noise/averaged*shallow-(squares-sum*sum/shallow), 0) * min(2*averaged, 1)
}
