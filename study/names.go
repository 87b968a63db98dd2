package study

import (
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// DisplayName is the name by which a person knows feature i: its entry in Names,
// or else its lowest named taxon, or else its ID. Features may share one.
func (s *Study) DisplayName(i int) string {
	id := s.counts.Features()[i]
	if name := s.name(i); name != "" {
		return name
	}
	if s.lineages != nil && !strings.HasPrefix(id, unclassified) {
		if name := s.lineages[i].ShortName(); name != "" && strings.HasSuffix(id, "; "+unclassified) {
			return unclassified + " " + name // a collapsed group, which is not the whole of its taxon
		} else if name != "" {
			return name
		}
	}
	return id
}

func (s *Study) name(i int) string {
	if s.names == nil {
		return ""
	}
	return s.names[i]
}

// Labels returns for each feature one line of at most about 60 characters, and no
// two alike: its DisplayName, and enough of its ID to find it in the tables, as in
// "TP53 (ENSG00000141510)" or "Blautia (4b5eeb30)". A sequence stands as the start
// of its MD5 sum, since amplicons all begin alike.
func (s *Study) Labels() []string {
	const nameWidth, idWidth = 40, 20
	labels := make([]string, len(s.counts.Features()))
	for i, id := range s.counts.Features() {
		switch name := s.DisplayName(i); {
		case name == id || strings.HasPrefix(id, name) && len(id) <= nameWidth+idWidth:
			labels[i] = shortID(id, nameWidth+idWidth)
		case strings.HasSuffix(id, "__"+name) || strings.ContainsAny(id, ";|") && strings.Contains(id, name[strings.LastIndexByte(name, ' ')+1:]):
			labels[i] = shorten(name, nameWidth+idWidth) // an ID that is a lineage, or the name with its rank, adds nothing
		default:
			labels[i] = fmt.Sprintf("%s (%s)", shorten(name, nameWidth), shortID(id, idWidth))
		}
	}
	if CheckIDs(labels, "label") == nil { // as is usual, and found in a fraction of a map's memory
		return labels
	}
	uses := make(map[string]int, len(labels))
	for _, label := range labels {
		uses[label]++
	}
	for i, label := range labels {
		if uses[label] > 1 {
			labels[i] = fmt.Sprintf("%s [%s]", label, digest(s.counts.Features()[i]))
		}
	}
	return labels
}

const digestLength = 8

func digest(id string) string {
	sum := md5.Sum([]byte(id))
	return hex.EncodeToString(sum[:])[:digestLength]
}

func shortID(id string, width int) string {
	const minSequence = 50 // no name made of bases alone is this long
	switch {
	case len(id) >= minSequence && strings.Trim(id, "ACGTUN") == "":
		return "sequence " + digest(id)
	case len(id) >= 2*md5.Size && strings.Trim(id, "0123456789abcdef") == "":
		return id[:digestLength]
	}
	return shorten(id, width)
}

// shorten cuts the middle out of a long text, since numbered IDs differ at the end.
func shorten(text string, width int) string {
	if len(text) <= width && !strings.ContainsFunc(text, unicode.IsSpace) && utf8.ValidString(text) {
		return text
	}
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) <= width {
		return string(runes)
	}
	return string(runes[:width/2]) + "…" + string(runes[len(runes)-(width-1)/2:])
}
