package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// DescribeBaseline says in a sentence what a comparison's fold changes are measured against, and how far that is
// from proportions. noun is what to call a feature, and change words a log2 fold change. It is empty if the comparison has no Baseline.
func (r *Result) DescribeBaseline(c Comparison, noun string, change func(log2 float64) string) string {
	shift := func(what string, log2 float64) string {
		if log2 == 0 {
			return ""
		}
		return " (" + what + ": " + change(log2) + ")"
	}
	switch share := shift("its share of a sample", c.Shift); c.Baseline {
	case TypicalBaseline:
		return fmt.Sprintf("Changes are relative to the typical %s%s.", noun, share)
	case BlendedBaseline:
		return fmt.Sprintf("Changes are relative to a baseline between plain shares and the typical %s%s, and intervals allow for that doubt.", noun, share)
	case ProportionBaseline:
		return fmt.Sprintf("Changes are in each %s’s share of a sample, so one may fall because others rise.", noun)
	case LoadBaseline:
		return fmt.Sprintf("Changes are absolute: shares were multiplied by the total load in the column %s%s.", r.Baseline.Column, shift("that load", -c.Shift))
	case TotalBaseline:
		return fmt.Sprintf("Changes are absolute: the values were taken as amounts, with their totals kept%s.", shift("a sample’s total", -c.Shift))
	case SizeFactorBaseline:
		return "Changes are relative to the given size factors."
	case FeatureBaseline:
		return fmt.Sprintf("Changes are absolute: they are measured against %s, taken as unchanged%s.", phrase.Series(r.Baseline.Features, 25), shift("their share of a sample", c.Shift))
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

// DescribeShareOnly names the most abundant of the features that BothStories returned, by their labels.
func (r *Result) DescribeShareOnly(c Comparison, labels []string, features []int) string {
	const named = 5
	type ranked struct {
		feature int
		mean    float64
	}
	all := make([]ranked, len(features))
	for k, i := range features {
		all[k] = ranked{i, r.MeanAbundance(i)}
	}
	var parts []string
	for _, top := range index.Least(slices.Values(all), named, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.mean, a.mean), cmp.Compare(labels[a.feature], labels[b.feature]))
	}) {
		i := top.feature
		part := labels[i]
		if change := c.Estimates[i].Log2FoldChange - c.Estimates[i].BaselineShift; !c.Overall {
			part += fmt.Sprintf(" (log2 %+.2g)", change)
		}
		parts = append(parts, part)
	}
	return "The most abundant of those that change in share only: " + strings.Join(parts, ", ") + "."
}
