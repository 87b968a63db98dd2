package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/format/internal/delimited"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/study"
)

// readTaxonomy returns the lineage of each feature from the taxonomy file.
func (l *loader) readTaxonomy(ctx context.Context, features []string) ([]study.Lineage, error) {
	s, err := l.readSheet(ctx, l.Taxonomy, taxonomy)
	if err != nil {
		return nil, err
	}
	lineages, err := s.lineages(features)
	if err != nil {
		return nil, located(l.Taxonomy, err)
	}
	return lineages, nil
}

func (s *sheet) lineages(features []string) ([]study.Lineage, error) {
	// Reference databases list an ID and a lineage on each line, with no header.
	idAt, ids, err := s.identify(features, "feature", slices.ContainsFunc(s.header.Cells, looksLikeLineage), func(k int) string {
		return fmt.Sprintf("column%d", k+1)
	})
	if err != nil {
		return nil, err
	}
	texts, err := s.lineageTexts(idAt)
	if err != nil {
		return nil, err
	}
	textOf := make(map[string]string, len(ids))
	for row, id := range ids {
		textOf[id] = texts[row]
	}
	texts = make([]string, len(features))
	var absent []string
	for i, id := range features {
		var found bool
		if texts[i], found = textOf[id]; !found {
			absent = append(absent, id)
		}
	}
	if len(absent) == len(features) {
		return nil, fmt.Errorf("none of its IDs is a feature of the count table: it has %.60q where the table has %.60q", ids[0], features[0])
	}
	if absent != nil {
		s.caveat("it lacks %s, taken as unclassified: %s", phrase.Count(len(absent), "feature"), some(absent))
	}
	if lineages := parseLineages(texts); lineages != nil {
		return lineages, nil
	}
	return nil, errors.New("it classifies none of the table's features")
}

// lineageTexts takes each row's lineage from one column, or else from a column for each rank.
func (s *sheet) lineageTexts(idAt int) ([]string, error) {
	var rankColumns []int
	whole := -1
	for k, name := range s.header.Cells {
		switch {
		case k == idAt:
		case rankOf(name) != "":
			rankColumns = append(rankColumns, k)
		case whole < 0 && (lineageHeadings.has(name) || most(columnOf(s.rows[:min(len(s.rows), 100)], k), looksLikeLineage)):
			whole = k
		}
	}
	if whole >= 0 && len(rankColumns) < 2 {
		s.decide("took the lineages from column %q", s.header.Cells[whole])
		texts := columnOf(s.rows, whole)
		if k := slices.IndexFunc(s.header.Cells, vocabulary(" ranklineage ").has); k >= 0 {
			for i, row := range s.rows {
				texts[i] = withRanks(texts[i], cell(row.Cells, k))
			}
		}
		return texts, nil
	}
	if rankColumns == nil {
		return nil, fmt.Errorf("it has no column of lineages, such as Taxon or taxonomy, and none named after a rank; its columns are %s", some(s.header.Cells))
	}
	s.decide("took the lineages from %s", phrase.Count(len(rankColumns), "rank column"))
	texts := make([]string, len(s.rows))
	for _, k := range rankColumns {
		rank := rankOf(s.header.Cells[k])
		for i, row := range s.rows {
			texts[i] = string(append(appendTaxon([]byte(texts[i]), rank, []byte(cell(row.Cells, k))), ';'))
		}
	}
	return texts, nil
}

// isSINTAX knows its rows: an ID, a lineage with confidences, the strand, and perhaps the part of the lineage that passed the cut-off.
func isSINTAX(r delimited.Record) bool {
	strand := cell(r.Cells, 2)
	return (strand == "+" || strand == "-") && strings.HasSuffix(r.Cells[1], ")") && strings.Index(r.Cells[1], ":") == 1
}

// fromSINTAX returns a header, and each feature with the lineage that passed the cut-off.
func (s *sheet) fromSINTAX(records []delimited.Record) []delimited.Record {
	const usualCutoff = 0.8 // as Edgar (2016) recommends
	hasCutoff := slices.ContainsFunc(records, func(r delimited.Record) bool { return cell(r.Cells, 3) != "" })
	if s.Format = "SINTAX"; !hasCutoff {
		s.caveat("it was made without a cut-off, so each lineage was ended before its first confidence below %v", usualCutoff)
	}
	rows := []delimited.Record{{Cells: []string{"feature", "taxonomy"}}}
	for _, r := range records {
		lineage := cell(r.Cells, 3)
		for step := range strings.SplitSeq(cell(r.Cells, 1), ",") {
			confidence, err := strconv.ParseFloat(strings.TrimSuffix(step[strings.LastIndexByte(step, '(')+1:], ")"), 64)
			if hasCutoff || err != nil || confidence < usualCutoff {
				break
			}
			lineage += step + ","
		}
		rows = append(rows, delimited.Record{Line: r.Line, Cells: []string{r.Cells[0], lineage}})
	}
	return rows
}
