package cli

import (
	"context"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// loadStudy reads a study, and tells the user how it was read and what was left out.
func (c *console) loadStudy(ctx context.Context, input *inputFlags) (*format.Loaded, error) {
	loaded, err := input.load(ctx, c.threads)
	if err == nil {
		c.tell(loaded.Notes...)
		c.tellLeftOut(loaded.Study)
	}
	return loaded, err
}

var errNoSheet = usageErrorf("give a sample sheet with --metadata, and say what to compare with --design")

// fitDesign leaves in loaded only the samples that the model can use.
func fitDesign(loaded *format.Loaded, spec design.Spec) (*design.Design, error) {
	s := loaded.Study
	if s.Metadata() == nil {
		return nil, errNoSheet
	}
	loaded.Study = nil // so that a large table is not held twice while samples are dropped
	d, err := design.New(s, spec)
	if err == nil {
		loaded.Study = d.Study()
	}
	return d, err
}

// ask leaves in loaded only the samples of the question, and tells the user how it was understood.
func (c *console) ask(loaded *format.Loaded, spec design.Spec, query design.Query) (q *design.Question, err error) {
	d, err := fitDesign(loaded, spec)
	if err != nil {
		return nil, err
	}
	if loaded.Study, q, err = d.Ask(query); err != nil {
		return nil, err
	}
	c.tellLeftOut(loaded.Study)
	c.tell(q.Notes...)
	for _, finding := range q.Findings {
		c.tell(finding.Note)
	}
	return q, nil
}

// tellLeftOut names the samples that the study has lost since the last call.
func (c *console) tellLeftOut(s *study.Study) {
	c.tell(leftOutNotes(s.LeftOut()[c.toldLeftOut:])...)
	c.toldLeftOut = len(s.LeftOut())
}

// leftOutNotes names every sample, in one caveat for each reason.
func leftOutNotes(leftOut []study.Exclusion) (notes []note.Note) {
	var reasons []string
	names, ids := map[string][]string{}, map[string][]string{}
	for _, e := range leftOut {
		if names[e.Reason] == nil {
			reasons = append(reasons, e.Reason)
		}
		name := e.Sample
		if e.NearMiss != "" {
			name += " (the other file has " + e.NearMiss + ")"
		}
		names[e.Reason], ids[e.Reason] = append(names[e.Reason], name), append(ids[e.Reason], e.Sample)
	}
	for _, reason := range reasons {
		notes = append(notes, note.Caveatf("Left out %s (%s): %s", phrase.Count(len(names[reason]), "sample"), reason, strings.Join(names[reason], ", ")).LeavingOut(ids[reason]...))
	}
	return notes
}
