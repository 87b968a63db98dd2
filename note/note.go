// Package note carries what the library has to tell a user: remarks in results,
// and errors that suggest a cure. The library names an [Option] by its meaning and
// a front end spells it, so the same message serves a command line and a Go program.
package note

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Weight says how much a reader needs a note.
type Weight uint8

// The weights, lightest first.
const (
	Remark  Weight = iota // how something was read or chosen; a quiet front end may hide it
	Caveat                // changes what the result means, as a sample left out does; never hidden
	Warning               // the result may mislead; never hidden
)

func (w Weight) String() string { return [...]string{"remark", "caveat", "warning"}[min(w, Warning)] }

// Note is one message in a result.
type Note struct {
	Weight Weight
	Message
	LeftOut []string // the samples, if it says that some were left out
	Done    string   // a sentence for the methods of a paper, if it tells of something that was done
}

// Remarkf returns a Remark. Arguments of type Option and Setting are kept for the front end to spell.
func Remarkf(format string, args ...any) Note {
	return Note{Weight: Remark, Message: compose(format, args)}
}

// Caveatf is Remarkf for a Caveat.
func Caveatf(format string, args ...any) Note {
	return Note{Weight: Caveat, Message: compose(format, args)}
}

// Warningf is Remarkf for a Warning.
func Warningf(format string, args ...any) Note {
	return Note{Weight: Warning, Message: compose(format, args)}
}

// LeavingOut returns the note as one which says that these samples were left out.
func (n Note) LeavingOut(samples ...string) Note {
	n.LeftOut = samples
	return n
}

// Doing returns the note with its sentence for the methods, which names no ID, file or option.
func (n Note) Doing(format string, args ...any) Note {
	n.Done = fmt.Sprintf(format, args...)
	return n
}

// Message is text with settings in it. Settings[k] stands between Text[k] and Text[k+1].
type Message struct {
	Text     []string
	Settings []Setting
}

// Messagef returns a Message, to be an argument of a note or of an error.
func Messagef(format string, args ...any) Message { return compose(format, args) }

// Speller writes a setting as one front end's users would type it.
type Speller func(Setting) string

// Word returns the message with its settings spelled by spell.
func (m Message) Word(spell Speller) string {
	var b strings.Builder
	for k, text := range m.Text {
		b.WriteString(text)
		if k < len(m.Settings) {
			b.WriteString(spell(m.Settings[k]))
		}
	}
	return b.String()
}

// String words the message for no front end in particular.
func (m Message) String() string { return m.Word(Setting.String) }

// slot stands for a setting while the other arguments are formatted. It is random so
// that no text from a user's file can pass for it.
var slot = rand.Text()

func compose(format string, args []any) Message {
	args, settings := withSlots(args)
	return split(fmt.Sprintf(format, args...), settings)
}

// withSlots replaces each setting among args, or inside a Message there, by a numbered slot.
func withSlots(args []any) (replaced []any, settings []Setting) {
	reserve := func(s Setting) string {
		settings = append(settings, s)
		return slot + strconv.Itoa(len(settings)-1) + slot
	}
	replaced = slices.Clone(args)
	for k, arg := range args {
		switch arg := arg.(type) {
		case Option:
			replaced[k] = reserve(Setting{Option: arg})
		case Setting:
			replaced[k] = reserve(arg)
		case Message:
			replaced[k] = arg.Word(reserve)
		}
	}
	return replaced, settings
}

func split(text string, settings []Setting) (m Message) {
	for k, part := range strings.Split(text, slot) {
		if k%2 == 0 {
			m.Text = append(m.Text, part)
		} else if index, err := strconv.Atoi(part); err == nil {
			m.Settings = append(m.Settings, settings[index])
		}
	}
	return m
}

// Distinct returns the notes without those that repeat an earlier one.
func Distinct(notes []Note) []Note {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(notes), func(n Note) bool {
		repeated := seen[n.String()]
		seen[n.String()] = true
		return repeated
	})
}

// Words returns the text of each note, with its settings spelled by spell.
func Words(notes []Note, spell Speller) (texts []string) {
	for _, n := range notes {
		texts = append(texts, n.Word(spell))
	}
	return texts
}

// Text returns the notes one to a line, worded for no front end in particular.
func Text(notes []Note) string { return strings.Join(Words(notes, Setting.String), "\n") }
