package gampois

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Pooled returns the model, which has no Blocks, for points that each stand for so many samples. The caller may
// change times between fits. The first single points stand for one sample, or for none and are 0 in every
// vector; the others have no reads. follow is given each vector by sample, and where to keep its points' means.
func (r *Regression) Pooled(times []float64, single int, follow func(byPoint, bySample []float64)) *Regression {
	pooled := &Regression{penalty: make([]float64, len(times)), times: times, single: single}
	pooled.matrix = vec.NewColumns(len(times), len(r.Axes), func(_, _ int) float64 { return 0 })
	for k, axis := range r.Axes {
		pooled.Axes = append(pooled.Axes, pooled.matrix.Column(k))
		follow(pooled.matrix.Column(k), axis)
	}
	follow(pooled.penalty, r.penalty)
	return pooled
}

// sum adds a vector up over the samples.
func (r *Regression) sum(v []float64) float64 {
	if r.times == nil {
		return floats.Sum(v)
	}
	return vec.Dot(v, r.times)
}

// counted returns v with each point counted for its samples.
func (s *Solver) counted(v []float64) []float64 {
	if s.times == nil {
		return v
	}
	vec.ProductAtLeast(s.predictor, v, s.times, math.Inf(-1))
	return s.predictor
}

// meanSlopes is vec.MeanSlopes over the samples.
func (f *Fit) meanSlopes() (slope, curvature, total, squares float64) {
	if f.times == nil {
		return vec.MeanSlopes(f.weight, f.Counts, f.Mean, f.Phi)
	}
	slope, curvature, total, squares = vec.MeanSlopes(f.weight, f.Counts, f.Mean[:f.single], f.Phi)
	means, logs := f.Mean[f.single:], f.weight[f.single:]
	vec.Log1p(logs, floats.ScaleTo(logs, f.Phi, means))
	for j, times := range f.times[f.single:] {
		t := 1 / (1 + f.Phi*means[j])
		weight := means[j] * t
		own := times * (logs[j]/f.Phi - weight)
		slope, curvature, total, squares = slope+own, curvature+times*weight*(1-t)-own, total+times*weight, squares+times*weight*weight
	}
	return slope, curvature, total, squares
}
