package format

import (
	"context"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/study"
)

// readTables reads the count tables and merges them.
func (l *loader) readTables(ctx context.Context) (*study.Study, error) {
	var m merger
	for _, name := range l.Tables {
		t, err := l.readTable(ctx, name)
		if err != nil {
			return nil, err
		}
		if err := m.add(t); err != nil {
			return nil, located(name, err)
		}
	}
	if m.uneven {
		l.note("The tables list different features; a feature that a table lacks counts 0 in its samples.")
	}
	depths := m.counts.Depths()
	for _, depth := range depths {
		l.result.Description.TotalCount += depth
	}
	if len(depths) > 2 && depths[0] > 0 && slices.Min(depths) == slices.Max(depths) {
		l.note("Every sample has exactly %.0f reads, so the table was already rarefied or scaled; the counts from before that step give more power.", depths[0])
	}
	if m.lineages == nil && most(m.counts.Features[:min(len(m.counts.Features), 100)], looksLikeLineage) {
		m.decide("took the taxonomy from the feature IDs")
		m.lineages = m.counts.Features
	}
	return &study.Study{Counts: m.counts, Lineages: parseLineages(m.lineages)}, nil
}

// merger sets tables side by side, matching their features by ID.
type merger struct {
	*rawTable
	rowOf  map[string]int
	fileOf map[string]string // by sample
	uneven bool
}

func (m *merger) add(t *rawTable) error {
	if m.rawTable == nil {
		m.rawTable = t
		return nil
	}
	c := m.counts
	if m.rowOf == nil {
		m.rowOf, m.fileOf = map[string]int{}, map[string]string{}
		for i, id := range c.Features {
			m.rowOf[id] = i
		}
		for _, sample := range c.Samples {
			m.fileOf[sample] = m.Name
		}
	}
	for _, sample := range t.counts.Samples {
		if file, taken := m.fileOf[sample]; taken {
			return fmt.Errorf("sample %q is also in %s; rename one of them", sample, file)
		}
		m.fileOf[sample] = t.Name
	}
	if t.lineages != nil && m.lineages == nil {
		m.lineages = make([]string, len(c.Features))
	}
	before := len(c.Features)
	for from, id := range t.counts.Features {
		i := m.row(id)
		row := &c.Rows[i]
		row.Values = append(row.Values, t.counts.Rows[from].Values...)
		for _, j := range t.counts.Rows[from].Samples {
			row.Samples = append(row.Samples, int32(len(c.Samples))+j)
		}
		if t.lineages != nil && m.lineages[i] == "" {
			m.lineages[i] = t.lineages[from]
		}
	}
	c.Samples = append(c.Samples, t.counts.Samples...)
	if len(c.Features) == before && len(t.counts.Features) == before {
		return nil
	}
	// These programs list every gene, so an absent one is not a zero.
	if m.uneven = true; slices.Contains([]string{star, "featureCounts"}, t.program) || t.program == "HTSeq" && (t.hadSummaries || m.hadSummaries) {
		return fmt.Errorf("its %d genes are not the %d of %s; one file is cut short, or they were counted on different annotations",
			len(t.counts.Features), before, m.Name)
	}
	return nil
}

// row returns the feature's row, which it adds if need be.
func (m *merger) row(id string) int {
	i, found := m.rowOf[id]
	if !found {
		i, m.rowOf[id] = len(m.rowOf), len(m.rowOf)
		m.counts.Features, m.counts.Rows = append(m.counts.Features, id), append(m.counts.Rows, study.Row{})
		if m.lineages != nil {
			m.lineages = append(m.lineages, "")
		}
	}
	return i
}
