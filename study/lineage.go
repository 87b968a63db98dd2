package study

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lineage is a feature's classification from the highest rank down. It ends at
// the last rank that has a name.
type Lineage []Taxon

// Taxon is one step of a lineage.
type Taxon struct {
	Rank string // lower case, such as "genus"; empty if unknown
	Name string // without a prefix such as "g__"; empty where the classification skips a rank
}

// String joins the names, as in "Bacteria; Firmicutes; Clostridia".
func (l Lineage) String() string {
	names := make([]string, len(l))
	for k, taxon := range l {
		names[k] = taxon.Name
	}
	return strings.Join(names, "; ")
}

// ShortName is the lowest named taxon. A name that says little alone, such as a
// species epithet, a strain's code or "uncultured", is joined to the one above it. ShortName is
// empty for an empty lineage.
func (l Lineage) ShortName() string {
	l = l.trimmed()
	if len(l) == 0 {
		return ""
	}
	last, above := l[len(l)-1], l[:len(l)-1]
	lower := strings.ToLower(strings.ReplaceAll(last.Name, "_", " "))
	switch first, _ := utf8.DecodeRuneInString(last.Name); {
	case strings.HasPrefix(lower, "uncultured"), strings.HasSuffix(lower, "metagenome"), lower == "incertae sedis":
		for len(above) > 0 && strings.HasPrefix(above[len(above)-1].Name, "uncultured") {
			above = above[:len(above)-1]
		}
		return strings.TrimSpace(last.Name + " " + above.ShortName())
	case last.Rank == "species" && unicode.IsLower(first), last.Rank == "strain" && !strings.Contains(last.Name, " "):
		return strings.TrimSpace(above.ShortName() + " " + last.Name)
	}
	return last.Name
}

// trimmed drops the unnamed steps at the end.
func (l Lineage) trimmed() Lineage {
	for len(l) > 0 && l[len(l)-1].Name == "" {
		l = l[:len(l)-1]
	}
	return l
}
