package community

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/note"
)

// comparison is one hypothesis: that a term, or one contrast of it, has no effect in some of the samples.
type comparison struct {
	label    string // empty for a term in all samples
	question *design.Question
	samples  []int
	term     design.Term
	// contrast is nil for the whole term. Otherwise the rest of the term is adjusted for.
	contrast *design.Contrast
}

// whole is the comparison of a term in all samples.
func whole(q *design.Question, term design.Term) comparison {
	c := comparison{question: q, samples: index.All(len(q.Samples)), term: term}
	if term.Name == q.Term.Name && len(term.Columns) == 1 && len(q.Contrasts) > 0 {
		c.contrast = &q.Contrasts[0] // the same hypothesis, with a direction
	}
	return c
}

// maxPairedLevels bounds the pairs at 1,225, far more than anyone reads.
const maxPairedLevels = 50

// partsOf returns what to report of a tested term of several columns: the contrasts that the user
// asked for, every two levels of a factor, or else the design's own contrasts. The notes
// are on those that cannot be tested.
func partsOf(q *design.Question) (parts []comparison, notes []note.Note) {
	switch {
	case len(q.Term.Columns) == 1:
		return nil, nil
	case slices.ContainsFunc(q.Contrasts, func(c design.Contrast) bool { return c.Asked }):
	case len(q.Term.Variables) == 1 && q.Term.Variables[0].Factor != nil && q.Joint == nil:
		return levelPairs(q)
	case len(q.Term.Columns) > maxCovariateDF:
		return nil, []note.Note{note.Caveatf("%s has more than %d degrees of freedom, so it is tested only as a whole.", q.Term.Name, maxCovariateDF)}
	}
	for _, contrast := range q.Contrasts {
		part := whole(q, q.Term)
		part.label, part.contrast = contrast.Label, &contrast
		parts = append(parts, part)
	}
	return parts, nil
}

func levelPairs(q *design.Question) (pairs []comparison, notes []note.Note) {
	levels := q.Groups.Levels
	if len(levels) > maxPairedLevels {
		return nil, []note.Note{note.Caveatf("%s has more than %d levels, so they are not compared in pairs: choose some with %v.", q.Groups.Name, maxPairedLevels, optWhere)}
	}
	for low := range levels {
		for high := low + 1; high < len(levels); high++ {
			label, keep := levels[high]+" vs "+levels[low], make([]bool, len(q.Samples))
			for j, level := range q.Groups.Index {
				keep[j] = level == low || level == high
			}
			two, err := q.Subset(keep)
			if err != nil {
				notes = append(notes, note.Caveatf("%s cannot be tested on its own: %v.", label, err))
				continue
			}
			pair := whole(two, two.Term)
			pair.label, pair.samples = label, index.Where(keep)
			pairs = append(pairs, pair)
		}
	}
	return pairs, notes
}

// name is that of the term, or of all that are tested together.
func (c comparison) name() string {
	names := []string{c.term.Name}
	if c.term.Name == c.question.Term.Name {
		for _, term := range c.question.Joint {
			names = append(names, term.Name)
		}
	}
	return strings.Join(names, " + ")
}

// df is the number of columns that are tested.
func (c comparison) df() int {
	if c.contrast != nil {
		return 1
	}
	return len(c.term.Columns)
}

// termColumns lists the term's columns, for a contrast with its heaviest last.
func (c comparison) termColumns() []int {
	columns := slices.Clone(c.term.Columns)
	if c.contrast != nil {
		last := len(columns) - 1
		for k := range columns {
			if a, b := c.contrast.Weights[columns[k]], c.contrast.Weights[columns[last]]; a*a > b*b {
				columns[k], columns[last] = columns[last], columns[k]
			}
		}
	}
	return columns
}

// isolate recodes the values of termColumns so that the coefficient of the last is the contrast.
func (c comparison) isolate(columns []int, values [][]float64) {
	if c.contrast == nil {
		return
	}
	last := len(columns) - 1
	floats.Scale(1/c.contrast.Weights[columns[last]], values[last])
	for k, column := range columns[:last] {
		floats.AddScaled(values[k], -c.contrast.Weights[column], values[last])
	}
}

// model returns, weighted, a basis of all that is adjusted for, and the tested columns.
func (c comparison) model(w weighting) (covariates linalg.Basis, tested [][]float64) {
	columns := c.termColumns()
	own := matrixColumns(c.question, columns, w)
	c.isolate(columns, own)
	others := slices.DeleteFunc(index.All(len(c.question.Columns)), func(k int) bool { return slices.Contains(columns, k) })
	free := len(own) - c.df()
	return linalg.Span(append(matrixColumns(c.question, others, w), own[:free]...)), own[free:]
}

// matrixColumns copies columns of the model matrix, weighted.
func matrixColumns(q *design.Question, columns []int, w weighting) [][]float64 {
	values := newVectors(len(columns), len(q.Samples))
	for k, column := range columns {
		w.apply(mat.Col(values[k], column, q.Matrix))
	}
	return values
}
