package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// Where a table has its samples.
const (
	inRows    = "rows"
	inColumns = "columns"
)

// orient says whether the samples are in rows or in columns, and why. It
// gives "" if the metadata fits both. rows are the IDs of the values' rows, and of one that could not be read.
func (l *loader) orient(t *layout, rows []string, values *study.Values) (samplesIn, why string) {
	switch {
	case t.by.name == mothur:
		return inRows, "mothur writes them so"
	case t.by.name != "":
		return inColumns, fmt.Sprintf("%s files have them so", t.by.name)
	case t.headerLine == 0:
		return inColumns, "it is one sample's list"
	case l.SamplesIn != "":
		return l.SamplesIn, "that was asked for"
	}
	byColumns, byRows := l.samples.overlap(t.names), l.samples.overlap(rows)
	corner := t.columns[t.id].name
	switch {
	case max(byColumns, byRows) < min(1, 2*byColumns, 2*byRows):
		return "", "the metadata's IDs fit its rows and its columns about equally well"
	case byColumns > byRows:
		return inColumns, "the metadata's IDs are in the header"
	case byRows > byColumns:
		return inRows, "the metadata's IDs name the rows"
	case most(rows[:min(len(rows), 100)], looksLikeFeature):
		return inColumns, "the rows are named like features"
	case most(t.names[:min(len(t.names), 100)], looksLikeFeature):
		return inRows, "the columns are named like features"
	case sampleHeadings.has(corner) && !t.hasLineages:
		return inRows, fmt.Sprintf("the first column is headed %q", corner)
	case addUpToWholes(rowTotals(values, 100)) && !addUpToWholes(values.Depths()):
		return inRows, "each row adds up to a whole"
	}
	return inColumns, "that is usual, and nothing says otherwise"
}

// addUpToWholes reports whether several totals are all 1, all 100 or all a million.
func addUpToWholes(totals []float64) bool {
	return len(totals) > 2 && slices.ContainsFunc([]float64{1, 100, 1e6}, func(whole float64) bool {
		return slices.Min(totals) > 0.98*whole && slices.Max(totals) < 1.02*whole
	})
}

// rowTotals adds up each of the first rows.
func rowTotals(v *study.Values, rows int) []float64 {
	totals := make([]float64, min(rows, len(v.Features)))
	for i, row := range v.All() {
		if i == rows {
			break
		}
		totals[i] = row.Total()
	}
	return totals
}

// looksLikeFeature knows sequences, their MD5 sums, lineages, and numbered OTUs and genes.
func looksLikeFeature(id string) bool {
	stem := key(strings.TrimRight(id, "0123456789._"))
	return isSequence(id) ||
		len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "" ||
		looksLikeLineage(id) ||
		slices.Contains([]string{"otu", "asv", "zotu", "sv", "seq", "denovo", "gene", "feature", "taxon", "ensg", "enst", "ensmusg", "fbgn"}, stem)
}

func isSequence(id string) bool { return len(id) >= 20 && strings.Trim(id, "ACGTN") == "" }
