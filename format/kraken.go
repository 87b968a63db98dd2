package format

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/study"
)

// A Kraken report has a row for each clade: its percentage, its reads, the reads assigned
// to it and to no subclade, perhaps more numbers, and then its rank, taxonomy ID and name.
// The name's indentation gives the tree. KrakenTools' combine_kreports adds a header,
// and that pair of counts for each sample.

var (
	krakenRank  = regexp.MustCompile(`^([URDKPCOFGS]\d*|-)$`)
	krakenRanks = map[string]string{"D": "domain", "K": "kingdom", "P": "phylum", "C": "class", "O": "order", "F": "family", "G": "genus", "S": "species"}
	numbered    = regexp.MustCompile(`^S?\d+$`)
)

func isKrakenRow(r delimited.Record) bool {
	c := r.Cells[:filledWidth(r.Cells)]
	n := len(c)
	return n >= 6 && isNumber(c[0]) && isDigits(c[1]) && isDigits(c[2]) && krakenRank.MatchString(c[n-3]) && isDigits(c[n-2])
}

// krakenSamples returns each sample's name and the column of its own reads.
func krakenSamples(remarks []delimited.Record) (names []string, columns []int) {
	files := map[string]string{}
	for _, r := range remarks {
		files[strings.TrimPrefix(r.Cells[0], "#")] = cell(r.Cells, 1)
		for k, heading := range r.Cells {
			name, isOwn := strings.CutSuffix(heading, "_lvl")
			if !isOwn || name == "tot" {
				continue
			}
			if file := cmp.Or(files[name], files["S"+name]); file != "" && numbered.MatchString(name) {
				short := sampleNames(file)
				name = short[len(short)-1]
			}
			names, columns = append(names, name), append(columns, k)
		}
	}
	if names == nil {
		return []string{"count"}, []int{2}
	}
	return names, columns
}

// readKraken gives a row to each taxon that has reads of its own. The report starts at record first of the head.
func readKraken(r *delimited.Reader, first int, in input) (*rawTable, error) {
	samples, columns := krakenSamples(r.Head[:first])
	width := filledWidth(r.Head[first].Cells)
	t := &rawTable{account: in.account, program: "Kraken", stacked: true, hasRemainders: true}
	var (
		b            study.Builder
		tree         krakenTree
		listed, kept float64 // reads in the top clades, and in all taxa
	)
	r.StartAt(first)
	err := r.Each(func(record delimited.Record, line []byte) error {
		cells := record.Cells
		if !isKrakenRow(record) || filledWidth(cells) != width || slices.Max(columns) >= width-3 {
			return atLine(record.Line, "it is not a row of a Kraken report like the first; is the file cut short?")
		}
		code, id, name := cells[width-3], cells[width-2], cells[width-1]
		nameAt := bytes.LastIndex(line, []byte(name))
		indent := nameAt - len(bytes.TrimRight(line[:max(nameAt, 0)], " "))
		if indent <= 0 && id != "0" && id != "1" {
			return atLine(record.Line, "%.60q is not indented, so its lineage is lost; give the report as Kraken wrote it", name)
		}
		lineage := tree.enter(indent, krakenRanks[code], name)
		reads := 0.0
		for j, k := range columns {
			v, err := strconv.ParseUint(cells[k], 10, 53)
			if err != nil {
				return atLine(record.Line, "taxon %.60q: %.40q is not a number of reads", name, cells[k])
			}
			b.Add(j, float64(v))
			reads += float64(v)
		}
		if clade, _ := strconv.ParseFloat(cells[1], 64); len(tree) == 1 {
			listed += clade
		}
		if kept += reads; reads == 0 {
			return nil
		}
		b.EndRow(strings.Clone(id))
		t.lineages, t.lines = append(t.lineages, lineage), append(t.lines, record.Line)
		return in.Spend(len(lineage) + 12*len(columns))
	})
	// Bracken's reports lose a few reads to rounding.
	if err == nil && kept < 0.99*listed {
		err = fmt.Errorf("its taxa hold %.0f of its %.0f reads, so rows are missing; give the whole report", kept, listed)
	}
	t.values, in.Format, in.SamplesIn = b.Values(samples), "Kraken report", inColumns
	return t, err
}

// krakenTree is the path to the row last read.
type krakenTree []krakenClade

type krakenClade struct {
	indent  int
	lineage string // of the main ranks
}

func (t *krakenTree) enter(indent int, rank, name string) (lineage string) {
	for len(*t) > 0 && (*t)[len(*t)-1].indent >= indent {
		*t = (*t)[:len(*t)-1]
	}
	if len(*t) > 0 {
		lineage = (*t)[len(*t)-1].lineage
	}
	if rank != "" && len(*t) < maxSteps {
		lineage = string(append(appendTaxon([]byte(lineage), rank, []byte(strings.ReplaceAll(name, ";", ","))), ';'))
	}
	*t = append(*t, krakenClade{indent, lineage})
	return lineage
}
