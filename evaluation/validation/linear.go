package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/study"
)

// subjectHandling is one of the ways in which a linear model can treat subjects.
// The best that holds its rate is the mark to meet.
type subjectHandling int

const (
	ignoreSubjects subjectHandling = iota
	fixedSubjects
	subjectMeans
	handlingCount
)

// linearModel returns the q-values of F tests on log proportions, in the order
// of diff's comparisons. A zero counts as half the feature's smallest proportion.
// Where the handling leaves nothing to test, they are NaN.
func linearModel(counts *study.Counts, d *design.Design, handling subjectHandling) [][]float64 {
	prepare, df := transformFor(d, handling)
	columns := make([][]float64, len(d.Columns))
	for k := range columns {
		columns[k] = make([]float64, len(d.Samples))
		for j := range d.Samples {
			columns[k][j] = d.Matrix.At(j, k)
		}
		prepare(columns[k])
	}
	full := orthonormal(columns)
	df -= float64(len(full))

	depths, values := counts.Depths(), make([][]float64, len(counts.Rows))
	for i, row := range counts.Rows {
		values[i] = logProportions(row, depths)
		prepare(values[i])
	}
	var q [][]float64
	for _, null := range nullModels(d, columns) {
		reduced, p := orthonormal(null), make([]float64, len(values))
		for i, y := range values {
			tested, residual := float64(len(full)-len(reduced)), residualSquares(y, full)
			p[i] = math.NaN()
			if tested > 0 && df > 0 && residual > 1e-12 {
				p[i] = dist.F{DF1: tested, DF2: df}.Survival((residualSquares(y, reduced) - residual) / tested / (residual / df))
			}
		}
		q = append(q, fdr.BenjaminiHochberg(p))
	}
	return q
}

// transformFor returns what a handling does to a column, and the dimension that is left.
func transformFor(d *design.Design, handling subjectHandling) (func([]float64), float64) {
	n := float64(len(d.Samples))
	if d.Subjects == nil || handling == ignoreSubjects {
		return func([]float64) {}, n
	}
	sizes := d.Subjects.Sizes()
	transform := func(column []float64) {
		means := make([]float64, len(sizes))
		for j, s := range d.Subjects.Index {
			means[s] += column[j] / float64(sizes[s])
		}
		for j, s := range d.Subjects.Index {
			if column[j] -= means[s]; handling == subjectMeans {
				column[j] = means[s] / math.Sqrt(float64(sizes[s]))
			}
		}
	}
	if handling == subjectMeans {
		return transform, float64(len(sizes))
	}
	return transform, n - float64(len(sizes))
}

func nullModels(d *design.Design, columns [][]float64) (models [][][]float64) {
	without := func(dropped ...int) (kept [][]float64) {
		for k, column := range columns {
			if !slices.Contains(dropped, k) {
				kept = append(kept, column)
			}
		}
		return kept
	}
	if len(d.Tested.Columns) > 1 {
		models = append(models, without(d.Tested.Columns...))
	}
	for _, c := range d.Contrasts {
		model := without(c.Plus, c.Minus)
		if c.Minus != design.NoColumn {
			model = append(model, floats.AddTo(make([]float64, len(d.Samples)), columns[c.Plus], columns[c.Minus]))
		}
		models = append(models, model)
	}
	return models
}

func logProportions(row study.Row, depths []float64) []float64 {
	values, least := make([]float64, len(depths)), 1.0
	for k, j := range row.Samples {
		values[j] = row.Values[k] / depths[j]
		least = min(least, values[j])
	}
	for j, v := range values {
		values[j] = math.Log(max(v, least/2))
	}
	return values
}

func orthonormal(columns [][]float64) (axes [][]float64) {
	for _, column := range columns {
		rest := residuals(column, axes)
		if length := floats.Norm(rest, 2); length > 1e-8 {
			floats.Scale(1/length, rest)
			axes = append(axes, rest)
		}
	}
	return axes
}

func residuals(y []float64, axes [][]float64) []float64 {
	y = slices.Clone(y)
	for _, axis := range axes {
		floats.AddScaled(y, -floats.Dot(axis, y), axis)
	}
	return y
}

func residualSquares(y []float64, axes [][]float64) float64 {
	rest := residuals(y, axes)
	return floats.Dot(rest, rest)
}
