package format

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// nameSamples names a file's only sample after the file, and shortens sample
// names that are paths, such as featureCounts', to those of the metadata.
func (l *loader) nameSamples(t *rawTable, file string) {
	samples := t.values.Samples
	if len(samples) == 1 && (plainHeadings.has(samples[0]) || countHeadings.has(samples[0])) && !l.samples.knows(samples[0]) {
		names := sampleNames(shownName(file))
		samples[0] = cmp.Or(l.samples.sampleOf(shownName(file)), names[len(names)-1])
		t.decide("named the sample %q, after the file", samples[0])
		return
	}
	if l.samples == nil || slices.ContainsFunc(samples, l.samples.knows) {
		return
	}
	short, example := slices.Clone(samples), -1
	for j, sample := range samples {
		if name := l.samples.sampleOf(sample); name != "" {
			short[j], example = name, j
		}
	}
	if example >= 0 && areDistinct(short) {
		t.tell("its samples are named after files, and were matched to the metadata without folders and endings: %q is %q", samples[example], short[example])
		t.values.Samples = short
	}
}

// mate is what sequencers add to a sample's name in that of its first file of reads.
var mate = regexp.MustCompile(`(_S\d+)?(_L\d{3})?[._]R?1(_001)?$`)

// sampleOf returns the sample of the sheet that a file is named after, or "".
func (s *sheet) sampleOf(file string) string {
	names := sampleNames(file)
	if lower := strings.ToLower(file); strings.Contains(lower, ".fq") || strings.Contains(lower, ".fastq") {
		short := names[len(names)-1]
		if at := mate.FindStringSubmatchIndex(short); at != nil {
			names = append(names, short[:max(at[0], at[3])], short[:at[0]]) // "_S1" may be part of the name
		}
	}
	if k := slices.IndexFunc(names, s.knows); k >= 0 {
		return names[k]
	}
	return ""
}

// sampleNames lists what a sample may be called, given the path of a file made
// from it: the file's name, and then that name as each usual ending comes off.
func sampleNames(file string) []string {
	endings := []string{
		"gz", "zst", "bz2", "txt", "tsv", "csv", "tab", "out", "xlsx", "sf", "bam", "sam", "cram", "bracken", "results", "genes",
		"readspergene", "sortedbycoord", "aligned", "sorted", "markdup", "htseq", "counts", "count", "featurecounts", "quant", "abundance", "isoforms",
		"kreport", "kreport2", "report", "kraken", "kraken2", "profile", "profiled", "metaphlan", "bugs_list", "genefamilies", "pathabundance",
		"sylphmpa", "sylsp", "paired", "fastq", "fq", "mpa", "krakenuniq", "k2report", "reactions", "rpks", "cpm", "relab", "tpm", "fpkm",
	}
	folder, name := path.Split(strings.ReplaceAll(file, `\`, "/"))
	names := []string{name}
	for k := 0; k < len(endings) && len(names) < 10; k++ {
		at := len(name) - len(endings[k])
		if !hasSuffixFold(name, endings[k]) {
			continue
		}
		// STAR puts its own names straight after the user's prefix.
		if at > 0 && !strings.ContainsRune("._-", rune(name[at-1])) && name[at] != 'R' && name[at] != 'A' {
			continue
		}
		if name = strings.TrimRight(name[:at], "._-"); name == "" && folder != "" {
			return append(names, path.Base(folder))
		} else if name == "" {
			break
		}
		names, k = append(names, name), -1
	}
	return names
}
