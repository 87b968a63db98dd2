package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/screen"
)

// screening is the section on contaminants.
type screening struct {
	Text    string           `json:"-"`
	Largest []screen.Feature `json:"-"` // of the contaminants

	Features  []screenedFeature `json:"features"` // nil without blanks
	Libraries []library         `json:"libraries"`
}

type screenedFeature struct {
	Name      string         `json:"name"`
	Verdict   screen.Verdict `json:"verdict"`
	InSamples number         `json:"inSamples"`
	InBlanks  number         `json:"inBlanks"`
}

// A library is a sample or a blank.
type library struct {
	ID    string `json:"id"`
	Blank bool   `json:"blank"`
	Share number `json:"share"`
}

// screeningOf returns nil for a study that was not cleaned.
func screeningOf(e *screen.Evidence) *screening {
	const listed, drawn = 10, 3000 // the most abundant
	if e == nil || !e.Controls.Given() {
		return nil
	}
	s := &screening{Text: e.Summary}
	features := slices.SortedStableFunc(slices.Values(e.Features), func(a, b screen.Feature) int { return cmp.Compare(b.InSamples, a.InSamples) })
	for k, f := range features {
		if f.Verdict == screen.Contaminant && f.Samples > 0 && len(s.Largest) < listed {
			s.Largest = append(s.Largest, f)
		}
		if k < drawn && f.Samples > 0 && !math.IsNaN(f.InBlanks) {
			s.Features = append(s.Features, screenedFeature{f.Label, f.Verdict, number(f.InSamples), number(f.InBlanks)})
		}
	}
	for _, sample := range e.Samples {
		if sample.Total > 0 {
			s.Libraries = append(s.Libraries, library{sample.ID, sample.Blank, number(sample.Share)})
		}
	}
	slices.SortFunc(s.Libraries, func(a, b library) int { return cmp.Or(cmp.Compare(a.Share, b.Share), cmp.Compare(a.ID, b.ID)) })
	return s
}
