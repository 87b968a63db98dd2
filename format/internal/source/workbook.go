package source

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook's XML is 5 to 20 times the size of the file. Every cell, even an
// empty one that only pads a row, gives a byte or more of text.
const (
	maxWorkbookExpansion = 100
	maxWorkbookXML       = 1 << 30
)

var (
	mergedRange = regexp.MustCompile(`mergeCell ref="(\w+):(\w+)"`)
	groupedText = regexp.MustCompile(`[1-9]\d{0,2}\.\d{3} *</(\w+:)?t>`)
)

// openWorkbook turns one worksheet into tab-separated text, a line for each row.
func (f *File) openWorkbook(ctx context.Context, data []byte, chooseSheet func([]string) string) (err error) {
	defer func() {
		// excelize has indexed out of range on malformed XML.
		if r := recover(); r != nil {
			err = damaged("xlsx", fmt.Errorf("%v", r))
		}
	}()
	limit := min(freeBytes+maxWorkbookExpansion*f.stored.count, maxWorkbookXML)
	// Equal limits keep excelize from writing temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return fmt.Errorf("the workbook cannot be read (%w); save the sheet as CSV", err)
	}
	f.closers = append(f.closers, func() { _ = book.Close() })
	parts := worksheets(book)
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); visible && bytes.Contains(parts[sheet], []byte("row>")) {
			f.Sheets = append(f.Sheets, sheet)
		}
	}
	if len(f.Sheets) == 0 {
		return errors.New("the workbook has no visible worksheet with cells")
	}
	f.Sheet = chooseSheet(f.Sheets)
	f.TextNumbers = groupedText.Match(part(book, "xl/sharedStrings.xml")) || bytes.Contains(parts[f.Sheet], []byte("inlineStr")) && groupedText.Match(parts[f.Sheet])
	standardiseFormats(book)
	text, err := sheetText(ctx, book, f.Sheet, mergesIn(parts[f.Sheet]), int(limit))
	f.Reader = bytes.NewReader(text)
	return err
}

func part(book *excelize.File, name string) []byte {
	content, _ := book.Pkg.Load(name)
	data, _ := content.([]byte)
	return data
}

// worksheets returns the XML of each sheet. excelize tells of merged cells only
// by loading a sheet whole, at hundreds of bytes for each cell, even an empty one.
func worksheets(book *excelize.File) map[string][]byte {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	_ = xml.Unmarshal(part(book, "xl/_rels/workbook.xml.rels"), &links) // without them, no sheet is found
	targets := map[string]string{}
	for _, link := range links.Relationship {
		targets[link.ID] = path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
	}
	parts := map[string][]byte{}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		parts[sheet.Name] = part(book, targets[sheet.ID])
	}
	return parts
}

// merge is a range of cells, numbered from 1, that share the value of the first.
type merge struct {
	top, bottom, left, right int
	value                    string
}

func mergesIn(sheet []byte) (merges []merge) {
	for _, ends := range mergedRange.FindAllSubmatch(sheet, -1) {
		left, top, err := excelize.CellNameToCoordinates(string(ends[1]))
		right, bottom, errEnd := excelize.CellNameToCoordinates(string(ends[2]))
		if err == nil && errEnd == nil {
			merges = append(merges, merge{top: top, bottom: bottom, left: left, right: right})
		}
	}
	slices.SortFunc(merges, func(a, b merge) int { return a.top - b.top })
	return merges
}

// Parts of a number format that print as they are, or only set colour and locale.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]|general|e[+-]`)

