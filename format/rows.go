package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/study"
)

// rowParser parses records into buffers that it reuses.
type rowParser struct {
	*layout
	part
	gatherer *study.Gatherer
	values   study.Row   // of all rows, end to end
	parsed   []study.Row // each row's part of them
	idText   []byte
	lineage  []byte
	text     [textKinds]string
	blank    struct{ cells, first int } // in the current record
	interned map[string]string
}

func newRowParser(layout *layout, gatherer *study.Gatherer) *rowParser {
	return &rowParser{layout: layout, gatherer: gatherer, interned: map[string]string{}, part: part{surplus: make([]int, layout.guesses)}}
}

// take returns the rows parsed so far, in storage of their exact size.
func (p *rowParser) take(err error) part {
	out := part{
		run: p.gatherer.Take(p.parsed), cells: len(p.values.Values),
		ids: string(p.idText), rows: slices.Clone(p.rows), lineages: slices.Clone(p.lineages),
		texts: slices.Clone(p.texts), blanks: p.blanks, percent: p.percent,
		spelling: p.spelling, surplus: slices.Clone(p.surplus), err: err,
	}
	p.truncate(0, 0)
	p.rows, p.parsed, p.lineages, p.texts, p.blanks = p.rows[:0], p.parsed[:0], p.lineages[:0], p.texts[:0], blanks{}
	clear(p.surplus)
	return out
}

func (p *rowParser) truncate(values, idBytes int) {
	p.values, p.idText = study.Row{Samples: p.values.Samples[:values], Values: p.values.Values[:values]}, p.idText[:idBytes]
}

// record parses the block's next record.
func (p *rowParser) record(b *delimited.Block) error {
	if b.Data[b.At] == '\n' {
		b.Cell()
		return nil
	}
	start, values, idBytes := *b, len(p.values.Values), len(p.idText)
	p.lineage, p.text, p.blank.cells = p.lineage[:0], [textKinds]string{}, 0
	at, fault := p.readCells(b)
	if fault == nil && p.blank.cells == len(p.names) {
		at, fault = p.blank.first, errEmpty
	}
	if p.idIsLineage {
		p.idText = append(p.idText, p.lineage[:max(len(p.lineage)-2, 0)]...)
	}
	if fault == nil && len(p.idText) > idBytes {
		p.rows = append(p.rows, partRow{len(p.idText), start.Line})
		p.parsed = append(p.parsed, study.Row{Samples: p.values.Samples[values:], Values: p.values.Values[values:]})
		if p.blanks.cells += p.blank.cells; p.blank.cells > 0 && p.blanks.first == nil {
			record, _ := start.Record() // it has just been read
			p.blanks.first = &rowError{record, p.blank.first, errEmpty}
		}
		if p.hasTexts {
			p.texts = append(p.texts, p.text)
		}
		if p.hasLineages {
			if _, known := p.interned[string(p.lineage)]; !known {
				text := string(p.lineage)
				p.interned[text] = text
			}
			p.lineages = append(p.lineages, p.interned[string(p.lineage)])
		}
		return nil
	}
	p.truncate(values, idBytes)
	*b = start
	record, err := b.Record()
	if err != nil || p.isNotData(record.Cells) {
		return err
	}
	return &rowError{record, at, fault}
}

var errRagged = errors.New("ragged row")

// readCells reads a record's cells. With a fault it returns the column that has it.
func (p *rowParser) readCells(b *delimited.Block) (at int, fault error) {
	for last := false; !last; at++ {
		if at < len(p.columns) && p.columns[at].run > 0 {
			n, ended := p.plainCounts(b, p.columns[at].index, p.columns[at].run)
			if at += n; ended {
				break
			}
		}
		var cell []byte
		if cell, last = b.Cell(); at >= len(p.columns) {
			if len(cell) > 0 {
				return at, errRagged
			}
			continue
		}
		switch c := &p.columns[at]; c.kind {
		case countColumn:
			if err := p.count(cell, at, b.Line-btoi(last)); err != nil {
				return at, err
			}
		case textColumn:
			p.text[c.index] = string(cell)
		case idColumn:
			p.idText = append(p.idText, cell...)
		case lineageColumn:
			p.lineage = append(p.lineage, cell...)
		case rankColumn:
			p.lineage = append(appendTaxon(p.lineage, c.rank, cell), "; "...)
		case guessedColumn:
			p.surplus[c.index] += 2*btoi(len(cell) > 0 && cell[0] <= '9' && isNumber(string(cell))) - btoi(len(cell) > 0)
		case annotationColumn:
		}
	}
	if at < p.needed {
		return at, errRagged
	}
	return at, nil
}

