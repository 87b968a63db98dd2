package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// try weighs the loaded feature's evidence against a coefficient of the tested column. If
// that is the truth, cutting the higher side's reads by as much leaves the sides alike.
//
// A mean falls as much when every sample loses reads as when some samples lose them all,
// but a bounded score falls less. So the cut takes whole samples as far as that
// leaves the feature in the same share of samples on both sides.
func (s *scorer) try(coefficient, gapInPresence float64) {
	x := s.tested[0]
	whole := 0.0
	floats.AddScaledTo(s.kept, s.depths, coefficient, x)
	sign := math.Copysign(1, coefficient)
	if left := sign * s.presenceGap(evenOut(s.kept)); left > 0 {
		overshoot := math.Abs(coefficient)*s.distance() - sign*gapInPresence // of a cut of whole samples alone
		whole = left / (left + max(overshoot, 0))
		evenOut(floats.AddScaledTo(s.kept, s.depths, (1-whole)*coefficient, x))
	}
	evenOut(floats.ScaleTo(s.spared, whole*coefficient, x))
	s.offset(coefficient)
	s.fit.Refit()
	s.weigh()
}

// offset puts a coefficient into the null fit's sizes.
func (s *scorer) offset(coefficient float64) {
	vec.Exp(s.tmp, floats.ScaleTo(s.tmp, coefficient, s.tested[0]))
	floats.MulTo(s.fit.Sizes[:len(s.tmp)], s.tmp, s.sizes)
}

// distance is how far the tested column's high side lies above its low side.
func (s *scorer) distance() float64 {
	return -lowSide(s.tested[0]) - lowSide(floats.ScaleTo(s.tmp, -1, s.tested[0]))
}

// presenceGap is the log ratio, of the tested column's high side to its low side, of the share of
// samples in which a read is kept. Each side gains half a sample with one, which keeps it finite.
func (s *scorer) presenceGap(kept []float64) float64 {
	counts, missed := s.fit.Counts[:len(kept)], s.tmp[:len(kept)]
	for j, p := range kept {
		missed[j] = max(1-p, math.SmallestNonzeroFloat64*0x1p52)
	}
	vec.Log(missed, missed)
	floats.Mul(missed, counts)
	vec.Exp(missed, missed)
	var seen, all, squares [2]float64
	for j, x := range s.tested[0] {
		side := sideOf(x)
		x = math.Abs(x)
		seen[side], all[side], squares[side] = seen[side]+x*(1-missed[j]), all[side]+x, squares[side]+x*x
	}
	share := func(side int) float64 {
		half := squares[side] / all[side] / 2
		return (seen[side] + half) / (all[side] + half)
	}
	return math.Log(share(1) / share(0))
}

func sideOf(x float64) int {
	if x > 0 {
		return 1
	}
	return 0
}

// reach is the size of the coefficient, of the given sign, at which the higher side's
// rate would give the lower side so many reads in all.
func (s *scorer) reach(sign, reads float64) float64 {
	var rate, size [2]float64
	var lower, squares float64
	for j, x := range s.tested[0] {
		side := sideOf(sign * x)
		x = math.Abs(x)
		rate[side], size[side] = rate[side]+x*s.fit.Counts[j], size[side]+x*s.sizes[j]
		if side == 0 {
			lower, squares = lower+x, squares+x*x
		}
	}
	return math.Log(rate[1]/size[1]*size[0]*lower/squares/reads) / s.distance()
}
