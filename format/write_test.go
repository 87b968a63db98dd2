package format

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func TestWrittenTablesReadBack(t *testing.T) {
	id := rapid.StringMatching(`[=+@'"é0-9-][ ,;'"=(é0-9]{0,4}[)"0-9]`)
	count := rapid.SampledFrom([]float64{0, 0, 0, 1, 10, 4321, 1 << 40})
	rapid.Check(t, func(r *rapid.T) {
		features := rapid.SliceOfNDistinct(id, 1, 6, rapid.ID).Draw(r, "features")
		samples := rapid.SliceOfNDistinct(id, 1, 5, rapid.ID).Draw(r, "samples")
		rows := rapid.SliceOfN(rapid.SliceOfN(count, len(samples), len(samples)), len(features), len(features)).Draw(r, "rows")
		name := rapid.SampledFrom([]string{"t.tsv", "t.CSV", "t.biom", "t.tsv.gz", "t.csv.zst", "t.biom.gz", "t.json", "t.qza"}).Draw(r, "name")
		want := studytest.Reads(features, samples, rows)
		lineages := make([]study.Lineage, len(features))
		lineages[0] = study.Lineage{{Rank: "domain", Name: "Eukaryota"}, {Rank: "supergroup"}, {Rank: "genus", Name: "A b"}}
		var file bytes.Buffer
		if err := WriteCounts(t.Context(), &file, name, want, lineages); err != nil {
			r.Fatal(err)
		}
		text := file.String()
		got, err := Load(t.Context(), Request{Tables: []string{"-"}, Stdin: &file})
		if err != nil {
			r.Fatalf("%v\n%q", err, text)
		}
		if show(got.Study.Counts()) != show(want) || !reflect.DeepEqual(got.Study.Lineages(), lineages) {
			r.Fatalf("got %s, %v from\n%q", show(got.Study.Counts()), got.Study.Lineages(), text)
		}
	})
}

func TestOnlyCSVEscapesFormulas(t *testing.T) {
	m := Matrix{Features: []string{"=SUM(A1)"}, Samples: []string{"@a", "-1", "b,c"}, Row: func(_ int, dst []float64) {
		copy(dst, []float64{-0.1, math.NaN(), 3e9})
	}}
	for name, want := range map[string]string{
		"t.csv": "feature,'@a,-1,\"b,c\"\n'=SUM(A1),-0.1,NA,3000000000\n",
		"":      "feature\t@a\t-1\tb,c\n=SUM(A1)\t-0.1\tNA\t3000000000\n",
	} {
		var file strings.Builder
		if err := WriteMatrix(t.Context(), &file, name, m); err != nil {
			t.Fatal(err)
		}
		equal(t, file.String(), want)
	}
	mentions(t, WriteMatrix(t.Context(), &strings.Builder{}, "t.biom.zst", m), "leave out .zst")
	mentions(t, WriteMatrix(t.Context(), &strings.Builder{}, "t.json", m), "NaN of =SUM(A1) in -1")
}

func TestWrittenMetadataReadsBack(t *testing.T) {
	want := &study.Metadata{Source: "samples", Samples: []string{"a", "b", "c"}, Columns: []study.Column{
		{Name: "cage", Values: []string{"1", "2", ""}, Declared: study.Categorical},
		{Name: "note", Values: []string{"+/+", "two\nlines", `"a", b`}},
	}}
	for _, name := range []string{"m.tsv", "m.csv"} {
		var file strings.Builder
		if err := WriteMetadata(&file, name, want); err != nil {
			t.Fatal(err)
		}
		if got := (files{"counts": threeSamples, "samples": file.String()}).mustLoad(t, Request{}).Study.Metadata(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
