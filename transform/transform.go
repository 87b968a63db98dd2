package transform

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Table is a transformed table. It is never held dense.
type Table struct {
	Method   Method
	Features []string
	Samples  []string          // those that were kept
	LeftOut  []study.Exclusion // samples that are empty or below the common depth
	// Sparse holds the non-zero values, for ExpectedVST and Rarefy. Otherwise it is nil.
	Sparse []study.Row
	Depth  float64 // the common depth, or 0 if the method has none; for proportions, the common detection limit is 1 part in Depth
	Phi    float64 // the dispersion, or NaN if the method used no single one
	// SizeFactors has what each sample's values were divided by, or is nil if the method uses none.
	SizeFactors []float64
	Notes       []note.Note

	row    func(i int, dst []float64)
	totals []float64 // of the samples, as they were given
}

// SizeFactorTable returns each sample's total and size factor, or nil if the method uses none.
func (t *Table) SizeFactorTable() *table.Table {
	if t.SizeFactors == nil {
		return nil
	}
	return &table.Table{Rows: len(t.Samples), Columns: []table.Column{
		table.Texts("sample", table.Of(t.Samples)),
		table.Numbers("total", table.Exact, table.Of(t.totals)),
		table.Numbers("size_factor", table.Exact, table.Of(t.SizeFactors)),
	}}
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

// job is one transform under way.
type job struct {
	Options
	counts      *study.Counts // of the samples that were kept; proportions are in units of their detection limits
	sizeFactors []float64     // of counts
	unit        float64       // what a count divided by its size factor is worth in the table as given
	table       *Table
}

// Apply transforms a table. Proportions take ExpectedVST, which brings samples to a
// common detection limit, and the methods that only divide.
func Apply(ctx context.Context, counts *study.Counts, opts Options) (*Table, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	opts.Method = cmp.Or(opts.Method, ExpectedVST)
	r := recipes[opts.Method]
	if counts.Kind() == study.Proportions && !r.proportions {
		return nil, note.Errorf("%s rests on numbers of reads, which proportions do not show: use %v or %v", opts.Method, optMethod.Is(ExpectedVST), optMethod.Is(Log2))
	}
	j := &job{Options: opts, table: &Table{Method: opts.Method, Features: counts.Features(), Phi: math.NaN()}}
	if err := j.chooseSamples(counts, r.depth); err != nil {
		return nil, err
	}
	if r.sizeFactors {
		if err := j.estimateSizeFactors(ctx); err != nil {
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
	given := counts
	if counts = counts.AtResolution(); hasDepth {
		counts = normalize.Thinnable(counts)
	}
	depths := counts.Depths()
	floor := normalize.DefaultDepth(counts)
	switch {
	case floor == 0:
		return errors.New("the table has no reads")
	case j.Conditions != nil && (len(j.Conditions.Index) != len(depths) || slices.Max(j.Conditions.Index) >= len(j.Conditions.Levels) || slices.Min(j.Conditions.Index) < -1):
		return errors.New("the conditions are for other samples than the table has")
	case !hasDepth:
		floor = 1
	case j.Depth == 0 && counts.Kind() == study.Proportions:
		j.table.Depth = floor
		j.notef("Common detection limit: 1 part in %.0f, the coarsest that is not an outlier.", floor)
	case j.Depth == 0:
		j.table.Depth = floor
		j.notef("Common depth: %.0f reads, the smallest that is not an outlier.", floor)
	default:
		floor, j.table.Depth = j.Depth, j.Depth
	}
	if j.counts, j.table.LeftOut, err = normalize.AtLeast(counts, floor); err != nil {
		return err
	}
	j.table.Samples = j.counts.Samples()
	if j.Conditions != nil {
		kept := *j.Conditions
		kept.Index = reaching(floor, depths, kept.Index)
		j.Conditions = &kept
	}
	if !hasDepth {
		j.table.totals = reaching(floor, depths, given.Depths())
	}
	return nil
}

// reaching returns the values of the samples whose depth is floor or more.
func reaching[T any](floor float64, depths []float64, values []T) (kept []T) {
	for sample, depth := range depths {
		if depth >= floor {
			kept = append(kept, values[sample])
		}
	}
	return kept
}

// dispersion is the phi that was given, or else the table's typical one.
func (j *job) dispersion(ctx context.Context, sizeFactors []float64) (float64, error) {
	if j.Phi != nil {
		j.table.Phi = *j.Phi
		return *j.Phi, nil
	}
	phi, err := model.TypicalDispersion(ctx, j.counts, sizeFactors, j.Conditions, j.Threads)
	if err != nil {
		return 0, note.Errorf("%w; or give %v yourself", err, optPhi)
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
		row := j.counts.Rows()[i]
		for k, sample := range row.Samples {
			dst[sample] = f(row.Values[k] / j.sizeFactors[sample])
		}
	}
}

func (j *job) notef(format string, args ...any) {
	j.table.Notes = append(j.table.Notes, note.Remarkf(format, args...))
}
