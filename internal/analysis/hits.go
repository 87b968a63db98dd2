package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Limits that keep the page small and quick. The tables on disk have none.
const (
	maxFeatures   = 65_000  // in one comparison; a whole human annotation fits
	maxRows       = 200_000 // in all comparisons together
	maxWithCounts = 500
	histogramBins = 20
)

func describeHits(s *study.Study, d *design.Design, result *diff.Result) *report.Hits {
	hits := &report.Hits{Level: check.Level, Notes: note.Words(result.Notes, note.Setting.String)}
	limit := min(maxFeatures, maxRows/len(result.Comparisons), len(s.Counts.Rows))
	for _, c := range result.Comparisons {
		comparison := describeComparison(c)
		comparison.Rows = comparison.Rows[:limit]
		comparison.High, comparison.Low = design.NoGroup, design.NoGroup
		if k := slices.IndexFunc(d.Contrasts, func(contrast design.Contrast) bool { return contrast.Label == c.Label }); k >= 0 && !c.Overall {
			comparison.High, comparison.Low = d.Contrasts[k].High, d.Contrasts[k].Low
		}
		hits.Comparisons = append(hits.Comparisons, comparison)
	}

	// Features enter by their best place in any comparison, so the first are the top ones.
	names, labels := featureNames(s)
	position := map[int]int{}
	for place := range limit {
		for _, comparison := range hits.Comparisons {
			row := &comparison.Rows[place]
			i := row.Feature
			if _, entered := position[i]; !entered {
				position[i] = len(hits.Features)
				feature := report.Feature{
					ID: s.Counts.Features[i], Name: names[i], Label: labels[i], Mean: report.Number(result.MeanAbundance(s.Counts.Rows[i])),
				}
				if s.Lineages != nil {
					feature.Lineage = s.Lineages[i].String()
				}
				if hits.WithCounts < maxWithCounts {
					hits.WithCounts++
					feature.Counts = make([]float64, len(s.Counts.Samples))
					s.Counts.Rows[i].Dense(feature.Counts)
				}
				hits.Features = append(hits.Features, feature)
			}
			row.Feature = position[i]
		}
	}
	return hits
}

// describeComparison leaves each row's Feature as an index into the study.
func describeComparison(c diff.Comparison) report.Comparison {
	comparison := report.Comparison{Label: c.Label, Overall: c.Overall, Histogram: make([]int, histogramBins)}
	for i, e := range c.Estimates {
		row := report.Row{
			Feature: i, Fold: report.Number(e.Log2FoldChange), Low: report.Number(e.CILow), High: report.Number(e.CIHigh),
			P: report.Number(e.P), Q: report.Number(e.Q), Hit: e.Q < check.Level, Status: string(e.Status),
		}
		comparison.Rows = append(comparison.Rows, row)
		if !math.IsNaN(e.P) {
			comparison.Tested++
			comparison.Histogram[min(int(e.P*histogramBins), histogramBins-1)]++
		}
		if !row.Hit {
			continue
		}
		comparison.Hits++
		if row.Fold > 0 {
			comparison.Up++
		} else {
			comparison.Down++
		}
	}
	// cmp.Compare puts NaN first, so comparing the negatives in reverse puts it last.
	slices.SortStableFunc(comparison.Rows, func(a, b report.Row) int {
		return cmp.Or(cmp.Compare(-b.Q, -a.Q), cmp.Compare(-b.P, -a.P), cmp.Compare(math.Abs(float64(b.Fold)), math.Abs(float64(a.Fold))))
	})
	return comparison
}
