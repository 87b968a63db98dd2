package diff

import (
	"math"

	"github.com/wastenot-bio/wastenot/diff/internal/scoretest"
	"github.com/wastenot-bio/wastenot/internal/fdr"
)

// sharpenJoint lets the gaps of a joint test speak in its overall row, which comes first. A test of all columns at
// once spreads its power over every shape that two curves could have, and so misses a plain gap that lasts a
// while. Simes' rule (1986) gives half of the level to that test, and half to the gaps together.
func sharpenJoint(findings [][]scoretest.Finding) {
	for _, p := range []func(*scoretest.Finding) *float64{
		func(f *scoretest.Finding) *float64 { return &f.P },
		func(f *scoretest.Finding) *float64 { return &f.ShareP },
	} {
		for i := range findings[0] {
			var gaps []float64
			for _, found := range findings[1:] {
				if gap := *p(&found[i]); !math.IsNaN(gap) {
					gaps = append(gaps, gap)
				}
			}
			if overall := p(&findings[0][i]); gaps != nil && !math.IsNaN(*overall) {
				*overall = fdr.Simes([]float64{*overall, fdr.Simes(gaps)})
			}
		}
	}
}
