package format

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

// reader is what is known of one program's output. A file that fits no signature is a plain table.
type reader struct {
	name string

	// The signature is one of these. They are tried in this order.
	records  func(head []delimited.Record) bool // the first lines, of text that is no table with one header
	headings func(h header) bool                // the header
	rows     func(t *rawTable) bool             // the features, in a table of any format

	ids         vocabulary                                                                  // goes with headings: that of the IDs, if other tables use it for something else
	refusal     string                                                                      // why it cannot be read, and the cure
	parse       func(*loader, context.Context, *delimited.Reader, input) (*rawTable, error) // goes with records
	choose      func(*layout, *sheet) error                                                 // goes with headings: says which columns to read
	finish      func(*loader, *rawTable) error                                              // leaves features that each count their reads once
	proportions string                                                                      // why its values are no reads, if they are none
	listsAll    bool                                                                        // it lists every gene, so an absent one is not a zero
}

// The readers that other code asks for.
const (
	mothur     = "mothur shared"
	quantifier = "quantifier's" // salmon, kallisto or RSEM
	coverM     = "CoverM"
)

const percentages = "it holds percentages, as MetaPhlAn and sylph write them"

// readers lists them all. Of two signatures of one kind that fit, the first counts.
func readers() []reader {
	return []reader{
		{name: "Kraken", records: isKrakenReport, parse: (*loader).readKraken},
		{name: mothur, records: hasSharedHeader, parse: (*loader).readShared},

		{name: "mothur summary", headings: headed(" taxlevel ", " rankid ", " daughterlevels "),
			refusal: "it is a mothur summary with the ranks stacked, so each read stands at every rank; " +
				"give the shared file with its taxonomy, or write the summary with output=simple"},
		{name: "sylph", headings: headed(" samplefile ", " genomefile "),
			refusal: "it is sylph's list of genomes, with a row for each sample and genome; give the output of sylph-tax taxprof or sylph-tax merge"},
		{name: coverM, headings: isSparseCoverM, refusal: "it is CoverM's sparse output; run CoverM with --output-format dense"},
		{name: coverM, headings: isCoverM, ids: coverMIDs, choose: chooseCoverM, finish: (*loader).dropTotalSamples},
		{name: "sylph", headings: headed(" cladename ", " relativeabundance ", " sequenceabundance "),
			choose: only(" relativeabundance "), finish: (*loader).finishProfile, proportions: percentages},
		{name: "MetaPhlAn", headings: headed(" cladename ", " relativeabundance "),
			choose: only(" relativeabundance "), finish: (*loader).finishProfile, proportions: percentages},
		{name: "Bracken", headings: headed(" newestreads ", " fractiontotalreads "), choose: only(" newestreads fractiontotalreads "), finish: (*loader).finishBracken},
		{name: "Bracken", headings: isCombinedBracken, choose: chooseBracken, finish: (*loader).finishBracken},
		{name: "STAR", headings: headed(" unstranded ", " strandedfirst ", " strandedsecond "),
			choose: only(" unstranded strandedfirst strandedsecond "), finish: (*loader).chooseStrand, listsAll: true},
		{name: quantifier, headings: headed(countHeadings, " tpm "),
			choose: only(countHeadings + "tpm effectivelength efflength "), finish: (*loader).splitQuantities, listsAll: true},
		{name: "featureCounts", headings: headed(" geneid ", " chr ", " length "), listsAll: true},

		{name: "HTSeq", rows: hasSummaryRows, finish: (*loader).finishHTSeq, listsAll: true},
		{name: "HUMAnN", rows: isHUMAnN, finish: (*loader).dropStrata, proportions: "HUMAnN's abundances are scaled by gene length"},
		{name: "taxpasta", rows: isTaxpastaProfile, finish: (*loader).finishTaxpasta,
			proportions: "they are MetaPhlAn's percentages, which taxpasta multiplies by a million"},
		{name: "MetaPhlAn-style", rows: isMergedMetaPhlAn, finish: (*loader).keepLowestRank},
		{name: "stacked", rows: isStacked, finish: (*loader).keepRemainders},
	}
}

// findReader returns the first reader that fits, or else that of plain tables.
func findReader(fits func(reader) bool) reader {
	all := readers()
	if k := slices.IndexFunc(all, fits); k >= 0 {
		return all[k]
	}
	return plainReader()
}

func plainReader() reader { return reader{finish: (*loader).dropTotals} }

// header is the cells of a record that may be one.
type header []string

func (h header) has(v vocabulary) bool { return slices.ContainsFunc(h, v.has) }

// headed is the signature of a header that has a word of each vocabulary.
func headed(each ...vocabulary) func(header) bool {
	return func(h header) bool { return !slices.ContainsFunc(each, func(v vocabulary) bool { return !h.has(v) }) }
}

// findProgram returns the first record that is a program's header, and that program's reader.
func findProgram(head []delimited.Record) (at int, by reader, err error) {
	for at, record := range head {
		if len(record.Cells) > 1 && !slices.ContainsFunc(record.Cells[1:], func(cell string) bool { return !isDigits(cell) }) {
			continue // a row of counts, which may be long
		}
		by = findReader(func(r reader) bool { return r.headings != nil && r.headings(record.Cells) })
		if by.refusal != "" {
			return 0, by, errors.New(by.refusal)
		} else if by.name != "" {
			return at, by, nil
		}
	}
	return 0, plainReader(), nil
}

// only chooses the columns with these headings.
func only(headings vocabulary) func(*layout, *sheet) error {
	return func(t *layout, _ *sheet) error {
		t.readOnly(headings.has)
		return nil
	}
}

// readOnly makes counts of the columns that pass the test, and of no others.
func (t *layout) readOnly(test func(heading string) bool) {
	for k, c := range t.columns {
		if k != t.id && test(c.name) {
			t.columns[k].kind = countColumn
		} else if c.kind == countColumn || c.kind == measuredColumn || c.kind == guessedColumn {
			t.columns[k].kind = annotationColumn
		}
	}
}

// setAsideRates leaves out of a plain table the rates that stand beside counts. If there are only rates, it prefers TPM.
func (t *layout) setAsideRates(samples *sheet) {
	isRateColumn := func(c column) bool { return c.kind == countColumn && isRate(c.name) && !samples.knows(c.name) }
	isTPM := func(c column) bool { return isRateColumn(c) && strings.HasSuffix(key(c.name), "tpm") }
	if !slices.ContainsFunc(t.columns, isRateColumn) {
		return
	}
	t.namedRates = !slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == countColumn && !isRate(c.name) })
	hasTPM := slices.ContainsFunc(t.columns, isTPM)
	for k, c := range t.columns {
		if isRateColumn(c) && (!t.namedRates || hasTPM && !isTPM(c)) {
			t.columns[k].kind = annotationColumn
		}
	}
}
