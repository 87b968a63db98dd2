package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

const (
	maxCloud    = 20_000 // points in a cloud; more would only overlap
	curvePoints = 60
)

const nothingVaries = "no feature varies between samples, so there is nothing to draw."

// fitModel fits and transforms the counts. groups may be nil.
func (a *Analysis) fitModel(ctx context.Context, counts *study.Counts, groups *design.Factor, opts Options) {
	a.Transform = partOf(transform.Apply(ctx, counts, transform.Options{Depth: opts.Depth, Threads: opts.Threads}))
	sizes, notes, err := normalize.Estimate(ctx, counts, "", opts.Threads)
	if err != nil {
		a.Model.Err = err
		return
	}
	a.Model = partOf(model.Fit(ctx, counts, sizes, model.Options{Conditions: groups, Sharing: model.Pooled, Threads: opts.Threads}))
	if a.Model.Err != nil {
		return
	}
	if a.Page.Model = describeModel(a.Model.Result); a.Page.Model == nil {
		a.Page.Missing.Model = nothingVaries
		return
	}
	a.Page.Model.Notes = note.Words(slices.Concat(notes, a.Model.Result.Notes), note.Setting.String)
	if a.Transform.Err == nil {
		a.Page.Model.Before, a.Page.Model.After = spreads(model.NewMoments(counts, sizes, nil), a.Transform.Result)
		if a.Page.Model.After == nil {
			a.Page.Missing.Transform = nothingVaries
		}
	}
}

// drawn chooses features for a cloud, evenly through the table, among those that vary.
func drawn(moments *model.Moments) []int {
	var features []int
	for i := 0; i < len(moments.Mean); i += 1 + (len(moments.Mean)-1)/maxCloud {
		// Anything smaller is the rounding error of a constant feature.
		if moments.Variance[i] > 1e-12*moments.Mean[i]*moments.Mean[i] {
			features = append(features, i)
		}
	}
	return features
}

// describeModel returns nil if no feature varies.
func describeModel(fit *model.Model) *report.Model {
	dispersions := fit.Conditions[0].Dispersions
	moments := dispersions.Moments
	shown := new(report.Model)
	for _, i := range drawn(moments) {
		shown.Variance.Add(moments.Mean[i], moments.Variance[i])
	}
	if len(shown.Variance.X) == 0 {
		return nil
	}
	for _, mean := range floats.LogSpan(make([]float64, curvePoints), float64(slices.Min(shown.Variance.X)), float64(slices.Max(shown.Variance.X))) {
		shown.Poisson.Add(mean, moments.ShotNoise*mean)
		shown.Trend.Add(mean, moments.ShotNoise*mean+dispersions.Trend.At(mean)*mean*mean)
	}
	return shown
}

// spreads gives each feature's standard deviation over all samples, in normalised counts and once
// transformed, or nil if no feature varies.
func spreads(moments *model.Moments, transformed *transform.Table) (before, after *report.Points) {
	before, after = new(report.Points), new(report.Points)
	values := make([]float64, len(transformed.Samples))
	for _, i := range drawn(moments) {
		transformed.Row(i, values)
		if spread := stat.StdDev(values, nil); spread > 0 {
			before.Add(moments.Mean[i], math.Sqrt(moments.Variance[i]))
			after.Add(moments.Mean[i], spread)
		}
	}
	if len(after.X) == 0 {
		return nil, nil
	}
	return before, after
}
