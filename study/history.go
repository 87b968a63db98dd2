package study

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// History records what was done to a study. With Study.LeftOut, which has the
// samples that could not be used, it accounts for everything that was read.
type History struct {
	Where []Condition // that chose the samples
	Reads string      // the column of each sample's number of reads, if one was named
	Rank  string      // at which the features were added up, if they were
	// HigherRanks were chosen too, the highest first, for diff.Options.Ranks.
	HigherRanks []string
	Steps       []Step // in the order taken
}

// Step is one thing that was done to the data.
type Step struct {
	Text     string   `json:"text"`                        // a sentence in the past tense, which names no option
	Samples  []string `json:"samples_left_out,omitempty"`  // that a condition did not choose
	Features []string `json:"features_left_out,omitempty"` // by ID
	Idle     bool     `json:"-"`                           // it changed nothing, and Text says why
}

// Subset words the conditions that chose the samples, as in "site=gut and day>7". It is empty if there were none.
func (h History) Subset() string { return describe(h.Where) }

// Notes gives each step as a caveat, with the first few of the names that it left out.
func (h History) Notes() (notes []note.Note) {
	const shown = 6
	for _, step := range h.Steps {
		switch {
		case step.Samples != nil:
			notes = append(notes, note.Caveatf("%s Not chosen: %s.", step.Text, phrase.Quoted(step.Samples, shown)))
		case step.Features != nil:
			notes = append(notes, note.Caveatf("%s Left out: %s.", step.Text, phrase.Quoted(step.Features, shown)))
		default:
			notes = append(notes, note.Caveatf("%s", step.Text))
		}
	}
	return notes
}

// recording returns the study with one more step in its history.
func (s *Study) recording(step Step, format string, args ...any) *Study {
	other := *s
	step.Text = fmt.Sprintf(format, args...)
	other.history.Steps = append(slices.Clip(s.history.Steps), step)
	return &other
}
