package methods

import (
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

func (w *writer) method() diff.Method {
	method, _ := diff.Describe(w.Diff.Method) // it has run, so it exists
	return method
}

// test tells of the test of single features.
func (w *writer) test() {
	noun, nouns := w.nouns()
	method, pooled := w.method(), w.Diff.Question.Cohorts() != nil
	if pooled { // which has an adjustment of its own
		method.Summary, _, _ = strings.Cut(method.Summary, "; p-values")
	}
	w.cite("Each "+noun+" was tested with ", method)
	w.pooling()
	w.ranks()
	if w.Study.Counts().Kind() != study.Proportions && !w.method().Rarefies {
		w.add("We did not rarefy the counts for this test.")
	}

	w.topic("Test")
	first := w.Diff.Comparisons[0]
	if all, tested := len(w.Diff.Study.Counts().Features()), first.Tally(0).Tested; tested < all {
		why := ""
		if rare := countStatus(first, diff.StatusTooRare); rare == all-tested {
			why = "; the rest were too rare"
		} else if rare > 0 {
			why = english.Sprintf("; of the rest, %d were too rare", rare)
		}
		if w.Further != nil {
			why = " for " + w.Question.Term.Name + why
		}
		w.add("Of the %s, %d could be tested%s.", w.features(all), tested, why)
	} else {
		w.add("All %s were tested.", w.features(all))
	}
	w.comparisons()
	if w.Diff.MinFold > 1 {
		w.add("Each comparison tested for a change of more than %g-fold, up or down.", w.Diff.MinFold)
	}
	if w.FDR > 0 {
		w.add("%s with q < %g were called significant (hits).", capital(nouns), w.FDR)
	}
	w.baselines()
	for _, result := range w.results() {
		w.addDone(result.Notes)
	}

	w.topic("")
	if a := w.Agreement; a != nil {
		for _, name := range a.Methods[1:] {
			method, _ := diff.Describe(name)
			method.Summary, _, _ = strings.Cut(method.Summary, "; ")
			w.cite("For comparison, each "+noun+" was also tested with ", method)
		}
		w.addDone(a.Notes)
	}
}

func countStatus(c diff.Comparison, status diff.Status) (n int) {
	for _, e := range c.Estimates {
		if e.Status == status {
			n++
		}
	}
	return n
}

// cite makes a sentence of each clause of the method's summary.
func (w *writer) cite(opening string, method diff.Method) {
	sources := method.Sources
	for clause := range strings.SplitSeq(opening+method.Summary, "; ") {
		var cited []any
		for range strings.Count(clause, "%s") {
			cited, sources = append(cited, sources[0]), sources[1:]
		}
		w.add(capital(clause)+".", cited...)
	}
}

func (w *writer) comparisons() {
	q, all := w.Diff.Question, w.Diff.Comparisons
	if len(all) == 1 {
		return
	}
	var labels []string
	for _, c := range all {
		if !c.Overall {
			labels = append(labels, c.Label)
		}
	}
	which := series(labels)
	if g := q.Groups; g != nil && len(q.Term.Variables) == 1 && 2*len(labels) == len(g.Levels)*(len(g.Levels)-1) &&
		!slices.ContainsFunc(labels, func(label string) bool { return strings.ContainsAny(label, "+/") }) {
		which = "every pair of groups"
	}
	if all[0].Overall {
		w.add("We tested %s as a whole, and then %s.", q.Term.Name, which)
	} else {
		w.add("We tested %s.", which)
	}
	w.add("P-values were adjusted within each of these %d comparisons.", len(all))
}

var loadScales = map[diff.LoadScale]string{
	diff.CtLoads: ", taken to double for each qPCR cycle less", diff.Log10Loads: ", converted from log₁₀", diff.Log2Loads: ", converted from log₂", diff.LnLoads: ", converted from natural logarithms",
}

// baselines says what changes were measured against. Where the data chose, it gives the rule, and the outcome if that was the same throughout.
func (w *writer) baselines() {
	noun, nouns := w.nouns()
	var kinds []diff.BaselineKind
	for _, c := range w.Diff.Comparisons {
		if !c.Overall && c.Baseline != "" && !slices.Contains(kinds, c.Baseline) {
			kinds = append(kinds, c.Baseline)
		}
	}
	if kind := w.Diff.Baseline.Kind; kind == diff.SizeFactorBaseline { // which other methods take too
		kinds = []diff.BaselineKind{kind}
	}
	if kinds == nil || w.method().Effect == diff.OddsRatio {
		return
	}
	against := map[diff.BaselineKind]string{
		diff.TypicalBaseline:    "relative to the typical " + noun + ", whose change is the mode of those in common " + nouns,
		diff.ProportionBaseline: "those of each " + noun + "’s share of a sample",
		diff.BlendedBaseline:    "relative to a baseline between plain shares and the typical " + noun,
		diff.SizeFactorBaseline: "relative to the size factors that came with the samples",
		diff.TotalBaseline:      "absolute, since the values were taken as amounts and each sample’s total was kept",
		diff.LoadBaseline:       "absolute, since each share was multiplied by the sample’s measured total load" + loadScales[w.Diff.Baseline.Scale],
		diff.FeatureBaseline:    "absolute, relative to " + w.features(len(w.Diff.Baseline.Features)) + " taken as unchanged",
	}
	switch chosen := w.Diff.Baseline.Kind == diff.AutoBaseline && w.method().Baselines; {
	case len(kinds) > 1 || chosen && w.Diff.Question.Cohorts() != nil:
		w.add("The baseline was chosen from the data in each comparison: fold changes are relative to the typical %s as far as the common %s changed together, and otherwise those of plain shares.", noun, nouns)
	case chosen:
		w.add("Fold changes are %s; this baseline was chosen by how far the common %s changed together.", against[kinds[0]], nouns)
	default:
		w.add("Fold changes are %s.", against[kinds[0]])
	}
}

func (w *writer) check() {
	m := w.Check.Methods[0]
	w.add("We measured the rate of false hits on %s with shuffled labels, and power on %d more in which known changes were planted by binomial thinning (%s).",
		count(m.NullHits.Runs, "table"), m.FDR.Runs, gerard2020)
	w.addDone(w.Check.Notes)
}
