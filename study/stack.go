package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
)

// Cohort is one of several studies to be stacked.
type Cohort struct {
	Name  string
	Study *Study // with a sample sheet
}

const optCohort note.Option = "cohort"

// Stack joins separate studies by their features' IDs and their columns' names, and adds a column that names each
// sample's cohort. A feature that a cohort lacks is 0 in all its samples, which a test by cohort takes as missing.
// If two cohorts use one sample ID, every ID gets its cohort's name in front.
func Stack(column string, cohorts []Cohort) (*Study, []note.Note, error) {
	if err := checkCohorts(column, cohorts); err != nil {
		return nil, nil, err
	}
	ids, notes := stackedIDs(cohorts)
	values, kind := &Values{Samples: ids}, Reads
	var lineages []Lineage
	var names []string
	var seenIn []int // per feature, the cohorts that have it
	rowOf, before := map[string]int{}, int32(0)
	for _, cohort := range cohorts {
		s := cohort.Study
		for from, id := range s.counts.Features() {
			i, known := rowOf[id]
			if !known {
				i, rowOf[id] = len(rowOf), len(rowOf)
				values.Features, values.Rows = append(values.Features, id), append(values.Rows, Row{})
				lineages, names, seenIn = append(lineages, Lineage{}), append(names, ""), append(seenIn, 0)
			}
			row, own := &values.Rows[i], s.counts.Rows()[from]
			for k, j := range own.Samples {
				row.Samples, row.Values = append(row.Samples, before+j), append(row.Values, own.Values[k])
			}
			if seenIn[i] += min(len(own.Samples), 1); s.lineages != nil && lineages[i].String() == "" {
				lineages[i] = s.lineages[from]
			}
			if s.names != nil {
				names[i] = cmp.Or(names[i], s.names[from])
			}
		}
		before, kind = before+int32(len(s.counts.Samples())), max(kind, s.counts.kind)
	}
	if !slices.ContainsFunc(seenIn, func(n int) bool { return n > 1 }) {
		a, b := cohorts[0], cohorts[1]
		return nil, nil, note.Errorf("no feature is in two studies: %s has %s, and %s has %s. Give the features the same IDs, or add them up with %v",
			a.Name, phrase.Quoted(a.Study.counts.Features(), 2), b.Name, phrase.Quoted(b.Study.counts.Features(), 2), note.Option("rank"))
	}
	inAll := len(slices.DeleteFunc(seenIn, func(n int) bool { return n < len(cohorts) }))
	notes = append(notes, note.Caveatf("Of %s, %d are in every study. The others are 0 in a study that lacks them, so always test this table with %v, which takes them as missing there.",
		phrase.Count(len(values.Features), "feature"), inAll, optCohort.Is(column)))
	counts, err := values.As(kind)
	if err != nil {
		return nil, nil, err
	}
	sheet, gaps := stackedSheet(column, cohorts, ids)
	s, err := Join(counts, sheet)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(cohorts, func(c Cohort) bool { return c.Study.lineages != nil }) {
		s.lineages = lineages
	}
	if slices.ContainsFunc(cohorts, func(c Cohort) bool { return c.Study.names != nil }) {
		s.names = names
	}
	return s, append(notes, gaps...), nil
}

func checkCohorts(column string, cohorts []Cohort) error {
	if len(cohorts) < 2 || column == "" {
		return errors.New("joining takes two studies or more, and a name for the column that tells them apart")
	}
	for k, c := range cohorts {
		first := cohorts[0]
		switch {
		case c.Name == "" || slices.ContainsFunc(cohorts[:k], func(other Cohort) bool { return FoldLevel(other.Name) == FoldLevel(c.Name) }):
			return fmt.Errorf("each study needs a name of its own, and %q is none", c.Name)
		case c.Study.metadata == nil:
			return fmt.Errorf("study %s has no sample sheet", c.Name)
		case (c.Study.counts.kind == Proportions) != (first.Study.counts.kind == Proportions):
			return note.Errorf("study %s holds %v, but %s holds %v: to join them all as proportions, give %v",
				c.Name, c.Study.counts.kind, first.Name, first.Study.counts.kind, optValues.Is(Proportions))
		case slices.ContainsFunc(c.Study.metadata.Columns, func(own Column) bool { return FoldLevel(own.Name) == FoldLevel(column) }):
			return note.Errorf("%s already has a column %s: name the new one with %v", c.Study.metadata.name(), column, optCohort)
		}
	}
	return nil
}

func stackedIDs(cohorts []Cohort) (ids []string, notes []note.Note) {
	var prefixed []string
	used, repeated := map[string]bool{}, -1
	for _, c := range cohorts {
		for _, id := range c.Study.counts.Samples() {
			if used[id] && repeated < 0 {
				repeated = len(ids)
			}
			used[id], ids, prefixed = true, append(ids, id), append(prefixed, c.Name+"."+id)
		}
	}
	if repeated < 0 {
		return ids, nil
	}
	return prefixed, []note.Note{note.Caveatf("Several studies have a sample %q, so every ID now starts with its study's name, as in %q. "+
		"If those are the same sample, keep it in one study only.", ids[repeated], prefixed[repeated])}
}

// stackedSheet matches columns whatever their letter case, and names those that some cohorts lack.
func stackedSheet(column string, cohorts []Cohort, ids []string) (sheet *Metadata, notes []note.Note) {
	sheet = &Metadata{Samples: ids, Columns: []Column{{Name: column, Declared: Categorical}}}
	filled := []int{len(cohorts)}
	for _, c := range cohorts {
		own, before := c.Study.metadata, len(sheet.Columns[0].Values)
		sheet.Columns[0].Values = append(sheet.Columns[0].Values, slices.Repeat([]string{c.Name}, len(own.Samples))...)
		for _, from := range own.Columns {
			hasName := func(name string) func(Column) bool { return func(other Column) bool { return other.Name == name } }
			k := slices.IndexFunc(sheet.Columns, func(to Column) bool {
				return to.Name == from.Name || FoldLevel(to.Name) == FoldLevel(from.Name) && !slices.ContainsFunc(own.Columns, hasName(to.Name)) && !slices.ContainsFunc(sheet.Columns, hasName(from.Name))
			})
			if k < 0 {
				k, filled = len(sheet.Columns), append(filled, 0)
				sheet.Columns = append(sheet.Columns, Column{Name: from.Name, Values: make([]string, len(ids)), Declared: from.Declared})
			}
			to := &sheet.Columns[k]
			if filled[k]++; to.Declared != from.Declared {
				to.Declared = Undeclared
			}
			to.Unclear = cmp.Or(to.Unclear, from.Unclear)
			copy(to.Values[before:], from.Values)
		}
	}
	var partial []string
	for k, n := range filled {
		if n < len(cohorts) {
			partial = append(partial, sheet.Columns[k].Name)
		}
	}
	if partial != nil {
		notes = append(notes, note.Caveatf("These columns are not in every sheet, and are empty for the other studies: %s.", phrase.List(partial, 20)))
	}
	return sheet, notes
}
