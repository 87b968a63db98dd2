package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/study"
)

// enoughSamples give a variance about 20 degrees of freedom, beyond which more change little.
// A comparison of fewer borrows from up to about that many samples of the other groups.
const enoughSamples = 24

// lenders returns the samples of other groups that a question borrows from, or nil. Whole
// groups are taken in the order of their samples' IDs, which the reference level cannot change.
func (l *layout) lenders(q *question) *subset {
	if len(q.samples) >= enoughSamples || l.Groups == nil || l.prevalence {
		return nil
	}
	var groups, samples []int
	for j, sizes, taken := 0, l.Groups.Sizes(), 0; j < len(l.order); j++ {
		sample := l.order[j]
		if q.position[sample] >= 0 {
			continue
		}
		group := l.Groups.Index[sample]
		if !slices.Contains(groups, group) && taken < enoughSamples {
			groups, taken = append(groups, group), taken+sizes[group]
		}
		if slices.Contains(groups, group) {
			samples = append(samples, sample)
		}
	}
	if samples == nil {
		return nil
	}
	if s := l.subset(samples, l.columns, nil); len(s.null.Axes) < len(samples) {
		return &s
	}
	return nil
}

// lenderFit is a worker's workspace for the lenders.
type lenderFit struct {
	*subset
	fit   *gampois.Fit
	found []int32
}

func (s *subset) newLenderFit(sizes []float64) *lenderFit {
	if s == nil || sizes == nil {
		return nil
	}
	f := &lenderFit{subset: s, fit: s.null.NewFit()}
	copy(f.fit.Sizes, sizes)
	return f
}

// hint is what other groups, or the scatter within subjects, show of a feature: the logarithms
// of its mean count, and of a measure of its variance. That is NaN if they cannot tell.
type hint struct{ level, spread float64 }

func (f *lenderFit) hint(row study.Row) hint {
	if f == nil {
		return hint{spread: math.NaN()}
	}
	if f.found = f.gather(row, f.fit.Counts, f.found[:0]); len(f.found) < 2 {
		return hint{spread: math.NaN()}
	}
	f.fit.Run(gampois.Vague)
	mean := floats.Sum(f.fit.Counts) / float64(len(f.samples))
	return hint{math.Log(mean), math.Log(f.fit.Phi + 1/mean)}
}
