package format

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// STAR's ReadsPerGene.out.tab has no header. Its three columns count reads for
// each kind of library, and get the headings that the GDC gives them.
const starFirstRow = "N_unmapped"

var (
	strands      = [...]string{"unstranded", "forward", "reverse"}
	starHeadings = [...]string{"unstranded", "stranded_first", "stranded_second"}
)

// Programs that are known by their columns.
const (
	star       = "STAR"
	quantifier = "quantifier's" // salmon, kallisto or RSEM
	metaphlan  = "MetaPhlAn"
)

// recognise applies what is known of the programs whose tables have columns of
// numbers that are not samples.
func (l *loader) recognise(t *layout) error {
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
	case has("taxlevel") && has("rankID") && has("daughterlevels"):
		return errors.New("it is a mothur summary with the ranks stacked, so each read stands at every rank; " +
			"give the shared file with its taxonomy, or write the summary with output=simple")
	case has("relative_abundance") && key(t.columns[t.id].name) == "cladename":
		t.program, t.proportions = metaphlan, "it holds MetaPhlAn's percentages"
		keepOnly(func(name string) bool { return name == "relative_abundance" })
	case has(starHeadings[0]) && has(starHeadings[1]) && has(starHeadings[2]):
		t.program = star
		keepOnly(func(name string) bool { return slices.Contains(starHeadings[:], name) })
	case isCounts(countHeadings.has) && (has("TPM") || has("tpm")):
		t.program = quantifier
		keepOnly(countHeadings.has)
		for k, c := range t.columns {
			if vocabulary(" tpm effectivelength efflength ").has(c.name) {
				t.columns[k].kind = countColumn // until splitQuantities
			}
		}
	case isCounts(countHeadings.has) && has("fraction_total_reads"):
		t.program = "Bracken"
		keepOnly(countHeadings.has)
	case has("taxonomy_lvl") && isCounts(isRate):
		t.program = "Bracken"
		keepOnly(func(name string) bool { return strings.HasSuffix(name, "_num") })
		for k, c := range t.columns {
			t.columns[k].name = strings.TrimSuffix(c.name, "_num")
		}
	case isCounts(isRate):
		if slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == countColumn && !isRate(c.name) }) {
			keepOnly(func(name string) bool { return !isRate(name) || l.samples.knows(name) })
			break
		}
		t.namedRates = true
		if isTPM := func(name string) bool { return strings.HasSuffix(key(name), "tpm") }; isCounts(isTPM) {
			keepOnly(isTPM)
		}
	case has("Geneid") && has("Chr") && has("Length"):
		t.program = "featureCounts"
	}
	return nil
}

// chooseStrand keeps one of STAR's three columns.
func (l *loader) chooseStrand(t *rawTable) {
	chosen := slices.Index(strands[:], cmp.Or(l.STARColumn, strands[0]))
	columns := t.values.Samples
	var totals [len(strands)]float64
	for j, depth := range t.values.Depths() {
		if k := slices.Index(starHeadings[:], columns[j]); k >= 0 {
			totals[k] = depth
		}
	}
	t.values.KeepSamples(func(j int) bool { return columns[j] == starHeadings[chosen] })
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
}

// nameSamples names a file's only sample after the file, and shortens sample
// names that are paths, such as featureCounts', to those of the metadata.
func (l *loader) nameSamples(t *rawTable, file string) {
	samples := t.values.Samples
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
		if k := slices.IndexFunc(names, l.samples.knows); k >= 0 {
			short[j], example = names[k], j
		}
	}
	if example >= 0 && areDistinct(short) {
		t.tell("its samples are named after files, and were matched to the metadata without folders and endings: %q is %q", samples[example], short[example])
		t.values.Samples = short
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

// dropSummaries removes the rows that count reads of no feature.
func (t *rawTable) dropSummaries() {
	c := t.values
	// Alone, this one may as well be a taxon.
	if !slices.ContainsFunc(c.Features, func(id string) bool { return isSummaryRow(id) && id != "ambiguous" }) {
		return
	}
	reads := 0.0
	gone := t.dropFeatures(func(i int) bool {
		if isSummaryRow(c.Features[i]) {
			reads += c.Rows[i].Total()
		}
		return isSummaryRow(c.Features[i])
	})
	t.hadSummaries = true
	t.tell("left out the summary rows %s", some(gone))
	if t.program != star {
		t.decide("the summary rows hold %.0f reads", reads)
	}
}

// dropStrata leaves of a HUMAnN table each function once. "PWY-1|g__Blautia.s__Blautia_obeum"
// is one species' part of PWY-1, and stays only in a table that lacks the whole.
func (t *rawTable) dropStrata() {
	c := t.values
	isUnknown := func(id string) bool {
		function, _, _ := strings.Cut(id, "|")
		function, _, _ = strings.Cut(function, ":")
		return function == "UNMAPPED" || function == "READS_UNMAPPED" || function == "UNINTEGRATED" || function == "UNGROUPED"
	}
	isStratum := func(id string) bool {
		function, taxon, _ := strings.Cut(id, "|")
		return (taxon == "unclassified" || strings.HasPrefix(taxon, "g__") && strings.Contains(taxon, ".s__")) && !looksLikeLineage(function)
	}
	isHeaded := strings.HasPrefix(t.corner, "#") && vocabulary(" pathway genefamily ").has(t.corner)
	if !isHeaded && !slices.ContainsFunc(c.Features, func(id string) bool { return strings.Contains(id, "|g__") && isStratum(id) }) &&
		!(slices.ContainsFunc(c.Features, isUnknown) && most(c.Features, func(id string) bool { return functionID.MatchString(id) || strings.HasPrefix(id, "UniRef") })) {
		return
	}
	t.proportions, t.Format = "HUMAnN's abundances are scaled by gene length", "HUMAnN "+t.Format
	if gone := t.dropFeatures(func(i int) bool { return isUnknown(c.Features[i]) && !strings.Contains(c.Features[i], "|") }); gone != nil {
		t.caveat("left out what belongs to no function: %s", some(gone))
	}
	listed := setOf(c.Features)
	if gone := t.dropFeatures(func(i int) bool {
		function, _, isPart := strings.Cut(c.Features[i], "|")
		return isPart && (listed[function] || isUnknown(function))
	}); gone != nil {
		t.caveat("left out %s by species, whose functions are listed whole", phrase.Count(len(gone), "row"))
	}
}
