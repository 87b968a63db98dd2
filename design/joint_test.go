package design

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

func TestGapsAgreeWithR(t *testing.T) {
	meta := factorial(t)
	y := make([]float64, len(meta.Samples))
	for j := range y {
		y[j] = math.Sin(float64(j + 1))
	}
	for _, row := range readTSV(t, "gaps.tsv") {
		at := []At{{"X", []string{"-7.5"}}, {"x", []string{"3", "3.0"}}}
		if strings.Contains(row[0], "c") {
			at = append(at, At{"c", []string{"c2"}})
		}
		q, err := Build(meta, Spec{Formula: row[0]}, Query{Term: "b", At: at})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := leastSquares(t, q, y); !floats.EqualApprox(got, numbers(row[1]), 1e-8) {
			t.Errorf("%s: %v, want %s", row[0], got, row[1])
		}
	}
}

// asked gives each question's term, its degrees of freedom and its contrasts, or else the error.
func asked(meta *study.Metadata, spec Spec, terms string, query Query) string {
	questions, notes, err := studytest.Must(New(studyOf(meta), spec)).AskEach(strings.Fields(terms), query)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, q := range questions {
		var labels []string
		for _, c := range q.Contrasts {
			labels = append(labels, c.Label)
		}
		parts = append(parts, fmt.Sprintf("%s %d: %s", q.Term.Name, len(q.Term.Columns), strings.Join(labels, "; ")))
	}
	return strings.Join(parts, " | ") + note.Text(notes)
}

func TestAskEach(t *testing.T) {
	meta := sheet(layout("arm", 24, 12, 2), layout("mouse", 24, 3, 8), layout("visit", 24, 1, 3), "day:"+strings.Repeat(" 0 2.5 9", 8),
		layout("sex", 24, 3, 2), layout("room", 24, 6, 4), layout("pair", 24, 1, 12))
	at := func(column string, values ...string) Query { return Query{At: []At{{column, values}}} }
	for _, c := range []struct {
		formula, subject, terms string
		query                   Query
		want                    string
	}{
		{"sex + visit + arm", "", "all", Query{}, "arm 1: a1 vs a0 | sex 1: s1 vs s0 | visit 2: v1 vs v0; v2 vs v0"},
		{"sex + visit + arm", "", "sex ARM sex", Query{Contrasts: []string{"a0 - a1"}}, "sex 1: s1 vs s0 | arm 1: a0 - a1"},
		{"pair + arm", "", "all", Query{}, "arm 1: a1 vs a0"},
		{"arm + room + sex", "none", "all", Query{}, "sex 1: s1 vs s0arm was not tested: arm is confounded…"},
		{"arm * day", "", "", Query{}, "arm:day 1: (a1 vs a0) x (per unit of day) | arm 2: a1 vs a0 at day=0; a1 vs a0 at day=2.5; a1 vs a0 at day=9"},
		{"arm * day * sex", "", "arm", Query{}, "arm 4: a1 vs a0 at day=0, sex=s0"},
		{"visit * arm", "mouse", "", Query{}, "…| arm 3: a1 vs a0 at visit=v0; a1 vs a0 at visit=v1; a1 vs a0 at visit=v2"},
		{"sex * arm", "", "", Query{}, "sex:arm 1: (s1 vs s0) x (a1 vs a0)"},
		{"sex * arm", "", "", at("arm", "a1"), "…| sex 2: s1 vs s0 at arm=a1"},
		{"arm * day", "", "day", Query{}, "day 1: per unit of day at arm=a0"},
		{"arm * day", "", "day", at("arm", "a1"), "day 2: per unit of day at arm=a1"},
		{"arm * day + sex", "", "all", at("day", "4"), "sex 1: s1 vs s0 | arm 2: a1 vs a0 at day=4 | day 1:…"},
		{"arm / visit", "", "arm", Query{}, "arm 1: a1 vs a0 at visit=v0"},
		{"arm / visit", "", "arm", at("visit", "v1"), "…nests one in the other…"},
		{"day + arm", "", "", at("day", "4"), "…write arm * day"},
		{"day + arm", "", "all", at("day", "4"), "…no tested main effect is in an interaction with day"},
		{"arm * day", "", "arm:day", at("day", "4"), "…arm:day is an interaction…"},
		{"arm * day", "", "", at("day", "10"), "…give a number from 0 to 9…"},
		{"arm * visit", "", "arm", at("visit", "v9"), "…those of visit are v0, v1, v2"},
		{"sex + arm", "", "all", Query{Contrasts: []string{"x - y"}}, "…no comparison of the levels of any tested term…"},
		{"sex + arm", "", "all sex", Query{}, "…give it alone…"},
	} {
		got, want := asked(meta, Spec{Formula: c.formula, Subject: c.subject}, c.terms, c.query), strings.Trim(c.want, "…")
		if !strings.Contains(got, want) || want == c.want && got != want {
			t.Errorf("%s, %q: %s, want %s", c.formula, c.terms, got, c.want)
		}
	}
}

func TestAGapNeedsBothLevelsThere(t *testing.T) {
	for _, arms := range []string{"arm: a a b b a a b b a a", "arm: a a b b a a b b b b"} {
		got := asked(sheet(arms, "t: x x x x y y y y z z"), Spec{Formula: "arm * t", Subject: NoSubject}, "arm", Query{At: []At{{"t", []string{"y", "z"}}}})
		if !strings.Contains(got, "cannot be compared at t=z") {
			t.Errorf("%s: %s", arms, got)
		}
	}
}

func TestArmsThatShareTheirStart(t *testing.T) {
	meta := sheet("arm: c c c"+strings.Repeat(" p q", 6), "day: 0 0 0"+strings.Repeat(" 1 1 4 4 6 6", 2))
	y := make([]float64, 15) // both start at 5; p rises by 1 a day, and q by 3
	for j, day := range numbers(strings.Join(meta.Columns[1].Values, " ")) {
		y[j] = 5 + day*float64(1+2*((j+1)%2))
	}
	for _, formula := range []string{"arm * ns(day, 2)", "arm * numeric(day)", "arm * factor(day)"} {
		q, err := Build(meta, Spec{Formula: formula, Subject: NoSubject}, Query{Term: "arm", At: []At{{"day", []string{"1", "6"}}}})
		if err != nil {
			t.Fatal(err)
		}
		if gaps, fitted := leastSquares(t, q, y); !floats.EqualApprox(gaps, []float64{2, 12}, 1e-9) || !floats.EqualApprox(fitted, y, 1e-9) {
			t.Errorf("%s: the gaps are %v", formula, gaps)
		}
		source := make([]int, len(y))
		if q.Exchange().Draw(random.Stream(1, 0), source); max(source[0], source[1], source[2]) > 2 {
			t.Errorf("%s: the start is shuffled into an arm: %v", formula, source)
		}
	}
}
