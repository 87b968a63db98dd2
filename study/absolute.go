package study

import "slices"

// leastLimit is the least detection limit of absolute amounts: a size factor or a gene's length seldom makes one read worth more.
const leastLimit = 10

// LooksAbsolute reports whether Proportions seem to be amounts per gram or the like, whose totals were measured. Their unit
// is far smaller than the least that can be detected, which holds of no table that was only normalised for depth or length,
// and their totals are not what is left of one fixed total.
func (c *Counts) LooksAbsolute() bool {
	const kept = 0.8 // of a fixed total, by the sample that lost least to dropped rows
	if c.kind != Proportions {
		return false
	}
	limits := slices.Clone(c.resolution)
	if limits == nil {
		limits, _ = c.estimateResolution()
	}
	totals := slices.DeleteFunc(c.Depths(), func(total float64) bool { return total == 0 })
	if slices.Sort(limits); len(totals) == 0 || limits[len(limits)/2] < leastLimit {
		return false
	}
	low, high := slices.Min(totals), slices.Max(totals)
	partOf := func(whole float64) bool { return high >= kept*whole && high <= 1.002*whole }
	return low < kept*high && !partOf(1e6) && !partOf(1e8) // CPM, and taxpasta's percentages
}

// isMeasuredPanel reports whether the table has absolute amounts and no zero, as a qPCR panel has. Its
// least values are then no detection limits.
func (c *Counts) isMeasuredPanel() bool {
	for i := range c.Features() {
		if c.Present(i) < len(c.Samples()) {
			return false
		}
	}
	return c.LooksAbsolute()
}

// panelResolution makes each sample's least values worth a hundred reads, whose noise is a tenth, as that of a good assay is.
func panelResolution(limits []float64) (finer []float64) {
	for _, limit := range limits {
		finer = append(finer, max(limit/100, min(limit, leastLimit)))
	}
	return finer
}
