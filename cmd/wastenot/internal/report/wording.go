package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/cmd/wastenot/internal/methods"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// wording puts the results of one comparison in words, here and in the page's scripts.
type wording struct {
	Up      direction `json:"up"`
	Down    direction `json:"down"`
	Span    float64   `json:"span"`    // takes a log fold change to the size that the words state
	Planted string    `json:"planted"` // where the check's fold changes lie
	Between string    `json:"-"`       // what is compared, to follow "differ"
}

// direction words one sign. The size, a ratio of 1 or more, goes between Before and After.
type direction struct {
	Name   string `json:"name"` // as in "Higher in treated"
	Before string `json:"before"`
	After  string `json:"after"`
	Group  int    `json:"group"` // of the design, that has more; negative if there is none

	counted string // Name, to follow a number of hits
}

// wordingOf describes the comparison by the variables that it changes.
func (r *Report) wordingOf(c diff.Comparison) wording {
	q := r.Question
	w := wording{
		Up: direction{"Up", "", "-fold up", -1, "up"}, Down: direction{"Down", "", "-fold down", -1, "down"},
		Span: 1, Between: r.overall(), Planted: r.planted(c),
	}
	if c.Overall {
		return w
	}
	contrast := q.Contrasts[c.Contrast]
	steps := slices.Clone(contrast.Steps)
	for k, step := range steps {
		w.Span *= step.Span
		ordered := slices.ContainsFunc(q.Term.Variables, func(v design.Variable) bool { return v.Column == step.Variable && v.Steps != nil })
		steps[k].Numeric = step.Numeric || ordered // a trend over levels reads as one over a number
	}
	if len(steps) == 2 && steps[0].Numeric {
		slices.Reverse(steps)
	}
	odds := r.method().Effect == diff.OddsRatio
	switch {
	case len(steps) == 1 && steps[0].Numeric:
		w.Up, w.Down = trend("rise", steps[0], odds), trend("fall", steps[0], odds)
	case len(steps) == 1:
		w.Up, w.Down = higher(steps[0].High, contrast.High, odds), higher(steps[0].Low, contrast.Low, odds)
		w.Between = fmt.Sprintf("between %s and %s", steps[0].High, steps[0].Low)
	case len(steps) == 2 && !steps[0].Numeric:
		w.Up, w.Down = gain(steps[0].High, steps[0].Low, steps[1], odds), gain(steps[0].Low, steps[0].High, steps[1], odds)
		w.Between = fmt.Sprintf("between %s and %s in the change %s", steps[0].High, steps[0].Low, over(steps[1]))
	}
	// The label ends in where the effect was measured, if it is part of an interaction.
	if len(steps) == 1 && len(drawnVariables(q)) > 1 {
		w.Between = "in the comparison “" + c.Label + "”"
	}
	return w
}

// planted says what a fold change of the check spans. Along a number it is the whole range, whatever the label's unit.
func (r *Report) planted(c diff.Comparison) string {
	if !c.Overall {
		if contrast := r.Question.Contrasts[c.Contrast]; len(contrast.Steps) == 1 && contrast.Steps[0].Numeric {
			return over(contrast.Steps[0])
		}
	}
	for _, v := range r.Question.Term.Variables {
		if v.Factor == nil {
			return "over the whole range of " + v.Column
		}
	}
	return c.Label
}

// overall says what the test of the whole term compares, to follow "differ".
func (r *Report) overall() string {
	q := r.Question
	var others []string
	for _, v := range q.Modifiers() {
		others = append(others, v.Column)
	}
	if q.Joint != nil {
		return "with " + r.term() + " at some " + phrase.Series(others, maxNamed)
	}
	if v := q.Term.Variables; len(v) == 2 && (v[0].Factor == nil) != (v[1].Factor == nil) {
		groups, number := v[0], v[1]
		if groups.Factor == nil {
			groups, number = number, groups
		}
		return "with " + groups.Column + " in the change over " + number.Column
	}
	return "with " + r.term()
}

// term names the tested term by its columns, without the formula's notation.
func (r *Report) term() string {
	var columns []string
	for _, v := range r.Question.Term.Variables {
		columns = append(columns, v.Column)
	}
	if len(columns) > 1 {
		return "the interaction of " + phrase.Series(columns, maxNamed)
	}
	return columns[0]
}

func over(s design.Step) string { return fmt.Sprintf("from %s %s to %s", s.Variable, s.Low, s.High) }

func higher(name string, group int, odds bool) direction {
	if odds {
		return direction{"More often found in " + name, "", " times the odds of being found in " + name, group, "more often found in " + name}
	}
	return direction{"Higher in " + name, "", " times as high in " + name, group, "higher in " + name}
}

func trend(verb string, s design.Step, odds bool) direction {
	d := direction{capital(verb) + "s with " + s.Variable, verb + "s ", "-fold " + over(s), -1, strings.TrimSuffix(verb, "e") + "ing"}
	if odds {
		d.Before = "the odds of being found " + verb + " "
	}
	return d
}

// gain words an interaction as the change of a ratio.
func gain(winner, loser string, s design.Step, odds bool) direction {
	ratio := "ratio"
	if odds {
		ratio = "odds ratio"
	}
	return direction{winner + " gains on " + loser, fmt.Sprintf("the %s of %s to %s grows ", ratio, winner, loser), "-fold " + over(s), -1, "where " + winner + " gains"}
}

// describe gives an estimate's direction and size, and then its interval if it has one.
func (w wording) describe(e diff.Estimate) (words, interval string) {
	way, sign := w.Up, 1.0
	if e.Log2FoldChange < 0 {
		way, sign = w.Down, -1
	}
	size := func(log2 float64) string { return times(math.Exp2(sign * log2 * w.Span)) }
	near, far := e.CILow, e.CIHigh
	if sign < 0 {
		near, far = far, near
	}
	switch {
	case e.Status == diff.StatusAbsentInGroup && sign*near > 0: // depth sets the estimate, and only this end is measured
		return way.Before + "at least " + size(near) + way.After, ""
	case math.IsInf(far, 0):
		interval = "95% interval from " + size(near) + " up"
	case !math.IsNaN(far - near):
		interval = "95% interval " + size(near) + " to " + size(far)
	}
	return way.Before + size(e.Log2FoldChange) + way.After, interval
}

// baselineOf says what a comparison's changes are measured against.
func (r *Report) baselineOf(c diff.Comparison) string {
	if c.Baseline == "" && !c.Overall && r.method().Effect != diff.OddsRatio {
		return "Changes are relative, after the method’s own normalisation."
	}
	noun, _ := r.nouns()
	return r.Diff.DescribeBaseline(c, noun, func(log2 float64) string {
		w := r.wordingOf(c)
		words, _ := w.describe(diff.Estimate{Log2FoldChange: log2 / w.Span, CILow: math.NaN()})
		return words
	})
}

// nouns are what to call one feature, and several.
func (r *Report) nouns() (one, many string) { return methods.Nouns(r.Study, r.Expression) }

// features counts them, as in "1 taxon" and "2 taxa".
func (r *Report) features(n int) string {
	one, many := r.nouns()
	if n == 1 {
		return "1 " + one
	}
	return whole(n) + " " + many
}

// The longest list that a sentence holds, and that a reader can unfold.
const maxNamed, maxListed = 25, 2000

// capital is for our own words, which start with an ASCII letter.
func capital(text string) string {
	return strings.ToUpper(text[:min(1, len(text))]) + text[min(1, len(text)):]
}
