// Package model fits the gamma-Poisson model of McMurdie and Holmes (2014): the
// count of feature i in sample j of condition c is negative binomial with mean
// u_ic·s_j and variance u_ic·s_j + phi_ic·(u_ic·s_j)², where s_j is a size factor.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Options says how to fit. The zero value takes all samples as one condition.
type Options struct {
	Conditions *design.Factor // nil puts all samples in one condition, named "all"
	Sharing    Sharing        // empty means PerCondition
	Trend      TrendKind      // empty means Local
	Threads    int            // 0 means all cores; never changes the result
}

// Sharing says which samples a dispersion is estimated from.
type Sharing string

// The ways to share a dispersion.
const (
	PerCondition Sharing = "per-condition" // each condition has its own: the paper's phi_ic
	Pooled       Sharing = "pooled"        // one for all conditions, from the variation within them
	Blind        Sharing = "blind"         // one for all conditions, from all the variation
)

// Model is a fitted model.
type Model struct {
	Conditions []Condition
	Notes      []note.Note
}

// Condition is the fit for one group of samples.
type Condition struct {
	Name    string
	Samples int
	// Mean is u per feature: the maximum-likelihood estimate, at the shrunken
	// dispersion, of the count in a sample whose size factor is 1.
	Mean        []float64
	Dispersions *Dispersions // shared between conditions unless fitted PerCondition
}

// Dispersions holds the estimates of phi from one set of samples. Each slice has
// one element per feature, which is NaN where those samples have no read of it.
type Dispersions struct {
	Moments  *Moments
	Raw      []float64 // by Cox-Reid adjusted maximum likelihood; may be 0
	Fitted   []float64 // Trend at the feature's mean
	Shrunken []float64 // Raw drawn towards Fitted, the further the less the feature's own counts say
	Trend    *Trend
	// PriorVariance is the variance of the true log dispersions around the trend.
	PriorVariance float64
}

var errNoReplicates = errors.New("a dispersion needs two or more samples of one condition, with reads")

// Fit estimates the model's means and dispersions, given a size factor per sample.
func Fit(ctx context.Context, counts *study.Counts, sizeFactors []float64, opts Options) (*Model, error) {
	factor, err := checkSamples(counts, sizeFactors, opts.Conditions)
	if err != nil {
		return nil, err
	}
	estimate := func(conditions []int) (*Dispersions, error) {
		return estimateDispersions(ctx, counts, sizeFactors, conditions, opts)
	}
	var shared *Dispersions
	opts.Sharing = cmp.Or(opts.Sharing, PerCondition)
	switch opts.Sharing {
	case PerCondition:
	case Pooled:
		shared, err = estimate(factor.Index)
	case Blind:
		shared, err = estimate(make([]int, len(sizeFactors)))
	default:
		err = fmt.Errorf("unknown way to share dispersions %q", opts.Sharing)
	}
	if err != nil {
		return nil, err
	}
	model := &Model{}
	for c, name := range factor.Levels {
		members, size := only(factor.Index, c)
		condition := Condition{Name: name, Samples: size}
		switch {
		case opts.Sharing == PerCondition && size > 1:
			condition.Dispersions, err = estimate(members)
		case opts.Sharing == PerCondition:
			model.Notes = append(model.Notes, note.Remarkf("Condition %s has no replicate, so it takes the dispersions pooled over the others.", name))
			if shared == nil {
				shared, err = estimate(factor.Index)
			}
			fallthrough
		default:
			condition.Dispersions = shared
		}
		if err != nil {
			return nil, fmt.Errorf("condition %s: %w", name, err)
		}
		if condition.Mean, err = fitMeans(ctx, counts, sizeFactors, members, condition.Dispersions.Shrunken, opts.Threads); err != nil {
			return nil, err
		}
		model.Conditions = append(model.Conditions, condition)
	}
	return model, nil
}

// checkSamples validates what a caller gives per sample, and returns the conditions.
func checkSamples(counts *study.Counts, sizeFactors []float64, conditions *design.Factor) (*design.Factor, error) {
	n := len(counts.Samples)
	if conditions == nil {
		conditions = &design.Factor{Levels: []string{"all"}, Index: make([]int, n)}
	}
	if len(sizeFactors) != n || len(conditions.Index) != n {
		return nil, fmt.Errorf("the table has %d samples, but there are %d size factors and %d condition labels", n, len(sizeFactors), len(conditions.Index))
	}
	if n == 0 {
		return nil, errors.New("the table has no samples")
	}
	for j, s := range sizeFactors {
		if !(s > 0) || math.IsInf(s, 1) {
			return nil, fmt.Errorf("sample %q has the size factor %v, which must be positive and finite", counts.Samples[j], s)
		}
		if c := conditions.Index[j]; c < 0 || c >= len(conditions.Levels) {
			return nil, fmt.Errorf("sample %q is in condition %d, but there are %d", counts.Samples[j], c, len(conditions.Levels))
		}
	}
	return conditions, nil
}

// only returns conditions in which the samples of c are the sole one, and their number.
func only(conditions []int, c int) (members []int, size int) {
	members = slices.Repeat([]int{Unused}, len(conditions))
	for j := range conditions {
		if conditions[j] == c {
			members[j] = 0
			size++
		}
	}
	return members, size
}

// Means estimates u over all samples by maximum likelihood, given each feature's dispersion.
func Means(ctx context.Context, counts *study.Counts, sizeFactors, phi []float64, threads int) ([]float64, error) {
	all, err := checkSamples(counts, sizeFactors, nil)
	if err != nil {
		return nil, err
	}
	if len(phi) != len(counts.Rows) {
		return nil, fmt.Errorf("the table has %d features, but there are %d dispersions", len(counts.Rows), len(phi))
	}
	return fitMeans(ctx, counts, sizeFactors, all.Index, phi, threads)
}

// fitMeans estimates u over the members of one condition.
func fitMeans(ctx context.Context, counts *study.Counts, sizeFactors []float64, members []int, phi []float64, threads int) ([]float64, error) {
	means := make([]float64, len(counts.Rows))
	return means, eachFeature(ctx, counts, sizeFactors, members, threads, func(i, _ int, l *likelihood) {
		if len(l.sorted) > 0 {
			l.groups[0].fitMean(phi[i])
			means[i] = l.groups[0].mean
		}
	})
}

// eachFeature calls work in parallel with each feature's likelihood and degrees of freedom.
func eachFeature(ctx context.Context, counts *study.Counts, sizeFactors []float64, conditions []int, threads int, work func(i, df int, l *likelihood)) error {
	return parallel.For(ctx, len(counts.Rows), threads, func() func(int) {
		l := newLikelihood(sizeFactors, conditions)
		return func(i int) { work(i, l.load(counts.Rows[i]), l) }
	})
}
