package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

// Request names the files of a study and says how to read them. Only Tables is required.
// The command line makes its flags from the tags.
type Request struct {
	Tables   []string `kong:"-"` // tables, or folders of a file for each sample; several are merged by feature ID
	Metadata string   `placeholder:"FILE" help:"Sample sheet, joined to the table by sample ID. A BIOM table may carry its own."`
	Taxonomy string   `placeholder:"FILE" help:"Taxonomy of the features, if the table has none."`

	study.Selection
	screen.Controls

	Values     *study.Kind `placeholder:"KIND" help:"What the values are, if they are misread: counts, estimated_counts or proportions."`
	Tx2Gene    string      `placeholder:"FILE" name:"tx2gene" help:"Add up transcripts into length-scaled gene counts, by this GTF or table."`
	Lengths    string      `placeholder:"FILE|none" help:"Scale gene counts by this matrix of lengths, as nf-core/rnaseq writes it. With none, never scale: for 3' tags and long reads."`
	Missing    Words       `placeholder:"WORD" help:"The sheet's words for a missing value, in place of NA, null, - and the like."`
	IDColumn   string      `placeholder:"COLUMN" name:"id-column" help:"The sheet's column of sample IDs, if several fit."`
	Sheets     []string    `placeholder:"NAME" name:"sheet" sep:"none" help:"Worksheet to read in place of the first. Give it twice for counts, then metadata."`
	Label      string      `placeholder:"LABEL" name:"mothur-label" help:"Label to read from a mothur shared file that has several."`
	STARColumn string      `placeholder:"STRAND" name:"star-column" enum:",unstranded,forward,reverse" default:"" help:"Column of STAR's gene counts: unstranded (the default), forward or reverse."`
	SamplesIn  string      `placeholder:"rows|columns" enum:",rows,columns" default:"" help:"Where a text table has its samples, if neither metadata nor the format tells."`

	// Converting says that the table is read to be written again. One that wastenot could have written then
	// keeps its rows that are no taxon or function, which an analysis leaves out.
	Converting bool `kong:"-"`

	// Scratch, unless it is nil, keeps the values of a large text table that has its samples in columns.
	Scratch *study.Scratch `kong:"-"`

	Threads int       `kong:"-"` // 0 means all cores
	Stdin   io.Reader `kong:"-"` // read for the name "-"
	FS      fs.FS     `kong:"-"` // where files are opened; nil means the operating system
}

// Words is a list in which nil, for the usual words, differs from the empty text, for none.
type Words []string

// UnmarshalText splits the text at commas.
func (w *Words) UnmarshalText(text []byte) error {
	*w = strings.Split(string(text), ",")
	return nil
}

const (
	optValues      note.Option = "values"
	optTx2Gene     note.Option = "tx2gene"
	optLengths     note.Option = "lengths"
	optMissing     note.Option = "missing"
	optIDColumn    note.Option = "id column"
	optSheet       note.Option = "sheet"
	optMothurLabel note.Option = "mothur label"
	optSTARColumn  note.Option = "star column"
	optSamplesIn   note.Option = "samples in"
)

// Loaded is a study together with an account of how it was read.
type Loaded struct {
	Study       *study.Study
	Carried     *study.Metadata // the sample metadata inside the table's own file, also if Request.Metadata took its place; nil without any
	Description Description
	Screening   *screen.Evidence // on contaminants
	Notes       []note.Note      // what every user should be told; samples left out are in Study.LeftOut
}

// Description says what was read and how.
type Description struct {
	Files  []File     `json:"files"`
	Values study.Kind `json:"values"`
	// The size of the count table as read, before any sample or feature was
	// left out or collapsed.
	Features   int     `json:"features"`
	Samples    int     `json:"samples"`
	TotalCount float64 `json:"total_count"` // the sum of all values, which for proportions is no number of reads
}

// File describes one input file.
type File struct {
	Name      string   `json:"name"`
	Role      string   `json:"role"`                 // "counts", "metadata", "taxonomy", "tx2gene" or "lengths"
	Format    string   `json:"format"`               // such as "BIOM 2.1 in a QIIME 2 artifact"
	SamplesIn string   `json:"samples_in,omitempty"` // "rows" or "columns", for counts
	Decisions []string `json:"decisions,omitempty"`  // every choice made in reading it
}

