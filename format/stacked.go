package format

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

// Some profilers list every clade, so that each read stands at every rank of its lineage.

// stack is the tree that a table's rows form.
type stack struct {
	*rawTable
	paths    []string
	children map[int][]int // the rows directly below a row
	roots    []int
	rounding float64 // how far printing may have moved a value
}

// stack returns nil unless some row's lineage continues another's.
func (t *rawTable) stack() *stack {
	s := &stack{rawTable: t, paths: t.lineages, children: map[int][]int{}}
	if s.paths == nil {
		s.paths = t.values.Features
	}
	// A table sorted by rank starts with a few domains, so this looks at its second half.
	if half := s.paths[len(s.paths)/2:]; !slices.ContainsFunc(half[:min(len(half), 100)], func(path string) bool { return strings.ContainsAny(path, "|;") }) {
		return nil
	}
	rowOf := map[string]int{}
	for i, path := range s.paths {
		path = strings.TrimRight(path, "|; ")
		if _, repeated := rowOf[path]; repeated && path != "" {
			return nil
		}
		rowOf[path] = i
	}
	for i, path := range s.paths {
		if parent, found := nearestAbove(strings.TrimRight(path, "|; "), rowOf); found {
			s.children[parent] = append(s.children[parent], i)
		} else {
			s.roots = append(s.roots, i)
		}
	}
	if len(s.children) == 0 {
		return nil
	}
	t.values.Hold() // a tree of clades is small, and is not read in order
	s.rounding = roundingOf(t.values)
	return s
}

func nearestAbove(path string, rowOf map[string]int) (row int, found bool) {
	for step := 0; step < maxSteps && !found; step++ {
		at := strings.LastIndexAny(path, "|;")
		if at <= 0 {
			break
		}
		path = strings.TrimRight(path[:at], " ")
		row, found = rowOf[path]
	}
	return row, found
}

// roundingOf is 0 if all values are whole, and otherwise their last digit, or the fifth decimal, to which MetaPhlAn rounds.
func roundingOf(v *study.Values) float64 {
	scale := 1.0
	for _, row := range v.All() {
		for _, x := range row.Values {
			for scale < 1e5 && math.Abs(math.Remainder(x*scale, 1)) > 1e-6 {
				scale *= 10
			}
		}
	}
	return float64(btoi(scale > 1)) / scale
}

// isStacked tells clades from taxa whose row has only the reads that were classified no further, as QIIME's have.
func isStacked(t *rawTable) bool {
	s := t.stack()
	if s == nil {
		return false
	}
	own, below := make([]float64, len(t.values.Samples)), make([]float64, len(t.values.Samples))
	holding, equal := 0, 0
	for i, rows := range s.children {
		t.values.Rows[i].Dense(own)
		sumRows(below, t.values, rows)
		holding += btoi(floats.EqualFunc(own, below, func(v, sum float64) bool { return v >= 0.99*sum-s.rounding*float64(len(rows)) }))
		equal += btoi(floats.EqualApprox(own, below, 1e-3))
	}
	// "d__Bacteria|p__Bacillota" is the style of the programs that stack, so it needs less proof.
	if most(s.paths, func(path string) bool { return strings.Contains(path, "__") && !strings.Contains(path, ";") }) && t.lineages == nil {
		return 2*holding > len(s.children)
	}
	return 2*len(s.roots) <= len(s.paths) && 10*holding >= 9*len(s.children) && (len(s.children) >= 3 || equal == len(s.children))
}

// isMergedMetaPhlAn also asks for MetaPhlAn's many decimals, since its script is used to merge Kraken's reads and percentages too.
func isMergedMetaPhlAn(t *rawTable) bool {
	if key(t.corner) != "cladename" && !slices.ContainsFunc(t.values.Features, func(id string) bool { return strings.Contains(id, "|t__SGB") }) {
		return false
	}
	s := t.stack()
	return s != nil && t.lineages == nil && s.rounding > 0 && s.rounding < 0.005
}

// finishProfile is for one sample's file from MetaPhlAn or sylph, which has either one rank or all down to the species.
func (l *loader) finishProfile(t *rawTable) error {
	t.stacked = true
	hasSpecies := slices.ContainsFunc(t.values.Features, func(id string) bool { return slices.Contains([]string{"species", "strain"}, lastRank(id)) })
	switch total := t.values.Depths()[0]; {
	case t.stack() == nil && hasSpecies && math.Abs(total-100) > 1:
		return fmt.Errorf("its rows add up to %.4g%% and not to 100%%, so some are missing; give the whole profile", total)
	case t.stack() == nil:
		return nil
	case !hasSpecies:
		return errors.New("it ends above the species, so rows are missing; give the whole profile")
	}
	return l.keepLowestRank(t)
}

func lastRank(path string) string {
	rank, _ := cutPrefix(strings.TrimSpace(path[strings.LastIndexAny(path, "|;")+1:]))
	return rank
}

// keepLowestRank is for profilers that measure only the lowest rank. The rows above it are sums, and in
// MetaPhlAn 4 they are not even its sums: a genus may stand under another phylum than its species does.
func (l *loader) keepLowestRank(t *rawTable) error {
	s := t.stack()
	if s == nil {
		return nil
	}
	others := s.takeOthers()
	rows, err := s.lowest()
	if err != nil {
		return err
	}
	kept := make([]bool, len(s.paths))
	for _, i := range rows {
		kept[i] = true
	}
	t.dropFeatures(func(i int) bool { return !kept[i] || others[i] })
	t.tell("it lists every rank, of which the lowest was read")
	return l.finishStack(t)
}

