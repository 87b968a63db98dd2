package study

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// Named returns for each name the features that it stands for: the one with that ID, or else those that InTaxon finds.
func (s *Study) Named(names []string) [][]int {
	rowOf := map[string]int{}
	for _, i := range index.Where(index.Among(s.counts.Features(), names)) {
		rowOf[s.counts.Features()[i]] = i
	}
	rows := make([][]int, len(names))
	for k, name := range names {
		if i, found := rowOf[name]; found {
			rows[k] = []int{i}
		} else if inside, err := s.InTaxon(name); err == nil && slices.Contains(inside, true) {
			rows[k] = index.Where(inside)
		}
	}
	return rows
}

// collapseApart is Collapse, except that what each name stands for becomes a feature of that name. A
// spike-in would otherwise be added up with its relatives in the sample.
func (s *Study) collapseApart(rank string, names []string) (*Study, error) {
	members, taken := s.Named(names), make([]bool, len(s.counts.Features()))
	order := index.All(len(names))
	slices.SortStableFunc(order, func(a, b int) int { return len(members[a]) - len(members[b]) }) // a genus before its family
	var apart Values
	var lineages []Lineage
	sums := make([]float64, len(s.counts.Samples()))
	for _, k := range order {
		own := slices.DeleteFunc(members[k], func(i int) bool { return taken[i] })
		if len(own) == 0 || s.lineages == nil {
			continue
		}
		shared := s.lineages[own[0]]
		for _, i := range own {
			for taken[i] = true; len(shared) > len(s.lineages[i]) || !slices.Equal(shared, s.lineages[i][:len(shared)]); {
				shared = shared[:len(shared)-1]
			}
		}
		apart.Features, apart.Rows = append(apart.Features, names[k]), append(apart.Rows, s.counts.sum(own, sums))
		lineages = append(lineages, shared)
	}
	if lineages == nil {
		return s.Collapse(rank)
	}
	collapsed, err := s.KeepFeatures(func(i int) bool { return !taken[i] }).Collapse(rank)
	if err != nil {
		return nil, err
	}
	counts, err := s.counts.WithRows(slices.Concat(collapsed.counts.Features(), apart.Features), slices.Concat(collapsed.counts.Rows(), apart.Rows))
	if err != nil {
		return nil, err
	}
	collapsed.counts, collapsed.lineages, collapsed.uncollapsed = *counts, append(collapsed.lineages, lineages...), &s.counts
	return collapsed.recording(Step{}, "Kept %s apart from the other taxa.", phrase.List(apart.Features, 6)), nil
}
