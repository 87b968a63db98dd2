package study

import "github.com/wastenot-bio/wastenot/internal/index"

// Copies returns a table of new samples with the given IDs, each a copy of the sample that source has for it.
func (c *Counts) Copies(ids []string, source []int) (*Counts, error) {
	var b Builder
	dense := make([]float64, len(c.Samples()))
	for i, row := range c.Rows() {
		row.Dense(dense)
		for j, from := range source {
			b.Add(j, dense[from])
		}
		b.EndRow(c.Features()[i])
	}
	copies, err := b.Values(ids).As(c.kind)
	if err == nil {
		copies.resolution = index.Pick(c.resolution, source)
	}
	return copies, err
}
