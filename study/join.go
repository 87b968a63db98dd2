package study

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// The reasons for which Join leaves a sample out.
const (
	NotInMetadata = "not in the metadata"
	NotInTable    = "not in the count table"
)

// Each near miss is a search of all unmatched IDs. The first ones show the
// pattern, and the limit keeps the join's time linear.
const maxComparisons = 200_000

// Join pairs a count table with its sample sheet by exact ID. The study holds
// the samples that both have, in the table's order; the others are in LeftOut,
// with near misses. It is an error if no sample is shared.
func Join(counts *Counts, metadata *Metadata) (*Study, error) {
	if err := metadata.Validate(); err != nil {
		return nil, err
	}
	rowOf := make(map[string]int, len(metadata.Samples))
	for row, id := range metadata.Samples {
		rowOf[id] = row
	}
	keep := make([]bool, len(counts.Samples()))
	used := make([]bool, len(metadata.Samples))
	var rows []int
	var tableOnly, sheetOnly []string
	for j, id := range counts.Samples() {
		if row, ok := rowOf[id]; ok {
			keep[j], used[row] = true, true
			rows = append(rows, row)
		} else {
			tableOnly = append(tableOnly, id)
		}
	}
	for row, id := range metadata.Samples {
		if !used[row] {
			sheetOnly = append(sheetOnly, id)
		}
	}
	leftOut := append(unmatched(tableOnly, sheetOnly, NotInMetadata), unmatched(sheetOnly, tableOnly, NotInTable)...)
	if len(rows) == 0 {
		return nil, noSharedSample(counts, metadata, leftOut)
	}
	s := New(counts.KeepSamples(func(j int) bool { return keep[j] }))
	s.leftOut, s.metadata = leftOut, metadata.mapColumns(func(values []string) []string {
		picked := make([]string, len(rows))
		for j, row := range rows {
			picked[j] = values[row]
		}
		return picked
	})
	return s, nil
}

func unmatched(ids, others []string, reason string) []Exclusion {
	index := nearmiss.NewIndex(others)
	var exclusions []Exclusion
	for k, id := range ids {
		e := Exclusion{Sample: id, Reason: reason}
		if k*len(others) < maxComparisons {
			e.NearMiss = index.Find(id)
		}
		exclusions = append(exclusions, e)
	}
	return exclusions
}

func noSharedSample(counts *Counts, metadata *Metadata, leftOut []Exclusion) error {
	inTable := func(c Column) bool { return slices.Contains(counts.Samples(), c.Name) }
	if n := len(metadata.Columns); n > 1 && inTable(metadata.Columns[0]) && inTable(metadata.Columns[n-1]) {
		return fmt.Errorf("%s has the samples in columns, such as %q; a sample sheet needs a row for each sample, so transpose it", metadata.name(), metadata.Columns[0].Name)
	}
	detail := fmt.Sprintf("the table has %s, and the metadata has %s", phrase.Quoted(counts.Samples(), 3), phrase.Quoted(metadata.Samples, 3))
	for _, e := range leftOut {
		if e.Reason == NotInTable && e.NearMiss != "" {
			detail = fmt.Sprintf("the metadata has %q where the table has %q", e.Sample, e.NearMiss)
			break
		}
	}
	return fmt.Errorf("no sample ID of %s is in the count table: %s; IDs must match exactly, so rename them in one of the files", metadata.name(), detail)
}
