package format

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// readText reads a count table from delimited text.
func (l *loader) readText(ctx context.Context, in input) (*rawTable, error) {
	r, err := in.text()
	if err != nil {
		return nil, err
	}
	if by := findReader(func(by reader) bool { return by.records != nil && by.records(r.Head) }); by.parse != nil {
		t, err := by.parse(l, ctx, r, in)
		if err == nil {
			t.by = by
		}
		return t, err
	}
	columns, err := l.findLayout(r.Head, in.account)
	if err != nil {
		return nil, err
	}
	r.StartAt(columns.firstRow)
	rows := study.NewGatherer(l.Scratch)
	return l.tableOf(parseBlocks(ctx, r, columns, rows, l.Threads, in.Spend), columns, rows, r.Separator, in)
}

// tableOf joins the parsed parts of a text, and settles what its numbers mean and where its samples are.
func (l *loader) tableOf(parts []*part, columns *layout, rows *study.Gatherer, separator byte, in input) (*rawTable, error) {
	t, numbers, err := assemble(parts, columns, rows)
	t.account = in.account
	if fault, ok := errors.AsType[*rowError](err); ok {
		samplesIn, _ := l.orient(columns, append(t.values.Features, cell(fault.record.Cells, columns.id)), t.values)
		return nil, fault.explain(columns, samplesIn)
	} else if err != nil {
		return nil, err
	}
	if columns.doubtful != "" {
		if isRowOf(columns.doubtful, t.values.Features) {
			return nil, errNoHeader(columns.headerLine)
		}
		t.caveat("took line %d as the header, though it holds only numbers after %.60q", columns.headerLine, columns.doubtful)
	}
	if t.hadBlanks {
		t.caveat("it has no 0 anywhere, so its empty cells were read as 0")
	}
	if in.Sheet != "" && !in.TextNumbers {
		numbers[point].decimal = true // a workbook stores numbers, not their spelling
	}
	declared := l.Values
	if t.proportions != "" || t.namedRates || t.by.name == quantifier || t.by.proportions != "" {
		declared = new(study.Proportions)
	}
	if err := numbers.settle(t.values, separator, declared, in.account); err != nil {
		return nil, err
	}
	var why string
	t.SamplesIn, why = l.orient(columns, t.values.Features, t.values)
	if t.SamplesIn == "" {
		return nil, note.Errorf("%s; give %v or %v", why, optSamplesIn.Is(inRows), optSamplesIn.Is(inColumns))
	}
	t.decide("samples are in %s: %s", t.SamplesIn, why)
	return t, nil
}

// isRowOf reports whether a header's first cell is more likely one of the IDs
// below it: it is numbered as they are, or they end as HTSeq's do.
func isRowOf(corner string, ids []string) bool {
	return len(ids) > 0 && (isSummaryRow(ids[len(ids)-1]) || numberedAlike(corner, ids[0]))
}

func numberedAlike(id, other string) bool {
	stem := func(id string) string {
		return strings.TrimRightFunc(id, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	return id != stem(id) && stem(id) == stem(other)
}
