package format

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

// Some profilers list every clade, so that each read stands at every rank of its lineage.

// unstack leaves to each clade only what its subclades do not hold, and removes those that have
// nothing left. Every read then counts once, and adding up at any rank gives the file's own figures.
func (t *rawTable) unstack(rank string) error {
	paths := t.lineages
	if paths == nil {
		paths = t.values.Features
	}
	children := cladesOf(paths)
	if children == nil || !t.holdsChildren(children) {
		return t.unstackTaxpasta(rank)
	}
	c := t.values
	own, below := make([]float64, len(c.Samples)), make([]float64, len(c.Samples))
	rounding := roundingOf(c)
	if t.isTaxpastaProfile() {
		t.proportions, rounding = taxpastaSign, 10
	}
	var b study.Builder
	for i, row := range c.Rows {
		row.Dense(own)
		sumRows(below, c, children[i])
		for j, v := range own {
			if left := v - below[j]; children[i] == nil || left > rounding*float64(len(children[i])+1) {
				b.Add(j, left)
			}
		}
		b.EndRow(c.Features[i])
	}
	c.Rows = b.Values(c.Samples).Rows
	gone := t.dropFeatures(func(i int) bool { return children[i] != nil && len(c.Rows[i].Values) == 0 })
	t.stacked, t.hasRemainders = true, len(gone) < len(children)
	t.tell("it lists every rank, so each clade kept only what none of its subclades holds")
	return nil
}

// roundingOf is how far printing may have moved a value: not at all if all are whole,
// and otherwise by the last digit, or the fifth decimal, to which MetaPhlAn rounds.
func roundingOf(c *study.Values) float64 {
	scale := 1.0
	for _, row := range c.Rows {
		for _, v := range row.Values {
			for scale < 1e5 && math.Abs(math.Remainder(v*scale, 1)) > 1e-6 {
				scale *= 10
			}
		}
	}
	return float64(btoi(scale > 1)) / scale
}

// cladesOf returns the rows directly below each row, or nil unless most paths continue another.
func cladesOf(paths []string) map[int][]int {
	// A table sorted by rank starts with a few domains, so this looks at its second half.
	if !slices.ContainsFunc(paths[len(paths)/2:min(len(paths)/2+100, len(paths))], func(path string) bool { return strings.ContainsAny(path, "|;") }) {
		return nil
	}
	rowOf := map[string]int{}
	for i, path := range paths {
		path = strings.TrimRight(path, "|; ")
		if _, repeated := rowOf[path]; repeated && path != "" {
			return nil
		}
		rowOf[path] = i
	}
	children, below := map[int][]int{}, 0
	for i, path := range paths {
		path = strings.TrimRight(path, "|; ")
		for range maxSteps {
			at := strings.LastIndexAny(path, "|;")
			if at <= 0 {
				break
			}
			path = strings.TrimRight(path[:at], " ")
			if parent, found := rowOf[path]; found {
				children[parent], below = append(children[parent], i), below+1
				break
			}
		}
	}
	if len(children) == 0 || 2*below < len(paths) {
		return nil
	}
	return children
}

// holdsChildren tells clades from taxa whose row has only the reads that were classified no further.
func (t *rawTable) holdsChildren(children map[int][]int) bool {
	c := t.values
	own, below := make([]float64, len(c.Samples)), make([]float64, len(c.Samples))
	holding, equal, rounding := 0, 0, roundingOf(c)
	for i, rows := range children {
		c.Rows[i].Dense(own)
		sumRows(below, c, rows)
		holding += btoi(floats.EqualFunc(own, below, func(v, sum float64) bool { return v >= 0.99*sum-rounding*float64(len(rows)) }))
		equal += btoi(floats.EqualApprox(own, below, 1e-3))
	}
	return 10*holding >= 9*len(children) && (len(children) >= 3 || equal == len(children))
}

func sumRows(dst []float64, c *study.Values, rows []int) {
	clear(dst)
	for _, i := range rows {
		for k, j := range c.Rows[i].Samples {
			dst[j] += c.Rows[i].Values[k]
		}
	}
}

// taxpasta writes MetaPhlAn's percentages, which have five decimals, times a million.
const (
	taxpastaTotal = 1e8
	taxpastaSign  = "they are MetaPhlAn's percentages, which taxpasta multiplies by a million"
)

func (t *rawTable) isTaxpastaProfile() bool {
	if key(t.corner) != "taxonomyid" {
		return false
	}
	tens, values := 0, 0
	for _, row := range t.values.Rows {
		values += len(row.Values)
		tens += countFunc(row.Values, func(v float64) bool { return v < 1.001*taxpastaTotal && math.Mod(v+1, 10) <= 1 }) // or one short, cut off
	}
	return 10*tens > 9*values && slices.Min(t.values.Depths()) > taxpastaTotal/2
}

// unstackTaxpasta keeps one rank of a MetaPhlAn profile that has taxonomy IDs and no lineages.
func (t *rawTable) unstackTaxpasta(rank string) error {
	if !t.isTaxpastaProfile() {
		return nil
	}
	t.proportions = taxpastaSign
	c := t.values
	if slices.Max(c.Depths()) < 1.01*taxpastaTotal {
		return nil
	}
	if t.ranks != nil {
		if rank == "" {
			rank = slices.MaxFunc(t.ranks, compareRanks)
		}
		t.dropFeatures(func(i int) bool { return !strings.EqualFold(t.ranks[i], rank) && c.Features[i] != "0" })
		t.atRank = true
		t.tell("it lists every rank, of which %s was read", rank)
		return nil
	}
	isParent := parentsBySums(c)
	t.dropFeatures(func(i int) bool { return isParent[i] })
	if slices.Max(c.Depths()) > 1.001*taxpastaTotal {
		return errors.New("it stacks every rank of a MetaPhlAn profile, and does not say which row has which; run taxpasta with --add-lineage --add-rank-lineage")
	}
	t.tell("it lists every rank, so the rows that add up those below them were left out")
	return nil
}

// parentsBySums finds the rows that are the sum of the next few clades, reading from the end.
func parentsBySums(c *study.Values) []bool {
	isParent := make([]bool, len(c.Rows))
	own, below := make([]float64, len(c.Samples)), make([]float64, len(c.Samples))
	var clades []int // that have no parent yet
	for i, row := range slices.Backward(c.Rows) {
		row.Dense(own)
		clear(below)
		for k := len(clades) - 1; k >= max(len(clades)-1000, 0) && floats.Sum(below) < row.Total() && !isParent[i]; k-- {
			for at, j := range c.Rows[clades[k]].Samples {
				below[j] += c.Rows[clades[k]].Values[at]
			}
			if isParent[i] = floats.Distance(own, below, math.Inf(1)) <= 10*float64(len(clades)-k); isParent[i] {
				clades = clades[:k]
			}
		}
		clades = append(clades, i)
	}
	return isParent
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
