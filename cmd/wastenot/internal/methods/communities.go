package methods

import (
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/study"
)

// wholes is what to call the samples, each taken as a whole.
func (r Run) wholes() string {
	if r.Genes {
		return "expression profiles"
	}
	return "communities"
}

func (w *writer) communities() {
	first := w.Communities[0]
	opening := "To compare " + w.wholes() + " as a whole, the"
	for _, c := range w.Communities {
		if work, cited := distanceSources[c.Distance]; cited {
			w.add("%s distance between samples was %s (%s).", opening, c.Distance.Definition(), work)
		} else {
			w.add("%s distance between samples was %s.", opening, c.Distance.Definition())
		}
		opening = "A further"
	}
	if first.Kind == study.Proportions {
		w.add("The common depth was %.0f multiples of a sample’s detection limit, which equals a common limit of %.2g%%.", first.Depth, 100/first.Depth)
	} else {
		w.add("The common depth was %.0f reads.", first.Depth)
	}
	for _, c := range w.Communities {
		w.addDone(c.Notes)
	}
	if len(first.Axes) > 0 {
		w.add("Distances were ordinated by principal coordinates analysis (%s).", gower1966)
	}
	if p := first.Permanova; p != nil && tested(&p.Tested) {
		w.add("Differences were tested by PERMANOVA (%s), with a statistic that allows for unequal spread, over %s of the labels.",
			anderson2001, count(p.Tested.Arrangements, "arrangement"))
	}
	if first.Constrained != nil {
		w.add("The variation that %s explains beyond any other terms was ordinated by distance-based redundancy analysis (%s).", first.Question.Term.Name, mcardle2001)
	}
	if d := first.Dispersion; d != nil && tested(d.Test) {
		w.add("The spread of the groups was compared by the samples’ distances to their group’s centre (%s).", anderson2006)
	}
	w.diversity(first)
}

func tested(t *community.Test) bool { return t != nil && !math.IsNaN(t.P) }

func (w *writer) diversity(c *community.Result) {
	var titles []string
	for _, index := range c.Indices() {
		titles = append(titles, strings.ReplaceAll(index.Title, "'", "’"))
	}
	switch {
	case titles == nil:
		return
	case c.Faith.Values != nil:
		w.add("%s were computed from exact expectations at the common depth (%s; %s).", series(titles), hurlbert1971, nipperess2013)
	default:
		w.add("%s were computed from exact expectations at the common depth (%s).", series(titles), hurlbert1971)
	}
	if slices.ContainsFunc(c.Indices(), func(index *community.Index) bool { return tested(index.Test) }) {
		w.add("Each index was tested by rearranging the labels, with the same model.")
	}
}
