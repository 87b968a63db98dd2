package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

// headings returns a header's cells with one for every column of the rows
// below. R's write.table leaves out the heading of the row names.
func headings(header []string, rows []delimited.Record, a *account) []string {
	if lacksCorner(header, rows) {
		a.decide("the header is one cell short, as R writes it, so the first column holds the IDs")
		return append([]string{""}, header...)
	}
	return header
}

func lacksCorner(header []string, rows []delimited.Record) bool {
	isLonger := func(r delimited.Record) bool { return len(r.Cells) == len(header)+1 }
	isFuller := func(r delimited.Record) bool { return filledWidth(r.Cells) > filledWidth(header) }
	// A header such as "gene a b" over four columns has lost a sample's name
	// instead. One such as "sample group" may be a data frame's, though.
	namesIDs := header[0] == "" || isIDHeading(header[0]) &&
		!slices.ContainsFunc(rows, func(r delimited.Record) bool {
			return !isNumber(cell(r.Cells, 1)) && (r.Cells[0] == cell(r.Cells, 1) || r.Cells[0] == "1")
		})
	return !namesIDs && most(rows, isLonger) && slices.ContainsFunc(rows, isFuller)
}

// isRemark reports whether a record is a comment. A header may start with "#"
// too, as "#OTU ID" and "#SampleID" do.
func isRemark(cells []string) bool {
	first := cells[0]
	return strings.HasPrefix(first, "#") && !isIDHeading(first) &&
		(strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "#q2:") || filledWidth(cells) == 1)
}

// usualWidth is the median number of cells in use.
func usualWidth(records []delimited.Record) int {
	var widths []int
	for _, r := range records {
		if !isRemark(r.Cells) {
			widths = append(widths, filledWidth(r.Cells))
		}
	}
	if len(widths) == 0 {
		return 0
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

// columnOf returns the cells of one column.
func columnOf(rows []delimited.Record, k int) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = cell(row.Cells, k)
	}
	return cells
}

// areRowNumbers reports whether the cells count upwards, as the row names that
// R and pandas write do, even after rows were removed.
func areRowNumbers(cells []string) bool {
	previous := -1
	for _, c := range cells {
		n, err := strconv.Atoi(c)
		if err != nil || n <= previous || strconv.Itoa(n) != c || previous < 0 && n > 1 {
			return false
		}
		previous = n
	}
	return len(cells) > 0
}

func isText(cell string) bool { return !isNumber(cell) && !isMissing(cell) }

func isFilled(cell string) bool { return cell != "" }

func areDistinct(cells []string) bool { return len(setOf(cells)) == len(cells) }

// cell returns cells[k], or "" past the end.
func cell(cells []string, k int) string {
	if k < len(cells) {
		return cells[k]
	}
	return ""
}

// filledWidth is the number of cells up to the last that is not empty.
func filledWidth(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// findHeader returns the first record that has a cell above most of the columns of numbers.
func findHeader(head []delimited.Record) (int, error) {
	var numeric []int
	body := head[len(head)/2:]
	for k := 1; k < usualWidth(body); k++ {
		if slices.ContainsFunc(body, func(r delimited.Record) bool { return isNumber(cell(r.Cells, k)) }) {
			numeric = append(numeric, k)
		}
	}
	over := func(at int) []string {
		cells := make([]string, len(numeric))
		for n, k := range numeric {
			cells[n] = cell(head[at].Cells, k)
		}
		return cells
	}
	for at, record := range head {
		cells := over(at)
		isShort := at+1 < len(head) && lacksCorner(record.Cells, head[at+1:]) && slices.ContainsFunc(over(at+1), isNumber)
		// HUMAnN's "# Gene Family" is a header: it fills every column, and counts follow.
		isHeading := len(numeric) > 0 && !slices.Contains(cells, "") && at+1 < len(head) && most(over(at+1), isNumber) &&
			filledWidth(record.Cells) == filledWidth(head[at+1].Cells) && !isIDHeading(head[at+1].Cells[0])
		if isRemark(record.Cells) && !isHeading || len(numeric) > 0 && !most(cells, isFilled) && !isShort {
			continue
		}
		// A row of group names, or a title of several cells, may stand above the header.
		if at+2 < len(head) && len(numeric) > 0 && !slices.ContainsFunc(cells, isNumber) {
			next := over(at + 1)
			isBetter := !areDistinct(cells) || slices.Contains(cells, "") || isIDHeading(head[at+1].Cells[0]) && !isIDHeading(record.Cells[0])
			if isBetter && areDistinct(next) && countFunc(next, isText) == len(next) {
				continue
			}
		}
		return at, nil
	}
	return 0, errNoCounts
}

// isHeaderless reports whether the first record is a row of counts, as in the
// files of HTSeq and STAR, and not a header of numeric sample IDs.
func isHeaderless(first []string, rows []delimited.Record) bool {
	if first = first[:filledWidth(first)]; len(first) == 2 && isClade(first[0]) {
		return true // a clade, whatever stands beside it
	}
	if first[0] == "" || isIDHeading(first[0]) || len(first) < 2 || !isNumber(first[len(first)-1]) || lacksCorner(first, rows) {
		return false
	}
	numbers := countFunc(first[1:], isNumber)
	return first[0] == starFirstRow || numbers == 1 && (len(rows) == 0 || countFunc(rows[0].Cells[1:], isNumber) == 1)
}

func isClade(id string) bool { return lastRank(id) != "" && strings.Contains(id, "__") }

// isLikeRows reports whether the first cell of a line above a list without a header is an ID like the list's.
func isLikeRows(id string, rows []delimited.Record) bool {
	return isClade(id) || id == starFirstRow || numberedAlike(id, rows[0].Cells[0])
}

// supplyHeader makes a header for a file of one sample, which is named after the file.
func supplyHeader(first delimited.Record) ([]string, error) {
	header := make([]string, filledWidth(first.Cells))
	if first.Cells[0] != starFirstRow {
		header[len(header)-1] = "count"
		return header, nil
	}
	if len(header) != 1+len(starHeadings) {
		return nil, errNoHeader(first.Line)
	}
	copy(header[1:], starHeadings[:])
	return header, nil
}

func errNoHeader(line int) error {
	return atLine(line, "the first row holds counts, so the samples have no names; add a header row")
}