// lowest returns the rows of the lowest rank, and what no taxon holds, if they add up to the top rows.
func (s *stack) lowest() (rows []int, err error) {
	rank := ""
	for _, path := range s.paths {
		if other := lastRank(path); compareRanks(other, rank) > 0 {
			rank = other
		}
	}
	var unnamed []int // in MetaPhlAn 2 these end a lineage early
	for i, path := range s.paths {
		if _, isRoot := slices.BinarySearch(s.roots, i); s.children[i] != nil {
			continue
		} else if lastRank(path) == rank || isRoot && lastRank(path) == "" {
			rows = append(rows, i)
		} else if strings.HasSuffix(path, "_unclassified") {
			unnamed = append(unnamed, i)
		}
	}
	if err = s.addsUp(s.values, rows); err != nil && s.addsUp(s.values, append(rows, unnamed...)) == nil {
		return append(rows, unnamed...), nil
	}
	return rows, err
}

// addsUp holds some rows of v to the total of the stack's top rows.
func (s *stack) addsUp(v *study.Values, rows []int) error {
	whole, parts := make([]float64, len(v.Samples)), make([]float64, len(v.Samples))
	sumRows(whole, s.values, s.roots)
	sumRows(parts, v, rows)
	for j, total := range whole {
		if math.Abs(parts[j]-total) > 1e-4*total+s.rounding*float64(len(s.paths)) {
			return fmt.Errorf("it lists every rank, but sample %.80q adds up to %.6g at the top and to %.6g below; give the whole file, or the rows of one rank alone",
				v.Samples[j], total, parts[j])
		}
	}
	return nil
}

// takeOthers finds the rows that are no part of the tree and name no unclassified reads, such as totals.
func (s *stack) takeOthers() map[int]bool {
	others, ranked := map[int]bool{}, s.lineages == nil && most(s.paths, func(path string) bool { return lastRank(path) != "" })
	var names []string
	s.roots = slices.DeleteFunc(s.roots, func(i int) bool {
		id := s.values.Features[i]
		if s.children[i] == nil && (totalHeadings.has(id) || ranked && lastRank(id) == "" && taxonName(id) != "") {
			others[i], names = true, append(names, id)
		}
		return others[i]
	})
	if names != nil {
		s.caveat("left out the rows that are no clade: %s", some(names))
	}
	return others
}

// keepRemainders leaves to each clade only what its subclades do not hold, and removes those that have
// nothing left. Every read then counts once, and adding up at any rank gives the file's own figures.
func (l *loader) keepRemainders(t *rawTable) error {
	if s := t.stack(); s != nil {
		return l.subtract(s)
	}
	return nil
}

func (l *loader) subtract(s *stack) error {
	v, others := s.values, s.takeOthers()
	own, below := make([]float64, len(v.Samples)), make([]float64, len(v.Samples))
	var b study.Builder
	var rows []int
	for i, row := range v.Rows {
		row.Dense(own)
		sumRows(below, v, s.children[i])
		for j, x := range own {
			if left := x - below[j]; s.children[i] == nil || left > s.rounding*float64(len(s.children[i])+1) {
				b.Add(j, left)
			}
		}
		if b.EndRow(""); !others[i] {
			rows = append(rows, i)
		}
	}
	left := b.Values(v.Samples)
	if err := s.addsUp(left, rows); err != nil { // some subclades hold more than their clade
		if _, lowestErr := s.lowest(); lowestErr != nil {
			return err
		}
		s.dropFeatures(func(i int) bool { return others[i] })
		return l.keepLowestRank(s.rawTable)
	}
	v.Rows = left.Rows
	gone := s.dropFeatures(func(i int) bool { return others[i] || s.children[i] != nil && len(v.Rows[i].Values) == 0 })
	s.hasRemainders = len(gone) < len(s.children)+len(others)
	s.tell("it lists every rank, so each clade kept only what none of its subclades holds")
	return l.finishStack(s.rawTable)
}

func (l *loader) finishStack(t *rawTable) error {
	t.stacked = true
	if err := l.dropTotalSamples(t); err != nil {
		return err
	}
	if t.proportions == "" && roundingOf(t.values) > 0 && slices.Max(t.values.Depths()) <= 101 {
		t.proportions = percentages
	}
	return nil
}

func sumRows(dst []float64, c *study.Values, rows []int) {
	clear(dst)
	for _, i := range rows {
		for k, j := range c.Rows[i].Samples {
			dst[j] += c.Rows[i].Values[k]
		}
	}
}

// lowestRank is the lowest of the usual ranks that any lineage names, or "".
func lowestRank(lineages []study.Lineage) string {
	lowest := -1
	for _, lineage := range lineages {
		for _, taxon := range lineage {
			if taxon.Name != "" {
				lowest = max(lowest, slices.Index(lettered, taxon.Rank))
			}
		}
	}
	if lowest < 0 {
		return ""
	}
	return lettered[lowest]
}