// Load reads the files of a study and joins them by ID.
func Load(ctx context.Context, request Request) (*Loaded, error) {
	l := &loader{Request: request}
	if err := l.check(); err != nil {
		return nil, err
	}
	s, err := l.load(ctx)
	// A misspelt sheet makes the wrong one be read, and explains any other error.
	if unknown := l.unknownSheet(err == nil); unknown != nil {
		return nil, unknown
	}
	if err != nil {
		return nil, err
	}
	l.result.Study = s
	var notes []note.Note
	for _, accounts := range l.accounts {
		for _, a := range accounts {
			l.result.Description.Files = append(l.result.Description.Files, a.File)
		}
		notes = append(notes, notesOf(accounts)...)
	}
	l.result.Notes = append(notes, l.result.Notes...)
	return &l.result, nil
}

type loader struct {
	Request
	result     Loaded
	accounts   [len(roleNames)][]*account
	samples    *sheet // nil without metadata
	sheetsSeen []string
}

func (l *loader) load(ctx context.Context) (*study.Study, error) {
	var err error
	if l.Metadata != "" {
		if l.samples, err = l.readSheet(ctx, l.Metadata, metadata); err != nil {
			return nil, err
		}
	}
	t, err := l.readTables(ctx)
	if err != nil {
		return nil, err
	}
	if t.atRank && l.SeveralRanks() {
		return nil, located(t.Name, errors.New("it has no lineages, so its ranks can be tested only one at a time; run taxpasta with --add-lineage --add-rank-lineage"))
	}
	c, err := l.settleValues(t)
	if err != nil {
		return nil, located(t.Name, err)
	}
	d := &l.result.Description
	d.Values, d.Features, d.Samples = c.Kind(), len(c.Features()), len(c.Samples())
	lineages := parseLineages(t.lineages)
	if l.Taxonomy != "" {
		if lineages, err = l.readTaxonomy(ctx, c.Features()); err != nil {
			return nil, err
		}
	}
	ids := c.Samples() // c is not used after the join, so that its rows can go as they are copied
	s, err := l.join(c, cmp.Or(l.samples, t.sheet))
	if err != nil {
		return nil, err
	}
	if l.result.Carried = s.Metadata(); l.samples != nil {
		l.result.Carried = nil
		if t.sheet != nil {
			if l.result.Carried, err = t.sheet.metadata(ids, "", l.Missing); err != nil {
				return nil, located(t.Name, err)
			}
		}
	}
	if !slices.ContainsFunc(t.names, isFilled) {
		t.names = nil
	}
	if s, err = s.Annotated(lineages, t.names); err != nil {
		return nil, err
	}
	switch {
	case t.atRank:
		l.Rank = ""
	case l.Rank == "" && t.hasRemainders:
		l.Rank = lowestRank(lineages)
	case strings.EqualFold(l.Rank, study.AllRanks) && t.hasRemainders:
		l.Rank += "," + lowestRank(lineages)
	}
	if s, l.result.Screening, err = screen.Clean(ctx, s, l.Controls, l.Selection, l.Threads); err != nil {
		return nil, err
	}
	l.result.Notes = slices.Concat(l.result.Notes, s.History().Notes(), l.result.Screening.Notes)
	return s, ctx.Err()
}

func (l *loader) join(c *study.Counts, samples *sheet) (*study.Study, error) {
	if samples == nil {
		return study.New(c), nil
	}
	metadata, err := samples.metadata(c.Samples(), l.IDColumn, l.Missing)
	if err != nil {
		return nil, located(samples.Name, err)
	}
	return study.Join(c, metadata)
}

func (l *loader) caveat(format string, args ...any) {
	l.result.Notes = append(l.result.Notes, note.Caveatf(format, args...))
}

func (l *loader) sideFiles() []string {
	return []string{l.Metadata, l.Taxonomy, l.Tx2Gene, l.lengthsFile()}
}

// check finds what is wrong with the request before any file is read.
func (l *loader) check() error {
	switch {
	case len(l.Tables) == 0:
		return errors.New("no count table was named")
	case l.STARColumn != "" && !slices.Contains(strands[:], l.STARColumn):
		return fmt.Errorf("the STAR column %q is not one of %s", l.STARColumn, some(strands[:]))
	case l.SamplesIn != "" && l.SamplesIn != inRows && l.SamplesIn != inColumns:
		return fmt.Errorf("samples are in rows or columns, not in %q", l.SamplesIn)
	}
	usesStdin := false
	for _, name := range append(l.sideFiles(), l.Tables...) {
		switch {
		case name == "-" && (usesStdin || l.Stdin == nil):
			return errors.New("standard input (-) can be read only once")
		case name == "-":
			usesStdin = true
		case name != "":
			if info, err := l.stat(name); err != nil {
				return located(name, err)
			} else if info.IsDir() && !slices.Contains(l.Tables, name) {
				return located(name, errors.New("it is a folder; name the file"))
			}
		}
	}
	return nil
}
