package format

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

type columnKind uint8

const (
	countColumn columnKind = iota
	idColumn
	lineageColumn
	rankColumn
	textColumn       // an annotation that is kept
	annotationColumn // known by its heading
	guessedColumn    // taken for an annotation because its first rows are not numbers
	measuredColumn   // taken for an annotation though it holds numbers
)

// The annotations that are kept, which are the indices of their columns.
const (
	nameText = iota
	rankText
	rankLineageText // taxpasta's: the rank of each step of the lineage
	textKinds
)

type column struct {
	name  string
	rank  string
	kind  columnKind
	index int32 // among the columns of its kind, for counts, texts and guesses
	run   int32 // how many columns of counts follow without a break, this one included
}

// layout says what each column of a text table holds.
type layout struct {
	columns     []column
	id          int      // the column of IDs
	names       []string // of the columns of counts
	needed      int      // a row may end after this many cells
	guesses     int
	hasLineages bool
	hasTexts    bool
	idIsLineage bool // there are only ranks to name a row by

	by          reader // of the program whose header it has, if any; features are then in rows
	proportions string // as in rawTable
	namedRates  bool   // likewise
	headerLine  int    // 0 without a header
	firstRow    int    // in the head
	doubtful    string // the first column's heading, if the header may be a row of counts
}

// findLayout works out a table's layout from its first records.
func (l *loader) findLayout(head []delimited.Record, a *account) (*layout, error) {
	at, by, err := findProgram(head)
	if err == nil && by.name == "" {
		at, err = findHeader(head)
	}
	if err != nil {
		return nil, err
	}
	if alone := head[at].Cells; len(alone) == 1 && at+1 < len(head) && len(head[at+1].Cells) > 1 && isLikeRows(alone[0], head[at+1:]) && !l.samples.knows(alone[0]) {
		return nil, atLine(head[at].Line, "%.80q has no value, and is named like the features below it; give its count, or name the sample in its place", alone[0])
	}
	if at > 0 {
		a.decide("skipped the title or remarks above line %d", head[at].Line)
	}
	t := &layout{by: by, firstRow: at + 1, headerLine: head[at].Line}
	rows := slices.DeleteFunc(slices.Clone(head[at+1:]), func(r delimited.Record) bool { return isRemark(r.Cells) })
	var header []string
	if isHeaderless(head[at].Cells, rows) {
		t.firstRow, t.headerLine, rows = at, 0, head[at:]
		for t.firstRow > 0 && isLikeRows(head[t.firstRow-1].Cells[0], rows) { // it lacks its value, and is no title
			t.firstRow--
		}
		if header, err = supplyHeader(head[at]); err != nil {
			return nil, err
		}
		_, t.by, _ = findProgram([]delimited.Record{{Cells: header}})
	} else {
		header = headings(head[at].Cells, rows, a)
	}
	if len(rows) == 0 {
		return nil, errNoRows
	}
	for k := range max(filledWidth(header), usualWidth(rows)) {
		t.columns = append(t.columns, column{name: cell(header, k)})
	}
	if isLong(t.columns) {
		return nil, atLine(t.headerLine, "it has a row for each pair of sample and feature, as psmelt and pivot_longer write; "+
			"give the wide table, with a column for each sample")
	}
	t.id = l.findIDColumn(t.columns, t.by, rows, a)
	if name := t.columns[t.id].name; l.samples.knows(name) && !isIDHeading(name) && most(columnOf(rows, t.id), isNumber) {
		return nil, atLine(t.headerLine, "the first column is sample %.80q, so the features have no IDs; add a column of them", name)
	}
	t.columns[t.id].kind = idColumn
	if err := l.classify(t, rows); err != nil {
		return nil, err
	}
	if t.by.choose == nil {
		t.setAsideRates(l.samples)
	} else if err := t.by.choose(t, l.samples); err != nil {
		return nil, err
	}
	t.chooseTexts(rows)
	if t.finish(); len(t.names) == 0 {
		return nil, errNoCounts
	}
	if t.headerLine > 0 && !isIDHeading(t.columns[t.id].name) && !slices.ContainsFunc(t.names, isText) && !slices.ContainsFunc(t.names, l.samples.knows) {
		t.doubtful = t.columns[t.id].name
	}
	t.report(a)
	return t, nil
}

// isLong reports whether a table names both samples and features in columns of their own.
func isLong(columns []column) bool {
	has := func(v vocabulary) bool {
		return slices.ContainsFunc(columns, func(c column) bool { return v.has(c.name) })
	}
	return has(sampleHeadings) && has(featureHeadings+" gene taxon ") && has(plainHeadings+" abundance value ")
}

var errNoCounts = errors.New("it has no column of counts; a count table has IDs in its first row and column, and numbers in the rest")

// finish derives what the row parser needs from the columns' kinds.
func (t *layout) finish() {
	for k := range t.columns {
		c := &t.columns[k]
		switch c.kind {
		case countColumn:
			c.index, t.names = int32(len(t.names)), append(t.names, c.name)
		case guessedColumn:
			c.index = int32(t.guesses)
			t.guesses++
		default:
		}
		// Spreadsheets leave out a row's last cells if they are empty. Were a
		// count lost instead, the text after it would show.
		if c.kind == countColumn || c.kind == idColumn || totalHeadings.has(c.name) {
			t.needed = k + 1
		}
	}
	run := int32(0)
	for k := range slices.Backward(t.columns) {
		if run++; t.columns[k].kind != countColumn {
			run = 0
		}
		t.columns[k].run = run
	}
}

func (t *layout) report(a *account) {
	named := map[columnKind][]string{}
	for _, c := range t.columns {
		if c.name != "" && c.kind != countColumn {
			named[c.kind] = append(named[c.kind], c.name)
		}
	}
	if names := slices.Concat(named[lineageColumn], named[rankColumn]); names != nil {
		a.decide("took the taxonomy from %s", some(names))
	}
	if names := named[textColumn]; names != nil {
		a.decide("took names or ranks from %s", some(names))
	}
	if names := named[annotationColumn]; names != nil {
		a.decide("did not read these columns as samples: %s", some(names))
	}
	if names := named[guessedColumn]; names != nil {
		a.caveat("did not read these columns as counts, since they hold no numbers: %s", some(names))
	}
	if names := named[measuredColumn]; names != nil {
		a.caveat("did not read these columns as counts, since they look like measurements: %s", some(names))
	}
	if t.by.name != "" {
		a.Format = fmt.Sprintf("%s %s", t.by.name, a.Format)
	}
}
