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

// tell prints the library's notes. --quiet hides only those that leave the result's meaning as it is.
func (c *console) tell(notes ...note.Note) {
	for _, n := range notes {
		switch {
		case n.Weight == note.Warning:
			fmt.Fprintln(c.stderr, "Warning:", n.Word(asFlag))
		case n.Weight == note.Caveat || !c.quiet:
			fmt.Fprintln(c.stderr, n.Word(asFlag))
		}
	}
}
