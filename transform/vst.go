package transform

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// fit estimates the model with one dispersion for all samples.
func (j *job) fit(ctx context.Context) (*model.Condition, error) {
	fitted, err := model.Fit(ctx, study.New(j.counts), j.sizeFactors, model.Options{Conditions: j.Conditions, Sharing: model.Pooled, Trend: j.Trend, Threads: j.Threads})
	if err != nil {
		return nil, note.Errorf("%w; or give %v yourself", err, optPhi)
	}
	j.notef("Dispersion trend: %s.", fitted.Conditions[0].Dispersions.Trend)
	return &fitted.Conditions[0], nil
}

func (j *job) vst(ctx context.Context) error {
	if j.Phi != nil {
		j.table.Phi = *j.Phi
		j.cellwise(closedFormVST(*j.Phi, 0))
		return j.needOverdispersion(*j.Phi)
	}
	fitted, err := j.fit(ctx)
	if err != nil {
		return err
	}
	trend := fitted.Dispersions.Trend
	if trend.Kind != model.Local {
		j.cellwise(closedFormVST(trend.Asymptote, trend.ExtraPoisson))
		return nil
	}
	largest := 0.0
	for _, row := range j.counts.Rows() {
		for k, sample := range row.Samples {
			largest = max(largest, row.Values[k]/j.sizeFactors[sample])
		}
	}
	j.cellwise(likeLog2(integralVST(trend.At, largest), fitted.Dispersions.Moments.Mean))
	return nil
}

// closedFormVST is the transform for the trend asymptote + extraPoisson/mean.
// It is negative at 0 when 4·asymptote > 1 + extraPoisson.
func closedFormVST(asymptote, extraPoisson float64) func(x float64) float64 {
	phi := asymptote / (1 + extraPoisson)
	atZero := -math.Log(4) - math.Log(phi)
	return func(x float64) float64 { return (2*Stabilize(x, phi) + atZero) / math.Ln2 }
}

// integralVST returns the integral of 1/sqrt(q + dispersion(q)·q²) from 0 to x, for x
// up to largest. In t, where q = sinh² t, the integrand is smooth and finite at 0.
func integralVST(dispersion func(mean float64) float64, largest float64) func(x float64) float64 {
	const points = 2048
	integrand := func(t float64) float64 {
		q := max(math.Sinh(t)*math.Sinh(t), 1e-100) // a trend need not be finite at 0
		return 2 * math.Sqrt((1+q)/(1+dispersion(q)*q))
	}
	grid := floats.Span(make([]float64, points), 0, Stabilize(largest, 1))
	integrals, slopes := make([]float64, points), make([]float64, points)
	for k, t := range grid {
		slopes[k] = integrand(t)
		if k > 0 { // Simpson's rule
			integrals[k] = integrals[k-1] + (t-grid[k-1])/6*(slopes[k-1]+4*integrand((t+grid[k-1])/2)+slopes[k])
		}
	}
	var curve interp.PiecewiseCubic
	curve.FitWithDerivatives(grid, integrals, slopes)
	return func(x float64) float64 { return curve.Predict(Stabilize(x, 1)) }
}

// likeLog2 shifts and scales f to equal log2 at the 95% and 99.9% quantiles of the
// features' means, as DESeq does. The two are kept at least twofold apart.
func likeLog2(f func(x float64) float64, means []float64) func(x float64) float64 {
	sorted := slices.DeleteFunc(slices.Clone(means), func(mean float64) bool { return mean == 0 })
	slices.Sort(sorted)
	high := stat.Quantile(0.999, stat.LinInterp, sorted, nil)
	low := min(stat.Quantile(0.95, stat.LinInterp, sorted, nil), high/2)
	scale := math.Log2(high/low) / (f(high) - f(low))
	shift := math.Log2(high) - scale*f(high)
	return func(x float64) float64 { return shift + scale*f(x) }
}
