package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

const unclassified = "unclassified"

var errNoTaxonomy = note.Errorf("the features have no taxonomy; give one with %v", optTaxonomy)

// Ranks lists the ranks whose order is known, from the highest down. It covers
// the usual seven and those that PR2 and NCBI add.
func Ranks() []string {
	return []string{
		"domain", "superkingdom", "realm", "kingdom", "subkingdom", "supergroup", "division", "subdivision", "phylum", "subphylum", "superclass", "class",
		"subclass", "superorder", "order", "suborder", "superfamily", "family", "subfamily", "tribe", "genus", "species", "subspecies", "strain",
	}
}

// Collapse adds up the features that share their whole lineage down to rank,
// which is a name such as "genus" or a number of steps. Every read is kept:
// features not classified that far form groups such as "unclassified
// Lachnospiraceae". A group's ID is its name, or its lineage where two groups
// have one name.
func (s *Study) Collapse(rank string) (*Study, error) {
	collapsed, _, err := s.Clades(rank)
	return collapsed, err
}

// Clades is Collapse, and also returns the row that each feature was added to.
func (s *Study) Clades(rank string) (_ *Study, rowOf []int, _ error) {
	if s.lineages == nil {
		return nil, nil, errNoTaxonomy
	}
	cut, err := s.cutter(strings.ToLower(strings.TrimSpace(rank)))
	if err != nil {
		return nil, nil, err
	}
	var groups []taxonGroup
	groupOf, uses := map[string]int{}, map[string]int{}
	for i, lineage := range s.lineages {
		lineage, reached := cut(lineage)
		group := taxonGroup{lineage: lineage, name: lineage.ShortName(), fullName: lineage.String()}
		if !reached {
			group.name = strings.TrimSpace(unclassified + " " + group.name)
			group.fullName = strings.TrimPrefix(group.fullName+"; "+unclassified, "; ")
		}
		g, found := groupOf[group.fullName]
		if !found {
			g, groupOf[group.fullName] = len(groups), len(groups)
			groups = append(groups, group)
			uses[group.name]++
		}
		groups[g].rows, rowOf = append(groups[g].rows, i), append(rowOf, g)
	}
	collapsed := *s
	collapsed.lineages, collapsed.names = make([]Lineage, len(groups)), nil
	collapsed.uncollapsed = &s.counts
	ids, rows := make([]string, len(groups)), make([]Row, len(groups))
	sums := make([]float64, len(s.counts.Samples()))
	for g, group := range groups {
		if uses[group.name] > 1 {
			group.name = group.fullName
		}
		ids[g], rows[g], collapsed.lineages[g] = group.name, s.counts.sum(group.rows, sums), group.lineage
	}
	counts, err := s.counts.WithRows(ids, rows)
	if err != nil {
		return nil, nil, err
	}
	collapsed.counts, collapsed.history.Rank = *counts, rank
	return collapsed.recording(Step{}, "Added up %s into %d at rank %s.", phrase.Count(len(s.lineages), "feature"), len(groups), rank), rowOf, nil
}

// Unclassified reports whether row i of a collapsed study gathers features that have no name at its rank.
func (s *Study) Unclassified(i int) bool {
	id := s.counts.Features()[i]
	return strings.HasPrefix(id, unclassified) || strings.HasSuffix(id, "; "+unclassified)
}

type taxonGroup struct {
	lineage        Lineage
	name, fullName string
	rows           []int
}

// Sum adds rows up. scratch needs a place for each sample.
func Sum(rows []Row, scratch []float64) Row {
	return addUp(len(rows), func(k int) Row { return rows[k] }, scratch)
}

func (c *Counts) sum(features []int, scratch []float64) Row {
	return addUp(len(features), func(k int) Row { return c.Row(features[k]) }, scratch)
}

func addUp(rows int, at func(int) Row, scratch []float64) (sum Row) {
	if rows == 1 {
		return at(0)
	}
	clear(scratch)
	cells := 0
	for i := range rows {
		row := at(i)
		for k, j := range row.Samples {
			if scratch[j] == 0 {
				cells++
			}
			scratch[j] += row.Values[k]
		}
	}
	sum = Row{make([]int32, 0, cells), make([]float64, 0, cells)}
	for j, value := range scratch {
		if value != 0 {
			sum.Samples, sum.Values = append(sum.Samples, int32(j)), append(sum.Values, value)
		}
	}
	return sum
}

// topRanks are the names that databases give to the rank above phylum.
func topRanks() []string { return []string{"domain", "superkingdom", "kingdom"} }

// cutter returns a function that cuts a lineage at rank, and says whether it had a name there.
func (s *Study) cutter(rank string) (func(Lineage) (Lineage, bool), error) {
	var present []string
	deepest := 0
	for _, lineage := range s.lineages {
		deepest = max(deepest, len(lineage))
		for _, taxon := range lineage {
			if taxon.Rank != "" && taxon.Name != "" && !slices.Contains(present, taxon.Rank) {
				present = append(present, taxon.Rank)
			}
		}
	}
	if steps, err := strconv.Atoi(rank); err == nil && 1 <= steps && steps <= deepest {
		return func(l Lineage) (Lineage, bool) {
			l = l[:min(steps, len(l))].trimmed()
			return l, len(l) == steps
		}, nil
	}
	// Databases disagree on what to call the top rank.
	if top := topRanks(); slices.Contains(top, rank) && !slices.Contains(present, rank) {
		if k := slices.IndexFunc(top, func(r string) bool { return slices.Contains(present, r) }); k >= 0 {
			rank = top[k]
		}
	}
	if !slices.Contains(present, rank) {
		return nil, fmt.Errorf("the taxonomy has no rank %q%s; its named ranks are %s; a number from 1 to %d chooses a rank by position",
			rank, didYouMean(rank, present), phrase.Quoted(present, 30), deepest)
	}
	var lower []string
	if k := slices.Index(Ranks(), rank); k >= 0 {
		lower = Ranks()[k+1:]
	}
	return func(l Lineage) (Lineage, bool) {
		// The rank itself comes first, since a database may have its own order of them.
		if k := slices.IndexFunc(l, func(t Taxon) bool { return t.Rank == rank }); k >= 0 {
			return l[:k+1].trimmed(), l[k].Name != ""
		}
		if k := slices.IndexFunc(l, func(t Taxon) bool { return slices.Contains(lower, t.Rank) }); k >= 0 {
			return l[:k].trimmed(), false
		}
		return l, false
	}, nil
}

// InTaxon reports for each feature whether its lineage has the name at any rank,
// or its ID or name is that name, as in Bracken's tables. Case and a plural "s" do not matter.
func (s *Study) InTaxon(name string) ([]bool, error) {
	is := func(taxon string) bool {
		return taxon != "" && (strings.EqualFold(taxon, name) || strings.EqualFold(taxon, strings.TrimSuffix(name, "s")))
	}
	inside := make([]bool, len(s.counts.Features()))
	for i, id := range s.counts.Features() {
		inside[i] = is(id) || is(s.name(i))
	}
	if s.lineages == nil && !slices.Contains(inside, true) {
		return nil, fmt.Errorf("no feature is named %q, and %w", name, errNoTaxonomy)
	}
	for i, lineage := range s.lineages {
		inside[i] = inside[i] || slices.ContainsFunc(lineage, func(t Taxon) bool { return is(t.Name) }) ||
			len(lineage) == 0 && (is(unclassified) || is("unassigned"))
	}
	return inside, nil
}
