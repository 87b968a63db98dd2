package format

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/study"
)

// rawTable is a count file's content, on its way to being a study.
type rawTable struct {
	*account
	counts     *study.Counts // as in the file, until it is turned
	lineages   []string      // the text of each row's, or nil
	program    string
	headerLine int
	lines      []int // of each row; nil if the format has no lines

	hadSummaries bool
}

var errNoRows = errors.New("it has a header but no rows of counts")

// readTable reads one count table of any format.
func (l *loader) readTable(ctx context.Context, name string) (t *rawTable, err error) {
	err = l.read(ctx, name, counts, func(in input) error {
		if in.Kind == source.Text {
			t, err = l.readText(ctx, in)
		} else {
			t, err = l.readBIOM(ctx, in)
		}
		if err != nil {
			return err
		}
		if err := t.checkIDs(); err != nil {
			return err
		}
		t.dropSummaries(l.samples)
		if len(t.counts.Features) == 0 || len(t.counts.Samples) == 0 {
			return errNoRows
		}
		if t.SamplesIn == inRows {
			t.counts, t.lineages = t.counts.Transposed(), nil
		}
		if t.program == star {
			l.chooseStrand(t)
		}
		l.nameSamples(t, name)
		return t.makeCounts()
	})
	return t, err
}

func (t *rawTable) checkIDs() error {
	rowIs, columnIs := "feature", "sample"
	if t.SamplesIn == inRows {
		rowIs, columnIs = columnIs, rowIs
	}
	if err := checkIDs(t.counts.Samples, columnIs, func(int) int { return t.headerLine }); err != nil {
		return err
	}
	return checkIDs(t.counts.Features, rowIs, func(i int) int {
		if t.lines == nil {
			return 0
		}
		return t.lines[i]
	})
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

// dropSummaries removes the rows that count reads of no feature, and a first or last row of totals.
func (t *rawTable) dropSummaries(samples *sheet) {
	c := t.counts
	var dropped []string
	var at []int
	for i, id := range c.Features {
		if isSummaryRow(id) || (i == 0 || i == len(c.Features)-1) && totalHeadings.has(id) && !samples.knows(id) {
			dropped, at = append(dropped, id), append(at, i)
		}
	}
	// Alone, this one may as well be a taxon.
	if len(dropped) == 0 || len(dropped) == 1 && dropped[0] == "ambiguous" {
		return
	}
	t.hadSummaries = true
	reads := 0.0
	for _, i := range slices.Backward(at) {
		reads += c.Rows[i].Total()
		c.Features, c.Rows = slices.Delete(c.Features, i, i+1), slices.Delete(c.Rows, i, i+1)
		if t.lineages != nil {
			t.lineages = slices.Delete(t.lineages, i, i+1)
		}
	}
	t.tell("left out the summary rows %s", some(dropped))
	if t.program != star {
		t.decide("the summary rows hold %.0f reads", reads)
	}
}
