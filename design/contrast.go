package design

import (
	"slices"
	"strings"
)

// contrasts lists each tested coefficient and, on request, the differences between levels.
func (d *Design) contrasts() []Contrast {
	var contrasts []Contrast
	for _, plus := range d.Tested.Columns {
		contrasts = append(contrasts, d.contrast(plus, NoColumn))
	}
	if d.spec.AllPairs {
		for k, minus := range d.Tested.Columns {
			for _, plus := range d.Tested.Columns[k+1:] {
				if isPair(d.columns[plus], d.columns[minus]) {
					contrasts = append(contrasts, d.contrast(plus, minus))
				}
			}
		}
	}
	return contrasts
}

// isPair reports whether two columns of a term differ in the level of one contrasted factor only.
func isPair(a, b column) bool {
	differing := 0
	for k := range a {
		if a[k].level != b[k].level {
			if differing++; !a[k].contrasted {
				return a.isCells()
			}
		}
	}
	return differing == 1
}

// contrast labels the difference of two columns:
//
//	Tumor vs Healthy                  a factor
//	per unit of age                   a number
//	(drug vs placebo) x (wk4 vs wk0)  a difference of differences
//	drug vs placebo in sex=F          a nested effect
func (d *Design) contrast(plus, minus int) Contrast {
	c := Contrast{Plus: plus, Minus: minus, High: NoGroup, Low: NoGroup}
	c.Weights = make([]float64, len(d.columns))
	if c.Weights[plus] = 1; minus != NoColumn {
		c.Weights[minus] = -1
	}
	high := d.columns[plus]
	if high.isCells() {
		c.High = d.groupOf(high)
		if minus != NoColumn {
			c.Low = d.groupOf(d.columns[minus])
		} else {
			c.Low = d.cellWithoutColumn()
		}
		c.Label = d.Groups.Levels[c.High] + " vs " + d.Groups.Levels[c.Low]
		return c
	}
	var effects, within []string
	low := slices.Clone(high)
	for k, p := range high {
		switch {
		case p.Factor == nil:
			effects = append(effects, "per unit of "+p.Name)
		case !p.contrasted:
			within = append(within, column{p}.name())
		default:
			if low[k].level = 0; minus != NoColumn && d.columns[minus][k].level != p.level {
				low[k].level = d.columns[minus][k].level
			}
			effects = append(effects, p.Factor.Levels[p.level]+" vs "+p.Factor.Levels[low[k].level])
		}
	}
	if c.Label = effects[0]; len(effects) > 1 {
		c.Label = "(" + strings.Join(effects, ") x (") + ")"
	} else if d.Tested.allFactors() {
		c.High, c.Low = d.groupOf(high), d.groupOf(low)
	}
	if len(within) > 0 {
		c.Label += " in " + strings.Join(within, ", ")
	}
	if at := d.testedAt(); at != "" {
		c.Label += " at " + at
	}
	return c
}

// groupOf is the level of Groups whose samples the indicator c picks.
func (d *Design) groupOf(c column) int {
	if j := slices.Index(c.values(len(d.Samples)), 1); j >= 0 {
		return d.Groups.Index[j]
	}
	return NoGroup
}

// cellWithoutColumn is the reference of a term that acts as a single factor.
func (d *Design) cellWithoutColumn() int {
	for j, group := range d.Groups.Index {
		if !slices.ContainsFunc(d.Tested.Columns, func(k int) bool { return d.Matrix.At(j, k) != 0 }) {
			return group
		}
	}
	return NoGroup
}

// testedAt says where the tested effect is measured if it is part of a higher
// interaction: at the other variables' references, or at zero.
func (d *Design) testedAt() string {
	var at []string
	for _, v := range d.variables() {
		interacts := func(t Term) bool { return t.contains(d.Tested) && t.has(v) }
		switch {
		case d.Tested.has(v) || !slices.ContainsFunc(d.Terms, interacts):
		case v.Factor != nil:
			at = append(at, v.Name+"="+v.Factor.Levels[0])
		default:
			at = append(at, v.Name+"=0")
		}
	}
	return strings.Join(at, ", ")
}
