package normalize

import (
	"math"

	"github.com/wastenot-bio/wastenot/study"
)

// Thinnable returns a valid table as whole numbers, so that its samples can be brought
// to a common depth. Counts come back as they are. Proportions come in units of each
// sample's detection limit, so that a common depth of n is a common limit of one part in n.
func Thinnable(counts *study.Counts) *study.Counts {
	if counts.Kind != study.Proportions {
		return counts
	}
	scaled := counts.AtResolution()
	var b study.Builder
	for i, row := range scaled.Rows {
		for k, j := range row.Samples {
			const grain = 1 << 16 // or the last bit, and so the table's unit, would decide how a half is rounded
			b.Add(int(j), math.RoundToEven(math.Round(row.Values[k]*grain)/grain))
		}
		b.EndRow(scaled.Features[i])
	}
	return scaled.WithRows(scaled.Features, b.Counts(scaled.Samples).Rows)
}

// DefaultDepth is the common depth for a table from Thinnable, or 0 if it is empty.
func DefaultDepth(counts *study.Counts) float64 {
	return CommonDepth(counts.Depths())
}
