package diff

import (
	"fmt"
	"math"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/table"
)

// cohortColumns say how far each row replicates, and then give each cohort's own estimate. A
// fold change is named effect and written through scale, and the names of its interval start with prefix.
func (r *Result) cohortColumns(effect, prefix string, scale func(log2 float64) float64) []table.Column {
	if r.Comparisons[0].Cohorts == nil {
		return nil
	}
	features := len(r.Study.Counts().Features())
	of := func(row int) *Replication { return &r.Comparisons[row/features].Replication[row%features] }
	columns := []table.Column{
		table.Numbers("q_replicated", table.Precise, func(row int) float64 { return of(row).Q }),
		table.Numbers("cohorts_tested", table.Integer, func(row int) float64 { return float64(of(row).Tested) }),
		table.Numbers("cohorts_agreeing", table.Integer, func(row int) float64 {
			if r.Comparisons[row/features].Overall || of(row).Tested == 0 {
				return math.NaN()
			}
			return float64(of(row).Agreeing)
		}),
		table.Texts("strongest_cohort", func(row int) string {
			if of(row).Tested == 0 {
				return ""
			}
			return r.Comparisons[row/features].Cohorts[of(row).Strongest].Name
		}),
		table.Numbers("i_squared", table.Estimate, func(row int) float64 { return of(row).I2 }),
		table.Numbers("p_heterogeneity", table.Precise, func(row int) float64 { return of(row).PHeterogeneity }),
	}
	none := untested("")
	for k, cohort := range r.Comparisons[0].Cohorts {
		at := func(row int) *Estimate {
			if estimates := r.Comparisons[row/features].Cohorts[k].Estimates; estimates != nil {
				return &estimates[row%features]
			}
			return &none
		}
		in := "_in_" + cohort.Name
		columns = append(columns,
			table.Numbers(effect+in, table.Estimate, func(row int) float64 { return scale(at(row).Log2FoldChange) }),
			table.Numbers(prefix+"ci_low"+in, table.Estimate, func(row int) float64 { return scale(at(row).CILow) }),
			table.Numbers(prefix+"ci_high"+in, table.Estimate, func(row int) float64 { return scale(at(row).CIHigh) }),
			table.Numbers("standard_error"+in, table.Estimate, func(row int) float64 { return at(row).StandardError }),
			table.Numbers("p_value"+in, table.Precise, func(row int) float64 { return at(row).P }),
			table.Numbers("q_value"+in, table.Precise, func(row int) float64 { return at(row).Q }),
			table.Texts("status"+in, func(row int) string { return string(at(row).Status) }),
		)
	}
	return columns
}

// sampleCount gives the number of samples in which a feature was measured: in one group, or with design.NoGroup in all.
type sampleCount func(feature, group int) float64

// measuredSamples leaves out the cohorts that never saw a feature, unless none did.
func (r *Result) measuredSamples() sampleCount {
	q, cohorts := r.Question, r.Comparisons[0].Cohorts
	sizes := make([]map[int]float64, max(len(cohorts), 1))
	for k := range sizes {
		sizes[k] = map[int]float64{}
	}
	for j := range q.Samples {
		own := sizes[0]
		if cohorts != nil {
			own = sizes[q.Cohorts().Index[j]]
		}
		if own[design.NoGroup]++; q.Groups != nil {
			own[q.Groups.Index[j]]++
		}
	}
	return func(feature, group int) (n float64) {
		nowhere := r.Study.Counts().Present(feature) == 0
		for k, own := range sizes {
			if nowhere || cohorts == nil || cohorts[k].Estimates == nil || cohorts[k].Estimates[feature].Status != StatusNotSeen {
				n += own[group]
			}
		}
		return n
	}
}

// Unreplicated returns the hits that are none without their strongest cohort, the clearest first.
func (c Comparison) Unreplicated(level float64) (features []int) {
	for _, i := range c.Hits(level) {
		if c.Replication != nil && !(c.Replication[i].Q < level) {
			features = append(features, i)
		}
	}
	return features
}

// DescribeReplication says how many hits stand without their strongest cohort, and names the first of the
// others by their labels. It is empty for a single study.
func (c Comparison) DescribeReplication(level float64, labels []string) string {
	const named = 3
	var used []string
	for _, cohort := range c.Cohorts {
		if cohort.Estimates != nil {
			used = append(used, cohort.Name)
		}
	}
	if used == nil {
		return ""
	}
	text := fmt.Sprintf("This pools %s.", phrase.Count(len(used), "cohort"))
	hits, alone := len(c.Hits(level)), c.Unreplicated(level)
	if hits == 0 {
		return text
	}
	text += fmt.Sprintf(" Hits that replicate, and so stand without the cohort that shows them most: %d of %d.", hits-len(alone), hits)
	if alone == nil {
		return text
	}
	var names []string
	for _, i := range alone[:min(len(alone), named)] {
		names = append(names, labels[i]+" on "+c.Cohorts[c.Replication[i].Strongest].Name)
	}
	if len(alone) > named {
		names = append(names, "and so on")
	}
	return text + " Each of the others rests on one cohort: " + strings.Join(names, ", ") + "."
}
