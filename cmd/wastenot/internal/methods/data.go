package methods

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

func (w *writer) data() {
	w.addDone(w.Reading)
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

// Loss is a sample that some or all of the analysis lacks.
type Loss struct {
	study.Exclusion
	From string // the only part that lacks it, such as "the comparison of communities"; empty for all
}

// Losses lists the samples that were left out, beyond those that a condition did not choose.
func (r Run) Losses() (losses []Loss) {
	studies, lacking := []*study.Study{r.Study}, map[string]int{}
	for _, result := range r.Further {
		studies = append(studies, result.Study)
	}
	for _, s := range studies {
		for _, e := range s.LeftOut() {
			lacking[e.Sample]++
		}
	}
	for k, s := range studies {
		for _, e := range s.LeftOut() {
			if lacking[e.Sample] < len(studies) {
				losses = append(losses, Loss{e, "the tests of " + r.results()[k].Question.Term.Name})
			} else if k == 0 {
				losses = append(losses, Loss{Exclusion: e})
			}
		}
	}
	if _, nouns := Nouns(r.Study, r.Genes); r.Diff != nil {
		for _, n := range r.Diff.Notes {
			for _, id := range n.LeftOut {
				losses = append(losses, Loss{study.Exclusion{Sample: id, Reason: "too few reads for that method, or no partner with enough"}, "the test of single " + nouns})
			}
		}
	}
	if len(r.Communities) > 0 {
		for _, e := range r.Communities[0].LeftOut {
			losses = append(losses, Loss{e, "the comparison of " + r.wholes()})
		}
	}
	return losses
}

// leftOut counts the losses, in one sentence for each part and reason.
func (w *writer) leftOut() {
	var kinds [][2]string
	numbers := map[[2]string]int{}
	for _, loss := range w.Losses() {
		kind := [2]string{loss.From, loss.Reason}
		if numbers[kind]++; numbers[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		from := kind[0]
		if from != "" && w.Diff != nil {
			from = " of " + from + " only"
		} else {
			from = ""
		}
		w.add("We left %s out%s (%s).", count(numbers[kind], "sample"), from, kind[1])
	}
	switch {
	case w.Topics[len(w.Topics)-1].Sentences != nil:
	case slices.ContainsFunc(w.Study.History().Steps, func(s study.Step) bool { return s.Samples != nil }):
		w.add("No other sample was left out.")
	default:
		w.add("No sample was left out.")
	}
}
