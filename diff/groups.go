package diff

import (
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

func overallLabel(q *design.Question) string { return q.Term.Name + " (overall)" }

// emptyGroups counts the sides of a contrast in which a feature has no read.
func emptyGroups(row study.Row, groups *design.Factor, contrast design.Contrast) (empty int) {
	for _, group := range [...]int{contrast.High, contrast.Low} {
		if group != design.NoGroup && !slices.ContainsFunc(row.Samples, func(j int32) bool { return groups.Index[j] == group }) {
			empty++
		}
	}
	return empty
}
