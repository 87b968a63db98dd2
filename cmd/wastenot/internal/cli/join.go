package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// joinFlags make convert join separate studies.
type joinFlags struct {
	Study       []studyFiles `group:"Joining studies" sep:"none" placeholder:"NAME=SHEET" help:"Name the tables first, and then one of these for each, in their order: the study's name and its sample sheet, or NAME=SHEET,TAXONOMY."`
	Cohort      string       `group:"Joining studies" placeholder:"COLUMN" help:"The new column that names each sample's study (default: cohort)."`
	OutMetadata outFile      `group:"Joining studies" placeholder:"FILE" help:"Where to write the joined sample sheet, as .tsv or .csv."`
}

// studyFiles are what one of the tables has for itself. Where a file is not named, the common flag holds.
type studyFiles struct{ name, sheet, taxonomy string }

func (f *studyFiles) UnmarshalText(text []byte) error {
	name, files, _ := strings.Cut(string(text), "=")
	if f.name, f.sheet = strings.TrimSpace(name), files; !isFile(files) {
		f.sheet, f.taxonomy, _ = strings.Cut(files, ",")
	}
	if f.name == "" || files == "" && isFile(name) {
		return fmt.Errorf("%q should be NAME=SHEET, such as Zeller=zeller-samples.tsv", text)
	}
	return nil
}

func (f *joinFlags) given() bool { return f.Study != nil || f.Cohort != "" || f.OutMetadata != "" }

func (c *convertCmd) checkJoin() error {
	switch sheet := string(c.Join.OutMetadata); {
	case len(c.Join.Study) != len(c.Tables) || len(c.Tables) < 2:
		return usageErrorf("to join studies, give two tables or more, and --study NAME=SHEET for each in their order: there are %d and %d", len(c.Tables), len(c.Join.Study))
	case sheet == "" && (c.KeepColumns == nil || !format.HoldsSheet(string(c.Out))):
		return usageErrorf("say where to write the joined sample sheet, with --out-metadata; or give --keep-columns and an --out that holds a sheet, such as .biom")
	case c.Out == "" || c.Out == "-" || isStream(string(c.Out)) || sheet == "-" || isStream(sheet) || filepath.Clean(sheet) == filepath.Clean(string(c.Out)):
		return usageErrorf("to join studies, give --out and any --out-metadata a file each")
	}
	return nil
}

// join reads each table with its own sheet, and writes them as one study.
func (c *convertCmd) join(ctx context.Context, con *console) error {
	if err := c.checkJoin(); err != nil {
		return err
	}
	var cohorts []study.Cohort
	for k, files := range c.Join.Study {
		request := c.Reading
		request.Metadata, request.Taxonomy, request.MinPrevalence = cmp.Or(files.sheet, request.Metadata), cmp.Or(files.taxonomy, request.Taxonomy), c.MinPrevalence
		loaded, err := load(ctx, request, con.threads, c.Tables[k])
		if err != nil {
			return fmt.Errorf("study %s: %w", files.name, err)
		}
		con.tell(loaded.Notes...)
		con.tell(leftOutNotes(loaded.Study.LeftOut())...)
		cohorts = append(cohorts, study.Cohort{Name: files.name, Study: loaded.Study})
	}
	column := cmp.Or(c.Join.Cohort, "cohort")
	whole, notes, err := study.Stack(column, cohorts)
	if err != nil {
		return err
	}
	narrowed, err := c.narrow(whole, design.Spec{}, column)
	if err != nil {
		return err
	}
	if c.KeepColumns != nil {
		whole = narrowed
	}
	defer con.drafts.discard()
	err = con.writeDraft(string(c.Out), con.matrixFile(ctx, string(c.Out), format.StudyMatrix(narrowed)).write)
	if sheet := string(c.Join.OutMetadata); err == nil && sheet != "" {
		err = con.writeDraft(sheet, func(w io.Writer) error { return format.WriteMetadata(w, sheet, whole.Metadata()) })
	}
	if err == nil {
		err = con.drafts.publish()
	}
	if err == nil {
		con.tell(notes...)
		con.sayWritten(whole.Counts())
	}
	return err
}

// sayWritten tells what convert wrote.
func (c *console) sayWritten(counts *study.Counts) {
	if counts.Kind() == study.Proportions {
		if kind, _, _ := counts.Values().Recognise(); kind != study.Proportions {
			c.tell(note.Caveatf("These values do not show by themselves that they are proportions: give --values proportions when you read the new file."))
		}
	}
	c.notef("Wrote %s in %s.", phrase.Count(len(counts.Features()), "feature"), phrase.Count(len(counts.Samples()), "sample"))
}
