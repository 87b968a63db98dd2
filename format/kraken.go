package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/study"
)

// A Kraken report has a row for each clade: its percentage, its reads, the reads assigned
// to it and to no subclade, perhaps more numbers, and then its rank, taxonomy ID and name.
// The name's indentation gives the tree. KrakenUniq puts the ID before the rank, and spells that
// out. KrakenTools' combine_kreports adds a header, and that pair of counts for each sample.

var (
	// Kraken 2 numbers the steps below the last rank that it knows. Some versions leave out the letter of the root.
	krakenCode  = regexp.MustCompile(`^([URDKPCOFGS]?\d{0,2}|-)$`)
	rankWords   = regexp.MustCompile(`^[a-z][a-z ]+$`)
	krakenRanks = map[string]string{
		"D": "domain", "superkingdom": "domain", "K": "kingdom", "P": "phylum", "C": "class", "O": "order", "F": "family", "G": "genus", "S": "species",
	}
	numbered = regexp.MustCompile(`^S?\d+$`)
)

const (
	// Since 2025 NCBI calls these domains, or for viruses an acellular root, and Kraken has no code for either.
	domains vocabulary = " bacteria archaea eukaryota viruses viroids dbacteria darchaea "
	// combinedMark starts the output of combine_kreports.
	combinedMark = "#Number of Samples:"
)

// krakenRow is a clade of a report.
type krakenRow struct {
	cells          []string
	rank, id, name string
}

func parseKrakenRow(r delimited.Record) (row krakenRow, ok bool) {
	c := r.Cells[:filledWidth(r.Cells)]
	n := len(c)
	if n < 6 || !isNumber(c[0]) {
		return row, false
	}
	if row = (krakenRow{c, c[n-3], c[n-2], c[n-1]}); !isDigits(row.id) {
		row.rank, row.id = row.id, row.rank
	}
	return row, isDigits(row.id) && (krakenCode.MatchString(row.rank) || rankWords.MatchString(row.rank))
}

func isKrakenReport(head []delimited.Record) bool {
	isRow := func(r delimited.Record) bool {
		_, ok := parseKrakenRow(r)
		return ok
	}
	isSure := func(r delimited.Record) bool { // unlike a row of counts with a name at its end
		row, ok := parseKrakenRow(r)
		top := row.id + key(row.name)
		return ok && (top == "0unclassified" || top == "1root" || krakenRanks[row.rank] != "" && strings.Contains(row.cells[0], "."))
	}
	at := slices.IndexFunc(head, isRow)
	return strings.HasPrefix(head[0].Cells[0], combinedMark) || at >= 0 && most(head[at:], isRow) && slices.ContainsFunc(head, isSure)
}

// krakenReader is a report while it is read.
type krakenReader struct {
	input
	files   map[string]string // of a combined report's samples
	samples []string
	columns []int // of each sample's own reads, which follow its clade's
	width   int

	path         []krakenClade // to the row last read
	clades       []krakenClade
	own, whole   study.Builder
	top          []float64 // each sample's reads in the clades that no other holds
	hasInnerOwn  bool      // whether a clade with subclades has reads of its own
	onlyUnplaced bool
}

type krakenClade struct {
	row, line, indent int
	rank              string
	lineage           string // of the main ranks
	hasOwn, isLeaf    bool
}

