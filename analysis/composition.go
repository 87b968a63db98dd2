package analysis

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// Rank is what each sample consists of at one taxonomic rank.
type Rank struct {
	Name string  // "feature" without a taxonomy
	Taxa []Taxon // the ten largest at most, the largest first
}

// Taxon is one part of a Rank.
type Taxon struct {
	Name   string
	Shares []float64 // of each sample
}

const (
	maxTaxa = 10
	// minShare of a group is the least that makes a taxon one of its main ones.
	minShare = 0.005
)

// composition gives the samples' make-up at every rank of the taxonomy, or by
// feature if there is none. groups may be nil.
func composition(s *study.Study, groups *design.Factor) (ranks []Rank) {
	if groups == nil {
		groups = &design.Factor{Levels: []string{"all"}, Index: make([]int, len(s.Counts().Samples()))}
	}
	for _, rank := range s.NamedRanks() {
		collapsed, err := s.Collapse(rank)
		if err != nil {
			continue
		}
		if _, err := strconv.Atoi(rank); err == nil {
			rank = "level " + rank
		}
		ranks = append(ranks, Rank{rank, topTaxa(collapsed, groups)})
	}
	if ranks == nil {
		return []Rank{{"feature", topTaxa(s, groups)}}
	}
	return ranks
}

// topTaxa returns the features with the largest shares. Groups count equally, so that a small group's main taxon is not lost.
func topTaxa(s *study.Study, groups *design.Factor) (top []Taxon) {
	counts, depths, sizes, labels := s.Counts(), s.Counts().Depths(), groups.Sizes(), s.Labels()
	totals, shares := make([]float64, len(labels)), make([]float64, len(sizes))
	var main []int
	for i, row := range counts.Rows() {
		clear(shares)
		for k, j := range row.Samples {
			share := row.Values[k] / depths[j] / float64(sizes[groups.Index[j]])
			shares[groups.Index[j]] += share
			totals[i] += share
		}
		if slices.Max(shares) >= minShare {
			main = append(main, i)
		}
	}
	slices.SortStableFunc(main, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	for _, i := range main[:min(len(main), maxTaxa)] {
		taxon := Taxon{labels[i], make([]float64, len(depths))}
		for k, j := range counts.Rows()[i].Samples {
			taxon.Shares[j] = counts.Rows()[i].Values[k] / depths[j]
		}
		top = append(top, taxon)
	}
	return top
}
