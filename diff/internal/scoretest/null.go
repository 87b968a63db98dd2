package scoretest

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// So many null statistics give a class 30 beyond about p = 0.0005, near which the first hits lie.
	nullBudget = 300_000
	// Features are correlated, so many features do not make up for few rearrangements.
	minArrangements, maxArrangements = 200, 5000
	// So many rearrangements at a time stay in the processor's cache while all features pass by.
	arrangementsPerBatch = 16
)

// nullStatistics returns T² for each rearrangement and feature. Scores do not depend on the
// labels, so a rearrangement needs no new fit, only a product. If the baseline is the typical
// feature, each rearrangement finds it afresh among the panel's first features, as the real labels did.
func (c *Comparison) nullStatistics(ctx context.Context, u *units, panel []evidence, common, threads int) ([][]float64, error) {
	k, features := len(u.x), len(panel)
	columns := u.rearrangements(min(max(nullBudget/features/k, minArrangements), maxArrangements))
	null := slices.Collect(slices.Chunk(make([]float64, len(columns)/k*features), features))

	// A moderated variance is whole - slope·U², and at least what the prior gives.
	whole, least := [scores][]float64{}, make([]float64, features)
	slope := float64(k) / (c.Prior.DF + u.df)
	for i := range panel {
		scale := c.Prior.scale(&panel[i])
		least[i] = c.Prior.moderate(scale, 0, u.df)
		for which, p := range panel[i].by {
			whole[which] = append(whole[which], c.Prior.moderate(scale, u.residual(p.variance, 0), u.df))
		}
	}
	baseline := u.measure(panel[:common], c.Prior)

	batches := slices.Collect(slices.Chunk(columns, arrangementsPerBatch*k))
	return null, parallel.For(ctx, len(batches), threads, func() func(int) {
		products, centre, baseline := make([]float64, arrangementsPerBatch*k), make([]float64, k), baseline
		baseline.variances = make([]float64, common)
		var all [scores][arrangementsPerBatch][]float64 // U by feature, and within that by column
		for b := range arrangementsPerBatch {
			all[abundanceScore][b], all[presenceScore][b] = make([]float64, features*k), make([]float64, features*k)
		}
		variance := func(which, i int, u float64) float64 { return max(whole[which][i]-slope*u*u, least[i]) }
		centred := make([]float64, k)
		t := func(which, b, i int) float64 {
			of := all[which][b][i*k:][:k]
			for column, v := range of {
				centred[column] = v - centre[column]
			}
			return size(centred) / math.Sqrt(variance(which, i, size(of)))
		}
		return func(batch int) {
			columns := batches[batch]
			matrix := vec.NewColumns(len(u.rows), len(columns), func(row, col int) float64 { return columns[col][row] })
			for i := range panel {
				for which := range scores {
					matrix.Project(products, panel[i].by[which].values)
					for b := range len(columns) / k {
						for column := range k {
							all[which][b][i*k+column] = products[b*k+column]
						}
					}
				}
			}
			for b, statistics := range null[batch*arrangementsPerBatch:][:len(columns)/k] {
				if c.Typical {
					baseline.u = all[abundanceScore][b]
					for i := range common {
						baseline.variances[i] = variance(abundanceScore, i, size(baseline.u[i*k:][:k]))
					}
					baseline.findCentre(centre, nearSteps)
				}
				for i := range statistics {
					v := combine(t(abundanceScore, b, i), t(presenceScore, b, i))
					statistics[i] = v * v
				}
			}
		}
	})
}
