package format

import (
	"cmp"
	"slices"
)

// Which column of a sheet holds the IDs is settled against those of the count table.

func namesIDs(heading string) bool {
	return sampleHeadings.has(heading) || featureHeadings.has(heading) || key(heading) == "id"
}

// findIDColumns ranks the columns that could hold the IDs.
func (s *sheet) findIDColumns() {
	const (
		firstAndNamed = iota
		named
		first
		distinctText
		rowNumbers
	)
	likelihood := map[int]int{}
	var columns []int
	isFirst := true
	for k, name := range s.header.Cells {
		cells := columnOf(s.rows, k)
		if !slices.ContainsFunc(cells, isFilled) {
			continue
		}
		isNamed := namesIDs(name)
		switch {
		case isFirst && name == "" && areRowNumbers(cells):
			likelihood[k] = rowNumbers
		case isFirst && (isNamed || name == ""):
			likelihood[k] = firstAndNamed
		case isFirst:
			likelihood[k] = first
		case len(columns) > 4*maxIDColumns || !areDistinct(cells):
			continue
		case isNamed:
			likelihood[k] = named
		case most(cells, isText):
			likelihood[k] = distinctText
		default:
			continue
		}
		columns, isFirst = append(columns, k), false
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(likelihood[a], likelihood[b]) })
	for _, k := range columns[:min(len(columns), maxIDColumns)] {
		ids := setOf(columnOf(s.rows, k))
		delete(ids, "")
		s.idColumns = append(s.idColumns, idColumnCandidate{k, ids})
	}
}

// knows reports whether id may be one of the sheet's. A nil sheet knows none.
func (s *sheet) knows(id string) bool {
	return s != nil && slices.ContainsFunc(s.idColumns, func(c idColumnCandidate) bool { return c.ids[id] })
}

// match returns the likeliest column that has any of the IDs, and how many it has.
func (s *sheet) match(ids []string) (column, shared int) {
	for _, c := range s.idColumns {
		if shared = countFunc(ids, func(id string) bool { return c.ids[id] }); shared > 0 {
			return c.at, shared
		}
	}
	return s.idColumns[0].at, 0
}

// overlap is the Jaccard index of the IDs and the sheet's.
func (s *sheet) overlap(ids []string) float64 {
	if s == nil {
		return 0
	}
	_, shared := s.match(ids)
	// Numbered features meet numbered samples by chance.
	if 2*shared < len(ids) && most(ids, isDigits) && len(ids) > 4*len(s.rows) {
		return 0
	}
	return float64(shared) / float64(len(ids)+len(s.rows)-shared)
}

// identify returns the column that holds the IDs of the count table, and its
// IDs. If the first row turns out to be no header, supply gives one.
func (s *sheet) identify(tableIDs []string, kind string, isRow bool, supply func(k int) string) (int, []string, error) {
	at, _ := s.match(tableIDs)
	if heading := s.header.Cells[at]; isRow || !isIDHeading(heading) && slices.Contains(tableIDs, heading) {
		s.rows = slices.Insert(s.rows, 0, s.header)
		s.header.Cells = make([]string, len(s.header.Cells))
		for k := range s.header.Cells {
			s.header.Cells[k] = supply(k)
		}
		s.caveat("it has no header, so its columns were named %s", some(s.header.Cells))
	}
	// Below a table, people leave notes and a formula or two.
	end := len(s.rows)
	for end > 1 && cell(s.rows[end-1].Cells, at) == "" && 2*countFunc(s.rows[end-1].Cells, isFilled) < len(s.header.Cells) {
		end--
	}
	if end < len(s.rows) {
		s.caveat("skipped the few cells without an ID from line %d on", s.rows[end].Line)
		s.rows = s.rows[:end]
	}
	if at > 0 {
		s.tell("took the %s IDs from column %d, %.60q", kind, at+1, s.header.Cells[at])
	} else {
		s.decide("the first column holds the %s IDs", kind)
	}
	ids := columnOf(s.rows, at)
	return at, ids, checkIDs(ids, kind, func(i int) int { return s.rows[i].Line })
}

// checkOneJoin refuses a sheet in which another column holds as many of the table's IDs as
// column at does, and gives them to other rows. A heading such as "sample", or a first column
// of names, is trusted against columns that do not claim to be IDs, such as a matched control's.
func (s *sheet) checkOneJoin(at int, tableIDs []string) error {
	inTable, chosen := setOf(tableIDs), columnOf(s.rows, at)
	isShared := func(id string) bool { return inTable[id] }
	shared := countFunc(chosen, isShared)
	trusted := sampleHeadings.has(s.header.Cells[at]) || at == 0 && !most(chosen, isDigits)
	for k, heading := range s.header.Cells {
		if k == at || trusted && !namesIDs(heading) || heading == "" && areRowNumbers(columnOf(s.rows, k)) {
			continue
		}
		rival := columnOf(s.rows, k)
		if found := slices.DeleteFunc(slices.Clone(rival), func(id string) bool { return !inTable[id] }); len(found) < shared || !areDistinct(found) {
			continue
		}
		for row, id := range chosen {
			if inTable[id] && rival[row] != id {
				return atLine(s.rows[row].Line, "the columns %.60q and %.60q both hold the table's sample IDs, and they disagree: %.60q and %.60q; choose one with %v",
					s.header.Cells[at], heading, id, rival[row], optIDColumn)
			}
		}
	}
	return nil
}
