package study

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func reads(features, samples []string, rows ...[]float64) *Counts {
	return must(FromDense(features, samples, rows).As(Reads))
}

func denseOf(c *Counts) [][]float64 {
	rows := make([][]float64, len(c.Rows()))
	for i, row := range c.Rows() {
		rows[i] = make([]float64, len(c.Samples()))
		row.Dense(rows[i])
	}
	return rows
}

func TestReshapingKeepsEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1, 7}), 4, 4), 3, 3).Draw(t, "rows")
		keep := rapid.SliceOfN(rapid.Bool(), 4, 4).Draw(t, "keep")
		c := reads([]string{"x", "y", "z"}, []string{"a", "b", "c", "d"}, rows...)
		turned, kept := denseOf(must(c.Values().Transposed().As(Reads))), denseOf(c.KeepSamples(func(j int) bool { return keep[j] }))
		for i, row := range rows {
			want := []float64{}
			for j, v := range row {
				if turned[j][i] != v {
					t.Fatalf("transposed: %v", turned)
				}
				if keep[j] {
					want = append(want, v)
				}
			}
			if !slices.Equal(kept[i], want) {
				t.Fatalf("kept: %v", kept)
			}
		}
		if c.Values().Map(func(_, _ int, v float64) float64 { return v - 1 }); !reflect.DeepEqual(denseOf(c), rows) {
			t.Fatalf("the table became %v", denseOf(c))
		}
	})
}

func fourSamples() *Study {
	samples := []string{"a", "b", "c", "d"}
	return must(Join(reads([]string{"x"}, samples, []float64{1, 2, 3, 4}),
		&Metadata{Samples: samples, Columns: []Column{
			{Name: "site", Values: []string{"gut", "skin", "arm, left", ""}},
			{Name: "day", Values: []string{"1", "1.0", "2", "2"}},
			{Name: "on", Values: []string{"2023-12-01", "2024-01-15", "", "2024-10-01"}},
			{Name: "age", Values: []string{">65", "<18", ">65", "007"}},
		}}))
}

func TestWhere(t *testing.T) {
	for conditions, want := range map[string]string{
		"day=1":                "[a b]",
		"day>1&day<=2":         "[c d]",
		"on<2024-2-1":          "[a b]",
		"age=>65":              "[a c]",
		"age>3":                `has the value ">65"`,
		"day<two":              "take one number",
		"SampleID=a,d":         "[a d]",
		"site=gut":             "[a]",
		"site = gut, skin":     "[a b]",
		"site=gut&site==skin":  "[a b]",
		"site=arm, left":       "[c]",
		"site!=gut&day=1":      "[b]",
		"site!=gut&site!=NA":   "[b c]",
		"SITE=Gut":             "[a]",
		"site=skins":           `did you mean "skin"?`,
		"sites=gut":            `did you mean "site"?`,
		"site=gut&day=2":       "no sample has site=gut and day=2",
		"site":                 "COLUMN=VALUE",
		"site!=gutt&site!=arm": `no sample has "gutt"`,
	} {
		if got := choose(conditions); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", conditions, got, want)
		}
	}
}

func choose(texts string) string {
	var conditions []Condition
	for text := range strings.SplitSeq(texts, "&") {
		var c Condition
		if err := c.UnmarshalText([]byte(text)); err != nil {
			return err.Error()
		}
		conditions = append(conditions, c)
	}
	s, err := fourSamples().Prepare(Selection{Where: conditions})
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(s.Metadata().Samples)
}

