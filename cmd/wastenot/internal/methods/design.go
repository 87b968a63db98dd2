package methods

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
)

func (w *writer) design() {
	q := w.Question
	subjects := q.Repeated().Subjects
	model, terms := "~ "+strings.TrimLeft(q.Formula(), "~ "), len(q.Terms)
	if cohorts := q.Cohorts(); cohorts != nil { // which are a term, though the formula lacks them
		model, terms = model+" within each of "+count(len(cohorts.Levels), "cohort"), terms-1
	}
	if terms > 1 {
		w.add("The model was %s, and we tested %s, adjusted for the other terms.", model, q.Term.Name)
	} else {
		w.add("The model was %s.", model)
	}
	for _, v := range q.Term.Variables {
		w.variable(v, subjects)
	}
	for _, result := range w.Further {
		for _, v := range result.Question.Term.Variables {
			w.variable(v, result.Question.Repeated().Subjects)
		}
	}
	switch {
	case subjects == nil:
		w.add("Samples were treated as independent.")
	case q.Subjects == nil && w.Diff != nil && !w.rearranges():
		_, nouns := w.nouns()
		w.add("The %s (%s) entered the test of single %s as a fixed effect.", count(len(subjects.Levels), "subject"), subjects.Name, nouns)
	default:
		w.add("Samples with the same %s were treated as repeated measures of one subject (%s).", subjects.Name, count(len(subjects.Levels), "subject"))
	}
	w.addDone(q.Notes)
}

// results are those of the first term and then of the others.
func (r Run) results() []*diff.Result {
	if r.Diff == nil {
		return nil
	}
	return append([]*diff.Result{r.Diff}, r.Further...)
}

// terms says which further terms were tested, and how a joint test was made.
func (w *writer) terms() {
	var names []string
	for _, result := range w.Further {
		names = append(names, result.Question.Term.Name)
	}
	if _, nouns := w.nouns(); names != nil {
		w.add("Single %s were also tested for %s in the same model, with p-values adjusted within each comparison.", nouns, series(names))
	}
	for _, result := range w.results() {
		q := result.Question
		var joint, points []string
		for _, term := range q.Joint {
			joint = append(joint, term.Name)
		}
		for _, c := range q.Contrasts {
			if c.At != "" && !slices.Contains(points, c.At) {
				points = append(points, c.At)
			}
		}
		if joint != nil && points != nil {
			w.add("The overall test of %s was a joint one with %s, and its effect was estimated at %s.", q.Term.Name, series(joint), series(points))
		}
	}
}

// variable gives a number's range, or the size of each group.
func (w *writer) variable(v design.Variable, subjects *design.Factor) {
	switch {
	case v.Factor != nil:
		w.add("The groups of %s were %s, with %s as the reference.", v.Name, sizes(v.Factor, subjects), v.Factor.Levels[0])
	case v.Steps != nil:
		w.add("The levels of %s were taken as equal steps, in the order %s.", v.Column, sizes(v.Steps, subjects))
	default:
		text := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 32) }
		w.add("The values of %s ranged from %s to %s.", v.Column, text(slices.Min(v.Recorded)), text(slices.Max(v.Recorded)))
	}
}

func sizes(f, subjects *design.Factor) string {
	var groups []string
	for level, n := range f.Sizes() {
		size, own := count(n, "sample"), map[int]bool{}
		for j := 0; subjects != nil && j < len(f.Index); j++ {
			if f.Index[j] == level {
				own[subjects.Index[j]] = true
			}
		}
		if subjects != nil && len(own) < n {
			size += " from " + count(len(own), "subject")
		}
		groups = append(groups, f.Levels[level]+" ("+size+")")
	}
	return series(groups)
}

// rearranges reports whether the test of single features is one of wastenot's own, which rearrange labels by the design.
func (w *writer) rearranges() bool {
	return w.Diff != nil && (w.method().Name == diff.DefaultMethod || w.method().Effect == diff.OddsRatio)
}

// rearrangements says how labels moved, if any part moved them.
func (w *writer) rearrangements() {
	if !w.rearranges() && w.Check == nil && (len(w.Communities) == 0 || w.Communities[0].Permanova == nil) {
		return
	}
	e := w.Question.Repeated().Exchange()
	how := map[design.Kind]string{
		design.Independent:     "between single samples",
		design.BetweenSubjects: "between whole subjects, so that each subject’s samples stayed together",
		design.WithinSubjects:  "only within each subject",
		design.Mixed:           "within the subjects that had several values, and between the others as wholes",
	}[e.Kind]
	if (e.Kind == design.Independent || e.Kind == design.BetweenSubjects) && len(e.Blocks) > 1 {
		if w.Question.Cohorts() != nil {
			how += ", never across cohorts"
		} else {
			how += ", within strata formed by other factors of the model"
		}
	}
	w.add("Wherever labels were rearranged, the values of %s moved %s.", e.Moved.Column, how)
}
