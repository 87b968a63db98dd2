package format

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// findKind takes the user's word for what the values are, or else the file's, or else asks package study.
func (l *loader) findKind(t *rawTable) (err error) {
	if l.Values != nil {
		t.kind = *l.Values
		return nil
	}
	if t.by.name == quantifier {
		t.kind = study.EstimatedCounts
		return nil
	}
	if t.proportions == "" {
		if t.kind, t.proportions, err = t.values.Recognise(); err != nil {
			return err
		}
	}
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(t.Name)), func(r rune) bool { return r < 'a' || r > 'z' })
	switch estimated := t.kind == study.EstimatedCounts; {
	case t.proportions != "":
	// A name is no proof of what the values are, but it is a reason to ask.
	case t.namedRates || estimated && slices.ContainsFunc(words, isRate):
		return note.Errorf("its values could be numbers of reads, but its name or headings speak of rates such as TPM; give %v or %v",
			optValues.Is(study.Proportions), optValues.Is(t.kind))
	}
	if t.proportions != "" {
		t.kind = study.Proportions
		t.caveat("read the values as proportions, not as reads: %s; %v overrides that", t.proportions, optValues)
	}
	return nil
}

// settleValues rounds estimated counts, once all files are merged, and says what a user must know of the values.
func (l *loader) settleValues(t *rawTable) (*study.Counts, error) {
	if t.kind == study.EstimatedCounts || t.kind == study.Reads && l.Values != nil { // what was found to be reads is whole
		if rounded, err := t.values.Round(); err != nil {
			return nil, err
		} else if rounded > 0 {
			l.result.Notes = append(l.result.Notes, note.Remarkf("Rounded %s, such as salmon and RSEM estimate, to whole numbers.", phrase.Count(rounded, "fractional count")).
				Doing("Fractional counts were rounded to whole numbers."))
		}
	}
	c, err := t.values.As(t.kind)
	if err != nil {
		return nil, err
	}
	if t.lengthScaled {
		l.result.Notes = append(l.result.Notes, note.Remarkf("Scaled the counts for transcript length, as tximport's lengthScaledTPM does. "+
			"For 3' tags and long reads, whose numbers do not rise with length, give %v.", optLengths.Is(NoLengths)).
			Doing("Counts were scaled for transcript length, as by tximport’s lengthScaledTPM."))
	} else if t.kind == study.EstimatedCounts && t.lineages == nil && l.Lengths == "" && !isNamedScaled(t.Name) {
		cure := optLengths
		if t.by.name == quantifier {
			cure = optTx2Gene
		}
		l.caveat("These estimated counts come without lengths, so a gene that switches to a longer transcript seems to rise. "+
			"Unless they are scaled for length already, give %v; for 3' tags and long reads, give %v.", cure, optLengths.Is(NoLengths))
	}
	depths := c.Depths()
	for _, depth := range depths {
		l.result.Description.TotalCount += depth
	}
	if t.kind != study.Proportions && len(depths) > 2 && depths[0] > 0 && slices.Min(depths) == slices.Max(depths) {
		l.result.Notes = append(l.result.Notes, note.Caveatf("Every sample has exactly %.0f reads, so the table was already rarefied or scaled; the counts from before that step give more power.", depths[0]).
			Doing("The table had already been rarefied or scaled to %.0f reads a sample.", depths[0]))
	}
	return c, nil
}

// mergedKind is the kind of two tables side by side.
func mergedKind(first, next *rawTable) (study.Kind, error) {
	a, b := first.kind, next.kind
	if (a == study.Proportions) != (b == study.Proportions) {
		return a, fmt.Errorf("it holds %v, but %s holds %v; analyse them apart", b, first.Name, a)
	}
	return max(a, b), nil
}
