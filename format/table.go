package format

import (
	"cmp"
	"context"
	"errors"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/study"
)

// rawTable is a count file's content, on its way to being a study.
type rawTable struct {
	*account
	values       *study.Values // as in the file, until it is turned
	kind         study.Kind
	lineages     []string // the text of each row's, or nil
	names, ranks []string // likewise
	quantities
	sheet      *sheet // the samples' metadata, if the file carries it
	by         reader
	corner     string // the heading of the IDs
	headerLine int
	lines      []int // of each row; nil if the format has no lines

	proportions   string // how the file shows that its values are no reads, if it does
	namedRates    bool   // its headings speak of rates
	hadBlanks     bool
	lengthScaled  bool
	stacked       bool // it listed clades at every rank
	hasRemainders bool // and some of those hold reads of their own
	atRank        bool // its other ranks were removed
}

var errNoRows = errors.New("it has a header but no rows of counts")

// readTable reads one table of any format, and leaves of it the features that each count their reads once.
func (l *loader) readTable(ctx context.Context, name string) (t *rawTable, err error) {
	err = l.read(ctx, name, counts, func(in input) error {
		if t, err = l.readMatrix(ctx, in); err != nil {
			return err
		}
		if t.by.name == "" {
			if t.by = findReader(func(r reader) bool { return r.rows != nil && r.rows(t) }); t.by.name != "" {
				t.Format = t.by.name + " " + t.Format
			}
		}
		if t.by.name != "" {
			t.dropNamedTotals()
		}
		if t.proportions = cmp.Or(t.by.proportions, t.proportions); t.by.finish != nil {
			if err := t.by.finish(l, t); err != nil {
				return err
			}
		}
		if len(t.values.Features) == 0 {
			return errNoRows
		}
		l.nameSamples(t, name)
		return l.findKind(t)
	})
	return t, err
}

// readMatrix reads a file's values, with the features in rows.
func (l *loader) readMatrix(ctx context.Context, in input) (t *rawTable, err error) {
	if in.Kind == source.Text {
		t, err = l.readText(ctx, in)
	} else {
		t, err = l.readBIOM(ctx, in)
	}
	if err != nil {
		return nil, err
	}
	if len(t.values.Features) == 0 || len(t.values.Samples) == 0 {
		return nil, errNoRows
	}
	if err := t.checkIDs(); err != nil {
		return nil, err
	}
	if t.SamplesIn == inRows {
		t.values, t.lineages, t.names, t.ranks, t.lines = t.values.Transposed(), nil, nil, nil, nil
	}
	return t, nil
}

// line is the line of row i, or 0.
func (t *rawTable) line(i int) int {
	if t.lines == nil {
		return 0
	}
	return t.lines[i]
}

func (t *rawTable) checkIDs() error {
	rowIs, columnIs := "feature", "sample"
	if t.SamplesIn == inRows {
		rowIs, columnIs = columnIs, rowIs
	}
	if err := checkIDs(t.values.Samples, columnIs, func(int) int { return t.headerLine }); err != nil {
		return err
	}
	return checkIDs(t.values.Features, rowIs, t.line)
}

// checkIDs gives the line of the first ID that is empty, repeated or not text.
func checkIDs(ids []string, kind string, line func(int) int) error {
	bad, found := errors.AsType[*study.IDError](study.CheckIDs(ids, kind))
	switch {
	case !found:
		return nil
	case !utf8.ValidString(ids[bad.At]):
		return errEncoding(line(bad.At), ids[bad.At])
	case line(bad.First) != line(bad.At):
		return atLine(line(bad.At), "%v (the first is on line %d)", bad, line(bad.First))
	}
	return atLine(line(bad.At), "%v", bad)
}

func errEncoding(line int, text string) error {
	return atLine(line, "%.60q is not in the UTF-8 encoding; save the file as UTF-8 (in Excel, as \"CSV UTF-8\" or .xlsx)", text)
}

// dropFeatures removes rows and returns their IDs. drop sees the table as it was.
func (t *rawTable) dropFeatures(drop func(i int) bool) (gone []string) {
	c := t.values
	dropped := make([]bool, len(c.Features))
	for i, id := range c.Features {
		if dropped[i] = drop(i); dropped[i] {
			gone = append(gone, id)
		}
	}
	if gone != nil {
		c.KeepFeatures(func(i int) bool { return !dropped[i] })
		t.lines, t.lineages, t.names, t.ranks = except(t.lines, dropped), except(t.lineages, dropped), except(t.names, dropped), except(t.ranks, dropped)
	}
	return gone
}

func except[T any](values []T, dropped []bool) []T {
	kept := values[:0]
	for i, v := range values {
		if !dropped[i] {
			kept = append(kept, v)
		}
	}
	return kept
}
