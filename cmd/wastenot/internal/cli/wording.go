package cli

import (
	"fmt"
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

// tell passes on the library's notes. --quiet hides only those that leave the result's meaning as it is.
func (c *console) tell(notes ...note.Note) {
	for _, n := range notes {
		switch text := n.Word(asFlag); {
		case n.Weight == note.Remark && c.quiet:
		case c.caller != nil:
			c.caller.Tell(n)
		case n.Weight == note.Warning:
			fmt.Fprintln(c.stderr, "Warning:", text)
		default:
			fmt.Fprintln(c.stderr, text)
		}
	}
}

// refuse says why the command failed. The advice is for a person at a terminal.
func (c *console) refuse(err error, advice string) {
	if c.caller != nil {
		c.caller.Refuse(err)
	} else {
		fmt.Fprintf(c.stderr, "wastenot: %s\n%s", note.WordError(err, asFlag), advice)
	}
}
