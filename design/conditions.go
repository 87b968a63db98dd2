package design

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/note"
)

// Conditions are groups of samples to describe, and what to adjust them for. They need not support a test.
type Conditions struct {
	Groups *Factor // the cells of the tested term's factors; nil if it has none
	// Covariates are the rest of the model: columns with an element per sample. Where all are
	// 0, a group's linear predictor is its average over all samples' values of the other variables.
	Covariates [][]float64
	Notes      []note.Note // how the variables were read, if there are covariates
}

// Conditions splits the model into its groups and its covariates.
func (q *Question) Conditions() Conditions {
	conditions, n := Conditions{Groups: q.Groups}, len(q.Samples)
	for _, c := range q.columns {
		others := slices.DeleteFunc(slices.Clone(c), func(p part) bool { return q.isGrouping(p.Variable) })
		if len(others) == 0 {
			continue
		}
		x := others.values(n)
		floats.AddConst(-x[0], x) // so that a number with a far origin keeps its digits
		floats.AddConst(-stat.Mean(x, nil), x)
		floats.Mul(x, slices.DeleteFunc(slices.Clone(c), func(p part) bool { return !q.isGrouping(p.Variable) }).values(n))
		conditions.Covariates = append(conditions.Covariates, x)
	}
	return conditions
}

func (q *Question) isGrouping(v Variable) bool { return v.Factor != nil && q.Term.has(v) }

// Conditions returns the groups of a term, by default the last, with the other terms as covariates.
func (d *Design) Conditions(term string) (Conditions, error) {
	q, err := d.describe(term)
	if err != nil {
		return Conditions{}, err
	}
	var adjusted []string
	for _, v := range q.variables() {
		if !q.isGrouping(v) {
			adjusted = append(adjusted, v.Name)
		}
	}
	if adjusted == nil {
		return Conditions{Groups: cross(q.Term.Variables)}, nil
	}
	if err := q.assemble(); err != nil {
		return Conditions{}, d.explain(err)
	}
	conditions := q.Conditions()
	summary := note.Remarkf("%s is a number, so all samples are one condition, averaged over their %s. For groups, end the formula with a factor or name one with %v.",
		q.Term.Name, list(adjusted), optTerm)
	if q.Groups != nil {
		summary = note.Remarkf("The conditions are the levels of %s, each averaged over all samples' %s.", q.Groups.Name, list(adjusted))
	}
	conditions.Notes = slices.Concat(q.Notes, []note.Note{summary})
	return conditions, nil
}

// Groups is Conditions for a formula without covariates, such as "diet" or "site:diet".
func (d *Design) Groups() (*Factor, error) {
	q, err := d.describe("")
	if err != nil {
		return nil, err
	}
	for _, v := range q.variables() {
		if v.Factor == nil {
			return nil, fmt.Errorf("%s is read as a number, but conditions are groups: write factor(%s) for one group per value", v.Name, quoteName(v.Name))
		}
		if !q.Term.has(v) {
			return nil, CovariateError{v.Name, q.Term.Name}
		}
	}
	return cross(q.Term.Variables), nil
}

// CovariateError is the error of Design.Groups for a formula that adjusts its groups for another column.
type CovariateError struct{ covariate, groups string }

func (e CovariateError) Error() string {
	return fmt.Sprintf("conditions are groups, and cannot be adjusted for %s: leave it out, or write '%[1]s:%s' for one group per combination", e.covariate, e.groups)
}

// describe reads the terms, for a question that is never tested.
func (d *Design) describe(term string) (q *Question, err error) {
	meta := d.study.Metadata()
	q = &Question{Samples: meta.Samples, query: Query{Term: term}, describing: true}
	if q.spec, err = d.spec.respelled(meta); err == nil {
		err = q.readTerms(meta)
	}
	if err != nil {
		return nil, d.explain(err)
	}
	return q, nil
}
