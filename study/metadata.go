package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// Metadata is a sample sheet. Every value is text; package design decides what is a number.
type Metadata struct {
	Source    string // the file's name, for messages
	IDHeading string // of the column that held the IDs; empty for the usual "sample-id"
	Samples   []string
	Columns   []Column // without the ID column
}

// Column is one variable of a sample sheet.
type Column struct {
	Name     string
	Values   []string // one per sample; empty where missing
	Declared ColumnType
	Unclear  string // why the values fit two readings, and the cure; Metadata.Column then refuses the column
}

// ColumnType is the type that a file declares for a column, as QIIME 2's #q2:types row does.
type ColumnType uint8

// The types that a file can declare.
const (
	Undeclared ColumnType = iota
	Categorical
	Numeric
)

// Column returns the column of that name, in any letter case that fits only one.
// The error for an unknown name shows the near miss and the columns that exist.
func (m *Metadata) Column(name string) (*Column, error) {
	names := make([]string, len(m.Columns))
	for k := range m.Columns {
		names[k] = m.Columns[k].Name
	}
	if k := slices.Index(names, nearmiss.Respell(name, names)); k >= 0 {
		if m.Columns[k].Unclear != "" {
			return nil, fmt.Errorf("%s, column %q: %s", m.name(), names[k], m.Columns[k].Unclear)
		}
		return &m.Columns[k], nil
	}
	return nil, fmt.Errorf("%s has no column %q%s; its columns are %s", m.name(), name, didYouMean(name, names), phrase.Quoted(names, 60))
}

// Validate checks that the sheet has distinct IDs, and a value in each column for each. A study's sheet has passed it.
func (m *Metadata) Validate() error {
	if m == nil {
		return errors.New("there is no sample sheet")
	}
	for _, column := range m.Columns {
		if len(column.Values) != len(m.Samples) {
			return fmt.Errorf("column %.80q of %s has %d values for %d samples", column.Name, m.name(), len(column.Values), len(m.Samples))
		}
	}
	if err := CheckIDs(m.Samples, "sample"); err != nil {
		return fmt.Errorf("%s: %w", m.name(), err)
	}
	return nil
}

func (m *Metadata) name() string { return cmp.Or(m.Source, "the metadata") }

// KeepSamples returns the sheet of the samples for which keep is true.
func (m *Metadata) KeepSamples(keep func(sample int) bool) *Metadata {
	return m.mapColumns(func(values []string) []string { return kept(values, keep) })
}

// mapColumns returns a sheet whose IDs and columns have all been through f.
func (m *Metadata) mapColumns(f func([]string) []string) *Metadata {
	other := &Metadata{Source: m.Source, IDHeading: m.IDHeading, Samples: f(m.Samples)}
	for _, column := range m.Columns {
		column.Values = f(column.Values)
		other.Columns = append(other.Columns, column)
	}
	return other
}

func didYouMean(name string, candidates []string) string {
	if near := nearmiss.Find(name, candidates); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}

// Beside returns the sheet with those columns of other whose names it lacks, joined by ID. Either may be nil.
func (m *Metadata) Beside(other *Metadata) *Metadata {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	both := *m
	both.Columns = slices.Clone(m.Columns)
	for _, column := range other.Columns {
		if slices.ContainsFunc(m.Columns, func(own Column) bool { return own.Name == column.Name }) {
			continue
		}
		valueOf := make(map[string]string, len(other.Samples))
		for j, id := range other.Samples {
			valueOf[id] = column.Values[j]
		}
		column.Values = make([]string, len(m.Samples))
		for j, id := range m.Samples {
			column.Values[j] = valueOf[id]
		}
		both.Columns = append(both.Columns, column)
	}
	return &both
}
