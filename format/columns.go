package format

import (
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
)

// findIDColumn takes the first column, unless it is empty, numbers the rows or is a sample's.
func (l *loader) findIDColumn(columns []column, by reader, rows []delimited.Record, a *account) int {
	first := 0
	for first+1 < len(columns) && !slices.ContainsFunc(columnOf(rows, first), isFilled) && columns[first].name == "" {
		first++
	}
	name, cells := columns[first].name, columnOf(rows, first)
	named := slices.IndexFunc(columns, func(c column) bool {
		return featureHeadings.has(c.name) || sampleHeadings.has(c.name) || by.ids.has(c.name) || isHUMAnNHeading(c.name)
	})
	numbersRows := (name == "" || name == "X") && areRowNumbers(cells)
	// Beside columns of ranks, fractions are a sample's estimated reads, even with no sheet to name it.
	estimated := most(cells, isFraction) && slices.ContainsFunc(columns, func(c column) bool { return rankOf(c.name) != "" })
	isSample := !isIDHeading(name) && most(cells, isNumber) && (estimated || l.samples.knows(name))
	other := -1
	if named >= 0 && (numbersRows || isSample || name != "" && !isIDHeading(name) || lineageHeadings.has(name)) &&
		areDistinct(columnOf(rows, named)) && (featureHeadings.has(columns[named].name) || most(columnOf(rows, named), isText)) {
		other = named
	}
	for k := first + 1; other < 0 && k < len(columns) && (isSample || numbersRows && k == first+1); k++ {
		if ids := columnOf(rows, k); most(ids, isText) && areDistinct(ids) {
			other = k
		}
	}
	if other <= first {
		return first
	}
	if numbersRows {
		columns[first].kind = annotationColumn
	}
	a.decide("took the IDs from column %d, %.60q", other+1, columns[other].name)
	return other
}

// classify tells counts from annotations. A sample of the metadata is always counts.
func (l *loader) classify(t *layout, rows []delimited.Record) error {
	firstSample, lastSample := len(t.columns), -1
	for k, c := range t.columns {
		if c.kind == countColumn && l.samples.knows(c.name) {
			firstSample, lastSample = min(firstSample, k), k
		}
	}
	joined := lastSample >= 0
	for k := range t.columns {
		c := &t.columns[k]
		if c.kind != countColumn || l.samples.knows(c.name) {
			continue
		}
		cells := columnOf(rows, k)
		numbers := countFunc(cells, isNumber)
		isNoCount := func(cell string) bool {
			return cell != "" && (isMissing(cell) || strings.ContainsAny(cell[:1], "-+") || isText(cell))
		}
		switch rank := rankOf(c.name); {
		case numbers == 0 && lineageHeadings.has(c.name) && !t.hasLineages:
			c.kind, t.hasLineages = lineageColumn, true
		case numbers == 0 && rank != "":
			c.kind, c.rank = rankColumn, rank
		case annotationHeadings.has(c.name):
			c.kind = annotationColumn
		case numbers == 0 || countFunc(cells, isText) > numbers:
			c.kind = guessedColumn
		case c.name == "":
			return atLine(t.headerLine, "column %d holds numbers but has no heading; give it its sample's ID, or remove it", k+1)
		case joined && slices.ContainsFunc(cells, isNoCount) && (k < firstSample || k > lastSample):
			c.kind = annotationColumn
		}
	}
	t.setAsideMeasurements(rows, l.samples)
	if !joined {
		t.setAsideVariables(l.samples)
	}
	t.chooseLineage()
	return nil
}

func isFraction(cell string) bool {
	_, decimals, _ := strings.Cut(cell, ".")
	return strings.Trim(decimals, "0") != "" && isDigits(decimals)
}

