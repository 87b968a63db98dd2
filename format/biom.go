package format

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/biom"
	"github.com/wastenot-bio/wastenot/format/internal/source"
	"github.com/wastenot-bio/wastenot/study"
)

func (l *loader) readBIOM(ctx context.Context, in input) (*rawTable, error) {
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	isTaxonomy := func(key string) bool { return lineageHeadings.has(key) || rankOf(key) != "" }
	var b *biom.Table
	if in.Kind == source.JSON {
		in.Format = "BIOM 1.0"
		const perObject, perValue = 200, 16
		if err = in.Spend(perObject*bytes.Count(data, []byte("{")) + perValue*bytes.Count(data, []byte(","))); err == nil {
			b, err = biom.ReadJSON(ctx, data, isTaxonomy)
		}
	} else {
		in.Format = "BIOM 2.1"
		b, err = biom.ReadHDF5(ctx, data, in.Allowance(), isTaxonomy)
	}
	if err != nil {
		return nil, err
	}
	for _, ids := range [][]string{b.Counts.Features, b.Counts.Samples} {
		for k, id := range ids {
			ids[k] = strings.TrimSpace(id)
		}
	}
	in.SamplesIn, in.notes = inColumns, append(in.notes, b.Notes...)
	t := &rawTable{account: in.account, counts: b.Counts, lineages: biomLineages(b)}
	if l.SamplesIn == inRows || l.SamplesIn == "" && l.samples.overlap(b.Counts.Samples) == 0 && l.samples.overlap(b.Counts.Features) > 0 {
		t.SamplesIn = inRows
		t.tell("it is transposed: its observations were read as the samples")
	} else if t.lineages != nil {
		t.decide("took the taxonomy from the features' metadata")
	}
	return t, nil
}

// biomLineages takes the lineages from one annotation, or else from one for each rank.
func biomLineages(b *biom.Table) []string {
	keys := slices.Sorted(maps.Keys(b.Annotations))
	if len(keys) == 0 {
		return nil
	}
	whole := slices.IndexFunc(keys, lineageHeadings.has)
	if whole < 0 {
		slices.SortStableFunc(keys, func(a, b string) int { return compareRanks(rankOf(a), rankOf(b)) })
	}
	lineages := make([]string, len(b.Counts.Features))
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

func writeBIOM(ctx context.Context, w io.Writer, name string, values *study.Counts, lineages []study.Lineage) error {
	var taxonomy [][]string
	for _, lineage := range lineages {
		names := labels(lineage)
		if len(names) == 0 {
			names = []string{"Unassigned"} // the biom package cannot export an empty lineage
		}
		taxonomy = append(taxonomy, names)
	}
	data, err := biom.Encode(ctx, values, taxonomy)
	if err != nil {
		return err
	}
	w, finish, err := outputFor(name).compress(w)
	if err != nil {
		return err
	}
	if _, err := w.Write(data); err != nil {
		return err
	}
	return finish()
}
