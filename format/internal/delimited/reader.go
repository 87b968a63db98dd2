// Package delimited splits text into records and cells. Unlike encoding/csv it
// hands out blocks of whole records, so that they can be parsed in parallel and
// without allocation, and it takes a stray quote as text.
package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The longest real lines are DADA2's headers, which spell out every sequence.
const (
	maxLineBytes = 256 << 20
	maxCells     = 5_000_000
)

// Blocks start small, so that small files still spread over cores, and grow
// with the file.
const (
	minBlockBytes = 64 << 10
	maxBlockBytes = 2 << 20
)

// The head is enough of the file to tell its layout from.
const (
	minHeadLines   = 8
	maxHeadBytes   = 16 << 20
	maxHeadRecords = 100
)

// About how many bytes a line and a cell take once parsed.
const (
	lineMemory = 100
	cellMemory = 32
)

// Record is one row, its cells trimmed.
type Record struct {
	Line  int
	Cells []string
	start int // in the head
}

// Reader reads delimited text, with any line ends, in UTF-8 or with a byte-order mark.
type Reader struct {
	Separator byte
	Head      []Record // the first records that are not blank

	src     io.Reader
	spend   func(bytes int) error
	pending []byte // read, but not handed out
	line    int    // the number of the first pending line
	read    int
	eof     bool
}

// NewReader reads the head of the text. With separator 0 it finds the
// separator there. spend is told of the memory that each line and each record's
// cells will take, and may refuse it.
func NewReader(src io.Reader, separator byte, spend func(bytes int) error) (*Reader, error) {
	r := &Reader{src: &lineEnds{r: transform.NewReader(src, unicode.BOMOverride(transform.Nop))}, line: 1, spend: spend}
	for !r.eof {
		var err error
		if r.pending, err = r.fill(r.pending); err != nil {
			return nil, err
		}
		if bytes.IndexByte(r.pending, 0) >= 0 {
			return nil, errors.New("it holds NUL bytes, so it is no text table, workbook, BIOM file or QIIME 2 artifact; save it as UTF-8 text")
		}
		if lines := bytes.Count(r.pending, newline); lines >= minHeadLines || lines >= 3 && len(r.pending) > maxHeadBytes {
			break
		}
	}
	if r.Separator = separator; separator == 0 {
		r.Separator = findSeparator(r.pending[:bytes.LastIndexByte(r.pending, '\n')+1])
	}
	var err error
	if r.Head, err = r.head(); err == nil && len(r.Head) == 0 {
		err = errors.New("it is empty")
	}
	return r, err
}

func (r *Reader) head() ([]Record, error) {
	block := Block{Data: r.pending[:r.wholeRecords(r.pending)], Line: 1, Separator: r.Separator}
	return r.records(&block, nil, maxHeadRecords)
}

// StartAt makes the first block begin at record k of the head.
func (r *Reader) StartAt(k int) {
	r.pending, r.line = r.pending[r.Head[k].start:], r.Head[k].Line
}

// Next returns the next block, stored in buffer if it fits, or io.EOF.
func (r *Reader) Next(buffer []byte) (Block, error) {
	data := buffer[:0]
	data = append(data, r.pending...)
	for end := 0; ; {
		if r.eof || len(data) >= minBlockBytes {
			end = r.wholeRecords(data)
		}
		switch {
		case end > 0:
			block := Block{Data: data[:end], Line: r.line, Separator: r.Separator}
			r.pending = append(r.pending[:0], data[end:]...)
			lines := bytes.Count(block.Data, newline)
			r.line += lines
			return block, r.spend(lines * lineMemory)
		case r.eof:
			return Block{}, io.EOF
		}
		var err error
		if data, err = r.fill(data); err != nil {
			return Block{}, err
		}
	}
}

// Each visits the remaining records that are not blank, each with its text as it stands in the file.
func (r *Reader) Each(visit func(record Record, text []byte) error) error {
	block, err := r.Next(nil)
	for ; err == nil; block, err = r.Next(block.Data) {
		for block.More() {
			record, err := block.Record()
			if err == nil && record.Cells != nil {
				err = visit(record, block.Data[record.start:block.At])
			}
			if err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Records reads all remaining records that are not blank, up to a number of cells.
func (r *Reader) Records(cellLimit int) ([]Record, error) {
	var records []Record
	for block := (Block{}); cellLimit >= 0; {
		var err error
		if block, err = r.Next(block.Data); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		before := len(records)
		if records, err = r.records(&block, records, before+cellLimit); err != nil {
			return nil, err
		}
		for _, record := range records[before:] {
			cellLimit -= len(record.Cells)
		}
	}
	return nil, errors.New("it has too many cells for a sample sheet or taxonomy; is it the count table?")
}

// records appends the block's records that are not blank, until there are over limit.
func (r *Reader) records(block *Block, records []Record, limit int) ([]Record, error) {
	for block.More() && len(records) <= limit {
		record, err := block.Record()
		if err == nil {
			err = r.spend(len(record.Cells) * cellMemory)
		}
		if err != nil {
			return nil, err
		}
		if record.Cells != nil {
			records = append(records, record)
		}
	}
	return records, nil
}

// fill appends more text to data. At the end of the text, data ends in a newline.
func (r *Reader) fill(data []byte) ([]byte, error) {
	if len(data) > maxLineBytes {
		return nil, fmt.Errorf("a line is longer than the limit of %d MiB", maxLineBytes>>20)
	}
	// Doubling keeps the time spent on one very long line linear.
	more := min(max(len(data), min(r.read/16, maxBlockBytes), minBlockBytes), maxLineBytes+1-len(data))
	size := len(data) + more
	for data = slices.Grow(data, more+1); len(data) < size && !r.eof; {
		n, err := r.src.Read(data[len(data):size])
		data = data[:len(data)+n]
		r.read += n
		if r.eof = err == io.EOF; err != nil && !r.eof {
			return nil, err
		}
	}
	if r.eof && len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return data, nil
}

// wholeRecords is the length of the part of data that ends between records.
func (r *Reader) wholeRecords(data []byte) int {
	if r.eof {
		return len(data)
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	record, scanned := 0, 0 // the start of the record that holds data[scanned]
	for {
		k := bytes.IndexByte(data[scanned:], '"')
		if k < 0 {
			return len(data)
		}
		quote := scanned + k
		if line := bytes.LastIndexByte(data[scanned:quote], '\n'); line >= 0 {
			record = scanned + line + 1
		}
		scanned = quote + 1
		if !startsCell(data[record:quote], r.Separator) {
			continue
		}
		switch end := quotedEnd(data, quote, r.Separator); end {
		case unfinished:
			return record
		case notQuoted:
		default:
			scanned = end
		}
	}
}

var newline = []byte{'\n'}

// lineEnds turns CRLF and CR into LF.
type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	kept := 0
	for rest := p[:n]; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var text []byte
		text, rest, l.afterCR = bytes.Cut(rest, []byte{'\r'})
		if len(text) == n {
			return n, err
		}
		kept += copy(p[kept:], text)
		if l.afterCR {
			p[kept] = '\n'
			kept++
		}
	}
	return kept, err
}
