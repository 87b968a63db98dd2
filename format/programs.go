package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

// STAR's ReadsPerGene.out.tab has no header. Its three columns count reads for
// each kind of library, and get the headings that the GDC gives them.
const starFirstRow = "N_unmapped"

var (
	strands      = [...]string{"unstranded", "forward", "reverse"}
	starHeadings = [...]string{"unstranded", "stranded_first", "stranded_second"}
)

const star = "STAR"

// recognise applies what is known of the programs whose tables have columns of
// numbers that are not samples.
func (l *loader) recognise(t *layout, remarks []delimited.Record) error {
	has := func(name string) bool {
		return slices.ContainsFunc(t.columns, func(c column) bool { return c.name == name })
	}
	keepOnly := func(keep func(name string) bool) {
		for k, c := range t.columns {
			if c.kind == countColumn && !keep(c.name) {
				t.columns[k].kind = annotationColumn
			}
		}
	}
	isCounts := func(test func(string) bool) bool {
		return slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == countColumn && test(c.name) && !l.samples.knows(c.name) })
	}
	switch {
	case len(remarks) > 0 && strings.HasPrefix(remarks[0].Cells[0], "#mpa_") && has("relative_abundance"):
		return errors.New("it is a MetaPhlAn profile, which holds percentages; " + needCounts)
	case has(starHeadings[0]) && has(starHeadings[1]) && has(starHeadings[2]):
		t.program = star
		keepOnly(func(name string) bool { return slices.Contains(starHeadings[:], name) })
	case isCounts(countHeadings.has) && (has("TPM") || has("tpm") || has("fraction_total_reads")):
		t.program = "per-sample"
		keepOnly(countHeadings.has)
	case has("taxonomy_lvl") && isCounts(isRate):
		t.program = "Bracken"
		keepOnly(func(name string) bool { return strings.HasSuffix(name, "_num") })
		for k, c := range t.columns {
			t.columns[k].name = strings.TrimSuffix(c.name, "_num")
		}
	case isCounts(isRate):
		keepOnly(func(name string) bool { return !isRate(name) || l.samples.knows(name) })
		if !slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == countColumn }) {
			return errors.New("its headings say that it holds rates such as TPM or FPKM; " + needCounts)
		}
	case has("Geneid") && has("Chr") && has("Length"):
		t.program = "featureCounts"
	}
	return nil
}

// chooseStrand keeps one of STAR's three columns.
func (l *loader) chooseStrand(t *rawTable) {
	chosen := slices.Index(strands[:], cmp.Or(l.STARColumn, strands[0]))
	keep := make([]bool, len(t.counts.Samples))
	var totals [len(strands)]float64
	for j, depth := range t.counts.Depths() {
		if k := slices.Index(starHeadings[:], t.counts.Samples[j]); k >= 0 {
			totals[k], keep[j] = depth, k == chosen
		}
	}
	t.counts.KeepSamplesInPlace(keep)
	t.counts.Samples = []string{"count"}
	t.decide("its columns hold %.0f (unstranded), %.0f (forward) and %.0f (reverse) reads", totals[0], totals[1], totals[2])
	// An unstranded library splits its reads evenly; a stranded one puts about nine in ten on one side.
	fitting := 0
	if totals[1] > 4*totals[2] {
		fitting = 1
	} else if totals[2] > 4*totals[1] {
		fitting = 2
	}
	advice := ""
	if fitting != chosen {
		advice = fmt.Sprintf("; the totals suggest --star-column %s", strands[fitting])
	}
	t.tell("used STAR's %s counts (column %d)%s", strands[chosen], chosen+2, advice)
}

// nameSamples names a file's only sample after the file, and shortens sample
// names that are paths, such as featureCounts', to those of the metadata.
func (l *loader) nameSamples(t *rawTable, file string) {
	samples := t.counts.Samples
	if len(samples) == 1 && (plainHeadings.has(samples[0]) || countHeadings.has(samples[0])) && !l.samples.knows(samples[0]) {
		names := sampleNames(shownName(file))
		samples[0] = names[len(names)-1]
		if k := slices.IndexFunc(names, l.samples.knows); k >= 0 {
			samples[0] = names[k]
		}
		t.decide("named the sample %q, after the file", samples[0])
		return
	}
	if l.samples == nil || slices.ContainsFunc(samples, l.samples.knows) {
		return
	}
	short, example := slices.Clone(samples), -1
	for j, sample := range samples {
		names := sampleNames(sample)
		if k := slices.IndexFunc(names, l.samples.knows); k >= 0 && strings.Contains(sample, ".") {
			short[j], example = names[k], j
		}
	}
	if example >= 0 && areDistinct(short) {
		t.tell("its samples are named after files, and were matched to the metadata without folders and endings: %q is %q", samples[example], short[example])
		t.counts.Samples = short
	}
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