// standardiseFormats makes every date show as ISO 8601, and every other number plainly, unless it is an ID padded with zeros.
func standardiseFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	custom := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = literals.ReplaceAllString(strings.ToLower(format.FormatCode), "")
		}
	}
	formatID := func(code string) *int {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return nil
		}
		return book.Styles.CellXfs.Xf[style].NumFmtID
	}
	styles := len(book.Styles.CellXfs.Xf)
	date, clock := formatID("yyyy-mm-dd hh:mm:ss"), formatID("[hh]:mm:ss")
	for k := range styles {
		id := &book.Styles.CellXfs.Xf[k].NumFmtID
		if *id == nil {
			continue
		}
		// The numbers are those of the built-in formats (ECMA-376, 18.8.30).
		switch code, isCustom := custom[**id]; {
		case strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm"),
			!isCustom && (14 <= **id && **id <= 17 || **id == 22 || 27 <= **id && **id <= 31 || **id == 36 || 50 <= **id && **id <= 58):
			*id = date
		case strings.ContainsAny(code, "hs"), !isCustom && (18 <= **id && **id <= 21 || 32 <= **id && **id <= 35 || 45 <= **id && **id <= 47):
			*id = clock
		case len(code) < 2 || strings.Trim(code, "0") != "":
			*id = nil
		}
	}
}

func sheetText(ctx context.Context, book *excelize.File, sheet string, merges []merge, limit int) ([]byte, error) {
	stored, err := book.Rows(sheet)
	if err != nil {
		return nil, damaged("xlsx", err)
	}
	shown, err := book.Rows(sheet)
	if err != nil {
		return nil, damaged("xlsx", err)
	}
	var text []byte
	var open []merge
	width := 0
	for row := 1; stored.Next() && shown.Next() && ctx.Err() == nil; row++ {
		values, err := stored.Columns(excelize.Options{RawCellValue: true})
		looks, errShown := shown.Columns()
		if err = errors.Join(err, errShown); err != nil {
			return nil, damaged("xlsx", err)
		}
		for k := range min(len(values), len(looks)) {
			values[k] = cellText(values[k], looks[k])
		}
		for ; len(merges) > 0 && merges[0].top == row; merges = merges[1:] {
			if m := merges[0]; m.left <= len(values) {
				if m.value = values[m.left-1]; len(values) == m.left && strings.Join(values[:m.left-1], "") == "" {
					m.right = m.left // alone in its row, it is a title
				}
				open = append(open, m)
			}
		}
		open = slices.DeleteFunc(open, func(m merge) bool { return m.bottom < row })
		for _, m := range open {
			values = append(values, make([]string, max(m.right-len(values), 0))...)
			for k := m.left - 1; k < m.right; k++ {
				values[k], limit = m.value, limit-1
			}
		}
		// A row's last cells are not stored if they are empty.
		if width = max(width, len(values)); len(values) > 0 {
			values = append(values, make([]string, width-len(values))...)
		}
		for k, value := range values {
			if strings.ContainsAny(value, "\"\t\r\n") {
				value = `"` + strings.ReplaceAll(strings.Join(strings.Fields(value), " "), `"`, `""`) + `"`
			}
			if k > 0 {
				text = append(text, '\t')
			}
			if text = append(text, value...); len(text) > limit {
				return nil, errors.New("the worksheet expands to far more than a table of its size could hold; save it as CSV")
			}
		}
		text = append(text, '\n')
	}
	if err := errors.Join(stored.Error(), stored.Close(), shown.Close()); err != nil {
		return nil, damaged("xlsx", err)
	}
	return text, ctx.Err()
}

// cellText takes a date, a truth value or a padded ID as it is shown, and any other number as it is stored.
func cellText(stored, shown string) string {
	value, err := strconv.ParseFloat(stored, 64)
	if stored == shown || err != nil {
		return stored
	}
	padded := len(shown) > 1 && shown[0] == '0' && strings.Trim(shown, "0123456789") == "" && value == float64(int64(value))
	if _, err := strconv.ParseFloat(shown, 64); err != nil || padded {
		return strings.TrimSuffix(shown, " 00:00:00")
	}
	// Spreadsheets keep 15 digits; any after those are binary noise.
	return strconv.FormatFloat(value, 'g', 15, 64)
}
