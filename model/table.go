package model

import (
	"github.com/wastenot-bio/wastenot/table"
)

// Table returns one row for each feature and condition.
func (m *Model) Table() *table.Table {
	s, n := m.study, len(m.Conditions)
	estimate := func(name string, values func(c *Condition) []float64) table.Column {
		return table.Numbers(name, table.Estimate, func(row int) float64 { return values(&m.Conditions[row%n])[row/n] })
	}
	t := &table.Table{Rows: n * len(s.Counts().Features()), Columns: []table.Column{
		table.Texts("feature", func(row int) string { return s.Counts().Features()[row/n] }),
		table.Texts("condition", func(row int) string { return m.Conditions[row%n].Name }),
		estimate("mean", func(c *Condition) []float64 { return c.Mean }),
		estimate("dispersion_raw", func(c *Condition) []float64 { return c.Dispersions.Raw }),
		estimate("dispersion_trend", func(c *Condition) []float64 { return c.Dispersions.Fitted }),
		estimate("dispersion_shrunken", func(c *Condition) []float64 { return c.Dispersions.Shrunken }),
		estimate("dispersion_moments", func(c *Condition) []float64 { return c.Dispersions.Moments.Dispersion }),
	}}
	if s.Lineages() != nil {
		t.Columns = append(t.Columns, table.Texts("taxonomy", func(row int) string { return s.Lineages()[row/n].String() }))
	}
	if s.Names() != nil {
		t.Columns = append(t.Columns, table.Texts("name", func(row int) string { return s.Names()[row/n] }))
	}
	return t
}
