package format

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

// taxpasta writes MetaPhlAn's percentages, which have five decimals, times a million.
const taxpastaTotal = 1e8

func isTaxpastaProfile(t *rawTable) bool {
	if key(t.corner) != "taxonomyid" {
		return false
	}
	tens, values := 0, 0
	for _, row := range t.values.All() {
		values += len(row.Values)
		tens += countFunc(row.Values, func(v float64) bool { return v < 1.001*taxpastaTotal && math.Mod(v+1, 10) <= 1 }) // or one short, cut off
	}
	return 10*tens > 9*values && slices.Min(t.values.Depths()) > taxpastaTotal/2
}

// finishTaxpasta keeps each part of a MetaPhlAn profile once: by its lineages, its ranks or else its sums.
func (l *loader) finishTaxpasta(t *rawTable) error {
	v := t.values
	if t.dropFeatures(func(i int) bool { return v.Features[i] == "0" }) != nil {
		t.caveat("left out the taxonomy ID 0, which is no taxon")
	}
	if len(v.Features) == 0 {
		return errNoRows
	}
	if s := t.stack(); s != nil {
		s.rounding = 10
		return l.subtract(s)
	}
	switch {
	case slices.Max(v.Depths()) < 1.01*taxpastaTotal:
	case t.ranks != nil:
		rank := cmp.Or(l.Rank, slices.MaxFunc(t.ranks, compareRanks))
		t.dropFeatures(func(i int) bool { return !strings.EqualFold(cell(t.ranks, i), rank) })
		t.atRank = true
		t.tell("it lists every rank, of which %s was read", rank)
	default:
		isParent := parentsBySums(v)
		t.dropFeatures(func(i int) bool { return isParent[i] })
		t.tell("it lists every rank, so the rows that add up those below them were left out")
	}
	if slices.Max(v.Depths()) > 1.001*taxpastaTotal {
		return errors.New("it stacks every rank of a MetaPhlAn profile, and does not say which row has which; run taxpasta with --add-lineage --add-rank-lineage")
	}
	return nil
}

// parentsBySums finds the rows that are the sum of the next few clades, reading from the end.
func parentsBySums(c *study.Values) []bool {
	c.Hold()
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
