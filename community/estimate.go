package community

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// estimate fills in the size of a contrast in y, and its interval. The standard error
// is the one that the test's statistic divides by, so it allows for unequal spread and for subjects.
func (c comparison) estimate(ctx context.Context, y numbers, test *Test) error {
	if c.contrast == nil {
		return nil
	}
	units := independentUnits(c.question)
	w := newWeighting(y, c.samples, units)
	covariates, tested := c.model(w)
	products, err := y.residuals(ctx, c.samples, w, covariates)
	direction, length := covariates.Complement(tested[0])
	if err != nil || length == 0 {
		return err
	}
	test.EstimateOf, test.Estimate = c.contrast.Label, vec.Dot(direction, products.(numbers))/length

	q, p := [][]float64{direction}, newVectors(1, len(direction))
	products.multiply(p, q)
	halveAlong(p, q)
	variance := newPseudoF(products, covariates, units).expectedUnderNull(q, p)
	t := dist.StudentsT{DF: satterthwaite(append(covariates, direction), units)}
	if margin := t.Quantile(1-level/2) * math.Sqrt(variance) / length; margin > negligible*math.Abs(test.Estimate) {
		test.Low, test.High = test.Estimate-margin, test.Estimate+margin
	}
	return nil
}

// satterthwaite returns the degrees of freedom of the unit-by-unit variance of the model's
// last coefficient (Bell and McCaffrey 2002): n - 2 for two equal groups of n units in
// all, and nearer the smaller group's size where they are unequal.
func satterthwaite(model linalg.Basis, units [][]int) float64 {
	// The variance is a sum of squares of one weighted sum of residuals per unit. Those sums
	// have the covariances diag(own) - ZZ', of which the trace and the sum of squares are needed.
	x, width := model[len(model)-1], len(model)
	z, crossed := make([]float64, width), newVectors(width, width)
	var trace, squares float64
	for _, unit := range units {
		clear(z)
		for k, axis := range model {
			for _, j := range unit {
				z[k] += x[j] * axis[j]
			}
		}
		own, fitted := z[width-1], vec.Dot(z, z)
		if own-fitted <= negligible*own {
			continue
		}
		scale := own / (own - fitted)
		trace += own
		squares += own*own - scale*fitted*scale*fitted
		for k, row := range crossed {
			floats.AddScaled(row, scale*z[k], z)
		}
	}
	for _, row := range crossed {
		squares += vec.Dot(row, row)
	}
	return trace * trace / squares
}
