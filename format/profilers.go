package format

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// CoverM heads a column with a sample and a measure, as in "ref.fna/s1.fq.gz Read Count". R turns the spaces into points.
var (
	coverMHeading = regexp.MustCompile(`(?i)^(.+?)[ ._](relative.abundance|read.count|trimmed.mean|mean|tpm|rpkm|reads.per.base|` +
		`covered.fraction|covered.bases|variance|length|anir)[ ._(%)]*$`)
	coverMReference = regexp.MustCompile(`^.*\.f(?:na|a|asta)(?:\.gz)?\.(.+\.f(?:ast)?q.*)`) // before the reads' name, in that of a BAM file
	// coverMAmounts are the measures of how much there is, the best first.
	coverMAmounts = []string{"readcount", "relativeabundance", "tpm", "trimmedmean", "mean", "rpkm", "readsperbase"}
)

const coverMIDs vocabulary = " genome contig "

func isCoverM(h header) bool {
	measures := slices.DeleteFunc(slices.Clone(h), func(heading string) bool { return heading == "" || coverMIDs.has(heading) })
	return h.has(coverMIDs) && most(measures, coverMHeading.MatchString)
}

func isSparseCoverM(h header) bool {
	return len(h) > 2 && key(h[0]) == "sample" && h[1:2].has(coverMIDs) && coverMHeading.MatchString("sample "+h[2])
}

// chooseCoverM reads the best measure of each sample.
func chooseCoverM(t *layout, samples *sheet) error {
	measureOf := func(heading string) string { return key(cell(coverMHeading.FindStringSubmatch(heading), 2)) }
	best := slices.IndexFunc(coverMAmounts, func(measure string) bool {
		return slices.ContainsFunc(t.columns, func(c column) bool { return measureOf(c.name) == measure })
	})
	if best < 0 {
		return errors.New("none of CoverM's measures in it is an abundance; run CoverM with --methods count")
	} else if best > 0 {
		t.proportions = "CoverM's abundances are scaled by genome length"
	}
	t.readOnly(func(heading string) bool { return measureOf(heading) == coverMAmounts[best] })
	for k, c := range t.columns {
		if c.kind == countColumn && !samples.knows(c.name) {
			t.columns[k].name = coverMReference.ReplaceAllString(coverMHeading.FindStringSubmatch(c.name)[1], "$1")
		}
	}
	return nil
}

func isCombinedBracken(h header) bool {
	return h.has(" taxonomylvl ") && slices.ContainsFunc(h, func(heading string) bool { return hasSuffixFold(heading, "_num") })
}

func chooseBracken(t *layout, _ *sheet) error {
	t.readOnly(func(heading string) bool { return hasSuffixFold(heading, "_num") || hasSuffixFold(heading, "_frac") })
	return nil
}

// finishBracken holds each sample to the fractions that follow its reads, and then removes those.
func (*loader) finishBracken(t *rawTable) error {
	v := t.values
	isFraction := func(j int) bool {
		return hasSuffixFold(v.Samples[j], "_frac") || key(v.Samples[j]) == "fractiontotalreads"
	}
	totals := v.Depths()
	for j := 1; j < len(totals); j++ {
		// Bracken rounds each taxon's reads down, and its fraction to five decimals.
		if slack := float64(len(v.Features)) * (1e-5 + 1/totals[j-1]); isFraction(j) && math.Abs(totals[j]-1) > slack {
			return fmt.Errorf("%.80q adds up to %.4g and not to 1, so rows are missing; give the whole file, or remove the fractions if you chose the rows", v.Samples[j], totals[j])
		}
	}
	v.KeepSamples(func(j int) bool { return !isFraction(j) })
	for j, heading := range v.Samples {
		if hasSuffixFold(heading, "_num") {
			v.Samples[j] = heading[:len(heading)-len("_num")]
		}
	}
	return nil
}

// isUnplaced knows what HUMAnN gives to no function.
func isUnplaced(function string) bool {
	function, _, _ = strings.Cut(function, ":")
	return function == "UNMAPPED" || function == "READS_UNMAPPED" || function == "UNINTEGRATED" || function == "UNGROUPED"
}

