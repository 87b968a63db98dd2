package diff

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/overdispersed"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// findFeatures returns the IDs of the features that the names stand for.
func findFeatures(s *study.Study, names []string) (ids []string, err error) {
	if len(names) == 0 {
		return nil, errors.New("the baseline names no feature")
	}
	seen := map[int]bool{}
	for k, rows := range s.Named(names) {
		if rows == nil {
			return nil, fmt.Errorf("the baseline names the feature %q, which the table lacks: give the ID or name of a feature, or a taxon, that no filter has left out", names[k])
		}
		for _, i := range rows {
			if !seen[i] {
				seen[i], ids = true, append(ids, s.Counts().Features()[i])
			}
		}
	}
	return ids, nil
}

// readsOf returns each sample's reads of the features, and their rows.
func readsOf(counts *study.Counts, ids []string) (reads []float64, rows []int) {
	named := index.Among(counts.Features(), ids)
	return counts.KeepFeatures(func(i int) bool { return named[i] }).Depths(), index.Where(named)
}

// unspiked finds the samples that cannot have been given the spike-in. Any other sample without a read
// of it must stay: those are the ones with the highest loads or the fewest reads, which may follow the groups.
func unspiked(counts *study.Counts, ids []string) func(sample int) bool {
	const surelySeen = 7 // where this many reads are due, none comes once in a thousand times
	counts = counts.AtResolution()
	reads, _ := readsOf(counts, ids)
	depths, lowestShare := counts.Depths(), math.Inf(1)
	for j, n := range reads {
		if n > 0 {
			lowestShare = min(lowestShare, n/depths[j])
		}
	}
	return func(j int) bool { return reads[j] == 0 && lowestShare*depths[j] >= surelySeen }
}

// spikeSizes turns the reads of a spike-in into sizes. Where few are expected, dividing by them is biased, and
// more so in a group with fewer. So each is corrected at the mean that the design's Poisson regression gives it.
func spikeSizes(reads, depths []float64, q *design.Question) ([]float64, error) {
	if err := checkSpikeReads(reads, q); err != nil {
		return nil, err
	}
	x := q.Repeated().Matrix
	fit := overdispersed.New(x, depths).Poisson(reads)
	sizes := make([]float64, len(reads))
	for j, n := range reads {
		sizes[j] = unbiasedSize(n, depths[j]*math.Exp(floats.Dot(x.RawRowView(j), fit.Coefficients)))
	}
	return sizes, nil
}

// checkSpikeReads refuses a spike-in that the typical sample of a group lacks.
func checkSpikeReads(reads []float64, q *design.Question) error {
	groups := q.Groups
	if groups == nil {
		groups = &design.Factor{Levels: []string{"the study"}, Index: make([]int, len(reads))}
	}
	if g := slices.Index(groups.MedianBy(reads), 0); g >= 0 {
		return fmt.Errorf("most samples of %s have no read of the baseline features, so those cannot measure an absolute change: name more features, or give a measured load", groups.Levels[g])
	}
	return nil
}

// unbiasedSize is c·(reads + 1/2)^p. For Poisson reads of that mean, p makes its logarithm follow the mean's one for one,
// so that it scatters as much as the reads leave in doubt. And c makes its inverse cube root unbiased, since amounts are
// compared on cube roots. For many reads, p and c tend to 1.
func unbiasedSize(reads, mean float64) float64 {
	// Above many, c is within 1 in 600 of its limit. Below few, one read would count for more than any real change.
	const few, many = 0.5, 100
	if !(mean < many) {
		return reads + 2.0/3
	}
	law := distuv.Poisson{Lambda: max(mean, few)}
	expect := func(f func(n float64) float64) (sum float64) {
		for n := 0.0; n < law.Lambda+10*law.StdDev()+5; n++ {
			sum += law.Prob(n) * f(n)
		}
		return sum
	}
	power := 1 / expect(func(n float64) float64 { return (n - law.Lambda) * math.Log(n+0.5) })
	root := expect(func(n float64) float64 { return math.Pow(n+0.5, -power/3) })
	return law.Lambda * root * root * root * math.Pow(reads+0.5, power)
}
