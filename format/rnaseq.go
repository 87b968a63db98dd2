package format

import (
	"cmp"
	"slices"
	"strings"
)

// STAR's ReadsPerGene.out.tab has no header. Its three columns count reads for
// each kind of library, and get the headings that the GDC gives them.
const starFirstRow = "N_unmapped"

var (
	strands      = [...]string{"unstranded", "forward", "reverse"}
	starHeadings = [...]string{"unstranded", "stranded_first", "stranded_second"}
)

// chooseStrand keeps one of STAR's three columns.
func (l *loader) chooseStrand(t *rawTable) error {
	t.dropSummaries()
	chosen := slices.Index(strands[:], cmp.Or(l.STARColumn, strands[0]))
	strandOf := func(j int) int {
		return slices.IndexFunc(starHeadings[:], func(h string) bool { return key(h) == key(t.values.Samples[j]) })
	}
	var totals [len(strands)]float64
	for j, depth := range t.values.Depths() {
		if k := strandOf(j); k >= 0 {
			totals[k] = depth
		}
	}
	t.values.KeepSamples(func(j int) bool { return strandOf(j) == chosen })
	t.values.Samples = []string{"count"}
	t.decide("its columns hold %.0f (unstranded), %.0f (forward) and %.0f (reverse) reads", totals[0], totals[1], totals[2])
	// An unstranded library splits its reads evenly; a stranded one puts about nine in ten on one side.
	fitting := 0
	if totals[1] > 4*totals[2] {
		fitting = 1
	} else if totals[2] > 4*totals[1] {
		fitting = 2
	}
	if fitting != chosen {
		t.caveat("used STAR's %s counts (column %d); the totals suggest %v", strands[chosen], chosen+2, optSTARColumn.Is(strands[fitting]))
	} else {
		t.tell("used STAR's %s counts (column %d)", strands[chosen], chosen+2)
	}
	return nil
}

// summaryRows are what HTSeq and STAR count beside the genes. Newer HTSeq puts
// "__" before them, and R an "X" before that.
var summaryRows = []string{
	"no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique",
	"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous",
}

func isSummaryRow(id string) bool {
	return slices.Contains(summaryRows, strings.TrimPrefix(strings.TrimPrefix(id, "X"), "__"))
}

func hasSummaryRows(t *rawTable) bool {
	// Alone, this one may as well be a taxon.
	return slices.ContainsFunc(t.values.Features, func(id string) bool { return isSummaryRow(id) && id != "ambiguous" })
}

// dropSummaries removes the rows that count reads of no feature, and returns those reads.
func (t *rawTable) dropSummaries() (reads float64) {
	v := t.values
	gone := t.dropFeatures(func(i int) bool {
		if isSummaryRow(v.Features[i]) {
			reads += v.Row(i).Total()
		}
		return isSummaryRow(v.Features[i])
	})
	if gone != nil {
		t.tell("left out the summary rows %s", some(gone))
	}
	return reads
}

func (l *loader) finishHTSeq(t *rawTable) error {
	if t.decide("the summary rows hold %.0f reads", t.dropSummaries()); len(t.values.Samples) == 1 {
		return nil
	}
	return l.dropTotals(t)
}
