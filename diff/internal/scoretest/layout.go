package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
)

// layout is what all questions about a design share.
type layout struct {
	*design.Question
	prevalence bool        // the response is presence alone
	order      []int       // the samples, by ID, so that the order of a table's columns changes nothing
	columns    [][]float64 // of the model matrix
	own        []int       // the columns of the intercept, of the tested term and of the terms that it contains
	factors    [][]int     // each sample's level, for the factors that are terms of their own
	blocks     []int       // each sample's block of the exchange
}

// sharedBlock gathers the subjects within which the tested variable varies.
const sharedBlock = -1

func newLayout(q *design.Question, prevalence bool) *layout {
	l := &layout{Question: q.Repeated(), prevalence: prevalence, order: index.Order(q.Samples), blocks: make([]int, len(q.Samples)), own: []int{0}}
	for k := range l.Columns {
		column := mat.Col(nil, k, l.Matrix)
		if k > 0 { // so that a number with a far origin is not taken for the intercept
			floats.AddConst(-stat.Mean(index.Pick(column, l.order), nil), column)
		}
		l.columns = append(l.columns, column)
	}
	for _, term := range l.Terms {
		if f := term.Variables[0].Factor; len(term.Variables) == 1 && f != nil {
			l.factors = append(l.factors, f.Index)
		}
		foreign := func(v design.Variable) bool {
			return !slices.ContainsFunc(l.Term.Variables, func(w design.Variable) bool { return w.Name == v.Name })
		}
		if !slices.ContainsFunc(term.Variables, foreign) {
			l.own = append(l.own, term.Columns...)
		}
	}
	for b, block := range l.Exchange().Blocks {
		oneSubject := l.Subjects != nil && len(block) > 1 && l.Subjects.Index[block[0][0]] == l.Subjects.Index[block[1][0]]
		for _, j := range slices.Concat(block...) {
			if l.blocks[j] = b; oneSubject {
				l.blocks[j] = sharedBlock
			}
		}
	}
	return l
}

// comparisons counts the contrasts, and the overall test that a term of several columns has before them.
func (l *layout) comparisons() int { return len(l.Contrasts) + min(len(l.Term.Columns)-1, 1) }
