// Package format reads count tables, sample sheets and taxonomies as other
// programs write them, and writes tables for the next program. A file's format
// is recognised by its content; docs/formats.md lists the formats and limits.
package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Request names the files of a study and says how to read them. Only Tables is required.
type Request struct {
	Tables   []string // tables, or folders of a file for each sample; several are merged by feature ID
	Metadata string   // sample sheet; replaces any that a BIOM table carries
	Taxonomy string   // replaces any taxonomy in the table
	Tx2Gene  string   // a GTF, or a table of transcripts and their genes, by which to add up transcripts
	Lengths  string   // a matrix of each feature's length in each sample, by which to scale the counts

	// These are handed to [study.Study.Prepare], whose Selection describes them.
	Where           []study.Condition
	Reads           string
	MinReads        float64
	ExcludeTaxa     []string
	ExcludeFeatures []string
	Rank            string
	MinPrevalence   float64

	Values     *study.Kind // what the values are; nil means that the file or the values tell
	Missing    []string    // the sheet's words for a missing value, beside an empty cell; nil means the usual ones
	IDColumn   string      // the sheet's column of sample IDs, if several fit
	Sheets     []string    // worksheets to read in place of a workbook's first
	Label      string      // which label of a mothur shared file
	STARColumn string      // "unstranded" (the default), "forward" or "reverse"
	SamplesIn  string      // "rows" or "columns"; by default the metadata's IDs or the format decide

	Threads int       // 0 means all cores
	Stdin   io.Reader // read for the name "-"
	FS      fs.FS     // where files are opened; nil means the operating system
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

// Loaded is a study together with an account of how it was read. The caller
// owns the study, and may change it in place.
type Loaded struct {
	Study       *study.Study
	Description Description
	Notes       []note.Note // what every user should be told; samples left out are in Study.LeftOut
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
	if err := l.settleValues(t); err != nil {
		return nil, err
	}
	d := &l.result.Description
	d.Values, d.Features, d.Samples = t.counts.Kind, len(t.counts.Features), len(t.counts.Samples)
	s := &study.Study{Counts: t.counts, Lineages: parseLineages(t.lineages)}
	if slices.ContainsFunc(t.names, isFilled) {
		s.Names = t.names
	}
	if l.Taxonomy != "" {
		if s.Lineages, err = l.readTaxonomy(ctx, s.Counts.Features); err != nil {
			return nil, err
		}
	}
	if sheet := cmp.Or(l.samples, t.sheet); sheet != nil {
		metadata, err := sheet.metadata(s.Counts.Samples, l.IDColumn, l.Missing)
		if err != nil {
			return nil, located(sheet.Name, err)
		}
		if err := s.JoinInPlace(metadata); err != nil {
			return nil, err
		}
	}
	if t.atRank {
		l.Rank = ""
	} else if l.Rank == "" && t.hasRemainders {
		l.Rank = lowestRank(s.Lineages)
	}
	err = s.Prepare(study.Selection{
		Where: l.Where, Reads: l.Reads, MinReads: l.MinReads,
		ExcludeTaxa: l.ExcludeTaxa, ExcludeFeatures: l.ExcludeFeatures, Rank: l.Rank, MinPrevalence: l.MinPrevalence,
	})
	l.result.Notes = append(l.result.Notes, s.History.Notes()...)
	return s, cmp.Or(err, ctx.Err())
}

func (l *loader) caveat(format string, args ...any) {
	l.result.Notes = append(l.result.Notes, note.Caveatf(format, args...))
}

func (l *loader) sideFiles() []string { return []string{l.Metadata, l.Taxonomy, l.Tx2Gene, l.Lengths} }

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
