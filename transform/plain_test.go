package transform

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

func TestLog2RemovesUnrelatedTerms(t *testing.T) {
	rows := [][]float64{{12, 0, 45, 7, 130, 22, 61, 300, 9, 88}}
	rows = append(rows, slices.Repeat([]float64{50}, 10))
	sheet := &study.Metadata{Samples: reference.Counts(rows).Samples(), Columns: []study.Column{
		{Name: "batch", Values: strings.Fields("p p p q q q q r r p")},
		{Name: "age", Values: strings.Fields("31.5 44 29 60 52 38 47 55 33 41")},
		{Name: "group", Values: strings.Fields("a b a b a b a b a b")},
	}}
	adjusted := func(spec design.Spec) []float64 {
		q, err := design.Build(sheet, spec, design.Query{Term: "group"})
		if err != nil {
			t.Fatal(err)
		}
		return apply(t, rows, Options{Method: Log2, SizeFactors: normalize.None, Adjust: q})[0]
	}
	// From limma: testdata/adjusted.R.
	want := []float64{4.8520724765, 0.3826068092, 6.8289999042, 1.9874887813, 6.5130883902, 4.8645364077, 5.7414720787, 6.5557493702, 2.9975434587, 7.0429064680}
	for _, references := range []map[string]string{nil, {"batch": "r", "group": "b"}} {
		if got := adjusted(design.Spec{Formula: "batch + age + group", References: references}); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("references %v: got %v", references, got)
		}
	}
	plain := apply(t, rows, Options{Method: Log2, SizeFactors: normalize.None})[0]
	if got := adjusted(design.Spec{Formula: "age * group"}); !slices.Equal(got, plain) || plain[0] != math.Log2(13) {
		t.Errorf("a term that interacts with the tested one was removed: got %v, want %v", got, plain)
	}
}

func TestProportionsInAnyUnit(t *testing.T) {
	reads := [][]float64{{1, 2, 0, 7}, {2, 1, 1, 1}, {3, 9, 2, 0}, {5, 4, 11, 2}, {7, 13, 6, 3}, {17, 29, 4, 5}, {23, 0, 19, 12}, {900, 3100, 480, 2011}}
	ids := reference.Counts(reads)
	totals := ids.Depths()
	inUnit := func(whole float64, opts Options) (*Table, error) {
		var rows [][]float64
		for _, row := range reads {
			shares := floats.DivTo(make([]float64, len(row)), row, totals)
			floats.Scale(whole, shares)
			rows = append(rows, shares)
		}
		counts := studytest.Proportions(ids.Features(), ids.Samples(), rows)
		return Apply(t.Context(), counts, opts)
	}
	for _, whole := range []float64{0.999, 100, 1e6} {
		// These shares still show their reads, so the detection limit is one read.
		for _, opts := range []Options{{Phi: new(1.0)}, {Method: Log2}, {Method: Proportion}} {
			got, err := inUnit(whole, opts)
			if err != nil {
				t.Fatal(err)
			}
			if want := apply(t, reads, opts); !floats.EqualApprox(slices.Concat(dense(got)...), slices.Concat(want...), 1e-9) {
				t.Errorf("%q in parts of %g: got %v, want %v", opts.Method, whole, dense(got), want)
			}
		}
		for _, factors := range []normalize.Method{normalize.None, normalize.PositiveCounts} {
			got, err := inUnit(whole, Options{Method: Normalized, SizeFactors: factors})
			if err != nil {
				t.Fatal(err)
			}
			if given := dense(got)[0][1] * got.SizeFactors[1]; math.Abs(given/(whole*2/totals[1])-1) > 1e-9 || factors == normalize.None && got.SizeFactors[1] != 1 {
				t.Errorf("%s in parts of %g: the value times its size factor is %v, not the one given", factors, whole, given)
			}
		}
	}
	for _, method := range []Method{Rarefy, VST, Anscombe, Log, Sqrt, Bayes} {
		if _, err := inUnit(100, Options{Method: method}); err == nil || !strings.Contains(err.Error(), "rests on numbers of reads") {
			t.Errorf("%s: got %v", method, err)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	good := reference.Counts([][]float64{{5, 9}, {3, 0}})
	for name, opts := range map[string]Options{
		"empty design": {Method: Log2, Adjust: new(design.Question)},
		"conditions":   {Conditions: &design.Factor{Levels: []string{"a"}, Index: []int{0, 7}}},
	} {
		if _, err := Apply(t.Context(), good, opts); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
