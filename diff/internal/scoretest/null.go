package scoretest

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// So many null statistics have 30 beyond p = 0.0001, near which the first hits lie.
	nullBudget = 300_000
	// Features are correlated, so many features do not make up for few rearrangements. The first
	// hit's bar is what one rearrangement in twenty passes, and 30 such fix it to within a fifth.
	minArrangements, maxArrangements = 200, 600
	// So many rearrangements at a time stay in the processor's cache while all features pass by.
	arrangementsPerBatch = 16
)

// moderated is a score's moderated variance under any labels, which falls in a line with U².
type moderated struct{ whole, slope, least float64 }

func (p *Prior) line(u *units, scale float64, of *part) moderated {
	k := float64(len(u.x))
	return moderated{p.moderate(scale, of.variance*(u.df+k)/u.df, u.df), k / (p.DF + u.df), p.moderate(scale, of.least, u.df)}
}

func (m *moderated) at(size float64) float64 {
	if v := m.whole - m.slope*size*size; v > m.least {
		return v
	}
	return m.least
}

// nullVariances are one feature's, for each score and with the lenders' hint.
type nullVariances struct {
	by   [scores]moderated
	lent moderated
}

// nullStatistics returns T² for each rearrangement and feature. Scores do not depend on the
// labels, so a rearrangement needs no new fit, only a product. If the baseline is the typical
// feature, each rearrangement finds it afresh among the panel's first features, as the real labels did.
func (c *Comparison) nullStatistics(ctx context.Context, u *units, panel []evidence, common, threads int) ([][]float64, error) {
	k, features := len(u.x), len(panel)
	columns := u.rearrangements(min(max(nullBudget/features/k, minArrangements), maxArrangements))
	null := slices.Collect(slices.Chunk(make([]float64, len(columns)/k*features), features))
	variances := make([]nullVariances, features)
	for i := range panel {
		e := &panel[i]
		for which, scale := range c.Prior.scales(e) {
			variances[i].by[which] = c.Prior.line(u, scale, &e.by[which])
		}
		variances[i].lent = c.Lent.line(u, c.Lent.scales(e)[abundanceScore], &e.by[abundanceScore])
	}
	typical := u.measure(panel[:common], c.Prior).typical
	batches := slices.Collect(slices.Chunk(columns, arrangementsPerBatch*k))
	return null, parallel.For(ctx, len(batches), threads, func() func(int) {
		products, centre := make([]float64, arrangementsPerBatch*k), make([]float64, k)
		baseline := measurements{variances: make([]float64, common), typical: typical}
		var all [arrangementsPerBatch][scores][]float64 // U by feature, and within that by column
		for b := range all {
			all[b] = [scores][]float64{make([]float64, features*k), make([]float64, features*k)}
		}
		return func(batch int) {
			columns := batches[batch]
			all := all[:len(columns)/k]
			matrix := vec.NewColumns(len(u.rows), len(columns), func(row, col int) float64 { return columns[col][row] })
			for i := range panel {
				for which := range scores {
					matrix.Project(products, panel[i].by[which].values)
					for b := range all {
						for column, v := range products[b*k:][:k] {
							all[b][which][i*k+column] = v
						}
					}
				}
			}
			for b, by := range all {
				if c.Typical {
					baseline.u = by[abundanceScore]
					for i := range common {
						baseline.variances[i] = variances[i].by[abundanceScore].at(size(baseline.u[i*k:][:k]))
					}
					baseline.findCentre(centre, nearSteps)
				}
				setSquares(null[batch*arrangementsPerBatch+b], by, centre, variances)
			}
		}
	})
}

// setSquares sets each feature's T² in one rearrangement, as Comparison.statistic would give it. It overwrites by.
func setSquares(squares []float64, by [scores][]float64, centre []float64, variances []nullVariances) {
	k := len(centre)
	for i := range squares {
		v, abundance, presence := &variances[i], by[abundanceScore][i*k:][:k], by[presenceScore][i*k:][:k]
		raw := size(abundance)
		own, other := v.by[abundanceScore].at(raw), v.by[presenceScore].at(size(presence))
		for column, at := range centre {
			abundance[column] -= at
			presence[column] -= at
		}
		t := combine(size(abundance), size(presence)*math.Sqrt(own/other))
		squares[i] = t * t / v.lent.at(raw)
	}
}
