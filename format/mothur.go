package format

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// mothur makes a label for each of about a hundred distances at most.
const maxLabels = 1000

func isSharedHeader(r delimited.Record) bool {
	return len(r.Cells) > 3 && key(r.Cells[0]) == "label" && key(r.Cells[1]) == "group" && len(r.Cells[2]) > 3 && key(r.Cells[2][:3]) == "num"
}

func hasSharedHeader(head []delimited.Record) bool { return slices.ContainsFunc(head, isSharedHeader) }

// readShared reads a mothur shared file, whose rows are label, sample, number
// of OTUs and counts. Each label is a table of its own, with its own number of
// OTUs and sometimes its own header.
func (l *loader) readShared(_ context.Context, r *delimited.Reader, in input) (*rawTable, error) {
	r.StartAt(slices.IndexFunc(r.Head, isSharedHeader))
	var (
		header delimited.Record
		labels []string
		parser *rowParser
		parts  []*part
		fault  error
	)
	block, err := r.Next(nil)
	for ; err == nil && fault == nil; block, err = r.Next(block.Data) {
		for block.More() && fault == nil {
			start := block
			record := firstCells(&block)
			switch label := record.Cells[0]; {
			case isSharedHeader(record):
				if header, err = start.Record(); err != nil {
					return nil, err
				}
			case filledWidth(record.Cells) == 0 || isRemark(record.Cells):
			default:
				if !slices.Contains(labels, label) && len(labels) < maxLabels {
					labels = append(labels, label)
				}
				if label != cmp.Or(l.Label, labels[0]) {
					continue
				}
				if parser == nil {
					parser = newRowParser(sharedLayout(header, cell(record.Cells, 2)), study.NewGatherer(nil)) // it is to be transposed, in memory
				}
				fault = parser.record(&start)
			}
		}
		if parser != nil {
			part := parser.take(fault)
			parts = append(parts, &part)
			if err := in.Spend(part.memory()); err != nil {
				return nil, err
			}
		}
	}
	switch {
	case err != nil && err != io.EOF: //nolint:errorlint // a wrapped EOF is a failure
		return nil, err
	case len(labels) == 0:
		return nil, errNoRows
	case parser == nil:
		return nil, fmt.Errorf("it has no label %q; its labels are %s", l.Label, some(labels))
	case l.Label == "" && len(labels) > 1 && fault == nil:
		return nil, note.Errorf("it holds a table for each of the labels %s; choose one with %v", some(labels), optMothurLabel)
	}
	in.Format = mothur
	in.decide("read the label %q", cmp.Or(l.Label, labels[0]))
	return l.tableOf(parts, parser.layout, parser.gatherer, r.Separator, in)
}

// firstCells passes over a record, and returns enough of it to tell what it is.
func firstCells(b *delimited.Block) (record delimited.Record) {
	for last := false; !last; {
		var text []byte
		if text, last = b.Cell(); len(record.Cells) < 4 {
			record.Cells = append(record.Cells, string(text))
		}
	}
	return record
}

func sharedLayout(header delimited.Record, numOTUs string) *layout {
	names := header.Cells[:max(filledWidth(header.Cells), 4)]
	if n, err := strconv.Atoi(numOTUs); err == nil && n > 0 && n < len(names)-3 {
		names = names[:3+n]
	}
	t := &layout{by: reader{name: mothur}, id: 1, headerLine: header.Line}
	for _, name := range names {
		t.columns = append(t.columns, column{name: name})
	}
	t.columns[0].kind, t.columns[1].kind, t.columns[2].kind = annotationColumn, idColumn, annotationColumn
	t.finish()
	return t
}
