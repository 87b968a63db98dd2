package study

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Words that stand for ranks in Selection.Rank.
const (
	AllRanks    = "all"     // from phylum down to the features, or to the lowest rank that is named beside it
	FeatureRank = "feature" // the rows of the table
)

func (choice Selection) ranks() (ranks []string) {
	for rank := range strings.SplitSeq(strings.ToLower(choice.Rank), ",") {
		if rank = strings.TrimSpace(rank); rank != "" && !slices.Contains(ranks, rank) {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

// SeveralRanks reports whether Rank is a list, or AllRanks.
func (choice Selection) SeveralRanks() bool {
	ranks := choice.ranks()
	return len(ranks) > 1 || slices.Contains(ranks, AllRanks)
}

// NamedRanks lists the ranks that have names, from the highest down. Where no rank is known it numbers the steps.
func (s *Study) NamedRanks() (ranks []string) {
	place, deepest := s.rankPlaces()
	for rank := range place {
		ranks = append(ranks, rank)
	}
	slices.SortFunc(ranks, byPlace(place))
	for step := 0; step < deepest && len(place) == 0; step++ {
		ranks = append(ranks, strconv.Itoa(step+1))
	}
	return ranks
}

// rankPlaces returns the last step, from 1, at which each rank has a name, and the most steps of any lineage.
func (s *Study) rankPlaces() (place map[string]int, deepest int) {
	place = map[string]int{}
	for _, lineage := range s.lineages {
		deepest = max(deepest, len(lineage))
		for step, taxon := range lineage {
			if taxon.Rank != "" && taxon.Name != "" {
				place[taxon.Rank] = max(place[taxon.Rank], step+1)
			}
		}
	}
	return place, deepest
}

func byPlace(place map[string]int) func(a, b string) int {
	step := func(rank string) int {
		number, _ := strconv.Atoi(rank)
		return cmp.Or(place[rank], number)
	}
	return func(a, b string) int {
		return cmp.Or(step(a)-step(b), slices.Index(Ranks(), a)-slices.Index(Ranks(), b), cmp.Compare(a, b))
	}
}

// usualRanks leaves out the ranks between the usual ones, which NCBI gives to a few lineages only.
func (s *Study) usualRanks() []string {
	named := s.NamedRanks()
	if !slices.Contains(named, "phylum") {
		return slices.DeleteFunc(named, func(rank string) bool { return slices.Contains(topRanks(), rank) })
	}
	return slices.DeleteFunc(named, func(rank string) bool {
		return !slices.Contains([]string{"phylum", "class", "order", "family", "genus", "species"}, rank)
	})
}

// atRanks adds the features up at the lowest of the chosen ranks, and records the others.
func (s *Study) atRanks(choice Selection) (_ *Study, err error) {
	ranks := choice.ranks()
	all, features := slices.Contains(ranks, AllRanks), slices.Contains(ranks, FeatureRank)
	ranks = slices.DeleteFunc(ranks, func(rank string) bool { return rank == AllRanks || rank == FeatureRank })
	if s.lineages == nil && (all || len(ranks) > 0) {
		return nil, errNoTaxonomy
	}
	for _, rank := range ranks {
		if _, err := s.cutter(rank); err != nil {
			return nil, err
		}
	}
	place, _ := s.rankPlaces()
	slices.SortFunc(ranks, byPlace(place))
	lowest := ""
	if last := len(ranks) - 1; last >= 0 && !features {
		ranks, lowest = ranks[:last], ranks[last]
	}
	if all {
		for _, rank := range s.usualRanks() {
			if !slices.Contains(ranks, rank) && (lowest == "" || byPlace(place)(rank, lowest) < 0) {
				ranks = append(ranks, rank)
			}
		}
		if len(ranks) == 0 {
			return nil, fmt.Errorf("the taxonomy has no rank from phylum down that lies above the %s rows, so there is only one rank to test", cmp.Or(lowest, FeatureRank))
		}
		slices.SortFunc(ranks, byPlace(place))
	}
	if lowest != "" {
		if s, err = s.collapseApart(lowest, choice.Apart); err != nil {
			return nil, err
		}
	}
	other := *s
	other.history.HigherRanks = ranks
	return &other, nil
}
