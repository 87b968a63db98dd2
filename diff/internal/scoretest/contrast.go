package scoretest

import (
	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// side says where a cluster stands in a contrast.
type side uint8

const (
	lowSide side = iota
	highSide
	bothSides
	sideCount
)

func (s side) sign() float64 { return [sideCount]float64{lowSide: -1, highSide: 1}[s] }

// contrast reads one log fold change off the full model's fit.
type contrast struct {
	direction  []float64 // by observation: its product with the log means is the contrast
	onAxes     []float64 // the same, on the model's axes
	negligible float64   // a direction smaller than this is rounding error
	lever      float64   // the contrast per unit of log ratio between its sides: 1 for two groups

	sides []side // by cluster
	// inflation undoes what fitting takes from each cluster's squared residual (Bell and McCaffrey 2002).
	inflation []float64
	// clustering is the factor by which the variance would grow if a cluster's
	// observations were identical: 0 for pairs, their number for a comparison of subjects.
	clustering float64
	// The sandwich variance has df degrees of freedom by Satterthwaite's rule, and
	// guardedDF if either side has guardedSpread times the variance of the other.
	df, guardedDF float64
}

// guardedSpread is a twofold difference in the coefficient of variation.
const guardedSpread = 4

func newContrast(f *frame, full *regression, clusters [][]int, c design.Contrast) contrast {
	h := f.difference(c)
	unit, length := spanOf(h.nuisance).complement(h.tested)
	k := contrast{
		direction: floats.ScaleTo(make([]float64, len(unit)), 1/length, unit), onAxes: make([]float64, vec.Padded(len(full.axes))),
		negligible: rankTolerance / length, lever: floats.Norm(unit, 1) / length / 2,
	}
	for a, axis := range full.axes {
		k.onAxes[a] = vec.Dot(axis, k.direction)
	}
	var second, fourth [sideCount]float64
	for _, members := range clusters {
		share, sum := productOver(unit, unit, members), meanOver(unit, members)*float64(len(members))
		left := share
		for _, axis := range full.axes {
			along := productOver(axis, unit, members)
			left -= along * along
		}
		inflation, side := 1.0, lowSide
		if left > rankTolerance {
			inflation = share / left
		}
		if sum*sum < share/2 {
			side = bothSides
		} else if sum > 0 {
			side = highSide
		}
		k.sides, k.inflation = append(k.sides, side), append(k.inflation, inflation)
		k.clustering += sum * sum
		second[side] += share
		fourth[side] += share * share * inflation
	}
	satterthwaite := func(low, high float64) float64 {
		total := low*second[lowSide] + high*second[highSide] + second[bothSides]
		return max(total*total/(low*low*fourth[lowSide]+high*high*fourth[highSide]+fourth[bothSides]), 1)
	}
	k.df, k.guardedDF = satterthwaite(1, 1), min(satterthwaite(guardedSpread, 1), satterthwaite(1, guardedSpread))
	return k
}

func productOver(a, b []float64, members []int) (sum float64) {
	for _, o := range members {
		sum += a[o] * b[o]
	}
	return sum
}
