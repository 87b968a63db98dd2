package cli

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// summaryHits is how many hits a summary lists, over all comparisons.
const summaryHits = 10

// summariseDiff says for each comparison how many hits it has, against which baseline, and which are the strongest.
func summariseDiff(w io.Writer, answers analysis.Answers, level float64) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	comparisons, told := 0, ""
	for _, a := range answers {
		comparisons += len(a.Comparisons)
	}
	for _, a := range answers {
		counts := a.Study.Counts()
		used := fmt.Sprintf("%s and %s (method: %s)", phrase.Count(len(counts.Samples()), "sample"), phrase.Count(len(counts.Features()), "feature"), a.Method)
		if used != told {
			fmt.Fprintf(out, "\nUsed %s.\n", used)
		}
		told = used
		summariseAnswer(out, a, level, max(summaryHits/comparisons, 3))
	}
	return out.Flush()
}

// summariseAnswer lists up to so many hits of each comparison.
func summariseAnswer(out io.Writer, result analysis.Answer, level float64, listed int) {
	method, _ := diff.Describe(result.Method) // it has run, so it exists
	var labels []string
	for k, c := range result.Comparisons {
		hits, n := c.Hits(level), c.Tally(level)
		fmt.Fprintf(out, "\n%s: %s tested, %s at q < %g", result.Title(c), phrase.Count(n.Tested, "feature"), phrase.Count(len(hits), "hit"), level)
		if len(hits) > 0 && !c.Overall {
			fmt.Fprintf(out, " (%d up, %d down)", n.Up, n.Hits-n.Up)
		}
		fmt.Fprintln(out, ".")
		if c.Baseline != "" {
			fmt.Fprintln(out, " ", result.DescribeBaseline(c, "feature", func(log2 float64) string { return foldInWords(log2, c.Sloped) }))
		}
		stories, inShareOnly := c.BothStories(level)
		if labels == nil && len(hits)+len(inShareOnly) > 0 {
			labels = result.Study.Labels()
		}
		if c.Cohorts != nil {
			fmt.Fprintln(out, " ", c.DescribeReplication(level, labels))
		}
		if stories != "" {
			fmt.Fprintln(out, " ", stories)
		}
		if len(inShareOnly) > 0 {
			fmt.Fprintln(out, " ", result.DescribeShareOnly(c, labels, inShareOnly))
		}
		if result.Clades != nil {
			summariseRanks(out, result.Clades, k, method.Effect, listed)
		} else if len(hits) > 0 {
			listHits(out, labels, c, method.Effect, level, hits[:min(len(hits), listed)])
		}
	}
}

func foldInWords(log2 float64, sloped bool) string {
	direction := "higher"
	if log2 < 0 {
		direction = "lower"
	}
	if sloped {
		direction += " over the whole range"
	}
	return fmt.Sprintf("%.3g-fold %s", math.Exp2(math.Abs(log2)), direction)
}

// listHits writes tab-separated lines.
func listHits(w io.Writer, labels []string, c diff.Comparison, effect diff.Effect, level float64, hits []int) {
	heading, layout, scale := "log2 fold change (95% CI)\t", "%+.3g", func(log2 float64) float64 { return log2 }
	if c.Overall {
		heading = ""
	} else if effect == diff.OddsRatio {
		heading, layout, scale = "odds ratio (95% CI)\t", "%.3g", math.Exp2
	}
	fmt.Fprintf(w, "  top hits\t%sq\n", heading)
	for _, i := range hits {
		e := c.Estimates[i]
		fmt.Fprintf(w, "  %s\t", labels[i])
		switch {
		case c.Overall:
		case math.IsNaN(e.CILow):
			fmt.Fprintf(w, layout+"\t", scale(e.Log2FoldChange))
		default:
			fmt.Fprintf(w, layout+" (%.3g to %.3g)\t", scale(e.Log2FoldChange), scale(e.CILow), scale(e.CIHigh))
		}
		fmt.Fprintf(w, "%.2g", e.Q)
		if c.Replication != nil && !(c.Replication[i].Q < level) {
			fmt.Fprintf(w, "  [rests on %s]", c.Cohorts[c.Replication[i].Strongest].Name)
		}
		if e.Status != diff.StatusOK {
			fmt.Fprintf(w, "  [%s]", e.Status)
		}
		fmt.Fprintln(w)
	}
}
