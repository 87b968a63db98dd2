package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/linalg"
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
func linearModel(counts *study.Counts, asked *design.Question, handling subjectHandling) [][]float64 {
	prepare, df := transformFor(asked, handling)
	columns := make([][]float64, len(asked.Columns))
	for k := range columns {
		columns[k] = make([]float64, len(asked.Samples))
		for j := range asked.Samples {
			columns[k][j] = asked.Matrix.At(j, k)
		}
		// What a handling takes away whole would otherwise stay as rounding error.
		if prepare(columns[k]); linalg.Norm(columns[k]) < linalg.RankTolerance {
			clear(columns[k])
		}
	}
	full := linalg.Span(columns)
	df -= float64(len(full))

	depths, values := counts.Depths(), make([][]float64, len(counts.Rows()))
	for i, row := range counts.Rows() {
		values[i] = logProportions(row, depths)
		prepare(values[i])
	}
	var q [][]float64
	for _, null := range nullModels(asked, columns) {
		reduced, p := linalg.Span(null), make([]float64, len(values))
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
func transformFor(q *design.Question, handling subjectHandling) (func([]float64), float64) {
	n := float64(len(q.Samples))
	if q.Subjects == nil || handling == ignoreSubjects {
		return func([]float64) {}, n
	}
	sizes := q.Subjects.Sizes()
	transform := func(column []float64) {
		means := make([]float64, len(sizes))
		for j, s := range q.Subjects.Index {
			means[s] += column[j] / float64(sizes[s])
		}
		for j, s := range q.Subjects.Index {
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

func nullModels(q *design.Question, columns [][]float64) (models [][][]float64) {
	without := func(dropped ...int) (kept [][]float64) {
		for k, column := range columns {
			if !slices.Contains(dropped, k) {
				kept = append(kept, column)
			}
		}
		return kept
	}
	if len(q.Term.Columns) > 1 {
		models = append(models, without(q.Term.Columns...))
	}
	for _, c := range q.Contrasts {
		pivot := slices.IndexFunc(c.Weights, func(w float64) bool { return w != 0 })
		var model [][]float64
		for k, column := range columns {
			if k != pivot {
				model = append(model, floats.AddScaledTo(make([]float64, len(column)), column, -c.Weights[k]/c.Weights[pivot], columns[pivot]))
			}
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

func residualSquares(y []float64, axes linalg.Basis) float64 {
	rest := slices.Clone(y)
	axes.Remove(rest)
	return floats.Dot(rest, rest)
}
