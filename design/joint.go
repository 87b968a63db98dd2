package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/note"
)

// This file serves a main effect that is also in an interaction. Its size then depends on the
// other variables, its modifiers, so it is measured at chosen values of those and tested jointly.

// At names values of a column at which to measure a main effect.
type At struct {
	Column string
	Values []string // levels, or numbers as the sheet has them
}

// interactions returns the terms that let the tested main effect depend on other variables. It returns none
// if one of them is nested, as in a/b, whose columns for a:b hold the effect of b and not a change in that of a.
func (q *Question) interactions() (terms []Term) {
	if len(q.Term.Variables) > 1 {
		return nil
	}
	v := q.Term.Variables[0]
	for _, term := range q.Terms {
		if len(term.Variables) == 1 || !term.has(v) {
			continue
		}
		if slices.ContainsFunc(q.columns[term.Columns[0]], func(p part) bool { return p.Name == v.Name && p.Factor != nil && !p.contrasted }) {
			return nil
		}
		terms = append(terms, term)
	}
	return terms
}

// join widens the tested term by its interactions, so that the overall test asks whether it matters anywhere.
func (q *Question) join() {
	if q.describing || q.Term.Variables[0].Factor == nil && q.query.At == nil {
		return
	}
	for _, term := range q.interactions() {
		q.Joint, q.Term.Columns = append(q.Joint, term), slices.Concat(q.Term.Columns, term.Columns)
	}
}

// Modifiers returns the variables that the tested main effect depends on, as Query.At can name them.
func (q *Question) Modifiers() []Variable {
	terms := q.interactions()
	return slices.DeleteFunc(q.variables(), func(v Variable) bool {
		return q.Term.has(v) || !slices.ContainsFunc(terms, func(t Term) bool { return t.has(v) })
	})
}

func (q *Question) modifiedBy(column string) bool {
	return slices.ContainsFunc(q.Modifiers(), func(v Variable) bool { return v.Column == column })
}

// point is a value of each modifier.
type point struct {
	labels []string
	values map[string][]float64 // by variable: an indicator for each level, or its columns
}

// points crosses the values of Query.At. Without any, a sole modifier gives its landmarks, and each of several its origin.
func (q *Question) points() ([]point, error) {
	for _, at := range q.query.At {
		if !q.modifiedBy(at.Column) {
			return nil, q.notModifiedBy(at.Column)
		}
	}
	if q.Joint == nil {
		return nil, nil
	}
	points := []point{{}}
	for _, v := range q.Modifiers() {
		texts := []string{""}
		if k := slices.IndexFunc(q.query.At, func(at At) bool { return at.Column == v.Column }); k >= 0 {
			texts = q.query.At[k].Values
		} else if len(q.Modifiers()) == 1 {
			texts = v.landmarks()
		}
		if len(points)*len(texts) > maxContrasts/len(q.Term.Columns) {
			return nil, note.Errorf("%v asks for too many comparisons of %s: give fewer values", optAt, q.Term.Name)
		}
		var longer []point
		for _, p := range points {
			for _, text := range texts {
				label, values, err := v.evaluate(text)
				if err != nil {
					return nil, note.Errorf("%v: %w", optAt.Is(v.Column+"="+text), err)
				}
				next := point{append(slices.Clip(p.labels), label), map[string][]float64{v.Name: values}}
				for name, earlier := range p.values {
					next.values[name] = earlier
				}
				if !slices.ContainsFunc(longer, func(other point) bool { return slices.Equal(other.labels, next.labels) }) {
					longer = append(longer, next)
				}
			}
		}
		points = longer
	}
	return points, nil
}

func (q *Question) notModifiedBy(column string) error {
	if len(q.Term.Variables) > 1 {
		return note.Errorf("%v measures a main effect, and %s is an interaction: name one of its parts with %v", optAt, q.Term.Name, optTerm)
	}
	return note.Errorf("%v cannot apply, since the formula gives %s the same effect at every %s, or nests one in the other: write %s * %s",
		optAt, q.Term.Name, column, quoteName(q.Term.Variables[0].Column), quoteName(column))
}

// respelled names columns in the letter case of the sample sheet, and gathers the values of each.
func (query Query) respelled(columns []string) Query {
	typed := query.At
	query.At = nil
	for _, at := range typed {
		name := nearmiss.Respell(at.Column, columns)
		if k := slices.IndexFunc(query.At, func(at At) bool { return at.Column == name }); k >= 0 {
			query.At[k].Values = slices.Concat(query.At[k].Values, at.Values)
		} else if at.Values != nil {
			query.At = append(query.At, At{name, at.Values})
		}
	}
	return query
}

// origin names the value at which all of a variable's columns are zero.
func (v Variable) origin() string {
	switch {
	case v.Factor != nil:
		return v.Name + "=" + v.Factor.Levels[0]
	case v.curve != nil:
		return v.Column + "=" + formatNumber(v.curve.from)
	}
	return v.Name + "=0"
}

