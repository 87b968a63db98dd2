package scoretest

import (
	"fmt"
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/study"
)

// testdata/reference.R follows the manual's steps with exact searches, where this package stops at a tolerance.
func TestWholeResultAgreesWithTheManual(t *testing.T) {
	r := reference.Load(t, "testdata/reference.txt")
	counts := reference.Counts(r["counts"])
	d, err := design.Build(&study.Metadata{Samples: counts.Samples, Columns: []study.Column{
		{Name: "group", Values: []string{"a", "a", "a", "a", "b", "b", "b", "b"}},
	}}, design.Spec{Formula: "group"})
	if err != nil {
		t.Fatal(err)
	}
	plan, err := Prepare(t.Context(), counts, counts.Depths(), d, Options{Baseline: Typical, Sizes: counts.Depths()})
	if err != nil {
		t.Fatal(err)
	}
	findings, err := plan.Test(t.Context(), counts.Rows, d, 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	c, found := &plan.Comparisons[0], findings[0]
	reference.CheckAll(t, "size", c.Sizes, r["sizes"][0], 0.002)
	for i, q := range c.QValues(found) {
		reference.Check(t, fmt.Sprint("p ", i), found[i].P, r["p"][0][i], 0.05)
		reference.Check(t, fmt.Sprint("q ", i), q, r["q"][0][i], 0.05)
	}
	for _, want := range r["interval"] {
		f := found[int(want[0])]
		for k, got := range []float64{f.Low, f.Change, f.High}[:len(want)-1] {
			if math.Abs(got-want[k+1]) > 0.1*max(math.Abs(want[k+1]-want[2]), (f.Change-f.Low)/2) {
				t.Errorf("feature %g: %+v, want %v", want[0], f, want[1:])
			}
		}
	}
}