func TestWithoutRecordsWhy(t *testing.T) {
	s := fourSamples()
	kept := s.Without([]Exclusion{{Sample: "b", Reason: "too shallow"}})
	got := fmt.Sprint(kept.LeftOut(), kept.Metadata().Columns[1].Values, kept.Counts().Depths(), s.LeftOut(), s.Counts().Depths())
	if want := "[{b too shallow }] [1 2 2] [1 3 4] [] [1 2 3 4]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCollapse(t *testing.T) {
	lineage := func(names ...string) (l Lineage) {
		for k, name := range names {
			l = append(l, Taxon{[]string{"family", "genus", "species"}[k], name})
		}
		return l
	}
	counts := must(FromDense(strings.Split("1234567", ""), []string{"a"}, [][]float64{{1}, {2}, {4}, {8}, {16}, {32}, {64}}).Counts())
	s := must(New(counts).Annotated([]Lineage{
		lineage("F", "Clostridium", "leptum"), lineage("F", "Clostridium"), lineage("G", "Clostridium"),
		lineage("F"), lineage("F", "", "sp"), lineage("G", "uncultured"), nil,
	}, nil))
	for rank, want := range map[string]string{
		"genus":   `["F; Clostridium" "G; Clostridium" "unclassified F" "uncultured G" "unclassified"] [[3] [4] [24] [32] [64]]`,
		"1":       `["F" "G" "unclassified"] [[27] [36] [64]]`,
		"species": `["Clostridium leptum" "F; Clostridium; unclassified" "G; Clostridium; unclassified" "unclassified F" "F sp" "unclassified uncultured G" "unclassified"] [[1] [2] [4] [8] [16] [32] [64]]`,
	} {
		collapsed := must(s.Prepare(Selection{Rank: rank}))
		if h := collapsed.History(); h.Rank != rank || len(h.Steps) != 1 || s.History().Steps != nil {
			t.Errorf("%s: the history is %v, and that of the source %v", rank, h, s.History())
		}
		if got := fmt.Sprintf("%q %v", collapsed.Counts().Features(), denseOf(collapsed.Counts())); got != want {
			t.Errorf("%s:\n got %s\nwant %s", rank, got, want)
		}
	}
	if _, err := s.Collapse("genos"); err == nil || !strings.Contains(err.Error(), `did you mean "genus"?`) {
		t.Error(err)
	}
}

