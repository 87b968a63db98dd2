package scoretest

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/study"
)

// testdata/reference.R follows the manual's steps with exact fits, where this package stops at a tolerance.
func TestWholeResultAgreesWithTheManual(t *testing.T) {
	r := reference.Load(t, "testdata/reference.txt")
	for name, c := range map[string]struct {
		run     int // of samples in one group
		subject string
	}{"groups": {4, design.NoSubject}, "subjects": {2, "subject"}} {
		want := func(what string) []float64 { return r[name+"_"+what][0] }
		counts := reference.Counts(r[name+"_counts"])
		sheet := &study.Metadata{Samples: counts.Samples(), Columns: []study.Column{{Name: "group"}, {Name: "subject"}}}
		for j := range counts.Samples() {
			sheet.Columns[0].Values = append(sheet.Columns[0].Values, string(rune('a'+j/c.run%2)))
			sheet.Columns[1].Values = append(sheet.Columns[1].Values, "s"+strconv.Itoa(j/4))
		}
		asked, err := design.Build(sheet, design.Spec{Formula: "group", Subject: c.subject}, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		plan, err := Prepare(t.Context(), counts, counts.Depths(), asked, Options{})
		if err != nil {
			t.Fatal(err)
		}
		findings, err := plan.Test(t.Context(), counts.Rows(), asked, 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		got, found := &plan.Comparisons[0], findings[0]
		reference.Check(t, name+": trust", got.Trust, want("trust")[0], 0.01)
		for o, j := range got.Samples {
			reference.Check(t, fmt.Sprint(name, ": size ", j), got.Main.Sizes[o], want("sizes")[j], 0.005)
		}
		var support []Support
		for _, f := range found {
			support = append(support, f.Support)
		}
		for i, q := range QValues(got.Weights(support), func(i int) float64 { return found[i].P }) {
			reference.Check(t, fmt.Sprint(name, ": fold change ", i), math.Exp(found[i].Change), math.Exp(want("change")[i]), 0.02)
			reference.Check(t, fmt.Sprint(name, ": error ", i), found[i].Error, want("error")[i], 0.03)
			reference.Check(t, fmt.Sprint(name, ": p ", i), found[i].P, want("p")[i], 0.05)
			reference.Check(t, fmt.Sprint(name, ": q ", i), q, want("q")[i], 0.05)
		}
	}
}
