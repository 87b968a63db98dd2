package diff

import (
	"iter"
	"math"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// ChangeIn says what a change consists of.
type ChangeIn uint8

// The kinds of change. A change with p ≥ 0.05 is InNeither, as is any of a method that does not split it.
const (
	InNeither    ChangeIn = iota
	InPrevalence          // the feature is in more samples, or in fewer
	InAbundance           // there is more or less of it where it is present
	InBoth
	InEither // it has so few reads that a change in its amount would also change how often it is seen
)

// String is the word in the column change_in.
func (c ChangeIn) String() string {
	return [...]string{"", "prevalence", "abundance", "both", "unclear"}[c]
}

// WherePresent is the part of Log2FoldChange that is a change in the amount in the samples
// that have the feature. A feature that one group lacks has none to measure.
func (e *Estimate) WherePresent() float64 {
	if e.Status == StatusAbsentInGroup {
		return math.NaN()
	}
	return e.Log2FoldChange - e.FromPrevalence
}

// split sets each estimate's In, from the rows as they were tested.
func (r *Result) split(rows iter.Seq2[int, study.Row], q *design.Question) {
	contrasts := r.Comparisons[len(r.Comparisons)-len(q.Contrasts):] // an overall test comes first
	for i, row := range rows {
		for k := range contrasts {
			e := &contrasts[k].Estimates[i]
			if math.IsNaN(e.FromPrevalence) {
				continue
			}
			if e.Status == StatusAbsentInGroup {
				e.FromPrevalence = e.Log2FoldChange
			}
			if e.P < usualFDR {
				span := 1.0
				for _, step := range q.Contrasts[k].Steps {
					span *= step.Span
				}
				e.In = changeIn(row, math.Abs(e.Log2FoldChange*span), e.FromPrevalence/e.Log2FoldChange)
			}
		}
	}
}

// changeIn names a change of the given log2 size, of which the share is prevalence. A part is named alone if it is twice the other.
func changeIn(row study.Row, size, share float64) ChangeIn {
	if share <= 1./3 {
		return InAbundance
	}
	// If the amount alone fell by the whole change, these samples would still show a read.
	logLost, stillSeen := math.Log1p(-math.Exp2(-size)), 0.0
	for _, reads := range row.Values {
		stillSeen -= math.Expm1(max(reads, 1) * logLost)
	}
	switch fromAmount := math.Log2(float64(len(row.Values)) / stillSeen); {
	case fromAmount >= share*size/2:
		return InEither
	case share >= 2./3:
		return InPrevalence
	}
	return InBoth
}

// partColumns split the fold change of each row's estimate.
func partColumns(at func(row int) *Estimate) []table.Column {
	return []table.Column{
		table.Numbers("log2_from_prevalence", table.Estimate, func(row int) float64 { return at(row).FromPrevalence }),
		table.Numbers("log2_where_present", table.Estimate, func(row int) float64 { return at(row).WherePresent() }),
		table.Texts("change_in", func(row int) string { return at(row).In.String() }),
	}
}
