package report

import (
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/check"
)

// verdict is the page's one answer to a question.
type verdict struct {
	check.Answer
	Question string
	Of       string // the comparison that it is about, if there are several
}

// Checks returns the comparisons that were checked.
func (p *page) Checks() []comparison {
	return slices.DeleteFunc(slices.Clone(p.Comparisons), func(c comparison) bool { return c.Checked == nil })
}

// Verdicts answers for the comparison that the finding starts with. Trust is a question about hits, so
// it is asked of the first comparison that has any, unless the hits of another cannot be trusted.
func (p *page) Verdicts() (verdicts []verdict) {
	checks := p.Checks()
	if len(checks) == 0 {
		return nil
	}
	add := func(question string, c comparison, answer check.Answer) {
		answer.Text = strings.ReplaceAll(answer.Text, "features", p.Nouns) // it holds no text of the user's
		if len(p.Comparisons) == 1 {
			c.Label = ""
		}
		verdicts = append(verdicts, verdict{answer, question, c.Label})
	}
	first := checks[0]
	if checks = slices.DeleteFunc(checks, func(c comparison) bool { return c.Count.Hits == 0 }); len(checks) > 0 {
		c := checks[max(0, slices.IndexFunc(checks, func(c comparison) bool { return c.Checked.Trust().Verdict == check.Bad }))]
		add("Can I trust this test’s hits?", c, c.Checked.Trust())
	}
	add("Were there enough samples?", first, first.Checked.Power())
	return verdicts
}
