package deseq2

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// The defaults of local regression in Loader (1999), Local Regression and Likelihood.
const (
	neighbourShare = 0.7 // of the points, within a bandwidth
	knotSpacing    = 0.8 // in bandwidths, at most
)

// localTrend regresses log dispersion on log mean, weighted by the mean. It fits
// local quadratics at a few knots and joins them with cubics.
func localTrend(means, dispersions []float64) func(mean float64) float64 {
	s := smoother{x: make([]float64, len(means)), y: make([]float64, len(means)), weights: means}
	vec.Log(s.x, means)
	vec.Log(s.y, dispersions)
	first, last := s.knotAt(floats.Min(s.x)), s.knotAt(floats.Max(s.x))
	knots := s.refine([]knot{first}, last, 0)
	// Beyond the knots, the curve bends as one quadratic through all points does.
	bend := s.quadratic(first.x, math.Inf(1))[2]
	return func(mean float64) float64 {
		x := math.Log(mean)
		k := sort.Search(len(knots), func(k int) bool { return knots[k].x > x })
		if k > 0 && k < len(knots) {
			return math.Exp(hermite(knots[k-1], knots[k], x))
		}
		end := knots[min(k, len(knots)-1)]
		d := x - end.x
		return max(math.Exp(end.value+d*(end.slope+d*bend)), minDispersion)
	}
}

type smoother struct{ x, y, weights []float64 }

type knot struct{ x, value, slope, bandwidth float64 }

func (s smoother) knotAt(x float64) knot {
	distances := slices.Clone(s.x)
	for k, v := range distances {
		distances[k] = math.Abs(v - x)
	}
	neighbours := max(int(neighbourShare*float64(len(distances))+1e-12), 1)
	bandwidth := vec.Select(distances, neighbours-1)
	fit := s.quadratic(x, bandwidth)
	return knot{x, fit[0], fit[1], bandwidth}
}

// refine appends to knots up to and including last, halving each gap that is too wide.
func (s smoother) refine(knots []knot, last knot, depth int) []knot {
	const maxDepth = 12 // tied means can make a bandwidth 0
	first := knots[len(knots)-1]
	if depth == maxDepth || last.x-first.x <= knotSpacing*min(first.bandwidth, last.bandwidth) {
		return append(knots, last)
	}
	return s.refine(s.refine(knots, s.knotAt((first.x+last.x)/2), depth+1), last, depth+1)
}

// quadratic fits a polynomial in x - centre with tricube weights. Its degree is
// lower if there are too few distinct points.
func (s smoother) quadratic(centre, bandwidth float64) [3]float64 {
	var powers [5]float64
	var fit [3]float64
	for k, x := range s.x {
		d := x - centre
		weight := s.weights[k] * smooth.Tricube(d, bandwidth)
		for degree := range powers {
			powers[degree] += weight
			if degree < len(fit) {
				fit[degree] += weight * s.y[k]
			}
			weight *= d
		}
	}
	if powers[0] == 0 {
		return [3]float64{s.quadratic(centre, math.Inf(1))[0]}
	}
	for size := len(fit); ; size-- {
		normal := linalg.NewSymmetric(size)
		for a := range size {
			copy(normal.Row(a), powers[a:])
		}
		normal.Factor()
		// A pivot that is a tiny part of its diagonal element is rounding error.
		sound := true
		for a := 1; a < size; a++ {
			inflation := normal.Row(a)[a] * powers[2*a]
			sound = sound && inflation > 0 && inflation < 1e10
		}
		if sound {
			normal.Solve(fit[:size])
			clear(fit[size:])
			return fit
		}
	}
}

func hermite(left, right knot, x float64) float64 {
	width := right.x - left.x
	u := (x - left.x) / width
	return left.value + (right.value-left.value)*u*u*(3-2*u) + width*u*(1-u)*(left.slope*(1-u)-right.slope*u)
}
