package design

import (
	"regexp"
	"slices"
	"strings"
)

// Words in column names that say what the column holds. A name may prompt a refusal or word a
// warning. It never chooses between two results, except that it marks whole numbers as labels.
var (
	individualWords = strings.Fields("subject subj patient participant donor individual person volunteer host animal " +
		"mouse mice rat pig infant child mother")
	housingWords  = strings.Fields("cage pen tank litter family household pair twin")
	specimenWords = strings.Fields("replicate rep biorep specimen sample biosample clone")
	batchWords    = strings.Fields("batch plate run lane flowcell kit site center centre hospital clinic cohort group block plot cluster")
	areaWords     = strings.Fields("site block plot cluster")
	timeWords     = strings.Fields("time timepoint date timestamp hour hours day days week weeks month months year years visit age")
	idSuffixes    = strings.Fields("id ids no nr num number code name")
)

var namePart = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// nameWords splits host_subject_id and hostSubjectID alike.
func nameWords(name string) []string {
	words := namePart.FindAllString(name, -1)
	for k := range words {
		words[k] = strings.ToLower(words[k])
	}
	return words
}

// nameEndsIn reports whether a name's last word, less any "id", is in words:
// mouse_id names a mouse, but mouse_weight does not.
func nameEndsIn(name string, words []string) bool {
	parts := nameWords(name)
	if n := len(parts); n > 1 && slices.Contains(idSuffixes, parts[n-1]) {
		parts = parts[:n-1]
	}
	if len(parts) == 0 || slices.Contains(parts, "per") {
		return false
	}
	last := parts[len(parts)-1]
	return slices.Contains(words, last) || slices.Contains(words, strings.TrimSuffix(last, "id"))
}

func namesSubject(name string) bool {
	return nameEndsIn(name, individualWords) || nameEndsIn(name, housingWords)
}

// namesSource is true of bio_replicate, but not of technical_replicate, which numbers the samples of one source.
func namesSource(name string) bool {
	technical := slices.ContainsFunc(nameWords(name), func(word string) bool { return strings.HasPrefix(word, "tech") })
	return namesSubject(name) || nameEndsIn(name, specimenWords) && !technical
}

func namesLabel(name string) bool {
	return namesSubject(name) || nameEndsIn(name, batchWords) || nameEndsIn(name, []string{"id"})
}

func namesTime(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return slices.Contains(timeWords, word) })
}
