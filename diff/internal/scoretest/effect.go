package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// estimator is the full model with its contrasts.
type estimator struct {
	full      *regression
	clusters  [][]int
	contrasts []contrast
}

func newEstimator(f *frame) *estimator {
	e := &estimator{full: newRegression(f.columns, jeffreysPenalty), clusters: f.clusters()}
	for _, c := range f.design.Contrasts {
		e.contrasts = append(e.contrasts, newContrast(f, e.full, e.clusters, c))
	}
	return e
}

// A cluster that holds a share of its group's mean moves the log mean by log(1 - share) when
// it is left out. The sandwich's linear term would understate that where one cluster dominates.
const (
	maxShare    = 0.9
	seriesShare = 0.05 // below this, two terms of the series are within 0.1%
)

// effect is a log fold change with two estimates of its variance, each split by side.
type effect struct {
	value    float64
	measured bool               // there are reads on both sides
	model    [sideCount]float64 // if the model is right and observations are independent
	sandwich [sideCount]float64 // from the residuals, cluster by cluster
}

// totalSandwich is positive even if replicates agree exactly.
func (e *effect) totalSandwich() float64 {
	return max(floats.Sum(e.sandwich[:]), negligibleVariance*floats.Sum(e.model[:]))
}

// effect uses the fit's workspace.
func (e *estimator) effect(f *fit, y *feature, c *contrast) effect {
	copy(f.step, c.onAxes)
	f.gram.solve(f.step)
	f.matrix.Combine(f.change, f.step)
	result := effect{value: vec.Dot(c.onAxes, f.beta)}
	var above, below bool
	for s, members := range e.clusters {
		var influence, model float64
		for _, o := range members {
			influence += f.change[o] * (y.counts[o] - f.mean[o]) / (1 + f.phi*f.mean[o])
			if y.counts[o] > 0 {
				above, below = above || c.direction[o] > c.negligible, below || c.direction[o] < -c.negligible
			}
			model += f.change[o] * f.change[o] * f.weight[o]
		}
		result.model[c.sides[s]] += model
		if share := influence * c.sides[s].sign() / c.lever; share > seriesShare {
			influence = c.lever * math.Log1p(-min(share, maxShare))
		} else if share > 0 {
			influence *= 1 + share/2
		}
		result.sandwich[c.sides[s]] += c.inflation[s] * influence * influence
	}
	result.measured = above && below
	return result
}

// maxCorrelation keeps some weight on subjects' means however alike their samples are.
const maxCorrelation = 0.95

// correlation estimates that of a fit's residuals within subjects, on a square-root scale, which tames their skew.
func (e *estimator) correlation(f *fit, y *feature) float64 {
	n := len(f.axes[0])
	residuals := f.residual[:n]
	for o := range residuals {
		residuals[o] = (math.Sqrt(y.counts[o]) - math.Sqrt(f.mean[o])) / math.Sqrt(1+f.phi*f.mean[o])
	}
	f.axes.remove(residuals)
	var products, pairs float64
	squares := vec.Dot(residuals, residuals)
	for _, members := range e.clusters {
		size := float64(len(members))
		sum := meanOver(residuals, members) * size
		products, pairs = products+sum*sum, pairs+size*(size-1)
	}
	if pairs == 0 || squares == 0 {
		return 0
	}
	return min(max((products-squares)/pairs/(squares/float64(n)), 0), maxCorrelation)
}
