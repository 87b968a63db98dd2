package note

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Error is an error whose cure may name settings.
type Error struct {
	Message
	cause error
}

// Errorf is fmt.Errorf with one %w at most, for a message with an Option or a Setting among its arguments.
func Errorf(format string, args ...any) error {
	args, settings := withSlots(args)
	err := fmt.Errorf(format, args...)
	return &Error{split(err.Error(), settings), errors.Unwrap(err)}
}

func (e *Error) Error() string { return e.String() }

// Unwrap returns the argument of %w.
func (e *Error) Unwrap() error { return e.cause }

// MessageOf returns the text of err with its settings, to be an argument of a note.
func MessageOf(err error) Message {
	var settings []Setting
	text := WordError(err, func(s Setting) string {
		settings = append(settings, s)
		return slot + strconv.Itoa(len(settings)-1) + slot
	})
	return split(text, settings)
}

// WordError returns the text of err, with the settings of every Error that it wraps spelled by spell.
func WordError(err error, spell Speller) string {
	text := err.Error()
	for pending := []error{err}; len(pending) > 0; pending = pending[1:] {
		if e, ours := pending[0].(*Error); ours { //nolint:errorlint // this loop is the unwrapping
			text = strings.Replace(text, e.String(), e.Word(spell), 1)
		}
		switch e := pending[0].(type) { //nolint:errorlint // as above
		case interface{ Unwrap() error }:
			pending = append(pending, e.Unwrap())
		case interface{ Unwrap() []error }:
			pending = append(pending, e.Unwrap()...)
		}
	}
	return text
}
