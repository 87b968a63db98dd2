package community

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/index"
)

// Axis is one principal coordinate (Gower 1966).
type Axis struct {
	Coordinates []float64 // per sample; the one farthest from zero is positive
	Eigenvalue  float64
	// Share is the eigenvalue over the total sum of squares. Where a distance is not
	// Euclidean, that total is net of negative eigenvalues.
	Share float64
	// DepthCorrelation is Pearson's, with the logarithm of each sample's number of
	// reads. It is NaN if all samples have the same.
	DepthCorrelation float64
}

// ordinate returns up to count axes with positive eigenvalues, and whether the
// solver reached its tolerance.
func ordinate(ctx context.Context, c *communities, logDepths []float64, count int) (axes []Axis, converged bool, err error) {
	n := len(logDepths)
	centred, err := c.gower(ctx, index.All(n), weighting{}, [][]float64{constant(n)})
	if err != nil {
		return nil, false, err
	}
	pairs, err := leadingEigenpairs(ctx, centred, count, c.threads)
	if err != nil {
		return nil, false, err
	}
	total := trace(centred, n)
	for k, value := range pairs.values {
		if value <= negligible*total {
			break
		}
		v := pairs.vectors[k]
		floats.Scale(math.Copysign(math.Sqrt(value), floats.Max(v)+floats.Min(v)), v)
		axis := Axis{Coordinates: v, Eigenvalue: value, Share: value / total, DepthCorrelation: math.NaN()}
		if floats.Max(logDepths) > floats.Min(logDepths) {
			axis.DepthCorrelation = stat.Correlation(v, logDepths, nil)
		}
		axes = append(axes, axis)
	}
	return axes, pairs.converged, nil
}
