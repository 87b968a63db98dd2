package cli

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
)

// Commands embed these structs, so that a flag means the same everywhere.

const defaultSeed = 1

type seedFlag struct {
	Seed uint64 `default:"${seed}" placeholder:"N" help:"Seed of all random draws (default: ${seed})."`
}

type outFileFlag struct {
	Out outFile `short:"o" placeholder:"FILE" help:"Where to write (default: standard output). The suffix sets the format, as in .csv or .tsv.gz."`
}

type outFolderFlag struct {
	Out outFolder `short:"o" required:"" placeholder:"DIR" help:"The folder to write to; it is made if need be."`
}

// outFile is the path of an output file; empty or "-" is standard output.
type outFile string

// Validate finds a path that cannot be written before any work is spent.
func (f outFile) Validate() error {
	if info, err := os.Stat(string(f)); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name a file", f)
	}
	folder := filepath.Dir(string(f))
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", folder)
	}
	return nil
}

// checkTable refuses a suffix that a result table cannot have, before any work is spent.
func (f outFile) checkTable() error {
	if err := format.CheckTableName(string(f)); err != nil {
		return usageError{err}
	}
	return nil
}

// outFolder is the path of a folder of output files.
type outFolder string

// Validate finds a path that cannot be written before any work is spent.
func (f outFolder) Validate() error {
	if info, err := os.Stat(string(f)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: name a folder", f)
	}
	return nil
}

type designFlags struct {
	Design    string       `group:"Design" placeholder:"FORMULA" help:"R-style formula of metadata columns, such as '~ batch + group'."`
	Terms     []string     `name:"term" group:"Design" sep:"none" placeholder:"TERM" help:"The term to test (default: the formula's last). For diff and report it is repeatable, or all."`
	At        []levelOrder `group:"Design" sep:"none" placeholder:"COLUMN=A,B,..." help:"Where to measure a term that is in an interaction, such as month=3,12. Repeatable."`
	Reference []reference  `group:"Design" sep:"none" placeholder:"COLUMN=LEVEL" help:"The level that others are compared with (default: the first). Repeatable."`
	Levels    []levelOrder `group:"Design" sep:"none" placeholder:"COLUMN=A,B,..." help:"The order of a column's levels (default: sorted). Repeatable."`
	Subjects  []string     `name:"subject" group:"Design" sep:"none" placeholder:"COLUMN" help:"Column that groups samples which are not independent: a patient, a mouse, a cage. Also A:B, or none. Repeat it for mice in cages."`
	Cohort    string       `group:"Design" placeholder:"COLUMN" help:"Column that names separate studies. Each is tested alone, and the results are pooled."`
	Contrast  []string     `group:"Design" sep:"none" placeholder:"SUM" help:"A comparison of the tested levels, such as '(A + B)/2 - C'. Repeatable."`
	AllPairs  bool         `group:"Design" help:"Compare every pair of levels, not only each with the reference."`

	KeepExtremes bool `group:"Design" help:"Keep samples with a number far from all others, which are otherwise left out as slips or codes such as 999."`
}

// levelOrder is COLUMN=A,B,... A level with a comma stands in double quotes.
type levelOrder design.LevelOrder

func (o *levelOrder) UnmarshalText(text []byte) error {
	column, levels, _ := strings.Cut(string(text), "=")
	reader := csv.NewReader(strings.NewReader(levels))
	reader.TrimLeadingSpace = true
	var err error
	o.Column = strings.Trim(column, " `")
	if o.Levels, err = reader.Read(); err != nil || o.Column == "" {
		return fmt.Errorf("%q should be COLUMN=A,B,..., such as stage=low,medium,high", text)
	}
	return nil
}

// reference is one COLUMN=LEVEL pair.
type reference struct{ column, level string }

// UnmarshalText splits at the first "=", so a level such as ">=65" keeps its own.
func (r *reference) UnmarshalText(text []byte) error {
	column, level, _ := strings.Cut(string(text), "=")
	r.column, r.level = strings.Trim(column, " `"), strings.TrimSpace(level)
	if r.column == "" || r.level == "" {
		return fmt.Errorf("%q should be COLUMN=LEVEL, such as group=control", text)
	}
	return nil
}

func (f *designFlags) given() bool {
	return f.Design != "" || f.Cohort != "" || f.AllPairs || len(f.Terms)+len(f.At)+len(f.Reference)+len(f.Levels)+len(f.Subjects)+len(f.Contrast) > 0
}

// query is what the flags ask of the model, for the first term that they name.
func (f *designFlags) query() design.Query {
	query := design.Query{Contrasts: f.Contrast, AllPairs: f.AllPairs}
	if len(f.Terms) > 0 {
		query.Term = f.Terms[0]
	}
	for _, at := range f.At {
		query.At = append(query.At, design.At{Column: at.Column, Values: at.Levels})
	}
	return query
}

// single is spec for a command that answers one question.
func (f *designFlags) single() (design.Spec, error) {
	if len(f.Terms) > 1 || slices.Contains(f.Terms, design.AllTerms) {
		return design.Spec{}, usageErrorf("this command takes one --term; diff and report take several, or all")
	}
	return f.spec()
}

// spec is the model that the flags describe.
func (f *designFlags) spec() (design.Spec, error) {
	spec := design.Spec{Formula: f.Design, Cohort: f.Cohort, References: map[string]string{}, KeepExtremes: f.KeepExtremes}
	if strings.TrimSpace(f.Design) == "" {
		return spec, usageErrorf("say what to compare with --design, as in --design '~ group'")
	}
	if len(f.Subjects) > 0 {
		spec.Subject, spec.OtherSubjects = f.Subjects[0], f.Subjects[1:]
	}
	for _, order := range f.Levels {
		spec.Levels = append(spec.Levels, design.LevelOrder(order))
	}
	for _, r := range f.Reference {
		if earlier, given := spec.References[r.column]; given && earlier != r.level {
			return spec, usageErrorf("--reference gives %s two reference levels, %s and %s", r.column, earlier, r.level)
		}
		spec.References[r.column] = r.level
	}
	return spec, nil
}
