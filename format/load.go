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
	Tables   []string // count tables; several are merged by feature ID
	Metadata string   // sample sheet
	Taxonomy string   // replaces any taxonomy in the table

	// These are handed to [study.Study.Prepare], whose Selection describes them.
	Where           []study.Condition
	Reads           string
	MinReads        float64
	ExcludeTaxa     []string
	ExcludeFeatures []string
	Rank            string
	MinPrevalence   float64

	Sheets     []string // worksheets to read in place of a workbook's first
	Label      string   // which label of a mothur shared file
	STARColumn string   // "unstranded" (the default), "forward" or "reverse"
	SamplesIn  string   // "rows" or "columns"; by default the metadata's IDs or the format decide

	Threads int       // 0 means all cores
	Stdin   io.Reader // read for the name "-"
	FS      fs.FS     // where files are opened; nil means the operating system
}

// Loaded is a study together with an account of how it was read. The caller
// owns the study, and may change it in place.
type Loaded struct {
	Study       *study.Study
	Description Description
	Notes       []note.Note // what every user should be told; samples left out are in Study.LeftOut
}

// Description says what was read and how.
type Description struct {
	Files []File `json:"files"`
	// The size of the count table as read, before any sample or feature was
	// left out or collapsed.
	Features   int     `json:"features"`
	Samples    int     `json:"samples"`
	TotalCount float64 `json:"total_count"`
}

// File describes one input file.
type File struct {
	Name      string   `json:"name"`
	Role      string   `json:"role"`                 // "counts", "metadata" or "taxonomy"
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
	for _, a := range slices.Concat(l.accounts[counts], l.accounts[metadata], l.accounts[taxonomy]) {
		l.result.Description.Files = append(l.result.Description.Files, a.File)
	}
	l.result.Notes = slices.Concat(notesOf(l.accounts[counts]), notesOf(l.accounts[metadata]), notesOf(l.accounts[taxonomy]), l.result.Notes)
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
	s, err := l.readTables(ctx)
	if err != nil {
		return nil, err
	}
	l.result.Description.Features, l.result.Description.Samples = len(s.Counts.Features), len(s.Counts.Samples)
	if l.Taxonomy != "" {
		if s.Lineages, err = l.readTaxonomy(ctx, s.Counts.Features); err != nil {
			return nil, err
		}
	}
	if l.samples != nil {
		sheet, err := l.samples.metadata(s.Counts.Samples)
		if err != nil {
			return nil, located(l.Metadata, err)
		}
		if err := s.JoinInPlace(sheet); err != nil {
			return nil, err
		}
	}
	err = s.Prepare(study.Selection{
		Where: l.Where, Reads: l.Reads, MinReads: l.MinReads,
		ExcludeTaxa: l.ExcludeTaxa, ExcludeFeatures: l.ExcludeFeatures, Rank: l.Rank, MinPrevalence: l.MinPrevalence,
	})
	l.result.Notes = append(l.result.Notes, s.History.Notes()...)
	return s, cmp.Or(err, ctx.Err())
}

func (l *loader) note(format string, args ...any) {
	l.result.Notes = append(l.result.Notes, note.Remarkf(format, args...))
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
	for _, name := range append([]string{l.Metadata, l.Taxonomy}, l.Tables...) {
		switch {
		case name == "-" && (usesStdin || l.Stdin == nil):
			return errors.New("standard input (-) can be read only once")
		case name == "-":
			usesStdin = true
		case name != "":
			if err := l.exists(name); err != nil {
				return located(name, err)
			}
		}
	}
	return nil
}