// isHUMAnN knows its header, its own rows and its strata: "g__Blautia.s__Blautia_obeum" up to version 3, and "s__Blautia_obeum.t__SGB4811" since.
func isHUMAnN(t *rawTable) bool {
	return strings.Contains(key(t.corner), "humann") || isHUMAnNHeading(t.corner) ||
		slices.ContainsFunc(t.values.Features, func(id string) bool {
			function, taxon, _ := strings.Cut(id, "|")
			isStratum := strings.HasPrefix(taxon, "g__") && strings.Contains(taxon, ".s__") || strings.HasPrefix(taxon, "s__") && strings.Contains(taxon, ".t__")
			return isStratum && !looksLikeLineage(function) || isUnplaced(function) && (function != "UNMAPPED" || t.namedRates) || taxon == "unclassified" && strings.HasPrefix(id, "UniRef")
		})
}

func isHUMAnNHeading(heading string) bool {
	return strings.HasPrefix(heading, "#") && (vocabulary(" pathway genefamily reaction ").has(heading) || strings.Contains(key(heading), "humann"))
}

// dropStrata leaves of a HUMAnN table each function once. "PWY-1|g__Blautia.s__Blautia_obeum"
// is one species' part of PWY-1, and stays only in a table that lacks the whole.
func (l *loader) dropStrata(t *rawTable) error {
	if l.copies(t) && !slices.ContainsFunc(t.values.Features, isPartOf(setOf(t.values.Features))) {
		return nil
	}
	v := t.values
	if gone := t.dropFeatures(func(i int) bool { return isUnplaced(v.Features[i]) && !strings.Contains(v.Features[i], "|") }); gone != nil {
		t.caveat("left out what belongs to no function: %s", some(gone))
		t.doing("Abundance that belonged to no function was left out.")
	}
	listed := setOf(v.Features)
	if gone := t.dropFeatures(func(i int) bool {
		function, _, isPart := strings.Cut(v.Features[i], "|")
		return isPart && (listed[function] || isUnplaced(function))
	}); gone != nil {
		t.caveat("left out %s by species, whose functions are listed whole", phrase.Count(len(gone), "row"))
		t.doing("Functions were analysed whole, and not by species.")
	}
	return l.dropTotalSamples(t)
}

// copies reports whether a table is being converted, and has wastenot's own heading, or none as in BIOM.
func (l *loader) copies(t *rawTable) bool {
	return l.Converting && (t.corner == "feature" || t.corner == "")
}

// isPartOf knows a species' part of a function that is listed whole.
func isPartOf(listed map[string]bool) func(id string) bool {
	return func(id string) bool {
		function, _, isPart := strings.Cut(id, "|")
		return isPart && listed[function] && !isUnplaced(function)
	}
}

// dropNoTaxa removes the rows in which a profiler puts what it could not place. They follow
// the database and the host's share, and are no member of the community. An "unclassified"
// that only stands beside other taxa, or has a taxonomy of its own, is a group of real features.
func (l *loader) dropNoTaxa(t *rawTable) error {
	if l.copies(t) && !t.stacked {
		return nil
	}
	v := t.values
	var share float64
	gone := t.dropFeatures(func(i int) bool {
		id := v.Features[i]
		isNone := (t.lineages == nil || t.stacked) && (id == "UNCLASSIFIED" || id == "UNKNOWN" || strings.EqualFold(id, "unmapped") ||
			t.stacked && !strings.ContainsAny(id, "_|;") && taxonName(id) == "")
		if isNone {
			share += v.Row(i).Total()
		}
		return isNone
	})
	if len(v.Features) == 0 {
		return located(t.Name, fmt.Errorf("it has no taxon, but only %s", some(gone)))
	} else if gone != nil {
		// Asking to leave them out is no mistake.
		isGone := func(name string) bool { return indexFold(gone, name) >= 0 }
		if l.ExcludeFeatures = slices.DeleteFunc(slices.Clone(l.ExcludeFeatures), isGone); l.Taxonomy == "" {
			l.ExcludeTaxa = slices.DeleteFunc(slices.Clone(l.ExcludeTaxa), isGone)
		}
		percent := 100 * share / max(share+floats.Sum(v.Depths()), math.SmallestNonzeroFloat64)
		l.result.Notes = append(l.result.Notes, note.Caveatf("Left out %s, which is no taxon, with %.3g%% of the table's total.", some(gone), percent).
			Doing("Abundance that the profiler could not assign to a taxon (%.3g%% of the total) was left out.", percent))
	}
	return nil
}