// readKraken gives a row to each taxon that has reads of its own.
func (*loader) readKraken(_ context.Context, r *delimited.Reader, in input) (*rawTable, error) {
	k := &krakenReader{input: in, files: map[string]string{}}
	in.Format, in.SamplesIn = "Kraken report", inColumns
	err := r.Each(func(record delimited.Record, line []byte) error {
		row, ok := parseKrakenRow(record)
		switch {
		case !ok && k.width == 0 && (len(record.Cells) < 6 || !isNumber(strings.TrimSuffix(record.Cells[0], "%"))):
			k.readRemark(record.Cells)
			return nil
		case ok && k.width == 0:
			if err := k.start(row); err != nil {
				return atLine(record.Line, "%w", err)
			}
		case !ok && isRemark(record.Cells):
			return nil
		case !ok || len(row.cells) != k.width:
			return atLine(record.Line, "it is not a row of a Kraken report like the others; is the file cut short?")
		}
		nameAt := bytes.LastIndex(line, []byte(row.name))
		if err := k.add(row, record.Line, nameAt-len(bytes.TrimRight(line[:max(nameAt, 0)], " "))); err != nil {
			return atLine(record.Line, "%w", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return k.table()
}

// readRemark takes the samples from the lines above a combined report.
func (k *krakenReader) readRemark(cells []string) {
	if n, found := strings.CutPrefix(cells[0], combinedMark); found {
		k.files[combinedMark] = strings.TrimSpace(n)
	}
	k.files[strings.TrimPrefix(cells[0], "#")] = cell(cells, 1)
	for column, heading := range cells {
		name, isOwn := strings.CutSuffix(heading, "_lvl")
		if !isOwn || column < 4 {
			continue
		}
		if file := cmp.Or(k.files[name], k.files["S"+name]); file != "" && numbered.MatchString(name) {
			short := sampleNames(file)
			name = short[len(short)-1]
		}
		k.samples, k.columns = append(k.samples, name), append(k.columns, column)
	}
}

func (k *krakenReader) start(first krakenRow) error {
	const widestSingle = 9 // KrakenUniq's; two samples side by side take 10
	switch k.width = len(first.cells); {
	case k.samples == nil && (k.width > widestSingle || cmp.Or(k.files[combinedMark], "1") != "1"):
		return errors.New("it combines Kraken reports without naming each sample's columns; " +
			"give the folder of reports, or run combine_kreports.py without --no-headers and --only-combined")
	case k.samples == nil:
		k.samples, k.columns = []string{"count"}, []int{2}
	case slices.Max(k.columns) >= k.width-3:
		return errors.New("it has fewer columns than the header of this Kraken report")
	}
	percent, _ := strconv.ParseFloat(first.cells[0], 64)
	k.top, k.onlyUnplaced = make([]float64, len(k.samples)), first.id == "0" && percent < 99.99
	return nil
}

func (k *krakenReader) add(row krakenRow, line, indent int) error {
	if indent <= 0 && row.id != "0" && row.id != "1" {
		return fmt.Errorf("%.60q is not indented, so its lineage is lost; give the report as Kraken wrote it", row.name)
	}
	for len(k.path) > 0 && k.path[len(k.path)-1].indent >= indent {
		k.path = k.path[:len(k.path)-1]
	}
	clade := krakenClade{row: len(k.clades), line: line, indent: indent, rank: row.rank, isLeaf: row.id != "0"}
	if len(k.path) > 0 {
		parent := &k.clades[k.path[len(k.path)-1].row]
		clade.lineage, parent.isLeaf, k.hasInnerOwn = parent.lineage, false, k.hasInnerOwn || parent.hasOwn
	}
	rank := krakenRanks[row.rank]
	if slices.Contains(lettered, row.rank) {
		rank = row.rank
	} else if rank == "" && clade.lineage == "" && domains.has(row.name) {
		rank = "domain"
	}
	if rank != "" && len(k.path) < maxSteps {
		clade.lineage = string(append(appendTaxon([]byte(clade.lineage), rank, []byte(strings.ReplaceAll(row.name, ";", ","))), ';'))
	}
	for j, column := range k.columns {
		whole, wholeErr := strconv.ParseUint(strings.TrimSuffix(row.cells[column-1], ".0"), 10, 53)
		own, ownErr := strconv.ParseUint(strings.TrimSuffix(row.cells[column], ".0"), 10, 53)
		if wholeErr != nil || ownErr != nil {
			return fmt.Errorf("taxon %.60q: %.40q and %.40q should be numbers of reads, in plain digits", row.name, row.cells[column-1], row.cells[column])
		}
		k.whole.Add(j, float64(whole))
		k.own.Add(j, float64(own))
		if clade.hasOwn = clade.hasOwn || own > 0; len(k.path) == 0 {
			k.top[j] += float64(whole)
		}
	}
	k.whole.EndRow("")
	k.own.EndRow(strings.Clone(row.id))
	k.path, k.clades, k.onlyUnplaced = append(k.path, clade), append(k.clades, clade), k.onlyUnplaced && row.id == "0"
	return k.Spend(len(clade.lineage) + 24*len(k.columns))
}

// table holds each sample to the reads of its root and its unclassified ones.
func (k *krakenReader) table() (*rawTable, error) {
	if k.width == 0 || k.onlyUnplaced {
		return nil, errors.New("it is a Kraken report without its taxa; is the file cut short?")
	}
	t := &rawTable{account: k.account, values: k.own.Values(k.samples), stacked: true, hasRemainders: true}
	leaves := slices.DeleteFunc(slices.Clone(k.clades), func(c krakenClade) bool { return !c.isLeaf })
	// Bracken moves all reads to one rank and rounds them down. It lists none as
	// unclassified, and above the species it gives them only as the clade's.
	rounding := 0.0
	if !k.hasInnerOwn && !slices.ContainsFunc(leaves, func(c krakenClade) bool { return c.rank != leaves[0].rank }) {
		rounding = float64(len(leaves))
	}
	if rounding > 0 && (k.clades[0].rank != "U" || !k.clades[0].hasOwn) && krakenRanks[leaves[0].rank] != "" {
		whole := k.whole.Values(k.samples)
		for _, leaf := range leaves {
			t.values.Rows[leaf.row] = whole.Rows[leaf.row]
		}
	}
	for j, reads := range t.values.Depths() {
		if math.Abs(reads-k.top[j]) > rounding {
			of := "its"
			if len(k.samples) > 1 {
				of = fmt.Sprintf("sample %.80q's", k.samples[j])
			}
			return nil, fmt.Errorf("its taxa hold %.0f of %s %.0f reads, so rows are missing or were changed; give the whole report", reads, of, k.top[j])
		}
	}
	for _, clade := range k.clades {
		t.lineages, t.lines = append(t.lineages, clade.lineage), append(t.lines, clade.line)
	}
	t.dropFeatures(func(i int) bool { return len(t.values.Rows[i].Values) == 0 })
	return t, nil
}
