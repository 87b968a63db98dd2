package methods

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

func (w *writer) data() {
	for _, step := range w.Study.History().Steps {
		if !step.Idle {
			w.add("We %s", strings.ToLower(step.Text[:1])+step.Text[1:])
		}
	}
	counts := w.Study.Counts()
	size, reads := w.features(len(counts.Features()))+" in "+count(len(counts.Samples()), "sample"), floats.Sum(counts.Depths())
	switch counts.Kind() {
	case study.Reads:
		w.add("We analysed counts of %s (%.0f reads).", size, reads)
	case study.EstimatedCounts:
		w.add("We analysed estimated counts of %s (%.0f reads).", size, reads)
	case study.Proportions:
		source := "the table’s own values"
		if w.Study.History().Reads != "" {
			source += " and the sample’s number of reads"
		}
		w.add("We analysed abundances of %s, which were not counts of reads.", size)
		w.add("Each sample’s values were expressed as multiples of its detection limit, estimated from %s, and these multiples took the place of counts.", source)
	}
}

func (w *writer) leftOut() {
	w.leaveOut(w.Study.LeftOut(), "")
	if w.Diff != nil {
		var samples []string
		for _, n := range w.Diff.Notes {
			samples = append(samples, n.LeftOut...)
		}
		if _, nouns := w.nouns(); samples != nil {
			w.add("We left %s out of the test of single %s only, since that method could not use so few reads.", count(len(samples), "sample"), nouns)
		}
	}
	if len(w.Communities) > 0 {
		of := " of the comparison of " + w.wholes()
		if w.Diff != nil {
			of += " only"
		}
		w.leaveOut(w.Communities[0].LeftOut, of)
	}
	switch {
	case w.Topics[len(w.Topics)-1].Sentences != nil:
	case slices.ContainsFunc(w.Study.History().Steps, func(s study.Step) bool { return s.Samples != nil }):
		w.add("No other sample was left out.")
	default:
		w.add("No sample was left out.")
	}
}

// leaveOut counts the samples, in one sentence for each reason.
func (w *writer) leaveOut(samples []study.Exclusion, of string) {
	var reasons []string
	numbers := map[string]int{}
	for _, e := range samples {
		if numbers[e.Reason]++; numbers[e.Reason] == 1 {
			reasons = append(reasons, e.Reason)
		}
	}
	for _, reason := range reasons {
		w.add("We left %s out%s (%s).", count(numbers[reason], "sample"), of, reason)
	}
}
