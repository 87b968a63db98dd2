package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

// loadStudy reads a study, and tells the user how it was read and what was left out.
func (c *console) loadStudy(ctx context.Context, input *inputFlags) (*format.Loaded, error) {
	loaded, err := input.load(ctx, c.threads)
	if err != nil {
		return nil, err
	}
	c.tell(loaded.Notes...)
	c.tellLeftOut(loaded.Study)
	return loaded, c.attach(c.evidenceFiles(ctx, loaded.Screening)...)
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

// ask is askEach for a command that answers one question.
func (c *console) ask(loaded *format.Loaded, spec design.Spec, query design.Query) (*design.Question, error) {
	questions, err := c.askEach(loaded, spec, []string{query.Term}, query)
	if err != nil {
		return nil, err
	}
	return questions[0], nil
}

// askEach leaves in loaded only the samples of the questions, and tells the user how those were understood.
func (c *console) askEach(loaded *format.Loaded, spec design.Spec, terms []string, query design.Query) ([]*design.Question, error) {
	d, err := fitDesign(loaded, spec)
	if err != nil {
		return nil, err
	}
	questions, notes, err := d.AskEach(terms, query)
	if err != nil {
		return nil, err
	}
	loaded.Notes = append(loaded.Notes, notes...)
	c.tellLeftOut(loaded.Study)
	var told []note.Note
	for _, q := range questions {
		used, err := q.Select(loaded.Study)
		if err != nil {
			return nil, err
		}
		told = slices.Concat(told, leftOutNotes(used.LeftOut()[c.toldLeftOut:]), q.Notes)
		q.Findings = append(q.Findings, screen.Findings(used, q)...)
		for _, finding := range q.Findings {
			told = append(told, finding.Note)
		}
		if len(questions) == 1 {
			loaded.Study = used
		}
	}
	c.tell(note.Distinct(append(told, notes...))...)
	return questions, nil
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
