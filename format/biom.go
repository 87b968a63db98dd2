package format

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/biom"
	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/study"
)

func (l *loader) readBIOM(ctx context.Context, in input) (*rawTable, error) {
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	wanted := func(key string) bool { return isTaxonomy(key) || nameHeadings.has(key) }
	var b *biom.Table
	if in.Kind == source.JSON {
		in.Format = "BIOM 1.0"
		const perObject, perValue = 200, 16
		if err = in.Spend(perObject*bytes.Count(data, []byte("{")) + perValue*bytes.Count(data, []byte(","))); err == nil {
			b, err = biom.ReadJSON(ctx, data, wanted)
		}
	} else {
		in.Format = "BIOM 2.1"
		b, err = biom.ReadHDF5(ctx, data, in.Allowance(), wanted)
	}
	if err != nil {
		return nil, err
	}
	for _, ids := range [][]string{b.Values.Features, b.Values.Samples} {
		for k, id := range ids {
			ids[k] = strings.TrimSpace(id)
		}
	}
	for _, text := range b.Notes {
		in.caveat("%s", text)
	}
	in.SamplesIn = inColumns
	t := &rawTable{account: in.account, values: b.Values, lineages: biomLineages(b)}
	if l.SamplesIn == inRows || l.SamplesIn == "" && l.samples.overlap(b.Values.Samples) == 0 && l.samples.overlap(b.Values.Features) > 0 {
		t.SamplesIn = inRows
		t.caveat("it is transposed: its observations were read as the samples")
	} else if t.sheet = l.biomSheet(b, in.account); t.lineages != nil {
		t.decide("took the taxonomy from the features' metadata")
	}
	for _, name := range slices.Sorted(maps.Keys(b.Annotations)) {
		if nameHeadings.has(name) && t.names == nil {
			for _, values := range b.Annotations[name] {
				t.names = append(t.names, cell(values, 0))
			}
		}
	}
	if in.Artifact == relativeFrequency {
		t.proportions = "its type is " + relativeFrequency
	}
	return t, nil
}

func isTaxonomy(key string) bool { return lineageHeadings.has(key) || rankOf(key) != "" }

// biomLineages takes the lineages from one annotation, or else from one for each rank.
func biomLineages(b *biom.Table) []string {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Annotations)), func(key string) bool { return !isTaxonomy(key) })
	if len(keys) == 0 {
		return nil
	}
	whole := slices.IndexFunc(keys, lineageHeadings.has)
	if whole < 0 {
		slices.SortStableFunc(keys, func(a, b string) int { return compareRanks(rankOf(a), rankOf(b)) })
	}
	lineages := make([]string, len(b.Values.Features))
	var text []byte
	for i := range lineages {
		text = text[:0]
		if whole >= 0 {
			for k, name := range b.Annotations[keys[whole]][i] {
				text = append(appendTaxon(text, rankOf(cell(b.Ranks, k)), []byte(name)), ';')
			}
		} else {
			for _, key := range keys {
				text = append(appendTaxon(text, rankOf(key), []byte(cell(b.Annotations[key][i], 0))), ';')
			}
		}
		lineages[i] = strings.TrimRight(string(text), ";")
	}
	return lineages
}

// biomSheet returns the samples' metadata as a file of its own would give it, or nil.
func (l *loader) biomSheet(b *biom.Table, a *account) *sheet {
	if b.Sheet == nil {
		return nil
	}
	s := &sheet{account: a, header: delimited.Record{Cells: []string{"sample-id"}}, types: []string{""}, storesNumbers: true}
	s.idColumns = []idColumnCandidate{{0, setOf(b.Values.Samples)}}
	for _, id := range b.Values.Samples {
		s.rows = append(s.rows, delimited.Record{Cells: []string{id}})
	}
	for _, column := range b.Sheet {
		declared := study.Undeclared
		if slices.Contains(b.Categorical, column.Name) {
			declared = study.Categorical
		}
		s.header.Cells, s.types = append(s.header.Cells, column.Name), append(s.types, typeNames[declared])
		for j, v := range column.Values {
			s.rows[j].Cells = append(s.rows[j].Cells, strings.TrimSpace(v))
		}
	}
	if l.Metadata == "" {
		a.decide("took %s of sample metadata from it", phrase.Count(len(b.Sheet), "column"))
	}
	return s
}
