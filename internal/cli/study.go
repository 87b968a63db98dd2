package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// loadDesign reads a study, keeps the samples that the design can use, and tells
// the user what was read, what was left out and how each term was understood.
func (c *console) loadDesign(ctx context.Context, input *inputFlags, flags *designFlags) (*format.Loaded, *design.Design, error) {
	spec, err := flags.spec()
	if err != nil {
		return nil, nil, err
	}
	loaded, err := input.load(ctx, os.Stdin, c.threads)
	if err != nil {
		return nil, nil, err
	}
	c.tell(loaded.Notes...)
	d, err := c.applyDesign(loaded.Study, spec)
	return loaded, d, err
}

var errNoSheet = usageErrorf("give a sample sheet with --metadata, and say what to compare with --design")

// applyDesign is loadDesign for a study that is already read. It changes s in place.
func (c *console) applyDesign(s *study.Study, spec design.Spec) (*design.Design, error) {
	if s.Metadata == nil {
		return nil, errNoSheet
	}
	unmatched := s.LeftOut
	c.tell(leftOutNotes(unmatched)...)
	d, err := design.ApplyInPlace(s, spec)
	if err != nil {
		return nil, err
	}
	c.tell(leftOutNotes(s.LeftOut[len(unmatched):])...)
	c.tell(d.Notes...)
	for _, finding := range d.Findings {
		c.tell(finding.Note)
	}
	return d, nil
}

// leftOutNotes names every sample, in one caveat for each reason.
func leftOutNotes(leftOut []study.Exclusion) (notes []note.Note) {
	var reasons []string
	names := map[string][]string{}
	for _, e := range leftOut {
		if names[e.Reason] == nil {
			reasons = append(reasons, e.Reason)
		}
		name := e.Sample
		if e.NearMiss != "" {
			name += " (the other file has " + e.NearMiss + ")"
		}
		names[e.Reason] = append(names[e.Reason], name)
	}
	for _, reason := range reasons {
		notes = append(notes, note.Caveatf("Left out %s (%s): %s", plural(len(names[reason]), "sample"), reason, strings.Join(names[reason], ", ")))
	}
	return notes
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
