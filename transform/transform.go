// Package transform turns counts into values whose noise depends less on their
// size and on sequencing depth, for ordination, clustering and heat maps.
package transform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Method names a transform. Below, k is a count, x is k divided by its sample's
// size factor, and phi is the dispersion.
type Method string

// The transforms.
const (
	// ExpectedVST is the mean of asinh(sqrt(phi·k)) over every way to rarefy to a
	// common depth; at phi = 0, that of sqrt(k). It is the default.
	ExpectedVST Method = "expected-vst"
	// Sqrt is 2·sqrt(x), which gives Poisson counts a variance of 1.
	Sqrt Method = "sqrt"
	// Anscombe is sqrt(r - 1/2)·asinh(sqrt((x + 3/8)/(r - 3/4))) with r = 1/phi, which
	// has a variance of 1/4 (Anscombe 1948). It exists only for phi < 4/3.
	Anscombe Method = "anscombe"
	// Log is the natural logarithm of x + 1/(2·phi) (Anscombe 1948).
	Log Method = "log"
	// VST is the integral of 1/sqrt(variance) under the fitted dispersion trend,
	// scaled to approach log2(x) (Anders and Huber 2010).
	VST Method = "vst"
	// Bayes is the posterior mean of the abundance, on the scale of x.
	Bayes Method = "bayes"
	// Proportion is k divided by its sample's number of reads.
	Proportion Method = "proportion"
	// Rarefy is one random draw of a common depth, without replacement.
	Rarefy Method = "rarefy"
)

// Options says how to transform. The zero value gives ExpectedVST. An option that
// the method has no use for is an error.
type Options struct {
	Method      Method
	Depth       float64          // the common depth; 0 means normalize.CommonDepth
	Phi         *float64         // the dispersion; nil estimates it from the table
	SizeFactors normalize.Method // empty means normalize.Choose
	Trend       model.TrendKind  // empty means model.Local
	// Conditions has an entry for each sample of the table. Dispersions are pooled
	// within them, so that real differences do not count as noise. Nil is blind.
	Conditions *design.Factor
	Seed       uint64 // for Rarefy
	Threads    int    // 0 means all cores; never changes the result
}

// Table is a transformed table. It is never held dense.
type Table struct {
	Features []string
	Samples  []string          // those that were kept
	LeftOut  []study.Exclusion // samples that are empty or below the common depth
	// Sparse holds the non-zero values, for ExpectedVST and Rarefy. Otherwise it is nil.
	Sparse []study.Row
	Depth  float64 // the common depth, or 0 if the method has none
	Phi    float64 // the dispersion, or NaN if the method used no single one
	Notes  []note.Note

	row func(i int, dst []float64)
}

// Row writes the values of feature i into dst, which has one element per sample.
// It is safe for concurrent use.
func (t *Table) Row(i int, dst []float64) {
	if t.Sparse != nil {
		t.Sparse[i].Dense(dst)
		return
	}
	t.row(i, dst)
}

// recipe is a method's implementation, and the options that it uses.
type recipe struct {
	apply                                      func(*job, context.Context) error
	depth, phi, sizeFactors, trend, conditions bool
}

var recipes = map[Method]recipe{
	ExpectedVST: {apply: (*job).expectedVST, depth: true, phi: true, conditions: true},
	Rarefy:      {apply: (*job).rarefy, depth: true},
	Proportion:  {apply: (*job).proportion},
	Sqrt:        {apply: (*job).sqrt, sizeFactors: true},
	Anscombe:    {apply: (*job).anscombe, sizeFactors: true, phi: true, conditions: true},
	Log:         {apply: (*job).log, sizeFactors: true, phi: true, conditions: true},
	VST:         {apply: (*job).vst, sizeFactors: true, phi: true, trend: true, conditions: true},
	// Conditions would pull each value towards its group's mean, and so invent clusters.
	Bayes: {apply: (*job).bayes, sizeFactors: true, phi: true, trend: true},
}

// Methods returns the name of every transform, sorted.
func Methods() (names []string) {
	for _, method := range slices.Sorted(maps.Keys(recipes)) {
		names = append(names, string(method))
	}
	return names
}

