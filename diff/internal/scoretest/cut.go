package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// try tests a coefficient by cutting the higher side's reads by as much. If it is the truth, that leaves the sides alike.
//
// A mean falls as much when every sample loses reads as when some samples lose them all,
// but a bounded score falls less. So the cut takes whole samples as far as that
// leaves the feature in the same share of samples on both sides.
func (a *abundance) try(coefficient float64) {
	x, sign := a.tested[0], math.Copysign(1, coefficient)
	if math.IsNaN(a.gap) {
		a.gap = a.presenceGap(a.even)
	}
	evenOut(floats.AddScaledTo(a.kept, a.depths, coefficient, x))
	whole := 0.0
	if sign*a.gap > linalg.RankTolerance {
		if left := sign * a.presenceGap(a.kept); left > 0 {
			overshoot := math.Abs(coefficient)*a.distance - sign*a.gap // of a cut of whole samples alone
			whole = left / (left + max(overshoot, 0))
			evenOut(floats.AddScaledTo(a.kept, a.depths, (1-whole)*coefficient, x))
		}
	}
	if a.spared = a.all; whole > 0 {
		a.spared = evenOut(floats.ScaleTo(a.some, whole*coefficient, x))
	}
	a.offset(coefficient)
	a.fit.Refit()
	a.weigh()
}

func (a *abundance) dispersion(coefficient float64) float64 {
	a.offset(coefficient)
	a.fit.Continue(gampois.Vague)
	return a.fit.Phi
}

// offset puts a coefficient into the null fit's sizes.
func (a *abundance) offset(coefficient float64) {
	sizes := a.fit.Sizes[:len(a.sizes)]
	vec.Exp(sizes, floats.ScaleTo(sizes, coefficient, a.tested[0]))
	for j, size := range a.sizes {
		sizes[j] *= size
	}
}

// presenceGap is the log ratio, of the tested column's high side to its low side, of the share of samples in which a read is kept.
func (a *abundance) presenceGap(kept []float64) float64 {
	missed := a.missed[:len(a.found)]
	for i, j := range a.found {
		missed[i] = 1 - kept[j] + smallestP // the kernel is slow on a logarithm of zero
	}
	vec.Log(missed, missed)
	for i, j := range a.found {
		missed[i] *= a.fit.Counts[j]
	}
	vec.Exp(missed, missed)
	var seen [2]float64
	for i, j := range a.found {
		seen[low] += a.share[low][j] * (1 - missed[i])
		seen[high] += a.share[high][j] * (1 - missed[i])
	}
	// Each side gains half a sample with a read, which keeps the ratio finite.
	return math.Log((seen[high]*a.count[high] + 0.5) / (a.count[high] + 0.5) * (a.count[low] + 0.5) / (seen[low]*a.count[low] + 0.5))
}

func (a *abundance) reach(sign, reads float64) float64 {
	higher, lower := a.towards(sign)
	rate := vec.Dot(a.share[higher], a.fit.Counts) / vec.Dot(a.share[higher], a.sizes)
	return math.Log(rate*vec.Dot(a.share[lower], a.sizes)*a.count[lower]/reads) / a.distance
}
