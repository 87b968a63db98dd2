package format

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math/bits"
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

// checkIDs finds the first ID that is empty, repeated or not text.
func checkIDs(ids []string, kind string, line func(int) int) error {
	// A table of positions takes a sixth of the memory of a map.
	slots := make([]uint32, 2<<bits.Len(uint(len(ids))))
	mask, seed := uint64(len(slots)-1), maphash.MakeSeed()
	for i, id := range ids {
		if id == "" {
			return atLine(line(i), "%s number %d has no ID", kind, i+1)
		}
		if !utf8.ValidString(id) {
			return errEncoding(line(i), id)
		}
		at := maphash.String(seed, id) & mask
		for ; slots[at] != 0; at = (at + 1) & mask {
			if first := int(slots[at] - 1); ids[first] == id {
				where := "twice"
				if line(first) != line(i) {
					where = fmt.Sprintf("on line %d too", line(first))
				}
				return atLine(line(i), "the %s ID %.80q is a duplicate: it appears %s; rename one, or merge the two", kind, id, where)
			}
		}
		slots[at] = uint32(i + 1)
	}
	return nil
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
