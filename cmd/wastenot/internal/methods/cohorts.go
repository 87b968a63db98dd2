package methods

import (
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/diff"
)

var benjamini2008 = diff.Source{
	Short: "Benjamini and Heller 2008", Authors: "Benjamini Y, Heller R (2008)", Title: "Screening for partial conjunction hypotheses", Journal: "Biometrics", Pages: "64: 1215–1222",
}

// pooling tells how the cohorts' own tests became one.
func (w *writer) pooling() {
	noun, _ := w.nouns()
	cohorts := w.Diff.Question.Cohorts()
	if cohorts == nil {
		return
	}
	w.add("The test was run on each of the %s apart, each with its own baseline; a %s that was not seen in a cohort was treated as missing there.", count(len(cohorts.Levels), "cohort"), noun)
	w.add("The cohorts’ p-values were combined by Stouffer’s method and their estimates averaged, with weights that follow each cohort’s precision and the number of its samples with the %s.", noun)
	if w.Diff.Comparisons[0].Overall {
		w.add("For the overall test, p-values were combined by Fisher’s method.")
	}
	own, _ := diff.Describe(diff.DefaultMethod)
	adjustment := own.Sources[slices.IndexFunc(own.Sources, func(s diff.Source) bool { return strings.HasPrefix(s.Short, "Benjamini") })]
	w.add("The pooled p-values were adjusted for the false discovery rate (%s).", adjustment)
	w.add("A hit was said to replicate if it remained one without the cohort that showed it most (%s). Heterogeneity was measured by I² and tested by Cochran’s Q.", benjamini2008)
}

// outlook tells how the power of other studies was found.
func (w *writer) outlook() {
	if o := w.Check.Methods[0].Outlook; o != nil {
		w.add("Power at other sizes was measured in the same way, on studies drawn from these %ss, which were reused where a size needed more.", o.Unit)
	}
}
