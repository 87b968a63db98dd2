// Package format reads count tables, sample sheets and taxonomies as other
// programs write them, and writes tables for the next program. A file's format
// is recognised by its content; docs/formats.md lists the formats and limits.
package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Request names the files of a study and says how to read them. Only Tables is required.
type Request struct {
	Tables   []string // count tables; several are merged by feature ID
	Metadata string   // sample sheet
	Taxonomy string   // replaces any taxonomy in the table

	Where       []study.Condition // which samples to keep
	ExcludeTaxa []string          // leave out features with one of these names in their lineage
	Rank        string            // add up features at this rank, such as "genus"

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
	if err := l.chooseSamples(s); err != nil {
		return nil, err
	}
	if s, err = l.excludeTaxa(s); err != nil || l.Rank == "" {
		return s, err
	}
	collapsed, err := s.Collapse(l.Rank)
	if err != nil {
		return nil, err
	}
	l.note("Added up %d features into %d at rank %s.", len(s.Counts.Features), len(collapsed.Counts.Features), l.Rank)
	return collapsed, ctx.Err()
}

// chooseSamples joins s to the metadata and applies the conditions. It works
// them out on the IDs alone, so that the table is then compacted, not copied.
func (l *loader) chooseSamples(s *study.Study) error {
	if l.samples == nil {
		return nil
	}
	sheet, err := l.samples.metadata(s.Counts.Samples)
	if err != nil {
		return located(l.Metadata, err)
	}
	joined, err := study.Join(&study.Counts{Samples: s.Counts.Samples}, sheet)
	if err != nil {
		return err
	}
	chosen, err := joined.Where(l.Where...)
	if err != nil {
		return err
	}
	if len(l.Where) > 0 {
		l.note("Chose %d of %d samples by --where.", len(chosen.Counts.Samples), len(joined.Counts.Samples))
	}
	keep, wanted := make([]bool, len(s.Counts.Samples)), setOf(chosen.Counts.Samples)
	for j, id := range s.Counts.Samples {
		keep[j] = wanted[id]
	}
	s.Counts.KeepSamplesInPlace(keep)
	s.Metadata, s.LeftOut = chosen.Metadata, chosen.LeftOut
	return nil
}

func (l *loader) excludeTaxa(s *study.Study) (*study.Study, error) {
	for _, name := range l.ExcludeTaxa {
		inside, err := s.InTaxon(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		keep := make([]bool, len(inside))
		features, reads := 0, 0.0
		for i := range keep {
			if keep[i] = !inside[i]; inside[i] {
				features++
				reads += s.Counts.Rows[i].Total()
			}
		}
		switch features {
		case 0:
			l.note("No feature belongs to a taxon named %q, so none was left out for it.", name)
		case len(keep):
			return nil, fmt.Errorf("leaving out %q leaves no feature", name)
		default:
			l.note("Left out %s: %s with %.0f reads.", name, plural(features, "feature"), reads)
			s = s.KeepFeatures(keep)
		}
	}
	return s, nil
}

func (l *loader) note(format string, args ...any) {
	l.result.Notes = append(l.result.Notes, note.Remarkf(format, args...))
}

// check finds what is wrong with the request before any file is read.
func (l *loader) check() error {
	switch {
	case len(l.Tables) == 0:
		return errors.New("no count table was named")
	case len(l.Where) > 0 && l.Metadata == "":
		return errors.New("--where chooses samples by their metadata; give --metadata")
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
