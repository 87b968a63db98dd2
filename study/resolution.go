package study

import (
	"math"
	"slices"
)

// AtResolution returns a table of Proportions with each sample divided by its
// Resolution, so that 1 is about the least amount that it could have shown. A
// sample's total is then its effective depth, and a zero says as much as it would
// among that many reads. The Kind stays, and the values need not be whole. For
// other kinds, and for its own result, it returns c.
func (c *Counts) AtResolution() *Counts {
	if c.kind != Proportions {
		return c
	}
	least := c.resolution
	if least == nil {
		least, _ = c.estimateResolution()
	} else if !slices.ContainsFunc(least, func(v float64) bool { return v != 1 }) {
		return c
	}
	scaled := c.values.shared()
	scaled.Map(func(_, j int, x float64) float64 {
		return min(max(x/least[j], math.SmallestNonzeroFloat64), MaxValue-1)
	})
	return newCounts(scaled, Proportions, slices.Repeat([]float64{1}, len(least)))
}

// Coarsened returns a table of Proportions at its resolution, with that taken to be a number of times coarser.
func (c *Counts) Coarsened(times uint) *Counts {
	coarse := *c.AtResolution()
	if c.kind == Proportions {
		coarse.resolution = slices.Repeat([]float64{float64(max(times, 1))}, len(coarse.resolution))
	}
	return &coarse
}

// estimateResolution gives the value of one read if the table is counts that were
// divided by a number for each sample, and otherwise the detection limits.
func (c *Counts) estimateResolution() (least []float64, divided bool) {
	limits, steps := c.detectionLimits()
	if steps != nil {
		return steps, true
	}
	return limits, false
}

// detectionLimits returns one of each sample's lowest values: the 5% quantile, since programs that
// share out reads report a few amounts far below one read. If most samples' values are whole
// multiples of a step, it returns the steps too, with the limit for the other samples.
func (c *Counts) detectionLimits() (limits, steps []float64) {
	limits, steps = make([]float64, len(c.Samples())), make([]float64, len(c.Samples()))
	stepped := 0
	for j, values := range c.values.bySample(gatheredCells) {
		if limits[j], steps[j] = 1, 1; len(values) == 0 {
			continue
		}
		slices.Sort(values)
		limits[j], steps[j] = values[len(values)/20], values[len(values)/20]
		if step, found := commonStep(slices.CompactFunc(values, func(a, b float64) bool { return math.Abs(a-b) < 1e-4*a })); found {
			steps[j] = step
			stepped++
		}
	}
	if 2*stepped <= len(c.Samples()) {
		return limits, nil
	}
	return limits, steps
}

// commonStep returns the largest number of which the lowest of the distinct, rising values are whole multiples.
func commonStep(values []float64) (step float64, found bool) {
	const (
		tried    = 30   // values; in higher ones, the printed digits hide a single read
		maxReads = 50   // behind the lowest value; filters on counts are seldom set higher
		chance   = 1e-4 // that unrelated values pass
	)
	if values = values[:min(len(values), tried)]; len(values) < 2 {
		return 0, false
	}
	tolerance := min(0.5*math.Pow(chance/maxReads, 1/float64(len(values)-1)), 0.1)
	for reads := 1; reads <= maxReads && !found; reads++ {
		multiple := float64(reads)
		step, found = values[0]/multiple, true
		for k := 1; k < len(values) && found; k++ {
			next := math.Round(values[k] / step)
			found = next > multiple && math.Abs(values[k]/step-next) <= tolerance
			step, multiple = values[k]/next, next
		}
	}
	// A power of ten only shows how many digits were printed.
	return step, found && math.Abs(math.Remainder(math.Log10(step), 1)) > 1e-9
}

// resolutionFromReads makes each sample's effective depth proportional to its
// reads. The factor comes from the detection limits: it is 1 where a single read
// can show, and far less for a profiler that needs many reads to report a taxon.
func resolutionFromReads(limits, totals, reads []float64) []float64 {
	var needed []float64
	for j, total := range totals {
		if total > 0 {
			needed = append(needed, limits[j]/total*reads[j])
		}
	}
	slices.Sort(needed)
	least := slices.Clone(limits)
	for j, total := range totals {
		if total > 0 {
			least[j] = needed[(len(needed)-1)/2] * total / reads[j]
		}
	}
	return least
}
