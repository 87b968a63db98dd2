package report

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/model"
)

// fit shows how the count model fits. Every X is a mean normalised count.
type fit struct {
	Variance points `json:"variance"`
	Poisson  points `json:"poisson"`
	Trend    points `json:"trend"`
	// The standard deviation of each feature before and after the transform; nil if that failed.
	Before *points `json:"before"`
	After  *points `json:"after"`
}

type points struct {
	X []number `json:"x"`
	Y []number `json:"y"`
}

func (p *points) add(x, y float64) { p.X, p.Y = append(p.X, number(x)), append(p.Y, number(y)) }

const (
	maxCloud    = 4000 // points; more would only overlap
	curvePoints = 60
)

// fitOf returns nil if no feature varies. spread may be nil.
func fitOf(m *model.Model, spread *analysis.Spread) *fit {
	dispersions := m.Conditions[0].Dispersions
	moments := dispersions.Moments
	var varying []int
	for i, mean := range moments.Mean {
		if moments.Variance[i] > 1e-12*mean*mean { // anything smaller is the rounding error of a constant feature
			varying = append(varying, i)
		}
	}
	if varying == nil {
		return nil
	}
	f, before, after := new(fit), new(points), new(points)
	for k := 0; k < len(varying); k += 1 + (len(varying)-1)/maxCloud {
		i := varying[k]
		f.Variance.add(moments.Mean[i], moments.Variance[i])
		if spread != nil && spread.After[i] > 0 {
			before.add(spread.Mean[i], spread.Before[i])
			after.add(spread.Mean[i], spread.After[i])
			f.Before, f.After = before, after
		}
	}
	for _, mean := range floats.LogSpan(make([]float64, curvePoints), float64(slices.Min(f.Variance.X)), float64(slices.Max(f.Variance.X))) {
		f.Poisson.add(mean, moments.ShotNoise*mean)
		f.Trend.add(mean, moments.ShotNoise*mean+dispersions.Trend.At(mean)*mean*mean)
	}
	return f
}
