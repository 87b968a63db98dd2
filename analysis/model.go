package analysis

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// Spread holds, for each feature, its mean normalised count and its standard
// deviation over all samples, before and after the transform.
type Spread struct{ Mean, Before, After []float64 }

// fitModel fits and transforms the counts.
func (r *Result) fitModel(ctx context.Context) {
	counts, threads := r.Study.Counts(), r.Options.Threads
	r.Transform = partOf(transform.Apply(ctx, counts, transform.Options{Depth: r.Options.Depth, Threads: threads}))
	if counts.Kind() == study.Proportions {
		r.Model.Err = errors.New("it describes reads, and this table holds proportions")
		return
	}
	sizes, notes, err := normalize.Estimate(ctx, counts, "", threads)
	if err != nil {
		r.Model.Err = err
		return
	}
	c := r.Question.Repeated().Conditions() // as the default test has them
	r.Model = partOf(model.Fit(ctx, r.Study, sizes, model.Options{Conditions: c.Groups, Covariates: c.Covariates, Sharing: model.Pooled, Threads: threads}))
	if r.Model.Err != nil {
		return
	}
	r.Model.Result.Notes = append(notes, r.Model.Result.Notes...)
	if transformed := r.Transform.Result; transformed != nil {
		moments := model.NewMoments(counts, sizes, nil)
		r.Spread = &Spread{Mean: moments.Mean}
		values := make([]float64, len(transformed.Samples))
		for i, variance := range moments.Variance {
			transformed.Row(i, values)
			r.Spread.Before, r.Spread.After = append(r.Spread.Before, math.Sqrt(variance)), append(r.Spread.After, stat.StdDev(values, nil))
		}
	}
}