// setAsideMeasurements finds a few columns that are mostly fractions, where many
// others hold only whole numbers. Estimated counts have fractions in every sample.
func (t *layout) setAsideMeasurements(rows []delimited.Record, samples *sheet) {
	const enough = 10 // rows, for "only" and "mostly" to mean something
	var measured []int
	whole := 0
	for k, c := range t.columns {
		if c.kind != countColumn {
			continue
		}
		var fractions, mayBeThousands int
		for _, r := range rows {
			if text := cell(r.Cells, k); isFraction(text) {
				fractions++
				mayBeThousands += btoi(len(text)-strings.IndexByte(text, '.') == len(".000"))
			}
		}
		switch {
		case fractions == 0:
			whole++
		case 2*fractions > len(rows) && mayBeThousands < fractions && !samples.knows(c.name):
			measured = append(measured, k)
		default:
			return
		}
	}
	if len(rows) >= enough && whole >= 3*len(measured) {
		for _, k := range measured {
			t.columns[k].kind = measuredColumn
		}
	}
}

// setAsideVariables finds the numeric metadata in a table with samples in rows,
// such as QIIME 2's bar plots export: columns that the sample sheet has too, or
// that stand beside features which are all lineages or sequences.
func (t *layout) setAsideVariables(samples *sheet) {
	isFeature := func(c column) bool { return looksLikeLineage(c.name) || isSequence(c.name) }
	strict := 3*countFunc(t.columns, isFeature) > countFunc(t.columns, func(c column) bool { return c.kind == countColumn })
	// Numbered features, as in cbind(sample_data, otu_table), may be followed by "Other".
	firstNumbered := 0
	if most(t.columns, func(c column) bool { return looksLikeFeature(c.name) }) {
		firstNumbered = slices.IndexFunc(t.columns, func(c column) bool { return c.kind == countColumn && looksLikeFeature(c.name) })
	}
	amongText := slices.ContainsFunc(t.columns[:max(firstNumbered, 0)], func(c column) bool { return c.kind == guessedColumn })
	var variables map[string]bool
	if samples != nil && !strict {
		variables = setOf(samples.header.Cells)
	}
	for k, c := range t.columns {
		isVariable := strict && !isFeature(c) && !strings.Contains(c.name, ";") && taxonName(c.name) != "" ||
			variables[c.name] && !looksLikeFeature(c.name) && 2*len(variables) < len(t.columns)
		if c.kind == countColumn && isVariable {
			t.columns[k].kind = annotationColumn
		} else if c.kind == countColumn && amongText && k < firstNumbered {
			t.columns[k].kind = measuredColumn
		}
	}
}

// chooseTexts keeps the annotations that name the features or their ranks.
func (t *layout) chooseTexts(rows []delimited.Record) {
	for text, headings := range [textKinds]vocabulary{nameText: nameHeadings, rankText: " rank ", rankLineageText: " ranklineage "} {
		for _, heading := range strings.Fields(string(headings)) {
			k := slices.IndexFunc(t.columns, func(c column) bool {
				return (c.kind == annotationColumn || c.kind == guessedColumn) && key(c.name) == heading
			})
			if k >= 0 && (text == nameText || slices.ContainsFunc(columnOf(rows, k), isText)) {
				t.columns[k].kind, t.columns[k].index, t.hasTexts = textColumn, int32(text), true
				break
			}
		}
	}
}

// chooseLineage keeps one source of taxonomy: a column of lineages, or else a column for each rank.
func (t *layout) chooseLineage() {
	ranks := countFunc(t.columns, func(c column) bool { return c.kind == rankColumn })
	id := &t.columns[t.id]
	if rank := rankOf(id.name); rank != "" && ranks > 0 && !t.hasLineages {
		id.kind, id.rank, t.idIsLineage = rankColumn, rank, true
	}
	for k := range t.columns {
		if t.columns[k].kind == rankColumn && t.hasLineages {
			t.columns[k].kind = annotationColumn
		}
	}
	t.hasLineages = t.hasLineages || ranks > 0
}
