package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// Title names the question.
func (r *Report) Title() string {
	q := r.Question
	title := "What changes with " + r.term()
	if c := q.Contrasts[0]; len(q.Contrasts) == 1 && c.High >= 0 && len(drawnVariables(q)) == 1 {
		title = q.Term.Name + ": " + q.Groups.Levels[c.High] + " against " + q.Groups.Levels[c.Low]
	}
	if others := r.otherTerms(); others != nil {
		var columns []string
		for _, k := range append(others, 0) {
			for _, v := range r.Answers[k].Question.Term.Variables {
				if !slices.Contains(columns, v.Column) {
					columns = append(columns, v.Column)
				}
			}
		}
		title = "What changes with " + phrase.Series(columns, maxNamed)
	}
	if subset := r.Study.History().Subset(); subset != "" {
		title += ", where " + subset
	}
	return title
}

// Finding puts the answer in a few plain sentences.
func (r *Report) Finding() []string {
	first := r.Diff.Comparisons[0]
	sentences := append(r.rankFindings(), r.hitCount(first))
	if hits := first.Hits(r.Options.FDR); hits != nil {
		sentences = append(sentences, r.clearestHit(hits))
	} else {
		sentences = append(sentences, r.whatWasMissed(first))
	}
	if along := r.hitsAlong(); along != "" {
		sentences = append(sentences, along)
	}
	sentences = append(sentences, r.termFindings()...)
	if k := slices.IndexFunc(r.Diff.Comparisons, func(c diff.Comparison) bool { return c.Baseline.Absolute() }); k >= 0 {
		sentences = append(sentences, r.baselineOf(r.Diff.Comparisons[k]))
	}
	if first.Cohorts != nil {
		sentences = append(sentences, first.DescribeReplication(r.Options.FDR, r.Study.Labels()))
	}
	sentences = append(sentences, r.bothStories(first)...)
	sentences = append(sentences, r.communityFinding())
	if checked := r.Checked(r.Options.Method, first.Contrast); checked != nil && checked.Outlook != nil {
		noun, _ := r.nouns()
		sentences = append(sentences, checked.Outlook.Sentence(noun))
	}
	return sentences
}

// bothStories has no sentence unless the baseline matters.
func (r *Report) bothStories(c diff.Comparison) []string {
	switch counted, inShareOnly := c.BothStories(r.Options.FDR); {
	case counted == "":
		return nil
	case inShareOnly == nil:
		return []string{counted}
	default:
		return []string{counted, r.Diff.DescribeShareOnly(c, r.Study.Labels(), inShareOnly)}
	}
}

func (r *Report) hitCount(c diff.Comparison) string {
	n, w := c.Tally(r.Options.FDR), r.wordingOf(c)
	hits, verb := whole(n.Hits), "differ"
	if n.Hits <= 1 {
		hits, verb = []string{"none", "one"}[n.Hits], "differs"
	}
	if r.Diff.MinFold > 1 {
		verb += fmt.Sprintf(" more than %g-fold", r.Diff.MinFold)
	}
	sentence := fmt.Sprintf("Of %s tested, %s %s %s at a false discovery rate of %s", r.features(n.Tested), hits, verb, w.Between, percent(r.Options.FDR))
	if n.Hits <= 1 || c.Overall {
		return sentence + "."
	}
	var kinds []string
	for k, way := range []direction{w.Up, w.Down} {
		if number := []int{n.Up, n.Down}[k]; number > 0 {
			kinds = append(kinds, whole(number)+" "+way.counted)
		}
	}
	return sentence + ": " + strings.Join(kinds, " and ") + "."
}

// clearestHit describes the first row of the table of results, as the page opens.
func (r *Report) clearestHit(hits []int) string {
	k, i := r.clearest()
	c, opening := r.Diff.Comparisons[k], "The clearest is "
	if len(hits) == 1 && hits[0] == i {
		opening = "It is "
	}
	opening += r.Study.Labels()[i]
	e := c.Estimates[i]
	if math.IsNaN(e.Log2FoldChange) {
		return fmt.Sprintf("%s (q = %s).", opening, probability(e.Q))
	}
	words, interval := r.wordingOf(c).describe(e)
	if len(r.Question.Contrasts) > 1 {
		opening += ", in " + c.Label
	}
	evidence := slices.DeleteFunc([]string{interval, "q = " + probability(e.Q), remarks[e.Status]}, func(part string) bool { return part == "" })
	return fmt.Sprintf("%s: %s (%s).", opening, words, strings.Join(evidence, "; "))
}

func (r *Report) whatWasMissed(first diff.Comparison) string {
	const opening = "That does not show that there is no difference"
	for _, c := range r.Diff.Comparisons[1:] {
		if n := c.Tally(r.Options.FDR).Hits; n > 0 {
			return fmt.Sprintf("Taken alone, the comparison %s has %s.", c.Label, plural(n, "hit"))
		}
	}
	checked := r.Checked(r.Options.Method, first.Contrast)
	if checked == nil {
		return opening + "."
	}
	if smallest := checked.SmallestFold(); smallest > 0 {
		return fmt.Sprintf("%s: the smallest change that this study found reliably in the check was %g-fold.", opening, smallest)
	}
	return fmt.Sprintf("%s: in the check, this study often missed even a %g-fold change.", opening, checked.Changes[len(checked.Changes)-1].Fold)
}

// Wholes is what to call the samples, each taken as a whole.
func (r *Report) Wholes() string {
	if r.Expression {
		return "Expression profiles"
	}
	return "Communities"
}

func (r *Report) communityFinding() string {
	c := r.Communities[0].Result
	if c == nil || c.Permanova == nil || math.IsNaN(c.Permanova.Tested.P) {
		return r.Wholes() + " as a whole could not be tested."
	}
	test, how := c.Permanova.Tested, "PERMANOVA"
	if len(c.LeftOut) > 0 {
		how += fmt.Sprintf(" on the %s deep enough for it", plural(len(c.Samples), "sample"))
	}
	switch {
	case test.SmallestP > 0.05:
		return fmt.Sprintf("There are too few replicates to show that %s differ as a whole: %s gives p = %s, and could give no less than %s.",
			strings.ToLower(r.Wholes()), how, probability(test.P), probability(test.SmallestP))
	case test.P > 0.05:
		return fmt.Sprintf("%s as a whole show no clear difference (%s, p = %s).", r.Wholes(), how, probability(test.P))
	}
	return fmt.Sprintf("%s as a whole differ, and %s accounts for %s of their variation (%s, p = %s).",
		r.Wholes(), r.term(), percent(test.R2), how, probability(test.P))
}
