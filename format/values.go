package format

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// functionID matches the IDs of KEGG, EC, MetaCyc, COG, Pfam and TIGRFAM, which PICRUSt2 predicts.
var functionID = regexp.MustCompile(`^(ko:)?K\d{5}$|^EC:\d|PWY|^(COG|PF|TIGR)\d{4}`)

// findKind takes the user's word for what the values are, or else the file's, or else asks package study.
func (l *loader) findKind(t *rawTable) (err error) {
	c := t.counts
	if l.Values != nil {
		c.Kind = *l.Values
		return nil
	}
	if t.program == quantifier {
		c.Kind = study.EstimatedCounts
		return nil
	}
	if t.proportions == "" {
		if c.Kind, t.proportions, err = c.Recognise(); err != nil {
			return err
		}
	}
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(t.Name)), func(r rune) bool { return r < 'a' || r > 'z' })
	switch {
	case c.Kind != study.EstimatedCounts:
	case slices.ContainsFunc(words, isRate):
		t.proportions = "it has fractions, and its name speaks of rates"
	case most(c.Features, functionID.MatchString):
		t.proportions = "it has fractions of gene families or pathways, as PICRUSt2 predicts them"
	case t.stacked && slices.Max(c.Depths()) <= 101:
		t.proportions = "it holds MetaPhlAn's percentages"
	}
	if t.proportions != "" {
		c.Kind = study.Proportions
		t.caveat("read the values as proportions, not as reads: %s; %v overrides that", t.proportions, optValues)
	}
	return nil
}

// settleValues rounds estimated counts, once all files are merged, and says what a user must know of the values.
func (l *loader) settleValues(t *rawTable) error {
	c := t.counts
	rounded, err := c.SetKind(c.Kind)
	if err != nil {
		return located(t.Name, err)
	}
	if rounded > 0 {
		l.result.Notes = append(l.result.Notes, note.Remarkf("Rounded %s, such as salmon and RSEM estimate, to whole numbers.", plural(rounded, "fractional count")))
	}
	if t.lengthScaled {
		l.result.Notes = append(l.result.Notes, note.Remarkf("Scaled the counts for transcript length, as tximport's lengthScaledTPM does."))
	} else if c.Kind == study.EstimatedCounts && t.lineages == nil && !isNamedScaled(t.Name) {
		cure := optLengths
		if t.program == quantifier {
			cure = optTx2Gene
		}
		l.caveat("These estimated counts come without lengths, so a gene that switches to a longer transcript seems to rise. "+
			"Unless they are scaled for length already, give %v.", cure)
	}
	depths := c.Depths()
	for _, depth := range depths {
		l.result.Description.TotalCount += depth
	}
	if c.Kind != study.Proportions && len(depths) > 2 && depths[0] > 0 && slices.Min(depths) == slices.Max(depths) {
		l.caveat("Every sample has exactly %.0f reads, so the table was already rarefied or scaled; the counts from before that step give more power.", depths[0])
	}
	return nil
}

// mergedKind is the kind of two tables side by side.
func mergedKind(first, next *rawTable) (study.Kind, error) {
	a, b := first.counts.Kind, next.counts.Kind
	if (a == study.Proportions) != (b == study.Proportions) {
		return a, fmt.Errorf("it holds %v, but %s holds %v; analyse them apart", b, first.Name, a)
	}
	return max(a, b), nil
}