func TestNoTableIsTakenOnTrust(t *testing.T) {
	ids := []string{"a", "b"}
	dense := func(rows ...[]float64) *Values { return FromDense(ids, ids, rows) }
	for want, v := range map[string]*Values{
		`"b" has 1 values for 2`: dense([]float64{1, 2}, []float64{1}),
		`"a" has 3 values for 2`: dense([]float64{1, 2, 3}, []float64{1, 2}),
		"3 rows for 2":           dense(nil, nil, nil),
		"the value -1":           dense([]float64{1, 2}, []float64{-1, 2}),
		"the value NaN":          dense([]float64{1, 2}, []float64{math.NaN(), 2}),
		"25.5 is not a whole":    dense([]float64{25.5, 50}, []float64{74.5, 50}),
		`ID "a" is a duplicate`:  FromDense([]string{"a", "a"}, ids, [][]float64{{1, 2}, {1, 2}}),
		"index 5 out of order":   {Features: ids[:1], Samples: ids, Rows: []Row{{[]int32{5}, []float64{1}}}},
		"0 values for 1 sample":  {Features: ids[:1], Samples: ids, Rows: []Row{{Samples: []int32{0}}}},
	} {
		if _, err := v.As(Reads); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	if _, err := Join(reads(ids[:1], ids, []float64{1, 2}), &Metadata{Samples: ids, Columns: []Column{{Name: "g"}}}); err == nil {
		t.Error("a column without values passed")
	}
}

func TestATableInMemoryIsJudgedAsAFileIs(t *testing.T) {
	for want, value := range map[string]func(i, j int) float64{
		"pseudocount":            func(i, j int) float64 { return float64(1 + max(i%20-j, 0)) },
		"proportions <nil>":      func(i, _ int) float64 { return float64(i+1) / 5050 },
		"estimated_counts <nil>": func(i, j int) float64 { return float64(i*j) + float64(i%2)/2 },
	} {
		var b Builder
		for i := range 100 {
			for j := range 6 {
				b.Add(j, value(i, j))
			}
			b.EndRow(fmt.Sprint("f", i))
		}
		c, err := b.Values(strings.Split("abcdef", "")).Counts()
		if got := fmt.Sprint(cmp.Or(c, &Counts{}).Kind(), " ", err); !strings.Contains(got, want) {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestAStudyOutlivesWhatItWasMadeOf(t *testing.T) {
	ids, groups := []string{"a", "b"}, []string{"x", "y"}
	values := FromDense(ids, ids, [][]float64{{1, 2}, {3, 4}})
	s := must(Join(must(values.Counts()), &Metadata{Samples: ids, Columns: []Column{{Name: "g", Values: groups}}}))
	ids[0], groups[0] = "b", "z"
	values.Map(func(_, _ int, v float64) float64 { return v / 3 })
	if got := fmt.Sprint(s.Counts().Features(), s.Counts().Samples(), denseOf(s.Counts()), s.Metadata().Columns[0].Values); got != "[a b] [a b] [[1 2] [3 4]] [x y]" {
		t.Error(got)
	}
}

func TestPrepareNamesWhatItLeavesOut(t *testing.T) {
	counts := reads([]string{"E1", "E2", "E3", "E4"}, strings.Split("abcd", ""), []float64{9, 1, 9, 9}, []float64{5, 0, 0, 0}, []float64{5, 1, 0, 3}, []float64{1, 1, 1, 1})
	s, err := must(New(counts).Annotated(nil, []string{"", "", "", "Actb"})).Prepare(
		Selection{Where: []Condition{{Column: "sample", Value: "a", Not: true}}, MinReads: 4, ExcludeFeatures: []string{"Actb"}, MinPrevalence: 0.5})
	got := fmt.Sprint(err, s.Counts().Features(), denseOf(s.Counts()), s.LeftOut(), s.History().Steps)
	want := "<nil> [E1 E3] [[9 9] [0 3]] [{b fewer than 4 reads }] [{Chose 3 of 4 samples by sample!=a. [a] [] false} " +
		"{Excluded 1 feature by name, with 2 reads. [] [E4] false} {Excluded 1 feature seen in under 50% of the samples, with 0 reads. [] [E2] false}]"
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	for want, choice := range map[string]Selection{
		"0.1 for 10%":        {MinPrevalence: 10},
		`no feature "y"`:     {ExcludeFeatures: []string{"y"}},
		"none is left":       {MinReads: 5},
		"is for proportions": {Reads: "day"},
	} {
		if _, err := fourSamples().Prepare(choice); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}

func TestLabelsAreShortAndDistinct(t *testing.T) {
	long := strings.Repeat("ACGT", 30)
	values := &Values{Features: []string{"ENSMUSG00000023978", "ENSMUSG00000023979", long + "A", long + "C", "x" + long + "1" + long, "x" + long + "2" + long}, Rows: make([]Row, 6)}
	s := must(New(must(values.Counts())).Annotated(nil, []string{"Rho", "Rho", "", "", "", ""}))
	labels := s.Labels()
	if labels[1] != "Rho (ENSMUSG00000023979)" || !strings.HasPrefix(labels[2], "sequence ") || CheckIDs(labels, "label") != nil || len(labels[4]) > 75 {
		t.Errorf("%q", labels)
	}
	ranked := must(New(reads([]string{"s__Blautia_obeum"}, []string{"a"}, []float64{5})).Annotated(nil, []string{"Blautia_obeum"}))
	if label := ranked.Labels()[0]; label != "Blautia_obeum" {
		t.Error(label)
	}
}

// BenchmarkCheckIDs sets the table of positions against a map, on a small gene catalogue.
func BenchmarkCheckIDs(b *testing.B) {
	ids := make([]string, 2_000_000)
	for i := range ids {
		ids[i] = fmt.Sprint("gene_", i)
	}
	b.Run("positions", func(b *testing.B) {
		for b.Loop() {
			_ = CheckIDs(ids, "feature")
		}
	})
	b.Run("map", func(b *testing.B) {
		for b.Loop() {
			first := make(map[string]int32, len(ids))
			for i, id := range ids {
				first[id] = int32(i)
			}
		}
	})
}
