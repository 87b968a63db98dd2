package format

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/study"
)

// Reading is serial, and cannot feed more parsers than this.
const maxParsers = 16

// part holds the rows of one block of text.
type part struct {
	run      study.Run
	cells    int    // that are not zero
	ids      string // of all rows, end to end
	rows     []partRow
	lineages []string
	texts    [][textKinds]string
	blanks   blanks
	percent  bool // whether a value ends in %
	spelling spelling
	surplus  []int // of numbers over other text, for each column
	err      error
}

func (p *part) memory() int { return 12 * p.cells }

// blanks are the empty cells among the counts.
type blanks struct {
	cells int
	first *rowError
}

type partRow struct {
	idEnd, line int
}

// parseBlocks parses the body of a table on several threads. Each takes the
// next block into its own buffer, so memory beyond the result stays small. The
// parts are in the file's order, and the first fault is in one of them.
func parseBlocks(ctx context.Context, r *delimited.Reader, layout *layout, rows *study.Gatherer, threads int, spend func(bytes int) error) []*part {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	var (
		mu    sync.Mutex
		parts []*part
		done  bool
		group sync.WaitGroup
	)
	next := func(buffer []byte, previous *part) (delimited.Block, *part) {
		mu.Lock()
		defer mu.Unlock()
		if done = done || previous.err != nil; done {
			return delimited.Block{}, nil
		}
		block, err := r.Next(buffer)
		err = cmp.Or(spend(previous.memory()), err)
		if done = err != nil; !done {
			parts = append(parts, &part{})
			return block, parts[len(parts)-1]
		}
		if err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
			parts = append(parts, &part{err: err})
		}
		return block, nil
	}
	for range min(threads, maxParsers) {
		group.Go(func() {
			p := newRowParser(layout, rows)
			for block, out := next(nil, &part{}); out != nil; block, out = next(block.Data, out) {
				err := ctx.Err()
				for err == nil && block.More() {
					err = p.record(&block)
				}
				*out = p.take(err)
			}
		})
	}
	group.Wait()
	return parts
}

// assemble joins the parts into a table that shares their storage. With an
// error it still returns the rows before it.
func assemble(parts []*part, columns *layout, gathered *study.Gatherer) (t *rawTable, numbers spelling, err error) {
	if k := slices.IndexFunc(parts, func(p *part) bool { return p.err != nil }); k >= 0 {
		parts, err = parts[:k+1], parts[k].err
	}
	rows := 0
	for _, p := range parts {
		rows += len(p.rows)
	}
	features, runs := make([]string, 0, rows), make([]study.Run, len(parts))
	t = &rawTable{
		by: columns.by, proportions: columns.proportions, namedRates: columns.namedRates, corner: columns.columns[columns.id].name,
		headerLine: columns.headerLine, lines: make([]int, 0, rows),
	}
	var empty blanks
	cells := 0
	surplus := make([]int, columns.guesses)
	for k, p := range parts {
		var from partRow
		for _, to := range p.rows {
			features, t.lines, from = append(features, p.ids[from.idEnd:to.idEnd]), append(t.lines, to.line), to
		}
		runs[k], t.lineages = p.run, append(t.lineages, p.lineages...)
		t.addTexts(p.texts)
		empty, cells = blanks{empty.cells + p.blanks.cells, cmp.Or(empty.first, p.blanks.first)}, cells+p.cells
		if p.percent {
			t.proportions = "they end in %"
		}
		numbers.add(p.spelling)
		for k, n := range p.surplus {
			surplus[k] += n
		}
	}
	t.values = gathered.Values(features, columns.names, runs)
	// A program that writes nothing for no reads, as Emu does, writes no 0 either.
	if t.hadBlanks = empty.first != nil; t.hadBlanks && cells+empty.cells < rows*len(columns.names) {
		err = empty.first
	}
	for k, column := range columns.columns {
		if err == nil && rows > 0 && column.kind == guessedColumn && surplus[column.index] > 0 {
			err = atLine(t.lines[0], "column %d, %.80q, is mostly numbers, but its first cells are empty or text; "+
				"write 0 where there are no reads, or remove the column", k+1, column.name)
		}
	}
	return t, numbers, err
}

// addTexts takes the annotations of the rows last added.
func (t *rawTable) addTexts(texts [][textKinds]string) {
	for k, text := range texts {
		if isMissing(text[nameText]) {
			text[nameText] = ""
		}
		t.names = append(t.names, text[nameText])
		i := len(t.lines) - len(texts) + k
		t.ranks = withText(t.ranks, i, strings.ToLower(text[rankText]))
		if t.lineages != nil {
			t.lineages[i] = withRanks(t.lineages[i], text[rankLineageText])
		}
	}
}
