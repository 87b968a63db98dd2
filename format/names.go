package format

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wastenot-bio/wastenot/study"
)

// vocabulary is a set of headings, each written as key gives it and between spaces.
type vocabulary string

func (v vocabulary) has(name string) bool {
	// No heading ends in a digit, and most IDs do, so this spares wide tables the search.
	if len(name) == 0 || len(name) > 60 || isDigits(name[len(name)-1:]) {
		return false
	}
	return strings.Contains(string(v), " "+key(name)+" ")
}

// key reduces a heading to its letters and digits, in lower case.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// The headings that programs give to columns.
const (
	sampleHeadings  vocabulary = " sample samples sampleid xsampleid sampleids samplename samplenames "
	featureHeadings vocabulary = " otu otus otuid xotuid asv asvs asvid zotu feature features featureid geneid ensemblgeneid " +
		"transcriptid tx targetid representativesequence cladename "
	// otherIDHeadings head the IDs if they come first, and otherwise something else.
	otherIDHeadings vocabulary = " id ids name names index rownames gene genes genename symbol genesymbol taxon taxa taxonomy " +
		"species genus sequence entrezid taxid taxonomyid pathway genefamily function tax "
	lineageHeadings vocabulary = " taxonomy taxon consensuslineage lineage consensustaxonomy classification "
	// nameHeadings head what people call a feature, the best first.
	nameHeadings       vocabulary = " genename genesymbol symbol externalgenename extgene hgncsymbol mgisymbol name description "
	annotationHeadings vocabulary = " chr chrom chromosome seqnames start end strand length width genelength effectivelength efflength " +
		"geneid genename genetype genebiotype biotype symbol genesymbol description entrez entrezid entrezgene entrezgeneid gc gccontent " +
		"taxid taxonid taxonomyid ncbitaxid taxonomylvl rank idlineage ranklineage additionalspecies confidence consensus sequence seq speciesexact transcriptids " +
		"seqlen seqlength sequencelength asvlength lengthbp bootstrap identity pident percentidentity evalue bitscore " +
		"mean average rowmean rowmeans meanabundance basemean prevalence log2foldchange logfc pvalue padj qvalue fdr "
	totalHeadings     vocabulary = " total totals sum grandtotal totalreads totalcount totalcounts rowsum rowsums colsum colsums "
	statisticHeadings vocabulary = " mean means average avg colmeans rowmeans median sd stdev min max "
	// countHeadings name the one column of counts in a file of one sample.
	countHeadings vocabulary = " numreads estcounts expectedcount "
	// plainHeadings say nothing of which sample a file's only column is.
	plainHeadings vocabulary = " count counts reads readcount rawcount rawcounts newestreads relativeabundance metaphlananalysis metaphlan2analysis tpm "
)

func isIDHeading(name string) bool {
	return sampleHeadings.has(name) || featureHeadings.has(name) || otherIDHeadings.has(name)
}

// rankOf returns the rank that a heading such as "Genus" or "Rank6" names, or "".
func rankOf(heading string) string {
	if len(heading) > 20 {
		return ""
	}
	name := key(heading)
	if slices.Contains(study.Ranks(), name) {
		return name
	}
	if n := len(name) - 1; n > 0 && (name[:n] == "rank" || name[:n] == "taxonomy") && '1' <= name[n] && name[n] <= '7' {
		return sevenRanks[name[n]-'1']
	}
	return ""
}

// isRate reports whether a name ends in a unit that is not reads.
func isRate(name string) bool {
	name = strings.ToLower(name)
	last := name[strings.LastIndexAny(name, "_. -")+1:]
	return slices.Contains([]string{"frac", "tpm", "fpkm", "rpkm", "cpm", "rpk", "rpks", "relab"}, last)
}

// isMissing reports whether a cell stands for no value, as people, R, pandas, Excel
// and the INSDC write it. "None" is left alone: it is a common treatment.
func isMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "\u2013", "\u2014", "?", ".", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "null", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?":
		return true
	}
	return isINSDCMissing(cell)
}

func isINSDCMissing(cell string) bool {
	switch term, _, _ := strings.Cut(strings.ToLower(cell), ":"); term {
	case "missing", "not applicable", "not collected", "not provided", "restricted access":
		return true
	}
	return false
}

// isNamedScaled reports whether a file is named like nf-core's salmon.merged.gene_counts_length_scaled.tsv.
func isNamedScaled(file string) bool {
	name := key(path.Base(file))
	return strings.Contains(name, "scaled") && !strings.Contains(name, "unscaled")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func countFunc[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// most reports whether over half of the items pass the test.
func most[T any](items []T, test func(T) bool) bool { return 2*countFunc(items, test) > len(items) }

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}
