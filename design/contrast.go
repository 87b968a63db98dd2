package design

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
)

// maxContrasts allows every pair of 100 levels. Each contrast is a test of the whole table.
const maxContrasts = 5000

// axis is one variable of the tested term. A term such as a:b that stands without
// a and b has a single axis, whose levels are its cells.
type axis struct {
	positions []int    // for each tested column, into an effect's weights
	effects   []effect // those reported unless the user asks for others
	name      string
	levels    []string // nil unless the axis compares levels
	reference int      // the level without a column
}

// effect is what a contrast measures along one axis.
type effect struct {
	label     string
	weights   []float64 // by level of a factor, or by column of a curve
	high, low int       // the levels, if it is the difference of two; else NoGroup
	step      Step
	within    bool // it picks a level and compares nothing
}

func (a axis) difference(high, low int) effect {
	weights := make([]float64, len(a.levels))
	weights[high], weights[low] = 1, -1
	return a.compare(a.levels[high]+" vs "+a.levels[low], weights)
}

// compare is the effect with a weight for each level.
func (a axis) compare(label string, weights []float64) effect {
	var above, below []string
	for k, weight := range weights {
		if weight > 0 {
			above = append(above, a.levels[k])
		} else if weight < 0 {
			below = append(below, a.levels[k])
		}
	}
	e := effect{label: label, weights: weights, high: slices.Index(weights, 1), low: slices.Index(weights, -1),
		step: Step{Variable: a.name, High: strings.Join(above, " and "), Low: strings.Join(below, " and "), Span: 1}}
	if e.high < 0 || e.low < 0 || len(above)+len(below) > 2 {
		e.high, e.low = NoGroup, NoGroup
	}
	return e
}

func (q *Question) axes() []axis {
	if q.Joint != nil {
		return []axis{part{Variable: q.Term.Variables[0], contrasted: true}.axis()}
	}
	columns := index.Pick(q.columns, q.Term.Columns)
	if columns[0].isCells() {
		cells := axis{name: q.Groups.Name, levels: q.Groups.Levels}
		for _, c := range columns {
			cells.positions = append(cells.positions, q.groupOf(c))
		}
		for slices.Contains(cells.positions, cells.reference) {
			cells.reference++
		}
		for _, cell := range cells.positions {
			cells.effects = append(cells.effects, cells.difference(cell, cells.reference))
		}
		return []axis{cells}
	}
	axes := make([]axis, len(columns[0]))
	for k, p := range columns[0] {
		axes[k] = p.axis()
		for _, c := range columns {
			axes[k].positions = append(axes[k].positions, c[k].level)
		}
	}
	return axes
}

func (p part) axis() (a axis) {
	a.name, a.reference = p.Column, NoGroup
	switch {
	case p.Factor == nil:
		a.effects = []effect{p.slope()}
	case p.contrasted:
		a.levels, a.reference = p.arms(), 0
		for level := 1; level < len(a.levels); level++ {
			a.effects = append(a.effects, a.difference(level, 0))
		}
	default:
		for level, name := range p.Factor.Levels {
			weights := make([]float64, len(p.Factor.Levels))
			weights[level] = 1
			a.effects = append(a.effects, effect{label: p.Name + "=" + name, weights: weights, high: level, low: level, within: true})
		}
	}
	return a
}

// slope is the effect of a number.
func (v Variable) slope() effect {
	e := effect{label: "per unit of " + v.Name, weights: []float64{1}, high: NoGroup, low: NoGroup}
	highest, lowest := floats.MaxIdx(v.Values), floats.MinIdx(v.Values)
	e.step = Step{v.Column, formatNumber(v.Recorded[highest]), formatNumber(v.Recorded[lowest]), true, v.Values[highest] - v.Values[lowest]}
	if v.curve != nil {
		e.step = Step{v.Column, formatNumber(v.curve.to), formatNumber(v.curve.from), true, 1}
		e.label, e.weights = fmt.Sprintf("%s %s vs %s", v.Column, e.step.High, e.step.Low), v.curve.rise
	} else if steps := v.Steps; steps != nil {
		e.label = "per step of " + v.Name
		e.step.High, e.step.Low, e.step.Numeric = steps.Levels[steps.Index[highest]], steps.Levels[steps.Index[lowest]], false
	}
	return e
}

// contrasts lists the comparisons that the user wrote, or else each level against
// the reference; and on request every other pair of levels.
func (q *Question) contrasts() ([]Contrast, error) {
	points, err := q.points()
	if err != nil {
		return nil, err
	}
	axes := q.axes()
	var contrasts []Contrast
	for k, text := range q.query.Contrasts {
		if slices.Index(q.query.Contrasts, text) < k {
			continue
		}
		written, err := q.written(text, axes)
		if err != nil {
			return nil, note.Errorf("%v: %w", optContrast.Is(text), err)
		}
		for _, c := range written {
			c.Asked = true
			contrasts = append(contrasts, c)
		}
	}
	if len(contrasts) == 0 || q.query.AllPairs {
		contrasts = append(contrasts, q.along(axes, 0, axes[0].effects...)...)
	}
	for k, a := range axes {
		if !q.query.AllPairs || a.levels == nil {
			continue
		}
		for n, low := range a.effects {
			for _, high := range a.effects[n+1:] {
				if contrasts = append(contrasts, q.along(axes, k, a.difference(high.high, low.high))...); len(contrasts) > maxContrasts {
					return nil, note.Errorf("%v would make more than %d comparisons of %s: choose levels with %v, or comparisons with %v",
						optAllPairs, maxContrasts, q.Term.Name, optWhere, optContrast)
				}
			}
		}
	}
	if q.Joint != nil {
		err = q.checkPoints(points, contrasts)
	}
	return contrasts, err
}

