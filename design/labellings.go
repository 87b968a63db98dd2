package design

import "github.com/wastenot-bio/wastenot/study"

// Labellings returns the columns whose values repeat and are no measurements: groups, and subjects too.
// A sample without a value has the index NoGroup.
func Labellings(meta *study.Metadata) (factors []*Factor) {
	if meta.Validate() != nil {
		return nil
	}
	for _, g := range findGroupings(meta) {
		if !g.measured {
			factors = append(factors, g.Factor)
		}
	}
	return factors
}
