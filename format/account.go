package format

import (
	"context"
	"errors"
	"fmt"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// account records how one file was read.
type account struct {
	File
	notes []note.Note
}

// decide records a choice, for those who ask how the file was read.
func (a *account) decide(format string, args ...any) {
	a.Decisions = append(a.Decisions, fmt.Sprintf(format, args...))
}

// tell records something that users should hear of.
func (a *account) tell(format string, args ...any) {
	a.notes = append(a.notes, note.Remarkf(format, args...))
}

// caveat records something that changes what a result means.
func (a *account) caveat(format string, args ...any) {
	a.notes = append(a.notes, note.Caveatf(format, args...))
}

// doing gives the last note its sentence for the methods.
func (a *account) doing(sentence string) {
	last := &a.notes[len(a.notes)-1]
	*last = last.Doing("%s", sentence)
}

// notesOf gives each note once, after the names of the files it concerns.
func notesOf(accounts []*account) []note.Note {
	var notes []note.Note
	files := map[string][]string{}
	for _, a := range accounts {
		for _, n := range a.notes {
			if files[n.String()] == nil {
				notes = append(notes, n)
			}
			files[n.String()] = append(files[n.String()], a.Name)
		}
	}
	for k, n := range notes {
		names := files[n.String()][0]
		if others := len(files[n.String()]) - 1; others > 0 {
			names += " and " + phrase.Count(others, "other file")
		}
		notes[k].Message = note.Messagef("%s: %v.", names, n.Message)
	}
	return notes
}

// lineError is a fault on one line of a file.
type lineError struct {
	line int
	error
}

func (e *lineError) Unwrap() error { return e.error }

func atLine(line int, format string, args ...any) error {
	return &lineError{line, note.Errorf(format, args...)}
}

// located puts the file's name, and the line if there is one, before an error.
func located(name string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	if e, ok := errors.AsType[*lineError](err); ok && e.line > 0 {
		return fmt.Errorf("%s, line %d: %w", shownName(name), e.line, err)
	}
	return fmt.Errorf("%s: %w", shownName(name), err)
}

func shownName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// some quotes the first few names for a message.
func some(names []string) string {
	return phrase.Quoted(names, 8)
}
