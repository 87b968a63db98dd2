package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/note"
)

const (
	// Detection limits that differ by up to this factor do so by chance, and are left as they are.
	harmlessLimitRatio = 1.4
	// An amount of this many detection limits is missed once in twenty times, if it is sampled as reads are.
	surelySeen = 3
)

// AtCommonLimit is AtResolution for a comparison of groups, which groups numbers from 0 for
// each sample. Where one group's detection limit is coarser, its zeros may stand for values that
// the others show. How many depends on the program: a filter drops all below the limit, while
// sampled reads still catch some, and the table does not say which. So each feature loses, in
// the finer groups, just as many of its values near or below that limit as could explain its
// surplus there, and all groups are brought to one depth. A caveat then says so.
//
// Counts that were only divided by their totals need none of this, since AtResolution gives back
// their reads. c must be whole: the limits come from all its features.
func (c *Counts) AtCommonLimit(groups []int) (*Counts, []note.Note) {
	scaled := c.AtResolution()
	if c.kind != Proportions || c.isMeasuredPanel() || len(groups) != len(c.Samples()) || len(groups) == 0 || slices.Min(groups) < 0 || slices.Max(groups) >= len(groups) {
		return scaled, nil
	}
	totals := c.Depths()
	limits, steps := c.detectionLimits()
	shares, reads := make([]float64, len(limits)), make([]float64, len(limits))
	for j, limit := range limits {
		if shares[j], reads[j] = limit/max(totals[j], limit), math.Inf(1); steps != nil {
			reads[j] = math.Round(limit / steps[j])
		}
	}
	groupLimits, sizes := mediansBy(groups, shares)
	e := evener{groups: groups, sizes: sizes, ids: c.Samples(), coarsest: slices.Index(groupLimits, slices.Max(groupLimits))}
	lowest, _ := mediansBy(groups, reads)
	limit, finest, fewest := groupLimits[e.coarsest], math.Inf(1), math.Inf(1)
	for g, size := range sizes {
		if size > 0 {
			finest, fewest = min(finest, groupLimits[g]), min(fewest, lowest[g])
		}
	}
	if unfiltered := lowest[e.coarsest] == fewest && fewest < surelySeen; unfiltered || limit <= harmlessLimitRatio*finest {
		return scaled, nil
	}
	depths := scaled.Depths()
	typical, _ := mediansBy(groups, depths)
	var inLimits []float64
	evened := c.values.shared()
	evened.rewrite(func(_ int, row Row, b *Builder) {
		inLimits = inLimits[:0]
		for k, j := range row.Samples {
			inLimits = append(inLimits, row.Values[k]/totals[j]/limit)
		}
		if len(row.Samples) < len(groups) { // a feature without zeros has lost nothing to any limit
			e.even(Row{row.Samples, inLimits})
		}
		for k, j := range row.Samples {
			b.Add(int(j), min(inLimits[k]*depths[j]/typical[groups[j]], MaxValue-1))
		}
	})
	return newCounts(evened, Proportions, scaled.resolution), []note.Note{note.Caveatf(
		"The groups' detection limits differ %.2g-fold. So that zeros do not pass for changes, shares under %.2g%% were set to 0 "+
			"as far as they could explain a difference; changes among them may be missed or understated.", limit/finest, 100*surelySeen*limit).
		Doing("Since the groups’ detection limits differed %.2g-fold, shares under %.2g%% were set to zero as far as they could explain a difference.", limit/finest, 100*surelySeen*limit)}
}

// mediansBy gives 0 for a group without samples.
func mediansBy(groups []int, values []float64) (medians, sizes []float64) {
	members := make([][]float64, slices.Max(groups)+1)
	for j, g := range groups {
		members[g] = append(members[g], values[j])
	}
	medians, sizes = make([]float64, len(members)), make([]float64, len(members))
	for g, values := range members {
		if slices.Sort(values); len(values) > 0 {
			medians[g], sizes[g] = values[len(values)/2], float64(len(values))
		}
	}
	return medians, sizes
}

type evener struct {
	groups   []int
	sizes    []float64
	ids      []string
	coarsest int
}

// even takes a row in units of the coarsest limit. In each other group it zeroes low values,
// the lowest first, while that brings the group's presence down towards the coarsest group's.
func (e evener) even(row Row) {
	presenceOf := func(k int) float64 { return row.Values[k] / (1 + row.Values[k]) / e.sizes[e.groups[row.Samples[k]]] }
	presence := make([]float64, len(e.sizes))
	var low []int
	for k, j := range row.Samples {
		if presence[e.groups[j]] += presenceOf(k); row.Values[k] < surelySeen {
			low = append(low, k)
		}
	}
	slices.SortFunc(low, func(a, b int) int {
		return cmp.Or(cmp.Compare(row.Values[a], row.Values[b]), cmp.Compare(e.ids[row.Samples[a]], e.ids[row.Samples[b]]))
	})
	for _, k := range low {
		if g := e.groups[row.Samples[k]]; presence[g]-presenceOf(k)/2 > presence[e.coarsest] {
			presence[g] -= presenceOf(k)
			row.Values[k] = 0
		}
	}
}
