package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// readText reads a count table from delimited text.
func (l *loader) readText(ctx context.Context, in input) (*rawTable, error) {
	r, err := in.text()
	if err != nil {
		return nil, err
	}
	var columns *layout
	var parts []*part
	if at := slices.IndexFunc(r.Head, isSharedHeader); at >= 0 {
		r.StartAt(at)
		columns, parts, err = l.parseShared(r, in)
	} else if columns, err = l.findLayout(r.Head, in.account); err == nil {
		r.StartAt(columns.firstRow)
		parts = parseBlocks(ctx, r, columns, l.Threads, in.Spend)
	}
	if err != nil {
		return nil, err
	}
	t, numbers, err := assemble(parts, columns)
	t.account = in.account
	if fault, ok := errors.AsType[*rowError](err); ok {
		samplesIn, _ := l.orient(columns, append(t.counts.Features, cell(fault.record.Cells, columns.id)))
		return nil, fault.explain(columns, samplesIn)
	} else if err != nil {
		return nil, err
	}
	if columns.doubtful != "" {
		if isRowOf(columns.doubtful, t.counts.Features) {
			return nil, errNoHeader(columns.headerLine)
		}
		t.tell("took line %d as the header, though it holds only numbers after %.60q", columns.headerLine, columns.doubtful)
	}
	if in.Sheet != "" {
		numbers[point].decimal = true // a workbook stores numbers, not their spelling
	}
	if err := numbers.settle(t.counts.Rows, r.Separator, in.account); err != nil {
		return nil, err
	}
	var why string
	t.SamplesIn, why = l.orient(columns, t.counts.Features)
	if t.SamplesIn == "" {
		return nil, fmt.Errorf("%s; give --samples-in rows or --samples-in columns", why)
	}
	t.decide("samples are in %s: %s", t.SamplesIn, why)
	return t, nil
}

// isRowOf reports whether a header's first cell is more likely one of the IDs
// below it: it is numbered as they are, or they end as HTSeq's do.
func isRowOf(corner string, ids []string) bool {
	if len(ids) == 0 {
		return false
	}
	stem := func(id string) string {
		return strings.TrimRightFunc(id, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	return isSummaryRow(ids[len(ids)-1]) || corner != stem(corner) && stem(corner) == stem(ids[0])
}
