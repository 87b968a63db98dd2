// Package model fits the gamma-Poisson model of McMurdie and Holmes (2014): the
// count of feature i in sample j of condition c is negative binomial with mean
// u_ic·s_j and variance u_ic·s_j + phi_ic·(u_ic·s_j)², where s_j is a size factor.
// Covariates multiply the mean by a log-linear term. The fitter is that of the
// default test in package diff.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Options says how to fit. The zero value takes all samples as one condition.
type Options struct {
	Conditions *design.Factor // nil puts all samples in one condition, named "all"
	// Covariates are columns with an element per sample. Means are averaged over the
	// factors that they put on all samples.
	Covariates [][]float64
	Sharing    Sharing   // empty means PerCondition
	Trend      TrendKind // empty means Local
	Threads    int       // 0 means all cores; never changes the result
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

	study *study.Study
}

// Condition is the fit for one group of samples.
type Condition struct {
	Name    string
	Samples int
	// Mean is u per feature: the maximum-likelihood estimate, at the shrunken
	// dispersion, of the count in a sample whose size factor is 1. With covariates the
	// dispersion is a shared one, and each coefficient is credited a hundredth of a read.
	Mean        []float64
	Dispersions *Dispersions // shared between conditions unless fitted PerCondition
}

// Dispersions holds the estimates of phi from one set of samples. Each slice has
// one element per feature, which is NaN where those samples have no read of it.
type Dispersions struct {
	Moments  *Moments  // not adjusted for covariates
	Raw      []float64 // by Cox-Reid adjusted maximum likelihood; may be 0, or NaN with too few reads for the covariates
	Fitted   []float64 // Trend at the feature's mean
	Shrunken []float64 // Raw drawn towards Fitted, the further the less the feature's own counts say
	Trend    *Trend
	// PriorVariance is the variance of the true log dispersions around the trend.
	PriorVariance float64
}

var errNoReplicates = errors.New("a dispersion needs two or more samples of one condition, with reads, and one more for each covariate")

// ErrProportions is the error for a table that does not hold counts.
var ErrProportions = errors.New("the model tells the noise of counting from the variation between samples, so it needs numbers of reads, and this table holds proportions")

// Fit estimates the model's means and dispersions, given a size factor per sample.
func Fit(ctx context.Context, s *study.Study, sizeFactors []float64, opts Options) (*Model, error) {
	in, err := newInput(s.Counts(), sizeFactors, opts)
	if err != nil {
		return nil, err
	}
	if in.counts.Kind() == study.Proportions {
		return nil, ErrProportions
	}
	sharing, groups := cmp.Or(opts.Sharing, PerCondition), in.conditions.Index
	switch sharing {
	case PerCondition, Pooled:
	case Blind:
		groups = make([]int, len(groups))
	default:
		return nil, fmt.Errorf("unknown way to share dispersions %q", sharing)
	}
	shared := sync.OnceValues(func() (*Dispersions, error) {
		return in.newRegression(groups, dispersionPenalty).dispersions(ctx, opts.Trend)
	})
	model := &Model{study: s}
	for c, name := range in.conditions.Levels {
		members, size := only(in.conditions.Index, c)
		condition := Condition{Name: name, Samples: size}
		if sharing != PerCondition || len(in.conditions.Levels) == 1 {
			condition.Dispersions, err = shared()
		} else if own := in.newRegression(members, dispersionPenalty); own.df() > 0 {
			if condition.Dispersions, err = own.dispersions(ctx, opts.Trend); err != nil {
				err = fmt.Errorf("condition %s: %w", name, err)
			}
		} else {
			model.Notes = append(model.Notes, borrowing(name, size))
			condition.Dispersions, err = shared()
		}
		if err != nil {
			return nil, err
		}
		model.Conditions = append(model.Conditions, condition)
	}
	phi := func(c, i int) float64 { return model.Conditions[c].Dispersions.Shrunken[i] }
	if len(in.covariates) > 0 { // they tie the conditions into one regression
		d, err := shared()
		if err != nil {
			return nil, err
		}
		phi = func(_, i int) float64 { return d.Shrunken[i] }
	}
	means, err := in.means(ctx, phi)
	if err != nil {
		return nil, err
	}
	for c := range means {
		model.Conditions[c].Mean = means[c]
	}
	return model, nil
}

func borrowing(condition string, samples int) note.Note {
	if samples > 1 {
		return note.Caveatf("Condition %s has too few samples to fit the covariates alone, so it takes the dispersions pooled over all conditions.", condition)
	}
	return note.Caveatf("Condition %s has no replicate, so it takes the dispersions pooled over the others.", condition)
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
	in, err := newInput(counts, sizeFactors, Options{Threads: threads})
	if err != nil {
		return nil, err
	}
	if len(phi) != len(counts.Rows()) {
		return nil, fmt.Errorf("the table has %d features, but there are %d dispersions", len(counts.Rows()), len(phi))
	}
	for i, row := range counts.Rows() {
		if len(row.Values) > 0 && (!(phi[i] >= 0) || math.IsInf(phi[i], 1)) {
			return nil, fmt.Errorf("feature %q has the dispersion %v, which must be finite and not negative", counts.Features()[i], phi[i])
		}
	}
	means, err := in.means(ctx, func(_, i int) float64 { return phi[i] })
	if err != nil {
		return nil, err
	}
	return means[0], nil
}