// evaluate returns what the variable's columns are at a value, or at its origin if text is empty.
func (v Variable) evaluate(text string) (label string, values []float64, err error) {
	if v.Factor != nil {
		level := v.Factor.find(cmp.Or(text, v.Factor.Levels[0]))
		if level < 0 {
			return "", nil, fmt.Errorf("no sample used has that level; those of %s are %s", v.Name, list(v.Factor.Levels))
		}
		values = make([]float64, len(v.Factor.Levels))
		values[level] = 1
		return v.Name + "=" + v.Factor.Levels[level], values, nil
	}
	if text == "" {
		return v.origin(), make([]float64, maxCurveWidth), nil
	}
	x, isNumber := parseNumber(text)
	if low, high := floats.Min(v.Recorded), floats.Max(v.Recorded); !isNumber || x < low || x > high {
		return "", nil, fmt.Errorf("give a number from %s to %s, since the samples say nothing of %s beyond that", formatNumber(low), formatNumber(high), v.Column)
	}
	label = v.Column + "=" + formatNumber(x)
	if logarithm := logarithms[v.atom.logarithm]; logarithm != nil {
		x = logarithm(x + v.atom.offset)
	}
	if v.curve != nil {
		return label, v.curve.at(x), nil
	}
	return label, []float64{x}, nil
}

// Each landmark is a test of the whole table. A factor of more levels is rarely a series of visits.
const maxLandmarks = 12

// landmarks are the values that show how an effect changes along the variable: its levels, or its lowest, middle and highest.
func (v Variable) landmarks() []string {
	if v.Factor != nil {
		return v.Factor.Levels[:min(len(v.Factor.Levels), maxLandmarks)]
	}
	sorted := slices.Sorted(slices.Values(v.Recorded))
	return slices.Compact([]string{formatNumber(sorted[0]), formatNumber(sorted[(len(sorted)-1)/2]), formatNumber(sorted[len(sorted)-1])})
}

// jointContrasts measures each effect at each point. It leaves out those that the samples cannot give.
func (q *Question) jointContrasts(effects []effect) (contrasts []Contrast) {
	points, _ := q.points() // contrasts has checked them
	var recipes []column
	for t, term := range q.allTerms {
		if term.contains(q.Term) {
			columns, _ := expand(q.allTerms, t) // assemble has done this once
			recipes = append(recipes, columns...)
		}
	}
	place := map[string]int{}
	for k, name := range q.Columns {
		place[name] = k + 1
	}
	for _, p := range points {
		for _, e := range effects {
			weights, missing := make([]float64, len(q.columns)), false
			for _, c := range recipes {
				weight := 1.0
				for _, part := range c {
					if values, modifies := p.values[part.Name]; modifies {
						weight *= values[part.level]
					} else if q.Term.has(part.Variable) {
						weight *= e.weights[part.level]
					} else { // of an interaction that was dropped
						weight = 0
					}
				}
				if k := place[c.name()] - 1; k >= 0 {
					weights[k] = weight
				} else if weight != 0 && (len(c) > 1 || c[0].start == "") {
					missing = true
				}
			}
			if at := strings.Join(p.labels, ", "); !missing && floats.Norm(weights, 1) > 0 {
				contrasts = append(contrasts, Contrast{Label: e.label + " at " + at, Weights: weights, High: e.high, Low: e.low, Steps: []Step{e.step}, At: at})
			}
		}
	}
	return contrasts
}

// checkPoints refuses a value of Query.At at which nothing can be compared.
func (q *Question) checkPoints(points []point, contrasts []Contrast) error {
	for _, p := range points {
		at := strings.Join(p.labels, ", ")
		if q.query.At == nil && contrasts != nil || slices.ContainsFunc(contrasts, func(c Contrast) bool { return c.At == at }) {
			continue
		}
		reason := "a level has no sample there"
		if q.Term.Variables[0].start != "" {
			reason = "the arms share their start, or one has no sample there"
		}
		return note.Errorf("%s cannot be compared at %s, since %s: choose other values with %v", q.Term.Name, at, reason, optAt)
	}
	return nil
}

// Alone returns the question of another main effect, in the model without the interactions that
// it is part of. That is its average effect, or in R's terms its sum of squares of type II.
func (q *Question) Alone(term Term) (*Question, error) {
	alone := q.derive(func(v Variable) Variable { return v })
	alone.Terms = slices.DeleteFunc(alone.Terms, func(t Term) bool { return t.Name != term.Name && t.contains(term) })
	for t := range alone.Terms {
		alone.Terms[t].optional = alone.Terms[t].Name != term.Name
	}
	alone.Term, alone.query = term, Query{}
	if term.startsShared() {
		return nil, fmt.Errorf("%s has no effect of its own", term.Name)
	}
	return alone, alone.complete()
}
