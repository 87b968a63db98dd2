package format

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/study"
)

// dropTotals removes the features and samples that only sum up the others.
func (l *loader) dropTotals(t *rawTable) error {
	v := t.values
	if len(v.Features) == 0 {
		return errNoRows
	}
	t.dropTotalRows(findTotals(v.Features, rowTotals(v, len(v.Features)), func() *study.Values { return v }))
	return l.dropTotalSamples(t)
}

// dropNamedTotals is for tables in which no row can be told for a total by its values.
func (t *rawTable) dropNamedTotals() { t.dropTotalRows(nil) }

// dropTotalRows removes those rows, and a first or last one that is named as a total.
func (t *rawTable) dropTotalRows(total map[int]bool) {
	ids := t.values.Features
	isNamed := func(i int) bool { return (i == 0 || i == len(ids)-1) && len(ids) > 1 && totalHeadings.has(ids[i]) }
	if total != nil || isNamed(0) || isNamed(len(ids)-1) {
		gone := t.dropFeatures(func(i int) bool { return total[i] || isNamed(i) })
		t.tell("left out %s, as a total or mean of the other features", some(gone))
	}
}

// dropTotalSamples never takes a sample of the metadata for a total.
func (l *loader) dropTotalSamples(t *rawTable) error {
	v, samples := t.values, cmp.Or(l.samples, t.sheet)
	total := findTotals(v.Samples, v.Depths(), v.Transposed)
	var gone []string
	v.KeepSamples(func(j int) bool {
		isTotal := total[j] && !samples.knows(v.Samples[j])
		if isTotal {
			gone = append(gone, v.Samples[j])
		}
		return !isTotal
	})
	if gone != nil {
		t.tell("left out %s, as a total or mean of the other samples", some(gone))
	}
	return nil
}

// findTotals returns the rows of a table that are the sum of the others, with the rows of means or
// other statistics beside them. sums are the rows' own sums, which nearly always spare it the table.
func findTotals(ids []string, sums []float64, table func() *study.Values) map[int]bool {
	top := floats.MaxIdx(sums)
	if named := slices.IndexFunc(ids, totalHeadings.has); named >= 0 && sums[named] == sums[top] {
		top = named
	}
	// A total is half of all, or a third if it is given twice, and somewhat less beside statistics.
	if sums[top] == 0 || sums[top] < floats.Sum(sums)/5 {
		return nil
	}
	c := table()
	total, rest, row := make([]float64, len(c.Samples)), make([]float64, len(c.Samples)), make([]float64, len(c.Samples))
	c.Row(top).Dense(total)
	isPart := func(parts int) bool {
		return parts > 1 && floats.EqualFunc(row, total, func(v, t float64) bool { return math.Abs(v-t/float64(parts)) <= 0.5 })
	}
	found := map[int]bool{top: true}
	var means []int // by their values alone
	others, whole := 0, true
	for i, r := range c.All() {
		if i == top {
			continue
		}
		r.Dense(row)
		const beside = 5 // rows; further off, MAX is a gene
		if max(i-top, top-i) <= beside && statisticHeadings.has(ids[i]) || len(ids) > 3 && slices.Equal(row, total) {
			found[i] = true
			continue
		}
		if isPart(len(ids)-2) || isPart(len(ids)-3) {
			means = append(means, i)
		}
		floats.Add(rest, row)
		others += btoi(len(r.Values) > 0)
		whole = whole && !slices.ContainsFunc(r.Values, func(v float64) bool { return v != math.Trunc(v) })
	}
	// Fractions were rounded one by one. Few small numbers can add up by chance.
	agree := func(t, r float64) bool { return t == r || !whole && math.Abs(t-r) <= 0.002*t }
	isNamed := totalHeadings.has(ids[top])
	if others == 0 || !isNamed && (others < 2 || c.Present(top) < 3 && (others < 10 || !whole)) {
		return nil
	}
	if floats.EqualFunc(total, rest, agree) {
		return found
	}
	for _, i := range means {
		c.Row(i).Dense(row)
		if floats.SubTo(row, rest, row); floats.EqualFunc(total, row, agree) {
			found[i] = true
			return found
		}
	}
	// A filtered table's total is more than the sum. The name alone is not enough: "Total" also names RNA samples.
	if isNamed && floats.EqualFunc(total, rest, func(t, r float64) bool { return t >= 0.999*r }) {
		return found
	}
	return nil
}
