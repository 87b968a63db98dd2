package design

import (
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Columns names the columns of the sheet that the model reads, some perhaps twice.
func (spec Spec) Columns(meta *study.Metadata) ([]string, error) {
	if meta == nil {
		return nil, note.Errorf("a design needs a sample sheet: give one with %v", optMetadata)
	}
	if err := meta.Validate(); err != nil {
		return nil, err
	}
	f, err := parseFormula(spec.Formula, columnNames(meta))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, i := range product(nil).times(slices.Concat(f.terms...)) {
		names = append(names, f.atoms[i].column)
	}
	for _, a := range f.atoms { // a subtracted name must exist too
		if _, err := meta.Column(a.column); err != nil {
			return nil, err
		}
	}
	for _, subject := range spec.subjects() {
		columns, err := subjectColumns(meta, subject)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			names = append(names, column.Name)
		}
	}
	return names, nil
}
