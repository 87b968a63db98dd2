package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// record is what was done. The page's summary shows some of its topics, and the
// methods paragraph is all of them in a row, so that the two cannot disagree.
type record struct {
	Topics     []topic
	References []diff.Source
	LeftOut    []study.Exclusion // every sample that some part lacks
}

type topic struct {
	Name      string // empty for what only the methods need
	Sentences []string
}

func (d *record) open(name string) { d.Topics = append(d.Topics, topic{Name: name}) }

// add appends a sentence to the last topic. A source among args is cited by author and year.
func (d *record) add(format string, args ...any) {
	for k, arg := range args {
		if work, cited := arg.(diff.Source); cited {
			if args[k] = work.Short; !slices.Contains(d.References, work) {
				d.References = append(d.References, work)
			}
		}
	}
	last := &d.Topics[len(d.Topics)-1]
	last.Sentences = append(last.Sentences, fmt.Sprintf(format, args...))
}

// addCaveats appends the caveats that tell of something left out, or else the others. One that gives advice on a setting is no part of a record.
func (d *record) addCaveats(notes []note.Note, leftOut bool) {
	for _, n := range notes {
		if n.Weight == note.Caveat && n.Settings == nil && strings.Contains(strings.ToLower(n.String()), "left out") == leftOut {
			d.add("%s", n)
		}
	}
}

// Paragraph is the methods section.
func (d *record) Paragraph() string {
	var sentences []string
	for _, t := range d.Topics {
		sentences = append(sentences, t.Sentences...)
	}
	return strings.Join(sentences, " ")
}

// Record describes the parts of the analysis that were done, and no others.
func (r *Report) Record() *record { //nolint:revive // exported for the templates alone
	d := new(record)
	r.recordData(d)
	r.recordLeftOut(d)
	r.recordDesign(d)
	r.recordTest(d)
	r.recordCommunities(d)
	if checked := r.Check.Result; checked != nil {
		m := checked.Methods[0]
		d.add("Error rates and power were checked on this table by shuffling the labels as the design allows (%s) and by planting known changes through binomial thinning (%s; %s).",
			plural(m.NullHits.Runs, "run"), gerard2020, plural(m.FDR.Runs, "run"))
	}
	d.add("All analyses used wastenot, version %s, with seed %d.", r.Version, r.Options.Seed)
	slices.SortFunc(d.References, func(a, b diff.Source) int { return cmp.Compare(a.Authors, b.Authors) })
	return d
}

