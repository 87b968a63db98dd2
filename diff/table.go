package diff

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Hits returns the features whose q-value is below level, the strongest first.
func (c Comparison) Hits(level float64) []int {
	var hits []int
	for i := range c.Estimates {
		if c.Estimates[i].Q < level {
			hits = append(hits, i)
		}
	}
	slices.SortStableFunc(hits, func(i, k int) int {
		a, b := &c.Estimates[i], &c.Estimates[k]
		return cmp.Or(cmp.Compare(a.Q, b.Q), cmp.Compare(a.P, b.P), cmp.Compare(math.Abs(b.Log2FoldChange), math.Abs(a.Log2FoldChange)))
	})
	return hits
}

// Tally counts the features of a comparison.
type Tally struct{ Tested, Hits, Up, Down int }

// Tally counts as hits the features whose q-value is below level.
func (c Comparison) Tally(level float64) (t Tally) {
	for _, e := range c.Estimates {
		if !math.IsNaN(e.P) {
			t.Tested++
		}
		if !(e.Q < level) {
			continue
		}
		if t.Hits++; e.Log2FoldChange > 0 {
			t.Up++
		} else if e.Log2FoldChange < 0 {
			t.Down++
		}
	}
	return t
}

// MeanAbundance is a feature's mean count after dividing by the size factors. For
// proportions it is the plain mean, in the table's own unit.
func (r *Result) MeanAbundance(feature int) float64 {
	return r.meanAbundance(r.Study.Counts().Row(feature))
}

func (r *Result) meanAbundance(row study.Row) float64 {
	if r.Study.Counts().Kind() == study.Proportions {
		return row.Total() / float64(len(r.SizeFactors))
	}
	sum := 0.0
	for k, j := range row.Samples {
		sum += row.Values[k] / r.SizeFactors[j]
	}
	return sum / float64(len(r.SizeFactors))
}

// Table returns one row for each comparison and feature, in the study's order.
// docs/commands.md defines the columns.
func (r *Result) Table() *table.Table {
	if r.Clades != nil {
		return r.Clades.table(len(r.Comparisons))
	}
	s := r.Study
	counts, seen := s.Counts(), r.summarise()
	features := len(counts.Features())
	at := func(row int) *Estimate { return &r.Comparisons[row/features].Estimates[row%features] }
	effect, scale := "log2_fold_change", func(log2 float64) float64 { return log2 }
	prefix := ""
	if m, _ := Describe(r.Method); m.Effect == OddsRatio {
		effect, prefix, scale = "odds_ratio", "odds_ratio_", math.Exp2
	}
	columns := []table.Column{table.Texts("feature", func(row int) string { return counts.Features()[row%features] })}
	columns = append(columns,
		table.Texts("comparison", func(row int) string { return r.Comparisons[row/features].Label }),
		table.Numbers(effect, table.Estimate, func(row int) float64 { return scale(at(row).Log2FoldChange) }),
		table.Numbers(prefix+"ci_low", table.Estimate, func(row int) float64 { return scale(at(row).CILow) }),
		table.Numbers(prefix+"ci_high", table.Estimate, func(row int) float64 { return scale(at(row).CIHigh) }),
		table.Numbers("p_value", table.Precise, func(row int) float64 { return at(row).P }),
		table.Numbers("q_value", table.Precise, func(row int) float64 { return at(row).Q }),
		table.Texts("status", func(row int) string { return string(at(row).Status) }),
		table.Numbers("statistic", table.Estimate, func(row int) float64 { return at(row).Statistic }),
		table.Numbers("mean_abundance", table.Estimate, func(row int) float64 { return seen.means[row%features] }),
		table.Numbers("dispersion", table.Precise, func(row int) float64 { return at(row).Dispersion }), // p-values can be recomputed from it
	)
	columns = append(columns, seen.prevalenceColumns()...)
	if s.Lineages() != nil {
		columns = append(columns, table.Texts("taxonomy", func(row int) string { return s.Lineages()[row%features].String() }))
	}
	if s.Names() != nil {
		columns = append(columns, table.Texts("name", func(row int) string { return s.Names()[row%features] }))
	}
	columns = append(columns, table.Numbers("shrunken_"+effect, table.Estimate, func(row int) float64 { return scale(at(row).Shrunken) }))
	columns = append(columns, table.Numbers("standard_error", table.Estimate, func(row int) float64 { return at(row).StandardError }))
	columns = append(columns, seen.meanColumns()...)
	if r.Comparisons[0].Baseline != "" {
		columns = append(columns,
			table.Texts("baseline", func(row int) string { return string(r.Comparisons[row/features].Baseline) }),
			table.Numbers("baseline_shift", table.Estimate, func(row int) float64 { return at(row).BaselineShift }),
			table.Numbers("q_proportion", table.Precise, func(row int) float64 { return at(row).QProportion }),
		)
		columns = append(columns, partColumns(at)...)
	}
	columns = append(columns, r.cohortColumns(effect, prefix, scale)...)
	return &table.Table{Rows: features * len(r.Comparisons), Columns: columns}
}

// summary is what the result table says of the counts themselves.
type summary struct {
	counts   *study.Counts
	levels   []string // of the groups
	measured sampleCount
	means    []float64
	// By feature, and then by group: the samples that have it, and the sum of its shares.
	present []int32
	shares  []float64
}

// summarise makes one pass over the table.
func (r *Result) summarise() *summary {
	s, groups := &summary{counts: r.Study.Counts(), measured: r.measuredSamples()}, r.Question.Groups
	if groups != nil {
		s.levels = groups.Levels
	}
	features, depths := len(s.counts.Features()), s.counts.Depths()
	s.means, s.present, s.shares = make([]float64, features), make([]int32, features*len(s.levels)), make([]float64, features*len(s.levels))
	for i, row := range s.counts.All() {
		if s.means[i] = r.meanAbundance(row); groups == nil {
			continue
		}
		present, shares := s.present[i*len(s.levels):][:len(s.levels)], s.shares[i*len(s.levels):][:len(s.levels)]
		for k, j := range row.Samples {
			present[groups.Index[j]]++
			shares[groups.Index[j]] += row.Values[k] / depths[j]
		}
	}
	return s
}

// prevalenceColumns give the share of all samples, and of each group's, that have the feature.
func (s *summary) prevalenceColumns() []table.Column {
	columns := []table.Column{table.Numbers("prevalence", table.Estimate, func(row int) float64 {
		i := row % len(s.means)
		return float64(s.counts.Present(i)) / s.measured(i, design.NoGroup)
	})}
	for g, level := range s.levels {
		columns = append(columns, table.Numbers("prevalence_"+level, table.Estimate, func(row int) float64 {
			i := row % len(s.means)
			return float64(s.present[i*len(s.levels)+g]) / s.measured(i, g)
		}))
	}
	return columns
}

// meanColumns give the feature's mean share of a sample's total in each group, which no baseline or method changes.
func (s *summary) meanColumns() (columns []table.Column) {
	for g, level := range s.levels {
		name := "mean_" + level
		if name == "mean_abundance" {
			name = "mean_level_abundance"
		}
		columns = append(columns, table.Numbers(name, table.Estimate, func(row int) float64 {
			i := row % len(s.means)
			return s.shares[i*len(s.levels)+g] / s.measured(i, g)
		}))
	}
	return columns
}
