package transform

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
)

// The transforms here only divide by size factors and take logarithms, for plots.

// estimateSizeFactors works on counts, in which the unit of proportions has no say, and
// reports the factors of the table as it was given. For reads the two are the same.
func (j *job) estimateSizeFactors(ctx context.Context) (err error) {
	if j.sizeFactors, j.table.Notes, err = normalize.GivenOrEstimated(ctx, j.counts, j.Given, j.SizeFactors, j.Threads); err != nil {
		return err
	}
	units := slices.Clone(j.table.totals)
	floats.Div(units, j.counts.Depths())
	j.unit = stat.GeometricMean(units, nil)
	j.table.SizeFactors = slices.Clone(j.sizeFactors)
	for sample, unit := range units {
		if j.SizeFactors == normalize.None || j.Given != nil { // these are of the table as it was given
			j.sizeFactors[sample] *= j.unit / unit
		} else {
			j.table.SizeFactors[sample] *= unit / j.unit
		}
	}
	return nil
}

func (j *job) normalized(context.Context) error {
	j.cellwise(func(x float64) float64 { return x * j.unit })
	return nil
}

func (j *job) log2(context.Context) error {
	j.cellwise(func(x float64) float64 { return math.Log2(x + 1) })
	if j.Adjust == nil {
		return nil
	}
	if j.Adjust.Matrix == nil || !slices.Equal(j.Adjust.Samples, j.counts.Samples()) {
		return errors.New("the design is for other samples than those of the table that are not empty")
	}
	var names []string
	var columns []int
	for _, term := range unrelatedTerms(j.Adjust) {
		names, columns = append(names, term.Name), append(columns, term.Columns...)
	}
	if names == nil {
		j.table.Notes = append(j.table.Notes, note.Caveatf("Nothing was removed: the formula has no term apart from %s and those that it interacts with.", j.Adjust.Term.Name))
		return nil
	}
	j.table.Notes = append(j.table.Notes, note.Remarkf("Removed %s by least squares, keeping the differences by %s. These values are for plots: a test on them would be too sure.",
		strings.Join(names, ", "), j.Adjust.Term.Name))
	logs, remove := j.table.row, remover(j.Adjust.Matrix, columns)
	j.table.row = func(i int, dst []float64) {
		logs(i, dst)
		remove(dst)
	}
	return nil
}

// unrelatedTerms returns the terms that no chain of interactions ties to the tested one. A term
// that is tied to it has no effect of its own to remove, only one at some reference level.
func unrelatedTerms(q *design.Question) []design.Term {
	tied := slices.Clone(q.Term.Variables)
	isTied := func(v design.Variable) bool {
		return slices.ContainsFunc(tied, func(t design.Variable) bool { return t.Column == v.Column })
	}
	rest := slices.Clone(q.Terms)
	for {
		k := slices.IndexFunc(rest, func(t design.Term) bool { return slices.ContainsFunc(t.Variables, isTied) })
		if k < 0 {
			return rest
		}
		tied = append(tied, rest[k].Variables...)
		rest = slices.Delete(rest, k, k+1)
	}
}

// remover returns the function that fits y on all of x by least squares, and subtracts
// what the unwanted columns give. They are centred, so y keeps its mean.
//
// With the other columns projected out first, Gram-Schmidt gives an axis for each unwanted
// one. The same steps on the centred columns give the pattern that goes with that axis.
func remover(x *mat.Dense, unwanted []int) func(y []float64) {
	var basis linalg.Basis
	for k := range x.RawMatrix().Cols {
		if !slices.Contains(unwanted, k) {
			basis.Extend(mat.Col(nil, k, x))
		}
	}
	wanted := len(basis)
	var patterns [][]float64
	for _, k := range unwanted {
		pattern := mat.Col(nil, k, x)
		floats.AddConst(-stat.Mean(pattern, nil), pattern)
		column := slices.Clone(pattern)
		axis, length := basis.Complement(column)
		if length == 0 {
			continue
		}
		for l, earlier := range patterns {
			floats.AddScaled(pattern, -vec.Dot(basis[wanted+l], column), earlier)
		}
		floats.Scale(1/length, pattern)
		basis, patterns = append(basis, axis), append(patterns, pattern)
	}
	return func(y []float64) {
		amounts := make([]float64, len(patterns))
		for l := range patterns {
			amounts[l] = vec.Dot(basis[wanted+l], y)
		}
		for l, pattern := range patterns {
			floats.AddScaled(y, -amounts[l], pattern)
		}
	}
}