// Validate returns an error for options that no table could be transformed with.
func (o Options) Validate() error {
	method := cmp.Or(o.Method, ExpectedVST)
	r, known := recipes[method]
	switch {
	case !known:
		return fmt.Errorf("unknown transform %q: choose one of %v", method, slices.Sorted(maps.Keys(recipes)))
	case o.Depth != 0 && !r.depth:
		return fmt.Errorf("%s has no common depth: only %s and %s do", method, ExpectedVST, Rarefy)
	case o.Depth < 0 || o.Depth != math.Floor(o.Depth):
		return fmt.Errorf("the common depth must be a positive whole number, not %v", o.Depth)
	case o.SizeFactors != "" && !r.sizeFactors:
		return fmt.Errorf("%s uses no size factors", method)
	case o.Trend != "" && !r.trend:
		return fmt.Errorf("%s uses no trend: only %s and %s do", method, VST, Bayes)
	case o.Conditions != nil && !r.conditions:
		return fmt.Errorf("%s does not use the design", method)
	case o.Phi == nil:
		return nil
	case !r.phi:
		return fmt.Errorf("%s uses no dispersion", method)
	case !(*o.Phi >= 0) || math.IsInf(*o.Phi, 1):
		return fmt.Errorf("phi must be a finite number, 0 or more, not %v", *o.Phi)
	case o.Trend != "" || o.Conditions != nil:
		return errors.New("with phi given no dispersion is estimated, so a trend or a design has no use")
	}
	return nil
}

// job is one transform under way.
type job struct {
	Options
	counts      *study.Counts // of the samples that were kept
	sizeFactors []float64
	table       *Table
}

// Apply transforms a table of counts.
func Apply(ctx context.Context, counts *study.Counts, opts Options) (*Table, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	opts.Method = cmp.Or(opts.Method, ExpectedVST)
	r := recipes[opts.Method]
	j := &job{Options: opts, table: &Table{Features: counts.Features, Phi: math.NaN()}}
	if err := j.chooseSamples(counts, r.depth); err != nil {
		return nil, err
	}
	if r.sizeFactors {
		var err error
		if j.sizeFactors, j.table.Notes, err = normalize.Estimate(ctx, j.counts, j.SizeFactors, j.Threads); err != nil {
			return nil, err
		}
	}
	if err := r.apply(j, ctx); err != nil {
		return nil, err
	}
	return j.table, nil
}

// chooseSamples leaves out the samples that are empty or below the common depth.
func (j *job) chooseSamples(counts *study.Counts, hasDepth bool) (err error) {
	depths := counts.Depths()
	floor := normalize.CommonDepth(depths)
	switch {
	case floor == 0:
		return errors.New("the table has no reads")
	case j.Conditions != nil && len(j.Conditions.Index) != len(depths):
		return errors.New("the conditions are for other samples than the table has")
	case !hasDepth:
		floor = 1
	case j.Depth == 0:
		j.table.Depth = floor
		j.notef("Common depth: %.0f reads, the smallest that is not an outlier.", floor)
	default:
		floor, j.table.Depth = j.Depth, j.Depth
	}
	if j.counts, j.table.LeftOut, err = normalize.AtLeast(counts, floor); err != nil {
		return err
	}
	j.table.Samples = j.counts.Samples
	if j.Conditions != nil {
		kept := *j.Conditions
		kept.Index = nil
		for sample, depth := range depths {
			if depth >= floor {
				kept.Index = append(kept.Index, j.Conditions.Index[sample])
			}
		}
		j.Conditions = &kept
	}
	return nil
}

// dispersion is the phi that was given, or else the table's typical one.
func (j *job) dispersion(ctx context.Context, sizeFactors []float64) (float64, error) {
	if j.Phi != nil {
		j.table.Phi = *j.Phi
		return *j.Phi, nil
	}
	phi, err := model.TypicalDispersion(ctx, j.counts, sizeFactors, j.Conditions, j.Threads)
	if err != nil {
		return 0, fmt.Errorf("%w; or give phi yourself", err)
	}
	j.table.Phi = phi
	j.notef("Dispersion: phi = %.6g, the median over features.", phi)
	return phi, nil
}

// cellwise makes the table f of each count divided by its size factor.
func (j *job) cellwise(f func(x float64) float64) {
	atZero := f(0)
	j.table.row = func(i int, dst []float64) {
		for sample := range dst {
			dst[sample] = atZero
		}
		row := j.counts.Rows[i]
		for k, sample := range row.Samples {
			dst[sample] = f(row.Values[k] / j.sizeFactors[sample])
		}
	}
}

func (j *job) notef(format string, args ...any) {
	j.table.Notes = append(j.table.Notes, note.Remarkf(format, args...))
}
