package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// sevenRanks are the ranks of a lineage that does not name them.
var sevenRanks = [...]string{"kingdom", "phylum", "class", "order", "family", "genus", "species"}

// lettered are the ranks whose first letter is their prefix, as in "g__".
var lettered = append([]string{"domain"}, sevenRanks[:]...)

// NCBI's deepest lineages have about 40 steps.
const maxSteps = 100

func compareRanks(a, b string) int {
	return slices.Index(study.Ranks(), a) - slices.Index(study.Ranks(), b)
}

// looksLikeLineage asks for a rank's prefix or a top taxon, since other IDs hold semicolons too.
func looksLikeLineage(text string) bool {
	if rank, _ := cutPrefix(text); rank != "" {
		return strings.Contains(text, "__") || strings.Contains(text, ",")
	}
	const top vocabulary = " bacteria archaea eukaryota eukarya fungi viruses root unassigned cellularorganisms "
	first, _, found := strings.Cut(text, ";")
	first, _, _ = strings.Cut(first, "(")
	return found && top.has(first)
}

// parseLineages reads the lineage of each feature. It returns nil if none has one.
func parseLineages(texts []string) []study.Lineage {
	lineages := make([]study.Lineage, len(texts))
	parsed := map[string]study.Lineage{}
	deepest, ranked := 0, false
	for i, text := range texts {
		lineage, found := parsed[text]
		if !found {
			lineage = parseLineage(text)
			parsed[text] = lineage
			deepest = max(deepest, len(lineage))
			ranked = ranked || slices.ContainsFunc(lineage, func(t study.Taxon) bool { return t.Rank != "" })
		}
		lineages[i] = lineage
	}
	if deepest == 0 {
		return nil
	}
	// Without prefixes, position gives the rank, unless there are only bare names, or too many
	// steps in over a tenth of the lineages. The few longer ones have their extra steps below the genus.
	ranks := sevenRanks[:]
	if !ranked && most(texts, hasKingdomSecond) {
		ranks = lettered
	}
	if !ranked && deepest > 1 && 10*countFunc(lineages, func(l study.Lineage) bool { return len(l) > len(ranks) }) <= len(lineages) {
		species := len(ranks) - 1
		for _, lineage := range parsed {
			for k := range lineage[:min(len(lineage), species)] {
				lineage[k].Rank = ranks[k]
			}
			if len(lineage) > species {
				lineage[len(lineage)-1].Rank = ranks[species]
			}
		}
	}
	return lineages
}

// hasKingdomSecond knows lineages that start with a domain and a kingdom, as EPI2ME's do. The names of
// prokaryotic kingdoms end in -ati; where there is none, EPI2ME writes "Bacteria_none".
func hasKingdomSecond(text string) bool {
	_, rest, _ := strings.Cut(text, ";")
	second, _, _ := strings.Cut(rest, ";")
	return strings.HasSuffix(second, "_none") || strings.HasSuffix(second, "ati") || vocabulary(" fungi metazoa viridiplantae ").has(second)
}

// withRanks gives the steps of a lineage the ranks that a second list names, as taxpasta's rank_lineage does.
func withRanks(lineage, ranks string) string {
	if ranks == "" {
		return lineage
	}
	var text []byte
	named := strings.Split(ranks, ";")
	for k, name := range strings.Split(lineage, ";") {
		text = append(appendTaxon(text, rankOf(cell(named, k)), []byte(strings.TrimSpace(name))), ';')
	}
	return string(text)
}

