package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/internal/nearmiss"
)

const (
	maxSheetCells = 50_000_000
	maxIDColumns  = 8
)

// sheet is a table of text with a row for each sample or feature. Which column
// holds the IDs, and whether the first row is a header, is settled only against
// the IDs of the count table.
type sheet struct {
	*account
	header        delimited.Record
	rows          []delimited.Record
	types         []string // QIIME 2's #q2:types row, or nil
	schemes       []string // its #q2:missing row, or nil
	separator     byte
	storesNumbers bool                // so that a point is a decimal point
	idColumns     []idColumnCandidate // the likeliest first
}

type idColumnCandidate struct {
	at  int
	ids map[string]bool
}

func (l *loader) readSheet(ctx context.Context, name string, r role) (s *sheet, err error) {
	err = l.read(ctx, name, r, func(in input) error {
		if in.Kind != source.Text {
			return fmt.Errorf("it is JSON or HDF5, but the %s must be a text table or a workbook", roleNames[r])
		}
		text, err := in.text()
		if err != nil {
			return err
		}
		records, err := text.Records(maxSheetCells)
		if err != nil {
			return err
		}
		s = &sheet{account: in.account, separator: text.Separator, storesNumbers: in.Sheet != "" && !in.TextNumbers}
		if r == taxonomy && most(records, isSINTAX) {
			records = s.fromSINTAX(records)
		}
		if err := s.divide(records); err != nil || r != metadata || l.IDColumn == "" {
			return err
		}
		k := slices.Index(s.header.Cells, nearmiss.Respell(l.IDColumn, s.header.Cells))
		if k < 0 {
			return fmt.Errorf("it has no column %q of IDs; its columns are %s", l.IDColumn, some(s.header.Cells))
		}
		s.idColumns = []idColumnCandidate{{k, setOf(columnOf(s.rows, k))}}
		return nil
	})
	return s, err
}

// divide finds the header and the rows among the records.
func (s *sheet) divide(records []delimited.Record) error {
	at := findSheetHeader(records[:min(len(records), 100)])
	if at < 0 {
		return errors.New("it has no header row")
	}
	if at > 0 {
		s.decide("skipped the title or remarks above line %d", records[at].Line)
	}
	s.header = records[at]
	for _, record := range records[at:] {
		if k := slices.IndexFunc(record.Cells, func(c string) bool { return !utf8.ValidString(c) }); k >= 0 {
			return errEncoding(record.Line, record.Cells[k])
		}
		first := record.Cells[0]
		// A directive may have words after it, as "#q2:types (optional)" does.
		switch directive, _, _ := strings.Cut(strings.ToLower(first), " "); {
		case record.Line == s.header.Line:
		case directive == "#q2:types" || directive == "#sk:types":
			s.types, s.Format = record.Cells, "QIIME 2 metadata, "+s.Format
		case directive == "#q2:missing" || directive == "#sk:missing":
			s.schemes = record.Cells
		case !strings.HasPrefix(first, "#") || !isRemark(record.Cells) && isDigits(first[1:]):
			s.rows = append(s.rows, record)
		}
	}
	s.header.Cells = headings(s.header.Cells, s.rows, s.account)
	for _, row := range s.rows {
		if width := filledWidth(row.Cells); width > len(s.header.Cells) {
			return atLine(row.Line, "%.80q has %d cells, but the header on line %d has %d; name the column, or put quotes around a value that holds the separator",
				row.Cells[0], width, s.header.Line, len(s.header.Cells))
		}
	}
	if len(s.rows) == 0 {
		return errors.New("it has a header but no rows")
	}
	if len(s.rows) > maxSheetCells/len(s.header.Cells) {
		return fmt.Errorf("it has more than the limit of %d cells", maxSheetCells)
	}
	s.findIDColumns()
	return nil
}

// findSheetHeader returns the first record that starts with a heading for IDs,
// or else the first that is about as full as the rows.
func findSheetHeader(head []delimited.Record) int {
	// By QIIME 2's rule, every line that starts with "#" is a comment, but for its old headers.
	at := slices.IndexFunc(head, func(r delimited.Record) bool {
		return !strings.HasPrefix(r.Cells[0], "#") || slices.Contains([]string{"#SampleID", "#Sample ID", "#OTUID", "#OTU ID"}, r.Cells[0])
	})
	if at > 0 && namesIDs(head[at].Cells[0]) && filledWidth(head[at].Cells) > 1 {
		return at
	}
	width := usualWidth(head[len(head)/2:])
	isWide := func(at int) bool {
		cells := head[at].Cells
		filled := countFunc(cells, isFilled)
		isTitle := filled == 1 && cells[0] != "" && width > 1 &&
			(strings.Contains(cells[0], " ") || !lacksCorner(cells, head[at+1:]) || at+1 < len(head) && head[at+1].Cells[0] == "")
		return !isRemark(cells) && !isTitle && 2*(filled+1) > width
	}
	first := -1
	for at, record := range head {
		if !isWide(at) {
			continue
		}
		if namesIDs(record.Cells[0]) {
			return at
		}
		// Lines such as "Exported:, 1 May" are narrower than a header, or stand apart from it.
		isApart := at+1 < len(head) && filledWidth(record.Cells) < width &&
			(strings.HasSuffix(record.Cells[0], ":") || head[at+1].Line > record.Line+1 && !lacksCorner(record.Cells, head[at+1:]))
		if first < 0 && !isApart {
			first = at
		}
	}
	return first
}

// above returns the rows of two BIOM tables' sheets, or nil unless they have the same columns.
func (s *sheet) above(other *sheet) *sheet {
	if s == nil || other == nil || !slices.Equal(s.header.Cells, other.header.Cells) {
		return nil
	}
	s.rows = append(s.rows, other.rows...)
	return s
}
