package format_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/table"
)

func awkwardResult() *table.Table {
	numbers := table.Of([]float64{1234567.891, math.Copysign(0, -1), math.NaN(), math.Inf(-1), 1.5e-300})
	return &table.Table{Rows: 5, Columns: []table.Column{
		table.Texts("id", table.Of([]string{"007", "NA", "", "=1+1", `a "b",c`})),
		table.Numbers("n", table.Integer, table.Of([]float64{1 << 40, 0, math.NaN(), -3, 1})),
		table.Numbers("estimate", table.Estimate, numbers),
		table.Numbers("precise", table.Precise, numbers),
		table.Block([]string{"1e5"}, table.Exact, func(row int, dst []float64) { dst[0] = -numbers(row) }),
	}}
}

func written(t *testing.T, name string, result *table.Table, threads int) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := format.WriteTable(t.Context(), &file, name, result, threads); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestResultAsText(t *testing.T) {
	var typed bytes.Buffer
	if err := format.WriteTypedTable(t.Context(), &typed, awkwardResult(), 0); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[*bytes.Buffer]string{
		written(t, "r.CSV", awkwardResult(), 0): `id,n,estimate,precise,1e5
007,1099511627776,1.23457e+06,1234567.9,-1.234567891e+06
NA,0,0,0,0
NA,NA,NA,NA,NA
'=1+1,-3,-Inf,-Inf,Inf
"a ""b"",c",1,1.5e-300,1.5e-300,-1.5e-300
`,
		&typed: `id|n|estimate|precise|1e5
text|integer|number|number|number
007|1099511627776|1.23457e+06|1234567.9|-1.234567891e+06
NA|0|0|0|0
||||
=1+1|-3|-Inf|-Inf|Inf
"a ""b"",c"|1|1.5e-300|1.5e-300|-1.5e-300
`,
	} {
		if got := strings.ReplaceAll(file.String(), "\t", "|"); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestResultAsJSON(t *testing.T) {
	var rows []map[string]any
	if err := json.NewDecoder(written(t, "r.json", awkwardResult(), 0)).Decode(&rows); err != nil {
		t.Fatal(err)
	}
	want := []map[string]any{
		{"id": "007", "n": float64(1 << 40), "estimate": 1234570., "precise": 1234567.9, "1e5": -1234567.891},
		{"id": "NA", "n": 0., "estimate": 0., "precise": 0., "1e5": 0.},
		{"id": nil, "n": nil, "estimate": nil, "precise": nil, "1e5": nil},
		{"id": "=1+1", "n": -3., "estimate": "-Inf", "precise": "-Inf", "1e5": "Inf"},
		{"id": `a "b",c`, "n": 1., "estimate": 1.5e-300, "precise": 1.5e-300, "1e5": -1.5e-300},
	}
	if !reflect.DeepEqual(rows, want) {
		t.Errorf("got %v", rows)
	}
	empty := awkwardResult()
	empty.Rows = 0
	if got := written(t, "r.json", empty, 0).String(); got != "[\n]\n" {
		t.Errorf("no rows: got %q", got)
	}
}

func TestResultAsWorkbook(t *testing.T) {
	file := written(t, "r.xlsx", awkwardResult(), 0)
	if !bytes.Equal(file.Bytes(), written(t, "r.xlsx", awkwardResult(), 1).Bytes()) {
		t.Error("the same table gave other bytes")
	}
	book, err := excelize.OpenReader(file)
	if err != nil {
		t.Fatal(err)
	}
	sheet := book.GetSheetName(0)
	for cell, want := range map[string]struct {
		value string
		text  bool
	}{
		"E1": {"1e5", true}, "A2": {"007", true}, "A3": {"NA", true}, "A5": {"=1+1", true}, "C5": {"-Inf", true},
		"B2": {"1099511627776", false}, "D2": {"1234567.9", false}, "A4": {"", false}, "C4": {"", false},
	} {
		value, _ := book.GetCellValue(sheet, cell, excelize.Options{RawCellValue: true})
		kind, _ := book.GetCellType(sheet, cell)
		formula, _ := book.GetCellFormula(sheet, cell)
		if value != want.value || (kind == excelize.CellTypeInlineString) != want.text || formula != "" {
			t.Errorf("%s: got %q of type %v, formula %q; want %+v", cell, value, kind, formula, want)
		}
	}
}

func countingTable(rows, width int) *table.Table {
	return &table.Table{Rows: rows, Columns: []table.Column{table.Block(make([]string, width), table.Exact, func(row int, dst []float64) {
		for k := range dst {
			dst[k] = float64(row*width + k)
		}
	})}}
}

func TestLongAndWideTablesOnAnyThreads(t *testing.T) {
	for _, shape := range [][2]int{{140_001, 2}, {130, 3000}} { // three rounds each
		var want []byte
		for cell := range shape[0] * shape[1] {
			want = fmt.Appendf(want, "%d%c", cell, "\t\n"[(cell%shape[1]+1)/shape[1]])
		}
		for _, threads := range []int{1, 3} {
			if _, got, _ := bytes.Cut(written(t, "", countingTable(shape[0], shape[1]), threads).Bytes(), []byte("\n")); !bytes.Equal(got, want) {
				t.Errorf("%v on %d threads: cells are lost or out of order", shape, threads)
			}
		}
	}
}

func TestResultRefusals(t *testing.T) {
	long := &table.Table{Rows: 1, Columns: []table.Column{table.Texts("id", func(int) string { return strings.Repeat("A", 40_000) })}}
	for _, c := range []struct {
		name  string
		table *table.Table
		want  string
	}{
		{"r.biom", awkwardResult(), "only a table of features by samples"},
		{"r.xls", awkwardResult(), ".xlsx"},
		{"r.xlsx.gz", awkwardResult(), "leave out .gz"},
		{"r.xlsx", countingTable(1<<20, 1), "do not fit a worksheet"},
		{"r.xlsx", countingTable(1, 16385), "do not fit a worksheet"},
		{"r.xlsx", long, "longer than the 32767"},
		{"r.json", countingTable(1, 2), "two columns are named"},
		{"r.tsv", nil, "no columns"},
		{"r.tsv", &table.Table{Rows: 1, Columns: []table.Column{{Name: "p"}}}, `"p" has no cells`},
	} {
		if err := format.WriteTable(t.Context(), io.Discard, c.name, c.table, 0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

// fullDisk takes the header and nothing more.
type fullDisk struct{ writes int }

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.writes++; d.writes > 1 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestWritingStopsOnFailure(t *testing.T) {
	endless := countingTable(math.MaxInt32, 2)
	if err := format.WriteTable(t.Context(), new(fullDisk), "", endless, 0); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("full disk: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := format.WriteTable(ctx, io.Discard, "", endless, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func BenchmarkWriteTable(b *testing.B) {
	result := &table.Table{Rows: 100_000, Columns: []table.Column{table.Texts("feature", func(int) string { return "ENSG00000000003" })}}
	for k := range 10 {
		result.Columns = append(result.Columns, table.Numbers(fmt.Sprint(k), table.Estimate, func(row int) float64 { return 100 * math.Sin(float64(row+k)) / float64(1+row%1000) }))
	}
	for _, name := range []string{"r.tsv", "r.json", "r.xlsx"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := format.WriteTable(b.Context(), io.Discard, name, result, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