// WriteMethods writes the methods paragraph and its references as plain text, and then every sample that was left out.
func (r *Report) WriteMethods(w io.Writer) error {
	d := r.Record()
	lines := []string{d.Paragraph(), "", "References"}
	for _, work := range d.References {
		lines = append(lines, fmt.Sprintf("%s. %s. %s %s.", work.Authors, work.Title, work.Journal, work.Pages))
	}
	if d.LeftOut != nil {
		lines = append(lines, "", "Samples left out")
	}
	for _, e := range d.LeftOut {
		lines = append(lines, "Sample "+e.Sample+": "+e.Reason)
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

func (r *Report) recordData(d *record) {
	d.open("Data")
	for _, step := range r.Study.History().Steps {
		d.add("We %s", strings.ToLower(step.Text[:1])+step.Text[1:])
	}
	counts := r.Study.Counts()
	size := fmt.Sprintf("%s in %s", r.features(len(counts.Features())), plural(len(counts.Samples()), "sample"))
	switch counts.Kind() {
	case study.Proportions:
		d.add("The analysis used proportions of %s, which were not treated as reads.", size)
	case study.EstimatedCounts:
		d.add("The analysis used estimated counts of %s (%s reads).", size, whole(floats.Sum(counts.Depths())))
	case study.Reads:
		d.add("The analysis used counts of %s (%s reads).", size, whole(floats.Sum(counts.Depths())))
	}
}

func (r *Report) recordLeftOut(d *record) {
	d.open("Left out")
	r.recordLeftOutOfTests(d)
	if c := r.Communities[0].Result; c != nil {
		d.leaveOut(c.LeftOut, r.wholesOnly())
	}
	d.addCaveats(r.notes(), true)
	if told := d.Topics[len(d.Topics)-1].Sentences != nil; !told && r.Study.History().Subset() == "" {
		d.add("No sample was left out.")
	} else if !told {
		d.add("None of the chosen samples was left out.")
	}
}

func (r *Report) wholesOnly() string {
	return " of the comparison of " + strings.ToLower(r.Wholes()) + " only"
}

// leaveOut names the samples, in one sentence for each reason.
func (d *record) leaveOut(samples []study.Exclusion, of string) {
	var reasons []string
	names := map[string][]string{}
	for _, e := range samples {
		if names[e.Reason] == nil {
			reasons = append(reasons, e.Reason)
		}
		names[e.Reason] = append(names[e.Reason], e.Sample)
		if of != "" {
			e.Reason += "; left out" + of
		}
		d.LeftOut = append(d.LeftOut, e)
	}
	for _, reason := range reasons {
		d.add("We left %s out%s (%s): %s.", plural(len(names[reason]), "sample"), of, reason, phrase.Series(names[reason], maxNamed))
	}
}

func (r *Report) recordDesign(d *record) {
	d.open("Design")
	q := r.Question
	d.add("The design was ~ %s, with %s as the tested term.", strings.TrimLeft(q.Formula(), "~ "), q.Term.Name)
	r.recordTerms(d)
	for _, v := range drawnVariables(q) {
		if v.Factor != nil {
			d.add("The reference level of %s was %s.", v.Name, v.Factor.Levels[0])
		} else if v.Steps != nil {
			d.add("The levels of %s were taken as equal steps, in the order %s.", v.Column, phrase.Series(v.Steps.Levels, maxNamed))
		}
	}
	switch subjects := q.Repeated().Subjects; {
	case subjects == nil:
		d.add("Samples were treated as independent.")
	case q.Subjects == nil && !r.method().Baselines && r.method().Effect != diff.OddsRatio: // only wastenot's own tests read a term as the subject
		d.add("The column %s names the %s; the test of single features took it as a plain term.", subjects.Name, plural(len(subjects.Levels), "subject"))
	default:
		d.add("Samples that share a value of %s were treated as coming from one subject (%s).", subjects.Name, plural(len(subjects.Levels), "subject"))
	}
}

func (r *Report) recordTest(d *record) {
	noun, nouns := r.nouns()
	d.open("")
	d.cite("Each "+noun+" was tested with ", r.method())
	d.open("Test")
	if all, tested := len(r.Study.Counts().Features()), r.Diff.Comparisons[0].Tally(0).Tested; tested < all {
		d.add("Of the %s, %s could be tested; most others were too rare.", r.features(all), whole(tested))
	} else {
		d.add("The test covered all %s.", r.features(all))
	}
	if a := r.Agreement; a != nil && len(a.Methods) > 1 {
		d.add("Results are those of the method “%s”, and were compared with %s.", r.Options.Method, phrase.Series(a.Methods[1:], maxNamed))
	} else if r.Options.Method != diff.DefaultMethod {
		d.add("Results are those of the method “%s”.", r.Options.Method)
	}
	var labels []string
	for _, c := range r.Diff.Comparisons {
		labels = append(labels, c.Label)
	}
	if len(labels) > 1 {
		d.add("There were %d comparisons (%s), each with its own q-values.", len(labels), phrase.Series(labels, maxNamed))
	}
	d.add("%s with q < %g were called hits.", capital(nouns), r.Options.FDR)
	r.recordBaselines(d)
	d.addCaveats(note.Distinct(slices.Concat(r.DesignNotes(), r.Diff.Notes, r.Answers[1:].Notes())), false)
	d.open("")
	if a := r.Agreement; a != nil {
		for _, name := range a.Methods[1:] {
			method, _ := diff.Describe(name)
			d.cite("For comparison, each was also tested with ", method)
		}
		for _, n := range a.Notes {
			d.add("%s", n.Word(r.Spell))
		}
	}
}

// recordBaselines gives a sentence to each kind of baseline that was used.
func (r *Report) recordBaselines(d *record) {
	var kinds []diff.Comparison
	labels := map[diff.BaselineKind][]string{}
	for _, c := range r.Diff.Comparisons[r.firstContrast():] {
		if labels[c.Baseline] == nil {
			kinds = append(kinds, c)
		}
		labels[c.Baseline] = append(labels[c.Baseline], c.Label)
	}
	for _, c := range kinds {
		if len(labels[c.Baseline]) > 1 {
			c.Shift = 0 // each has its own, which the page gives beside its results
		}
		if sentence := r.baselineOf(c); len(kinds) > 1 {
			d.add("In %s, %s", phrase.Series(labels[c.Baseline], maxNamed), strings.ToLower(sentence[:1])+sentence[1:])
		} else if sentence != "" {
			d.add("%s", sentence)
		}
	}
}

func (d *record) cite(opening string, method diff.Method) {
	sources := make([]any, len(method.Sources))
	for k, source := range method.Sources {
		sources[k] = source
	}
	d.add(opening+method.Summary+".", sources...)
}

func (r *Report) recordCommunities(d *record) {
	var first *community.Result
	opening := "For " + strings.ToLower(r.Wholes()) + " as a whole, the"
	for _, c := range r.Communities {
		if c.Result != nil {
			first = cmp.Or(first, c.Result)
			if work, cited := distanceSources[c.Distance]; cited {
				d.add("%s distance between samples was %s (%s).", opening, c.Distance.Definition(), work)
			} else {
				d.add("%s distance between samples was %s.", opening, c.Distance.Definition())
			}
			opening = "A further"
		}
	}
	if first == nil {
		return
	}
	d.add("%s, and distances were ordinated by principal coordinates analysis (%s).", capital(commonDepth(first)), gower1966)
	if p := first.Permanova; p != nil && p.Tested.Arrangements > 0 {
		d.add("Differences were tested by PERMANOVA (%s), with a statistic that allows for unequal spread, over %s of the labels.",
			anderson2001, plural(p.Tested.Arrangements, "arrangement"))
	}
	if first.Constrained != nil {
		d.add("The variation that %s explains beyond the other terms was ordinated by distance-based redundancy analysis (%s).", r.term(), mcardle2001)
	}
	if first.Dispersion != nil {
		d.add("The spread of the groups was compared by their distances to the group centres (%s).", anderson2006)
	}
	var titles []string
	for _, index := range first.Indices() {
		titles = append(titles, index.Title)
	}
	if titles != nil {
		d.add("%s were taken in expectation at the common depth (%s).", phrase.Series(titles, maxNamed), hurlbert1971)
	}
	if first.Faith.Values != nil {
		d.add("The expectation of Faith’s diversity is exact (%s).", nipperess2013)
	}
	if titles != nil && first.Permanova != nil {
		d.add("Each was tested by rearranging the labels in the same way.")
	}
}

func commonDepth(c *community.Result) string {
	if c.Kind == study.Proportions {
		return "the common detection limit was " + percent(1/c.Depth)
	}
	return "the common depth was " + whole(c.Depth) + " reads"
}
