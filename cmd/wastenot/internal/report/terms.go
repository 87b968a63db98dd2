package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// otherTerms returns the answers that differ from the first in their term alone.
func (r *Report) otherTerms() (others []int) {
	rest := func(a analysis.Answer) []analysis.Key {
		return slices.DeleteFunc(slices.Clone(a.Keys), func(key analysis.Key) bool { return key.Column == "term" })
	}
	for k, a := range r.Answers {
		if a.Question.Term.Name != r.Question.Term.Name && slices.Equal(rest(a), rest(r.Answers[0])) {
			others = append(others, k)
		}
	}
	return others
}

// termFindings gives a sentence to each further term. A joint test also gets its clearest hit, which shows where groups part.
func (r *Report) termFindings() (sentences []string) {
	for _, k := range r.otherTerms() {
		other := r.about(k)
		first := other.Diff.Comparisons[0]
		sentence := other.hitCount(first)
		if !first.Overall {
			sentence = "For " + other.term() + ": " + strings.ToLower(sentence[:1]) + sentence[1:]
		}
		sentences = append(sentences, sentence)
		if hits := first.Hits(r.Options.FDR); hits != nil && other.Question.Joint != nil {
			sentences = append(sentences, other.clearestHit(hits))
		}
		sentences = append(sentences, other.hitsAlong())
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// hitsAlong counts the hits at each point where a gap between two groups was measured.
func (r *Report) hitsAlong() string {
	var counts []string
	for _, c := range r.Diff.Comparisons[r.firstContrast():] {
		contrast, first := r.Question.Contrasts[c.Contrast], r.Question.Contrasts[0]
		if contrast.At == "" || contrast.Steps[0] != first.Steps[0] {
			return ""
		}
		counts = append(counts, fmt.Sprintf("%s at %s", plural(c.Tally(r.Options.FDR).Hits, "hit"), contrast.At))
	}
	if len(counts) < 2 {
		return ""
	}
	return "Point by point, the gap gives " + phrase.Series(counts, maxNamed) + "."
}

// grid shows which features are hits for which terms.
type grid struct {
	Terms   []gridTerm
	Columns []string // the comparisons of each term in turn
	Rows    []gridRow
	Hits    int // features; Rows has the first of them
}

type gridTerm struct {
	Name    string
	Columns int
}

type gridRow struct {
	Label string
	Cells []gridCell

	terms int // for which it is a hit
	q     float64
}

type gridCell struct {
	Kind string // up, down or either for a hit; otherwise empty
	Text string
}

const gridRows = 30

// Grid has first the features that are hits for the most terms. It is nil for a single term.
func (p *page) Grid() *grid {
	if p.otherTerms() == nil {
		return nil
	}
	g, labels := new(grid), p.Answers[0].labels
	rows := make([]gridRow, len(labels))
	var shown []analysis.Answer
	for _, k := range append([]int{0}, p.otherTerms()...) {
		a := p.Report.Answers[k]
		shown, g.Terms = append(shown, a), append(g.Terms, gridTerm{a.Question.Term.Name, len(a.Comparisons)})
		for _, c := range a.Comparisons {
			if c.Overall {
				c.Label = "overall"
			}
			g.Columns = append(g.Columns, c.Label)
		}
		for i := range rows {
			q := math.Inf(1)
			for _, c := range a.Comparisons {
				if c.Estimates[i].Q < min(q, p.Level) {
					q = c.Estimates[i].Q
				}
			}
			if q < p.Level {
				rows[i].terms, rows[i].q = rows[i].terms+1, min(q, cmp.Or(rows[i].q, 1))
			}
		}
	}
	var hits []int
	for i, row := range rows {
		if row.terms > 0 {
			hits = append(hits, i)
		}
	}
	slices.SortFunc(hits, func(i, k int) int {
		return cmp.Or(rows[k].terms-rows[i].terms, cmp.Compare(rows[i].q, rows[k].q), cmp.Compare(labels[i], labels[k]))
	})
	g.Hits = len(hits)
	for _, i := range hits[:min(len(hits), gridRows)] {
		g.Rows = append(g.Rows, gridRow{Label: labels[i], Cells: cellsOf(shown, i, p.Level)})
	}
	return g
}

func cellsOf(answers []analysis.Answer, feature int, level float64) (cells []gridCell) {
	for _, a := range answers {
		for _, c := range a.Comparisons {
			var cell gridCell
			switch e := c.Estimates[feature]; {
			case !(e.Q < level):
			case e.Log2FoldChange > 0:
				cell = gridCell{"up", "+" + decimal(e.Log2FoldChange)}
			case e.Log2FoldChange < 0:
				cell = gridCell{"down", decimal(e.Log2FoldChange)}
			default:
				cell = gridCell{"either", "hit"}
			}
			cells = append(cells, cell)
		}
	}
	return cells
}