// along crosses some effects of axis k with the usual ones of the other axes. It
// leaves out those that need a combination of levels which no sample has.
func (q *Question) along(axes []axis, k int, effects ...effect) (contrasts []Contrast) {
	if q.Joint != nil {
		return q.jointContrasts(effects)
	}
	crossed := [][]effect{nil}
	for n, a := range axes {
		if n == k {
			a.effects = effects
		}
		var longer [][]effect
		for _, e := range a.effects {
			for _, others := range crossed {
				longer = append(longer, append(slices.Clip(others), e))
			}
		}
		crossed = longer
	}
	for _, effects := range crossed {
		if weights := q.weights(axes, effects); weights != nil {
			contrasts = append(contrasts, q.contrast(effects, weights))
		}
	}
	return contrasts
}

// weights multiplies out one effect for each axis. It returns nil if the model lacks a column that they need.
func (q *Question) weights(axes []axis, effects []effect) []float64 {
	needed := 1
	for k, e := range effects {
		columns := 0
		for position, weight := range e.weights {
			if weight != 0 && position != axes[k].reference {
				columns++
			}
		}
		needed *= columns
	}
	weights := make([]float64, len(q.columns))
	for n, column := range q.Term.Columns {
		weight := 1.0
		for k, e := range effects {
			weight *= e.weights[axes[k].positions[n]]
		}
		if weight != 0 {
			weights[column] = weight
			needed--
		}
	}
	if needed > 0 {
		return nil
	}
	return weights
}

// contrast labels a product of effects:
//
//	Tumor vs Healthy                  a factor
//	per unit of age                   a number
//	month 24 vs 0                     a curve
//	(drug vs placebo) x (wk4 vs wk0)  a difference of differences
//	drug vs placebo in sex=F          a nested effect
func (q *Question) contrast(effects []effect, weights []float64) Contrast {
	c := Contrast{Weights: weights, High: NoGroup, Low: NoGroup}
	var changes, within []string
	for _, e := range effects {
		if e.within {
			within = append(within, e.label)
		} else {
			changes, c.Steps = append(changes, e.label), append(c.Steps, e.step)
		}
	}
	if c.Label = changes[0]; len(changes) > 1 {
		c.Label = "(" + strings.Join(changes, ") x (") + ")"
	} else if len(effects) == 1 {
		c.High, c.Low = effects[0].high, effects[0].low
	} else if !slices.ContainsFunc(effects, func(e effect) bool { return e.high == NoGroup }) {
		high, low := make(column, len(effects)), make(column, len(effects))
		for k, v := range q.Term.Variables {
			high[k], low[k] = part{Variable: v, level: effects[k].high}, part{Variable: v, level: effects[k].low}
		}
		c.High, c.Low = q.groupOf(high), q.groupOf(low)
	}
	if len(within) > 0 {
		c.Label += " in " + strings.Join(within, ", ")
	}
	if q.testedAt != "" {
		c.Label += " at " + q.testedAt
	}
	return c
}

// groupOf is the level of Groups whose samples the indicator c picks.
func (q *Question) groupOf(c column) int {
	if j := slices.Index(c.values(len(q.Samples)), 1); j >= 0 {
		return q.Groups.Index[j]
	}
	return NoGroup
}

// measuredAt says where the tested effect is measured if other terms let it depend
// on further variables: at their references, or where their columns are zero.
func (q *Question) measuredAt() string {
	parts := q.columns[q.Term.Columns[0]]
	modifies := func(t Term) bool {
		if parts.isCells() {
			return slices.ContainsFunc(q.Term.Variables, t.has)
		}
		// A difference cancels every term that lacks one of the variables that it changes.
		return !slices.ContainsFunc(parts, func(p part) bool { return (p.Factor == nil || p.contrasted) && !t.has(p.Variable) })
	}
	var at []string
	for _, v := range q.variables() {
		if !q.Term.has(v) && slices.ContainsFunc(q.Terms, func(t Term) bool { return t.has(v) && modifies(t) }) {
			at = append(at, v.origin())
		}
	}
	return strings.Join(at, ", ")
}

// AllPairs returns the question with every pair of levels after its own contrasts, or
// itself if those would be too many.
func (q *Question) AllPairs() *Question {
	all := *q
	all.query.AllPairs = true
	var err error
	if all.Contrasts, err = all.contrasts(); err != nil {
		return q
	}
	return &all
}
