package design

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/note"
)

// maxColumns bounds the model matrix, whose cost grows with the square of its width.
const maxColumns = 2000

// column is the recipe for a column of the model matrix: the product of its
// parts. The intercept has none.
type column []part

// part is a number, one column of a curve, or the indicator of one level of a factor.
type part struct {
	Variable
	level      int  // or column of the curve
	contrasted bool // the factor's reference level has no column in this term
}

// at is the column's value for sample j, if the variable named moved took its value from sample from.
func (c column) at(j int, moved string, from int) float64 {
	x := 1.0
	for k := range c {
		p, sample := &c[k], j
		if p.Name == moved {
			sample = from
		}
		switch {
		case p.curve != nil:
			x *= p.curve.columns[p.level][sample]
		case p.Factor == nil:
			x *= p.Values[sample]
		case p.Factor.Index[sample] != p.level:
			return 0
		}
	}
	return x
}

func (c column) values(samples int) []float64 {
	values := make([]float64, samples)
	for j := range values {
		values[j] = c.at(j, "", j)
	}
	return values
}

func (c column) name() string {
	names := make([]string, len(c))
	for k, p := range c {
		if names[k] = p.Name; p.Factor != nil {
			names[k] += "=" + p.Factor.Levels[p.level]
		} else if p.curve != nil {
			names[k] += strconv.Itoa(p.level + 1)
		}
	}
	return cmp.Or(strings.Join(names, ":"), "intercept")
}

// isCells reports whether the column is one cell of a term such as a:b that
// stands without a and b, and so acts as a single factor.
func (c column) isCells() bool {
	return !slices.ContainsFunc(c, func(p part) bool { return p.Factor == nil || p.contrasted })
}

// expand lists a term's columns. As in R, a factor loses its reference level
// when the term without that factor is part of an earlier term.
func expand(terms []Term, t int) ([]column, error) {
	term := terms[t]
	columns := []column{nil}
	for k, v := range term.Variables {
		margin := Term{Variables: slices.Delete(slices.Clone(term.Variables), k, k+1)}
		contrasted := len(margin.Variables) == 0 || slices.ContainsFunc(terms[:t], func(t Term) bool { return t.contains(margin) })
		first, end := 0, 1
		if v.Factor != nil {
			if end = len(v.arms()); contrasted {
				first = 1
			}
		} else if v.curve != nil {
			end = len(v.curve.columns)
		}
		if len(columns)*(end-first) > maxColumns {
			return nil, tooWide(term)
		}
		var longer []column
		for level := first; level < end; level++ {
			for _, c := range columns {
				longer = append(longer, append(slices.Clip(c), part{v, level, contrasted}))
			}
		}
		columns = longer
	}
	return columns, nil
}

// recipe lists the columns of a term that the model needs.
func (q *Question) recipe(t int) ([]column, error) {
	term := q.Terms[t]
	columns, err := expand(q.Terms, t)
	if err != nil || term.startsShared() {
		return nil, err
	}
	if len(term.Variables) > 1 { // combinations that no sample has
		columns = slices.DeleteFunc(columns, func(c column) bool { return floats.Norm(c.values(len(q.Samples)), 1) == 0 })
	}
	if len(columns) > 0 && columns[0].isCells() {
		columns = columns[1:]
	}
	return columns, nil
}

// startsShared is true of the main effect of arms with a common start.
func (t Term) startsShared() bool { return len(t.Variables) == 1 && t.Variables[0].start != "" }

func tooWide(term Term) error {
	return note.Errorf("with %s the model has more than %d coefficients: if it names subjects, use %v in its place", term.Name, maxColumns, optSubject)
}

// assemble derives the matrix and the groups from the variables of Terms.
func (q *Question) assemble() error {
	recipes, width := make([][]column, len(q.Terms)), 1
	for t, term := range q.Terms {
		var err error
		if recipes[t], err = q.recipe(t); err != nil {
			return err
		}
		if width += len(recipes[t]); width > maxColumns {
			return tooWide(term)
		}
	}
	if err := q.dropRedundant(recipes); err != nil {
		return err
	}
	q.columns = []column{nil}
	for t := range q.Terms {
		term := &q.Terms[t]
		term.Columns = nil
		for _, c := range recipes[t] {
			term.Columns = append(term.Columns, len(q.columns))
			q.columns = append(q.columns, c)
		}
		if term.Name == q.Term.Name {
			q.Term = *term
		}
	}
	q.allTerms = q.Terms
	q.Terms = slices.DeleteFunc(slices.Clone(q.Terms), func(t Term) bool { return t.Columns == nil })
	q.Matrix = mat.NewDense(len(q.Samples), len(q.columns), nil)
	q.Columns = make([]string, len(q.columns))
	for k, c := range q.columns {
		q.Matrix.SetCol(k, c.values(len(q.Samples)))
		q.Columns[k] = c.name()
	}
	if q.join(); q.Term.Columns == nil {
		return fmt.Errorf("%s has no effect of its own, and its interactions add nothing to the other terms", q.Term.Name)
	}
	if q.Groups = cross(q.Term.Variables); q.Joint == nil {
		q.testedAt = q.measuredAt()
	}
	return nil
}

// dropRedundant makes the matrix of full rank. Nuisance terms may overlap, as
// patients nested in sites do, since that changes no tested coefficient. It is an
// error for a main effect to add nothing, or for a tested column to lie in the span of all
// the others: dropping one of those would change what the tested coefficient means.
func (q *Question) dropRedundant(recipes [][]column) error {
	tested := slices.IndexFunc(q.Terms, func(t Term) bool { return t.Name == q.Term.Name })
	// Coarse terms go before the finer ones nested in them, and the tested term last.
	order := slices.Delete(index.All(len(q.Terms)), tested, tested+1)
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(len(q.Terms[a].Variables)-len(q.Terms[b].Variables), len(recipes[a])-len(recipes[b]))
	})
	order = append(order, tested)
	model := span{samples: len(q.Samples)}
	for k, t := range order {
		kept := model.add(recipes[t])
		needed := (t == tested || len(q.Terms[t].Variables) == 1 && !q.Terms[t].optional) && !q.Terms[t].startsShared()
		if needed && len(kept) == 0 || t == tested && len(kept) < len(recipes[t]) {
			return q.confounded(t, order[:k], recipes, len(kept) > 0)
		}
		recipes[t] = kept
	}
	return nil
}

// span is the space of some columns and the intercept.
type span struct {
	samples int
	basis   linalg.Basis // of the centred columns
}

// add extends the span and returns the columns that were not in it.
func (s *span) add(columns []column) (independent []column) {
	for _, c := range columns {
		// Measured from its first value, a constant is exactly zero, and a number with a far origin keeps its digits.
		x := c.values(s.samples)
		floats.AddConst(-x[0], x)
		floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
		if s.basis.Extend(x) {
			independent = append(independent, c)
		}
	}
	return independent
}
