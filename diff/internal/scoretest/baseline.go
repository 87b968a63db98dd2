package scoretest

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// typical is the baseline of the typical common feature.
type typical struct {
	centre
	sizes []float64
}

// centreRounds: a score measures a large change too small, so the centre is sought again from where it was found.
const centreRounds = 2

// typicalBaseline starts from sizes that follow the average feature, and moves them along
// the tested columns to where most features lie.
func (u *units) typicalBaseline(ctx context.Context, common []study.Row, depths []float64, threads int) (t typical, err error) {
	if t.sizes, err = u.typicalSizes(ctx, common, depths, threads); err != nil {
		return t, err
	}
	all := make([]evidence, len(common))
	for range centreRounds {
		err := u.evidenceOf(ctx, common, t.sizes, threads, func(i int, e *evidence) {
			all[i] = *e
			all[i].values, all[i].u = nil, slices.Clone(e.u)
		})
		if err != nil {
			return t, err
		}
		t.centre = u.findCentre(all)
		for c, axis := range u.tested {
			for j, x := range axis {
				t.sizes[j] *= math.Exp(t.at[c] / u.gain * x)
			}
		}
	}
	return t, nil
}

// trust says, from 0 to 1, how far the typical feature stands for those that do not change. It is a half
// where the median feature truly lies 1.5-fold from it, the least change that is commonly called one.
// It is full up to 4/3-fold and none from 5/3-fold, so that a few samples more move it only a little.
func (u *units) trust(t typical) float64 {
	return min(max(5-3*math.Exp(t.spread*u.gap/u.gain), 0), 1)
}

// blend moves the depths the share trust of the way to the typical sizes. Its doubt is the variance, as
// one of U, of a baseline that is the typical one with the chance trust, and otherwise the depths.
func (u *units) blend(t typical, depths []float64, trust float64) (sizes []float64, doubt float64) {
	ratios := logRatios(t.sizes, depths)
	for j, depth := range depths {
		sizes = append(sizes, depth*math.Exp(trust*ratios[j]))
	}
	return sizes, trust*t.variance + trust*(1-trust)*meanSquare(u.along(ratios))*u.gain*u.gain
}

func logRatios(above, below []float64) []float64 {
	ratios := floats.DivTo(make([]float64, len(above)), above, below)
	vec.Log(ratios, ratios)
	return ratios
}
