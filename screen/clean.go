// Package screen catches what went wrong in the lab. [Clean] removes reagent contaminants,
// by blanks or by DNA concentrations, and [Suspects] names samples that seem to be
// swapped, repeated or foreign. docs/screening.md gives the methods and their limits.
package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Controls says what a study has to find contaminants by. The command line makes its flags from the tags.
type Controls struct {
	Blanks        []Blanks `placeholder:"COLUMN=VALUE" sep:"none" help:"The negative controls, by which contaminants are removed; or none. Repeatable."`
	Concentration string   `placeholder:"COLUMN" help:"Column of DNA concentrations, by which contaminants are removed, with blanks or without."`
	Kit           string   `placeholder:"COLUMN" help:"Column of the kits or runs that have their own blanks."`
}

// Blanks chooses negative controls, as a condition chooses samples.
type Blanks study.Condition

// NoBlanks says that no sample is to be taken for a blank, whatever it is called.
var NoBlanks = Blanks{}

// UnmarshalText reads a condition, or "none" for NoBlanks.
func (b *Blanks) UnmarshalText(text []byte) error {
	if *b = NoBlanks; strings.EqualFold(strings.TrimSpace(string(text)), "none") {
		return nil
	}
	return (*study.Condition)(b).UnmarshalText(text)
}

// The options that this package's messages mention.
const (
	optBlanks        note.Option = "blanks"
	optConcentration note.Option = "concentration"
	optKit           note.Option = "kit"
	optMetadata      note.Option = "metadata"
	optWhere         note.Option = "where"
)

// Given reports whether there is anything to clean by.
func (c Controls) Given() bool {
	return c.Concentration != "" || slices.ContainsFunc(c.Blanks, func(b Blanks) bool { return b != NoBlanks })
}

// IsBlank is the reason for which a blank is left out.
const IsBlank = "negative control"

// Clean returns the chosen part of a study without its contaminants and blanks, and the evidence.
// Every sample and blank gives evidence, chosen or not, so that all parts of a study lose the
// same features. If no controls are given, the study is only prepared, and the evidence says
// whether it seems to have blanks. Threads may be 0, for all cores.
func Clean(ctx context.Context, s *study.Study, controls Controls, choice study.Selection, threads int) (*study.Study, *Evidence, error) {
	switch {
	case len(controls.Blanks) > 1 && slices.Contains(controls.Blanks, NoBlanks):
		return nil, nil, note.Errorf("%v contradicts the other %v", optBlanks.Is("none"), optBlanks)
	case !controls.Given() && controls.Kit != "":
		return nil, nil, note.Errorf("%v says which blanks belong to which samples; name the blanks with %v", optKit, optBlanks)
	case !controls.Given():
		e := new(Evidence)
		if controls.Blanks == nil {
			e.noticeBlanks(s)
		}
		prepared, err := s.Prepare(choice)
		return prepared, e, err
	}
	s, err := s.Prepare(study.Selection{}) // fixes the resolution of proportions while all features show it
	if err != nil {
		return nil, nil, err
	}
	e, err := weigh(ctx, s, controls, threads)
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(e.Features, func(f Feature) bool { return f.Verdict != Contaminant && f.InSamples > 0 }) {
		return nil, nil, errors.New("every feature of the samples looks like a contaminant, so none is left")
	}
	e.Summary = e.summarise()
	s = s.Excluding(func(i int) bool { return e.Features[i].Verdict == Contaminant }, e.Summary)
	// A condition may name the blanks' own value, so it is applied while they are there.
	if s, err = s.Prepare(study.Selection{Where: choice.Where}); err != nil {
		return nil, nil, err
	}
	chosen := setOf(s.Counts().Samples())
	e.Samples = slices.DeleteFunc(e.Samples, func(sample Sample) bool { return !sample.Blank && !chosen[sample.ID] })
	var blanks []study.Exclusion
	for _, sample := range e.Samples {
		if sample.Blank && chosen[sample.ID] {
			blanks = append(blanks, study.Exclusion{Sample: sample.ID, Reason: IsBlank})
		}
	}
	if len(blanks) == len(s.Counts().Samples()) {
		return nil, nil, fmt.Errorf("only blanks have %s, and they are left out", s.History().Subset())
	}
	choice.Where = nil
	if s, err = s.Without(blanks).Prepare(choice); err != nil {
		return nil, nil, err
	}
	e.warnOfReagent(s)
	return s, e, nil
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
