package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// DescribeBaseline says in a sentence what the fold changes are measured against, and how far
// that is from proportions. It is empty if the comparison has no Baseline.
func (c Comparison) DescribeBaseline() string {
	shift := func(of string, log2 float64) string {
		direction, over := "higher", ""
		if log2 < 0 {
			direction = "lower"
		}
		if c.Sloped {
			over = " over the whole range"
		}
		if c.Overall {
			return ""
		}
		return fmt.Sprintf(", %s is %.3g-fold %s%s", of, math.Exp2(math.Abs(log2)), direction, over)
	}
	const share = "whose share of the total"
	switch c.Baseline {
	case TypicalBaseline:
		return fmt.Sprintf("Baseline: the typical feature%s.", shift(share, c.Shift))
	case BlendedBaseline:
		return fmt.Sprintf("Baseline: the features move together only in part, so it lies %.0f%% of the way from proportions to the typical feature%s.",
			100*c.Trust, shift("at a point "+share, c.Shift))
	case ProportionBaseline:
		return "Baseline: proportions. Changes are of each feature's share of the total."
	case LoadBaseline:
		return fmt.Sprintf("Baseline: the measured load%s. Changes are absolute.", shift("which", -c.Shift))
	case FeatureBaseline:
		return fmt.Sprintf("Baseline: the named features%s. Changes are absolute.", shift(share, c.Shift))
	}
	return ""
}

// BothStories returns, where the baseline matters, a sentence that says how many features change in share and how many
// against the baseline, and the features that change in share alone. It matters if the two lists of hits differ
// in at least three features, and by a quarter of the longer one, which is more than chance usually gives near the cut-off.
func (c Comparison) BothStories(level float64) (sentence string, inShareOnly []int) {
	var inShare, hits, differing int
	for i, e := range c.Estimates {
		if e.QProportion < level {
			inShare++
		}
		if e.Q < level {
			hits++
		} else if e.QProportion < level {
			inShareOnly = append(inShareOnly, i)
		}
		if e.Q < level != (e.QProportion < level) && !math.IsNaN(e.QProportion) {
			differing++
		}
	}
	if differing < 3 || 4*differing < max(inShare, hits) {
		return "", nil
	}
	against := "beyond the common shift"
	if c.Baseline.Absolute() {
		against = "in absolute amount"
	}
	return fmt.Sprintf("The baseline matters here: there is a change in plain share for %d (column q_proportion), and a change %s for %d.", inShare, against, hits), inShareOnly
}

// DescribeShareOnly names the most abundant of the features that BothStories returned, by their labels. It reorders them.
func (r *Result) DescribeShareOnly(counts *study.Counts, c Comparison, labels []string, features []int) string {
	const named = 5
	means := map[int]float64{}
	for _, i := range features {
		means[i] = r.MeanAbundance(counts.Rows[i])
	}
	slices.SortFunc(features, func(a, b int) int { return cmp.Or(cmp.Compare(means[b], means[a]), cmp.Compare(labels[a], labels[b])) })
	var parts []string
	for _, i := range features[:min(len(features), named)] {
		part := labels[i]
		if change := c.Estimates[i].Log2FoldChange - c.Estimates[i].BaselineShift; !c.Overall {
			part += fmt.Sprintf(" (log2 %+.2g)", change)
		}
		parts = append(parts, part)
	}
	return "The most abundant of those that change in share only: " + strings.Join(parts, ", ") + "."
}
