package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// asFlag spells a setting of the library as it is typed in a shell.
func asFlag(s note.Setting) string {
	flag := "--" + strings.ReplaceAll(string(s.Option), " ", "-")
	switch {
	case s.Value == "":
		return flag
	case strings.ContainsAny(s.Value, " \t\n'\"`$&|;<>()*?[]{}!#~\\"):
		return flag + " '" + strings.ReplaceAll(s.Value, "'", `'\''`) + "'"
	}
	return flag + " " + s.Value
}

// notesVariable is the environment variable by which the R and Python packages name a file. That
// file then gets the notes and the error in place of standard error, as one message to a line.
const notesVariable = "WASTENOT_NOTES"

// message is a note or an error as data.
type message struct {
	Kind    string   `json:"kind"` // a note.Weight, or "error"
	Text    string   `json:"text"`
	LeftOut []string `json:"left_out,omitempty"`
}

// writeTo drops its error, as a write to standard error does.
func (m message) writeTo(w io.Writer) { _ = json.NewEncoder(w).Encode(m) }

// tell passes on the library's notes. --quiet hides only those that leave the result's meaning as it is.
func (c *console) tell(notes ...note.Note) {
	for _, n := range notes {
		switch text := n.Word(asFlag); {
		case n.Weight == note.Remark && c.quiet:
		case c.notes != nil:
			message{n.Weight.String(), text, n.LeftOut}.writeTo(c.notes)
		case n.Weight == note.Warning:
			fmt.Fprintln(c.stderr, "Warning:", text)
		default:
			fmt.Fprintln(c.stderr, text)
		}
	}
}

// refuse says why the command failed. The advice is for a person at a terminal.
func (c *console) refuse(err error, advice string) {
	if text := note.WordError(err, asFlag); c.notes != nil {
		message{Kind: "error", Text: text}.writeTo(c.notes)
	} else {
		fmt.Fprintf(c.stderr, "wastenot: %s\n%s", text, advice)
	}
}