// count reads the cell of column at, which is not plain digits.
func (p *rowParser) count(cell []byte, at, line int) error {
	if len(cell) == 0 {
		if p.blank.cells++; p.blank.cells == 1 {
			p.blank.first = at
		}
		return nil
	}
	if number, isPercent := bytes.CutSuffix(cell, []byte("%")); isPercent {
		cell, p.percent = bytes.TrimSpace(number), true
	}
	v, err := p.spelling.parse(cell, line)
	if v != 0 {
		p.values.Samples, p.values.Values = append(p.values.Samples, p.columns[at].index), append(p.values.Values, v)
	}
	return err
}

// plainCounts reads up to run cells while they are plain whole numbers, as
// nearly all are, and returns how many and whether they ended the record.
func (p *rowParser) plainCounts(b *delimited.Block, first, run int32) (n int, ended bool) {
	data, at, separator := b.Data, b.At, b.Separator
	fourZeros := (uint64(separator)<<8 | '0') * 0x0001_0001_0001_0001
	samples, values := p.values.Samples, p.values.Values
	sample, end := first, first+run
	for sample < end && !ended {
		if data[at] == '0' && at+8 < len(data) {
			zeros := min(int32(bits.TrailingZeros64(binary.LittleEndian.Uint64(data[at:])^fourZeros)/16), end-sample)
			at, sample = at+2*int(zeros), sample+zeros
			if zeros == 4 || sample == end {
				continue
			}
		}
		v, next := uint64(0), at
		for ; data[next]-'0' <= 9; next++ {
			v = 10*v + uint64(data[next]-'0')
		}
		if next == at || next-at > 15 { // more digits may pass study.MaxValue
			break
		}
		if data[next] == '.' && data[next+1] == '0' && data[next+2]-'0' > 9 { // as biom and pandas write whole numbers
			next += 2
			p.spelling[point].decimal = true
		}
		if ended = data[next] == '\n'; !ended && data[next] != separator {
			break
		}
		if v != 0 {
			samples, values = append(samples, sample), append(values, float64(v))
		}
		at, sample = next+1, sample+1
	}
	p.values, b.At, b.Line = study.Row{Samples: samples, Values: values}, at, b.Line+btoi(ended)
	return int(sample - first), ended
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// isNotData reports whether a record that does not parse is blank, a remark or a row of totals.
func (l *layout) isNotData(cells []string) bool {
	if cells == nil {
		return true
	}
	isRemark := strings.HasPrefix(cells[0], "#") && !most(cells[1:], isNumber)
	// CoverM gives its unmapped reads only as a share, and NA for every other measure.
	return isRemark || l.by.name == coverM && cell(cells, l.id) == "unmapped" || totalHeadings.has(cell(cells, l.id))
}

// rowError is a record that does not parse. It is put into words once it is
// known whether rows are features or samples.
type rowError struct {
	record delimited.Record
	column int
	fault  error // nil for a missing ID
}

func (*rowError) Error() string { return "a row cannot be read" }

func (f *rowError) explain(l *layout, samplesIn string) error {
	cells, line := f.record.Cells, f.record.Line
	rowIs, columnIs := "feature", "sample"
	if samplesIn == inRows {
		rowIs, columnIs = columnIs, rowIs
	}
	id := cell(cells, l.id)
	switch width := filledWidth(cells); {
	case f.fault == nil:
		return atLine(line, "the row has counts but no %s ID; name it, or remove it if it holds totals", rowIs)
	case width > len(l.columns):
		return atLine(line, "%s %.80q has %d cells, but the header has %d; remove the extra ones, or name their column", rowIs, id, width, len(l.columns))
	case len(cells) < l.needed:
		return atLine(line, "%s %.80q has %s, but the header has %d; the row ends before %s %.80q", rowIs, id, phrase.Count(len(cells), "cell"), l.needed,
			columnIs, l.columns[len(cells)].name)
	}
	return atLine(line, "%s %.80q, %s %.80q: the cell %.40q %v", rowIs, id, columnIs, l.columns[f.column].name, cells[f.column], f.fault)
}
