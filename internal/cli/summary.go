package cli

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

// summaryHits is how many hits a summary lists, over all comparisons.
const summaryHits = 10

// summariseDiff says for each comparison how many hits it has, against which baseline, and which are the strongest.
func summariseDiff(w io.Writer, s *study.Study, result *diff.Result, level float64) error {
	method, err := diff.Describe(result.Method)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "\nUsed %s and %s (method: %s).\n",
		plural(len(s.Counts.Samples), "sample"), plural(len(s.Counts.Features), "feature"), result.Method)
	var labels []string
	for _, c := range result.Comparisons {
		hits := c.Hits(level)
		var tested, up int
		for _, e := range c.Estimates {
			if !math.IsNaN(e.P) {
				tested++
			}
			if e.Q < level && e.Log2FoldChange > 0 {
				up++
			}
		}
		fmt.Fprintf(out, "\n%s: %s tested, %s at q < %g", c.Label, plural(tested, "feature"), plural(len(hits), "hit"), level)
		if len(hits) > 0 && !c.Overall {
			fmt.Fprintf(out, " (%d up, %d down)", up, len(hits)-up)
		}
		fmt.Fprintln(out, ".")
		if c.Baseline != "" {
			fmt.Fprintln(out, " ", c.DescribeBaseline())
		}
		stories, inShareOnly := c.BothStories(level)
		if labels == nil && len(hits)+len(inShareOnly) > 0 {
			labels = s.Labels()
		}
		if stories != "" {
			fmt.Fprintln(out, " ", stories)
		}
		if len(inShareOnly) > 0 {
			fmt.Fprintln(out, " ", result.DescribeShareOnly(s.Counts, c, labels, inShareOnly))
		}
		if len(hits) > 0 {
			listHits(out, labels, c, method.Effect, hits[:min(len(hits), max(summaryHits/len(result.Comparisons), 3))])
		}
	}
	return out.Flush()
}

// listHits writes tab-separated lines.
func listHits(w io.Writer, labels []string, c diff.Comparison, effect diff.Effect, hits []int) {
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
		if e.Status != diff.StatusOK {
			fmt.Fprintf(w, "  [%s]", e.Status)
		}
		fmt.Fprintln(w)
	}
}
