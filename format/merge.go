package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// readTables reads the count tables and merges them.
func (l *loader) readTables(ctx context.Context) (*rawTable, error) {
	files, err := l.tableFiles()
	if err != nil {
		return nil, err
	}
	summer := &geneSummer{loader: l, lengths: map[string]geneLength{}, unscaled: map[string]map[int]float64{}}
	var m merger
	var passedOver error
	for _, file := range files {
		t, err := l.readTable(ctx, file.name)
		if file.mayBeOther && (errors.Is(err, errNoCounts) || errors.Is(err, errNoRows)) && l.samples.sampleOf(file.name) == "" {
			l.accounts[counts], passedOver = l.accounts[counts][:len(l.accounts[counts])-1], err
			l.caveat("Passed over %s, which holds no counts.", file.name)
			continue
		} else if err != nil {
			return nil, err
		}
		if l.Tx2Gene != "" && summer.geneMap == nil {
			if summer.geneMap, err = l.readGeneMap(ctx, t.values.Features); err != nil {
				return nil, err
			}
		}
		if err = m.checkSameFeatures(t); err == nil {
			err = summer.sum(t)
		}
		if err == nil {
			err = m.add(t)
		}
		if err != nil {
			return nil, located(file.name, err)
		}
	}
	if m.rawTable == nil {
		return nil, passedOver
	}
	if err := l.dropNoTaxa(m.rawTable); err != nil {
		return nil, err
	}
	if m.uneven && !m.stacked {
		l.caveat("The tables list different features; a feature that a table lacks counts 0 in its samples.")
	}
	if m.lineages == nil && most(m.values.Features[:min(len(m.values.Features), 100)], looksLikeLineage) {
		m.decide("took the taxonomy from the feature IDs")
		m.lineages = m.values.Features
	}
	if err = summer.finish(m.rawTable); err == nil && l.lengthsFile() != "" {
		err = l.scaleByLengths(ctx, m.rawTable)
	}
	return m.rawTable, err
}

// merger sets tables side by side, matching their features by ID.
type merger struct {
	*rawTable
	rowOf  map[string]int
	fileOf map[string]string // by sample
	uneven bool
	listed []string // the first table's features, as read
}

// checkSameFeatures refuses unlike lists from programs that list every gene or transcript: there, an absent one is not a zero.
func (m *merger) checkSameFeatures(t *rawTable) error {
	ids := t.values.Features
	if m.rawTable == nil {
		m.listed = slices.Clip(ids)
		return nil
	}
	if !t.by.listsAll && !m.by.listsAll || slices.Equal(ids, m.listed) || maps.Equal(setOf(ids), setOf(m.listed)) {
		return nil
	}
	return fmt.Errorf("its %d features are not the %d of %s; one file is cut short, or their indexes or annotations differ, so count all samples against one",
		len(ids), len(m.listed), m.Name)
}

func (m *merger) add(t *rawTable) error {
	if m.rawTable == nil {
		m.rawTable = t
		return nil
	}
	c := m.values
	c.Hold() // rows grow as tables are set beside them
	t.values.Hold()
	if m.rowOf == nil {
		m.rowOf, m.fileOf = map[string]int{}, map[string]string{}
		for i, id := range c.Features {
			m.rowOf[id] = i
		}
		for _, sample := range c.Samples {
			m.fileOf[sample] = m.Name
		}
	}
	for _, sample := range t.values.Samples {
		if file, taken := m.fileOf[sample]; taken {
			return fmt.Errorf("sample %q is also in %s; rename one of them", sample, file)
		}
		m.fileOf[sample] = t.Name
	}
	var err error
	if m.kind, err = mergedKind(m.rawTable, t); err != nil {
		return err
	}
	m.stacked = m.stacked || t.stacked
	m.sheet, m.hasRemainders = m.sheet.above(t.sheet), m.hasRemainders || t.hasRemainders
	before := len(c.Features)
	for from, id := range t.values.Features {
		i := m.row(id)
		row := &c.Rows[i]
		row.Values = append(row.Values, t.values.Rows[from].Values...)
		for _, j := range t.values.Rows[from].Samples {
			row.Samples = append(row.Samples, int32(len(c.Samples))+j)
		}
		m.lineages, m.names = withText(m.lineages, i, cell(t.lineages, from)), withText(m.names, i, cell(t.names, from))
	}
	m.lineages, m.names = withText(m.lineages, len(c.Features)-1, ""), withText(m.names, len(c.Features)-1, "")
	c.Samples = append(c.Samples, t.values.Samples...)
	m.uneven = m.uneven || len(c.Features) != before || len(t.values.Features) != before
	return nil
}

// withText returns texts with element i set, if it was empty. It stays nil until there is a text.
func withText(texts []string, i int, text string) []string {
	if texts == nil && text == "" {
		return nil
	}
	texts = append(texts, make([]string, max(i+1-len(texts), 0))...)
	texts[i] = cmp.Or(texts[i], text)
	return texts
}

// row returns the feature's row, which it adds if need be.
func (m *merger) row(id string) int {
	i, found := m.rowOf[id]
	if !found {
		i, m.rowOf[id] = len(m.rowOf), len(m.rowOf)
		m.values.Features, m.values.Rows = append(m.values.Features, id), append(m.values.Rows, study.Row{})
	}
	return i
}
