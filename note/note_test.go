package note_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/wastenot-bio/wastenot/note"
)

const subject note.Option = "subject"

func asFlag(s note.Setting) string { return "--" + string(s.Option) + " " + s.Value }

func Example() {
	n := note.Warningf("Each mouse gave %d samples: give %v.", 8, subject.Is("mouse"))
	fmt.Println(n)
	fmt.Println(n.Word(asFlag))
	// Output:
	// Each mouse gave 8 samples: give the option "subject" = mouse.
	// Each mouse gave 8 samples: give --subject mouse.
}

func TestSettingsKeepTheirPlacesAndUsersTextStaysText(t *testing.T) {
	inner := note.Messagef("or %v", subject.Is("c"))
	n := note.Remarkf("%[3]s %[2]v %[1]v %[4]v", subject.Is("a"), subject.Is("b"), `%v the option "subject"`, inner)
	if got, want := n.Word(asFlag), `%v the option "subject" --subject b --subject a or --subject c`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorsAreWordedThroughAnyWrapping(t *testing.T) {
	inner := note.Errorf("%w: give %v", io.EOF, subject.Is("a"))
	err := errors.Join(errors.New("first"), note.Errorf("%w, or %v", fmt.Errorf("file: %w", inner), subject.Is("b")))
	if got, want := note.WordError(err, asFlag), "first\nfile: EOF: give --subject a, or --subject b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is lost")
	}
}
