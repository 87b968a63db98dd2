package scoretest

import (
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

var twelve = sheet{
	"age": "31.5 45 52 28 60 39 47 33 58 41 36 50", "side": "a b a b a b a b a b a b", "three": "a b c a b c a b c a b c",
	"subject": "m1 m1 m2 m2 m3 m3 m4 m4 m5 m5 m6 m6", "arm": "a a a a b b b b b b b b",
}

// On a plain response, the units of each design must give that design's classical t.
// The reference values come from testdata/units.R.
func TestUnitsGiveTheClassicalT(t *testing.T) {
	y := []float64{0.3, 1.9, -0.4, 2.2, 1.1, 0.8, -1.2, 3.1, 0.2, 0.9, 1.7, 4.0}
	for _, c := range []struct {
		formula, subject string
		t, df            float64
	}{
		{"age + side", "", 2.4525617851, 9},
		{"age", "", -0.8767582828, 10},
		{"side", "subject", 2.8607195031, 5},
		{"subject + side", "subject", 2.8607195031, 5},
		{"arm", "subject", 0.4177818796, 4},
		{"side + arm", "subject", 0.4177818796, 4},
		{"arm * side", "subject", -0.2276197097, 4},
		{"three", "", 1.7061333738, 6},
	} {
		f := twelve.frame(t, design.Spec{Formula: c.formula, Subject: c.subject})
		response := make([]float64, f.size())
		for j, o := range f.ofSample {
			response[o] += y[j]
		}
		u := newUnits(f, f.hypotheses()[0], 0.3)
		values := make([]float64, len(u.x))
		squares := u.reduce(values, response)
		projection := u.project(values)
		near(t, c.formula+": df", u.df-1, c.df, 0)
		near(t, c.formula+": t", projection/math.Sqrt((squares-projection*projection)/(u.df-1)), c.t, 1e-8)
	}
}

func TestRearrangementsAreAllTheOthers(t *testing.T) {
	for _, c := range []struct {
		name  string
		sheet sheet
		spec  design.Spec
		want  int
	}{
		{"2 v 2", sheet{"g": "a a b b"}, design.Spec{Formula: "g"}, 2},
		{"3 v 3", sheet{"g": "a a a b b b"}, design.Spec{Formula: "g"}, 9},
		{"6 v 6", sheet{"g": strings.Repeat("a b ", 6)}, design.Spec{Formula: "g"}, 461},
		{"6 pairs", twelve, design.Spec{Formula: "side", Subject: "subject"}, 31},
		{"2 v 4 subjects", twelve, design.Spec{Formula: "arm", Subject: "subject"}, 14},
		{"2 v 2 in each of two batches", sheet{"g": "a a b b a a b b", "batch": "x x x x y y y y"}, design.Spec{Formula: "batch + g"}, 17},
	} {
		f := c.sheet.frame(t, c.spec)
		u := newUnits(f, f.hypotheses()[0], 0)
		columns := u.rearrangements(5000)
		if len(columns) != c.want {
			t.Errorf("%s: %d rearrangements, want %d", c.name, len(columns), c.want)
		}
		for _, column := range columns {
			near(t, c.name+": length", norm(column), 1, 1e-12)
			for _, axis := range u.nuisance {
				near(t, c.name+": part along a nuisance", vec.Dot(axis, column), 0, 1e-12)
			}
		}
	}
}
