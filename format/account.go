package format

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// account records how one file was read.
type account struct {
	File
	notes []string
}

// decide records a choice, for those who ask how the file was read.
func (a *account) decide(format string, args ...any) {
	a.Decisions = append(a.Decisions, fmt.Sprintf(format, args...))
}

// tell records something that every user should hear of.
func (a *account) tell(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

// notesOf gives each note once, after the names of the files it concerns.
func notesOf(accounts []*account) []note.Note {
	var notes []string
	files := map[string][]string{}
	for _, a := range accounts {
		for _, text := range a.notes {
			if files[text] == nil {
				notes = append(notes, text)
			}
			files[text] = append(files[text], a.Name)
		}
	}
	var said []note.Note
	for _, text := range notes {
		names := files[text][0]
		if others := len(files[text]) - 1; others > 0 {
			names += " and " + plural(others, "other file")
		}
		said = append(said, note.Remarkf("%s: %s.", names, text))
	}
	return said
}

// lineError is a fault on one line of a file.
type lineError struct {
	line int
	text string
}

func (e *lineError) Error() string { return e.text }

func atLine(line int, format string, args ...any) error {
	return &lineError{line, fmt.Sprintf(format, args...)}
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
	const shown = 8
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
