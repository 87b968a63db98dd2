// Package methods words what was done to a study, as the methods section of a paper. It reads
// the study's history, the results and their notes, so it tells only of what ran. It names no
// sample, feature, file or option.
package methods

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Run is what ran. A part that is nil is left unsaid.
type Run struct {
	Version string
	Seed    uint64
	FDR     float64 // a hit has a q-value below this

	Study    *study.Study     // the samples that were analysed
	Question *design.Question // if nil, that of Diff or of the first of Communities
	Genes    bool             // the features are genes
	Reading  []note.Note      // on how the inputs were read

	Diff        *diff.Result
	Further     []*diff.Result // for other terms of the same model
	Agreement   *analysis.Agreement
	Communities []*community.Result // one for each distance
	Check       *check.Result
}

// Text is a methods section.
type Text struct {
	Topics     []Topic
	References []diff.Source // by author
}

// Topic is the sentences on one subject.
type Topic struct {
	Name      string // as a summary heads it; empty for what only a paper needs
	Sentences []string

	opensParagraph bool
}

// Of words a run.
func Of(r Run) *Text {
	if r.Question == nil && r.Diff != nil {
		r.Question = r.Diff.Question
	} else if r.Question == nil && len(r.Communities) > 0 {
		r.Question = r.Communities[0].Question
	}
	w := &writer{Run: r, Text: new(Text)}
	w.paragraph("Data")
	w.data()
	w.topic("Left out")
	w.leftOut()
	if r.Question != nil {
		w.topic("Design")
		w.design()
		w.terms()
		w.topic("")
		w.rearrangements()
	}
	if r.Diff != nil {
		w.paragraph("")
		w.test()
	}
	if len(r.Communities) > 0 {
		w.paragraph("")
		w.communities()
	}
	w.paragraph("")
	if r.Check != nil {
		w.check()
		w.outlook()
	}
	w.add("All analyses used wastenot, version %s, with the random seed %s.", r.Version, fmt.Sprint(r.Seed))
	slices.SortFunc(w.References, func(a, b diff.Source) int { return cmp.Compare(a.Authors, b.Authors) })
	return w.Text
}

// Paragraphs returns the prose.
func (t *Text) Paragraphs() (paragraphs []string) {
	for _, topic := range t.Topics {
		if topic.opensParagraph {
			paragraphs = append(paragraphs, "")
		}
		last := &paragraphs[len(paragraphs)-1]
		*last = strings.TrimSpace(*last + " " + strings.Join(topic.Sentences, " "))
	}
	return paragraphs
}

// String is the prose and then the references, as plain text.
func (t *Text) String() string {
	text := strings.Join(t.Paragraphs(), "\n\n") + "\n"
	if t.References != nil {
		text += "\nReferences\n"
	}
	for _, work := range t.References {
		text += fmt.Sprintf("%s. %s. %s %s.\n", work.Authors, work.Title, work.Journal, work.Pages)
	}
	return text
}

type writer struct {
	Run
	*Text
}

func (w *writer) topic(name string) { w.Topics = append(w.Topics, Topic{Name: name}) }

func (w *writer) paragraph(name string) {
	w.Topics = append(w.Topics, Topic{Name: name, opensParagraph: true})
}

// english marks the thousands in numbers.
var english = message.NewPrinter(language.English)

// add appends a sentence to the last topic, unless it has been said. A source among args is cited by author and year.
func (w *writer) add(format string, args ...any) {
	for k, arg := range args {
		if work, cited := arg.(diff.Source); cited {
			if args[k] = work.Short; !slices.Contains(w.References, work) {
				w.References = append(w.References, work)
			}
		}
	}
	sentence := english.Sprintf(format, args...)
	if !slices.ContainsFunc(w.Topics, func(t Topic) bool { return slices.Contains(t.Sentences, sentence) }) {
		last := &w.Topics[len(w.Topics)-1]
		last.Sentences = append(last.Sentences, sentence)
	}
}

// addDone appends what the notes say was done.
func (w *writer) addDone(notes []note.Note) {
	for _, n := range notes {
		if n.Done != "" {
			w.add("%s", n.Done)
		}
	}
}

// Nouns are what to call one feature of a study, and several.
func Nouns(s *study.Study, genes bool) (one, many string) {
	switch {
	case genes:
		return "gene", "genes"
	case s.History().Rank != "":
		return "taxon", "taxa"
	}
	return "feature", "features"
}

func (w *writer) nouns() (one, many string) { return Nouns(w.Study, w.Genes) }

// features counts them, as in "1 taxon" and "2 taxa".
func (w *writer) features(n int) string {
	one, many := w.nouns()
	if n == 1 {
		return "1 " + one
	}
	return english.Sprintf("%d %s", n, many)
}

func count(n int, noun string) string { return english.Sprintf("%d %s", n, phrase.Noun(n, noun)) }

// maxNamed is the longest list that a sentence holds.
const maxNamed = 12

func series(names []string) string { return phrase.Series(names, maxNamed) }

// capital is for our own words, which start with an ASCII letter.
func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