// parseLineage reads steps parted by ";", "|" or (in SINTAX's "d:Bacteria,p:...") ",".
func parseLineage(text string) study.Lineage {
	separator := ";"
	switch {
	case strings.Contains(text, ";"):
	case strings.Contains(text, "|"):
		separator = "|"
	case len(text) > 2 && text[1] == ':', strings.Count(text, "__") > 1:
		separator = ","
	}
	var lineage study.Lineage
	named := 0
	for step := range strings.SplitSeq(text, separator) {
		rank, name := cutPrefix(strings.Trim(strings.Join(strings.Fields(step), " "), `"'`))
		if name = taxonName(name); len(lineage) == 0 && rank == "" && strings.EqualFold(name, "root") {
			continue
		}
		if lineage = append(lineage, study.Taxon{Rank: rank, Name: name}); name != "" {
			named = len(lineage)
		}
		if len(lineage) == maxSteps {
			break
		}
	}
	if named == 0 {
		return nil
	}
	lineage = lineage[:named]
	// A table's rank columns may come in any order. Where the usual ranks descend, the
	// order is the database's own: PR2 has its "d:" below its "k:".
	if !descends(lineage) && !slices.ContainsFunc(lineage, func(t study.Taxon) bool { return t.Rank == "" }) {
		slices.SortStableFunc(lineage, func(a, b study.Taxon) int { return compareRanks(a.Rank, b.Rank) })
	}
	for lineage[len(lineage)-1].Name == "" {
		lineage = lineage[:len(lineage)-1]
	}
	return slices.Clip(lineage)
}

func descends(lineage study.Lineage) bool {
	var levels []int
	for _, taxon := range lineage {
		if k := slices.Index(sevenRanks[:], taxon.Rank); k >= 0 || taxon.Rank == "domain" || taxon.Rank == "superkingdom" {
			levels = append(levels, max(k, 0))
		}
	}
	return slices.IsSorted(levels)
}

// cutPrefix splits off the rank of "g__Name", "genus__Name", "g:Name" or SILVA's "D_5__Name".
func cutPrefix(step string) (rank, name string) {
	prefix, name, found := strings.Cut(step, "__")
	if len(step) > 1 && step[1] == ':' {
		prefix, name, found = step[:1], step[2:], true
	}
	if !found {
		return "", step
	}
	level, isSILVA := strings.CutPrefix(prefix, "D_")
	switch {
	case prefix == "", prefix == "x": // KrakenTools' for a clade between ranks
		return "", name
	case prefix == "t":
		return "strain", name
	case prefix == "sk":
		return "superkingdom", name
	case len(prefix) == 1:
		if k := slices.IndexFunc(lettered, func(r string) bool { return strings.EqualFold(r[:1], prefix) }); k >= 0 {
			return lettered[k], name
		}
	case isSILVA && len(level) == 1 && '0' <= level[0] && level[0] <= '6':
		return sevenRanks[level[0]-'0'], name
	case isSILVA && isDigits(level):
		return "", name
	case rankOf(prefix) != "":
		return rankOf(prefix), name
	}
	return "", step
}

// taxonName drops a confidence such as "(100)", and gives "" for the many ways to say "unclassified".
func taxonName(name string) string {
	if at := strings.LastIndexByte(name, '('); at >= 0 && strings.HasSuffix(name, ")") && isNumber(name[at+1:len(name)-1]) {
		name = name[:at]
	}
	name = strings.Trim(name, " \"")
	lower := strings.ToLower(strings.ReplaceAll(name, "_", " "))
	first, _, _ := strings.Cut(lower, " ")
	const alone, opening vocabulary = " none other noblasthit nohit nomatch ambiguoustaxa undefined notavailable ", " unassigned unknown unidentified "
	if isMissing(name) || alone.has(lower) || opening.has(first) ||
		strings.HasPrefix(lower, "unclassified") || strings.HasSuffix(lower, " unclassified") || strings.HasSuffix(lower, " none") {
		return ""
	}
	return name
}

// appendTaxon writes a step of a lineage so that parseLineage finds its rank.
func appendTaxon(dst []byte, rank string, name []byte) []byte {
	if at := bytes.Index(name, []byte("__")); rank != "" && (at < 0 || at > 3) {
		if slices.Contains(lettered, rank) {
			rank = rank[:1]
		}
		dst = append(append(dst, rank...), "__"...)
	}
	return append(dst, name...)
}

// labels spells a lineage as QIIME does: "k__Bacteria", "p__Firmicutes".
func labels(lineage study.Lineage) []string {
	names := make([]string, len(lineage))
	for k, taxon := range lineage {
		names[k] = string(appendTaxon(nil, taxon.Rank, []byte(taxon.Name)))
	}
	return names
}
