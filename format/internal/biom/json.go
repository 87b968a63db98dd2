package biom

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// More than there are ranks. Each costs memory for every feature.
const maxAnnotations = 30

type document struct {
	Rows        []entry `json:"rows"`
	Columns     []entry `json:"columns"`
	MatrixType  list    `json:"matrix_type"`
	Categorical list    `json:"categorical_columns"`
	// The numbers are scanned in place; as Go values they would take many times the table's size.
	Data json.RawMessage `json:"data"`
}

type entry struct {
	ID       list            `json:"id"`
	Metadata json.RawMessage `json:"metadata"`
}

// list is a value or an array of values, as text. R writes either for the other.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] == '[' {
		items = nil
		if err := json.Unmarshal(data, &items); err != nil {
			return err
		}
	}
	*l = make(list, len(items))
	for k, item := range items {
		if json.Unmarshal(item, &(*l)[k]) != nil {
			(*l)[k] = string(item) // a number keeps its spelling
		}
	}
	return nil
}

// ReadJSON reads a BIOM 1.0 file, sparse or dense, with the annotations for
// whose key wanted is true.
func ReadJSON(ctx context.Context, data []byte, wanted func(key string) bool) (*Table, error) {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, fmt.Errorf("it is not a valid BIOM 1.0 table: %w", err)
	}
	if doc.Rows == nil || doc.Columns == nil || doc.Data == nil || len(doc.MatrixType) != 1 {
		return nil, errors.New("it is JSON but not a BIOM table, which has rows, columns, matrix_type and data")
	}
	counts := &study.Values{Features: ids(doc.Rows), Samples: ids(doc.Columns), Rows: make([]study.Row, len(doc.Rows))}
	if err := doc.readMatrix(ctx, counts.Rows); err != nil {
		return nil, err
	}
	t := &Table{Values: counts, Annotations: map[string][][]string{}, Sheet: sheetOf(doc.Columns), Categorical: doc.Categorical}
	for i, row := range doc.Rows {
		var fields map[string]list
		if json.Unmarshal(row.Metadata, &fields) != nil {
			var bare list // R's biomformat writes the lineage alone
			if json.Unmarshal(row.Metadata, &bare) == nil {
				fields = map[string]list{"taxonomy": bare}
			}
		}
		for key, values := range fields {
			if t.Annotations[key] == nil && wanted(key) && len(t.Annotations) < maxAnnotations {
				t.Annotations[key] = make([][]string, len(doc.Rows))
			}
			if t.Annotations[key] != nil {
				t.Annotations[key][i] = values
			}
		}
	}
	return t, ctx.Err()
}

// sheetOf gives a column to each key of the samples' metadata, in sorted order.
func sheetOf(samples []entry) (sheet []study.Column) {
	const maxCells = 10_000_000 // samples that each have keys of their own would otherwise cost their square
	columns := map[string][]string{}
	for j, sample := range samples {
		var fields map[string]list
		_ = json.Unmarshal(sample.Metadata, &fields) // anything else has no names for its values
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if columns[name] == nil && len(columns) < maxCells/len(samples) {
				columns[name] = make([]string, len(samples))
			}
			if columns[name] != nil {
				columns[name][j] = strings.Join(fields[name], "; ")
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		sheet = append(sheet, study.Column{Name: name, Values: columns[name]})
	}
	return sheet
}

func ids(entries []entry) []string {
	ids := make([]string, len(entries))
	for k, e := range entries {
		if len(e.ID) == 1 {
			ids[k] = e.ID[0]
		}
	}
	return ids
}

func (doc *document) readMatrix(ctx context.Context, rows []study.Row) error {
	dense, width := doc.MatrixType[0] == "dense", 3
	if dense {
		width = len(doc.Columns)
	} else if doc.MatrixType[0] != "sparse" {
		return fmt.Errorf("its matrix_type is %.40q, and not sparse or dense", doc.MatrixType[0])
	}
	add := func(i, j int, v float64) {
		if v != 0 {
			rows[i].Samples, rows[i].Values = append(rows[i].Samples, int32(j)), append(rows[i].Values, v)
		}
	}
	groups := 0
	err := eachGroup(doc.Data, width, func(group []float64) error {
		groups++
		switch {
		case len(group) != width:
			return fmt.Errorf("entry %d of its data has %d numbers where %d are expected", groups, len(group), width)
		case dense && groups <= len(rows):
			for j, v := range group {
				add(groups-1, j, v)
			}
		case !dense && isIndex(group[0], len(rows)) && isIndex(group[1], len(doc.Columns)):
			add(int(group[0]), int(group[1]), group[2])
		default:
			return fmt.Errorf("entry %d of its data lies outside its %d features and %d samples", groups, len(rows), len(doc.Columns))
		}
		return ctx.Err()
	})
	if err == nil && dense && groups != len(rows) {
		err = fmt.Errorf("its data has %d rows for %d features", groups, len(rows))
	}
	for i := range rows {
		rows[i] = tidy(rows[i])
	}
	return err
}

func isIndex(v float64, n int) bool { return v >= 0 && v < float64(n) && v == math.Trunc(v) }

// eachGroup visits the innermost arrays of valid JSON. Where a group has one
// number, R leaves out its brackets.
func eachGroup(data []byte, width int, visit func([]float64) error) error {
	var group []float64
	for len(data) > 0 {
		size := 1
		switch data[0] {
		case '[', ',', ' ', '\t', '\r', '\n':
		case ']':
			if len(group) > 0 {
				if err := visit(group); err != nil {
					return err
				}
			}
			group = group[:0]
		default:
			if size = bytes.IndexAny(data, ",] \t\r\n"); size < 0 {
				size = len(data)
			}
			v, err := strconv.ParseFloat(string(data[:size]), 64)
			if err != nil {
				return fmt.Errorf("its data holds %.40q, which is not a number", data[:size])
			}
			if width != 1 {
				group = append(group, v)
			} else if err := visit([]float64{v}); err != nil {
				return err
			}
		}
		data = data[size:]
	}
	return nil
}
