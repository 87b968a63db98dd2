// Package caller talks to the R or Python package that started the program. The
// package names a file in its scratch folder, which then gets all that a person
// would read on standard error, as one JSON message to a line.
package caller

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/wastenot-bio/wastenot/note"
)

// The environment variables that a package sets.
const (
	notesVariable    = "WASTENOT_NOTES"
	languageVariable = "WASTENOT_CALLER" // "r" or "python"
)

// Caller is the package. Its methods drop errors in writing, as a write to standard error does.
type Caller struct {
	file    *os.File
	speller speller
	mutex   sync.Mutex // an interrupted command is not waited for, and may still print
	printed strings.Builder
}

// Story is what a result carries besides its table. A part that is sent again replaces the earlier one.
type Story struct {
	Summary  string            `json:"summary,omitempty"`
	Methods  string            `json:"methods,omitempty"`
	Baseline string            `json:"baseline,omitempty"`
	Distance string            `json:"distance,omitempty"`
	FDR      float64           `json:"fdr,omitempty"`
	Ranks    []string          `json:"ranks,omitempty"`  // the headings of the columns of ranks
	Labels   map[string]string `json:"labels,omitempty"` // of the hits that are not called by their ID
}

type message struct {
	Kind    string   `json:"kind"` // a note.Weight, "error" or "story"
	Text    string   `json:"text,omitempty"`
	LeftOut []string `json:"left_out,omitempty"`
	Story   *Story   `json:"story,omitempty"`
}

// Open returns nil if no package started the program. flags says of every flag, by its name without dashes, whether it takes a value.
func Open(flags func() map[string]bool) (*Caller, error) {
	path := os.Getenv(notesVariable)
	if path == "" {
		return nil, nil //nolint:nilnil // a shell is no error
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &Caller{file: file, speller: speller{os.Getenv(languageVariable) == "python", flags()}}, nil
}

// Close sends the summary.
func (c *Caller) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.Send(Story{Summary: strings.TrimSpace(c.reword(c.printed.String()))})
	return c.file.Close()
}

// Write adds to the summary.
func (c *Caller) Write(text []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.printed.Write(text)
}

// Tell sends a note.
func (c *Caller) Tell(n note.Note) {
	c.send(message{Kind: n.Weight.String(), Text: c.reword(n.Word(c.speller.setting)), LeftOut: n.LeftOut})
}

// Refuse says why the command failed.
func (c *Caller) Refuse(err error) {
	c.send(message{Kind: "error", Text: c.reword(note.WordError(err, c.speller.setting))})
}

// Send sends the parts of s that are set.
func (c *Caller) Send(s Story) { c.send(message{Kind: "story", Story: &s}) }

// Attached is the folder in which the package looks for further tables.
func (c *Caller) Attached() string { return c.scratch() + "attached" }

func (c *Caller) send(m message) { _ = json.NewEncoder(c.file).Encode(m) }

// scratch ends in a separator.
func (c *Caller) scratch() string {
	folder, _ := filepath.Split(c.file.Name())
	return folder
}

// reword names an object's scratch file as the argument that it came from, and flags as arguments.
func (c *Caller) reword(text string) string {
	return c.speller.flagsIn(strings.ReplaceAll(text, c.scratch(), ""))
}
