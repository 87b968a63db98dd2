package design

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/study"
)

// sheet makes metadata from columns such as "group: a a b b", with _ for a missing value.
func sheet(columns ...string) *study.Metadata {
	meta := &study.Metadata{}
	for _, column := range columns {
		name, text, _ := strings.Cut(column, ": ")
		values := strings.Fields(text)
		for j := range values {
			values[j] = strings.Trim(values[j], "_")
		}
		meta.Columns = append(meta.Columns, study.Column{Name: name, Values: values})
	}
	for j := range meta.Columns[0].Values {
		meta.Samples = append(meta.Samples, fmt.Sprint("s", j+1))
	}
	return meta
}

// request is a Spec and a Query in one literal.
type request struct {
	Formula, Subject, Term   string
	References               map[string]string
	Levels                   []LevelOrder
	OtherSubjects, Contrasts []string
	AllPairs                 bool
}

func (r request) spec() Spec {
	return Spec{Formula: r.Formula, References: r.References, Levels: r.Levels, Subject: r.Subject, OtherSubjects: r.OtherSubjects}
}

func (r request) query() Query {
	return Query{Term: r.Term, Contrasts: r.Contrasts, AllPairs: r.AllPairs}
}

func build(meta *study.Metadata, r request) (*Question, error) {
	return Build(meta, r.spec(), r.query())
}

func apply(s *study.Study, r request) (*study.Study, *Question, error) {
	return Apply(s, r.spec(), r.query())
}

func mustBuild(t *testing.T, meta *study.Metadata, spec request) *Question {
	t.Helper()
	q, err := build(meta, spec)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func readTSV(t testing.TB, name string) (rows [][]string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows
}

// factorial has every combination of a (2 levels), b (3) and c (2) twice, and a number x.
func factorial(t testing.TB) *study.Metadata {
	t.Helper()
	rows := readTSV(t, "sheet.tsv")
	columns := rows[0]
	for k := range columns {
		columns[k] += ":"
		for _, row := range rows[1:] {
			columns[k] += " " + row[k]
		}
	}
	return sheet(columns...)
}

func TestAgreesWithR(t *testing.T) {
	for _, row := range readTSV(t, "reference.tsv") {
		t.Run(row[0], func(t *testing.T) {
			q := mustBuild(t, factorial(t), request{Formula: row[0]})
			var names []string
			for _, term := range q.Terms {
				names = append(names, term.Name)
			}
			if got := strings.Join(names, " "); got != row[1] {
				t.Errorf("terms %s, want %s", got, row[1])
			}
			var want []float64
			for field := range strings.FieldsSeq(row[2]) {
				x, _ := strconv.ParseFloat(field, 64)
				want = append(want, x)
			}
			if !floats.EqualApprox(q.Matrix.RawMatrix().Data, want, 1e-10) {
				t.Errorf("the matrix with columns %v is not R's", q.Columns)
			}
		})
	}
}

func TestContrastLabels(t *testing.T) {
	for _, c := range []struct {
		spec request
		want string
	}{
		{request{Formula: "~ x + b"}, "b2 vs b1; b3 vs b1"},
		{request{Formula: "~ 0 + b"}, "b2 vs b1; b3 vs b1"},
		{request{Formula: "b", References: map[string]string{"b": "b2"}, AllPairs: true}, "b1 vs b2; b3 vs b2; b3 vs b1"},
		{request{Formula: "a + x"}, "per unit of x"},
		{request{Formula: "a*b", AllPairs: true}, "(a2 vs a1) x (b2 vs b1); (a2 vs a1) x (b3 vs b1); (a2 vs a1) x (b3 vs b2)"},
		{request{Formula: "a*c + x", Term: "c:a"}, "(a2 vs a1) x (c2 vs c1)"},
		{request{Formula: "a*x"}, "(a2 vs a1) x (per unit of x)"},
		{request{Formula: "a*b", Term: "a"}, "a2 vs a1 at b=b1; a2 vs a1 at b=b2; a2 vs a1 at b=b3"},
		{request{Formula: "a/c", AllPairs: true}, "c2 vs c1 in a=a1; c2 vs c1 in a=a2"},
		{request{Formula: "a/x"}, "per unit of x in a=a1; per unit of x in a=a2"},
		{request{Formula: "a*ns(x, 3)", Term: "a:x"}, "(a2 vs a1) x (x 9.91 vs -10)"},
		{request{Formula: "a*poly(x, 2)", Term: "a"}, "a2 vs a1 at x=-10; a2 vs a1 at x=-0.09; a2 vs a1 at x=9.91"},
		{request{Formula: "log(x + 11)"}, "per unit of log(x + 11)"},
		{request{Formula: "a*ordered(b)"}, "(a2 vs a1) x (per step of b)"},
		{request{Formula: "a/c + c:x", Term: "a:c"}, "c2 vs c1 in a=a1 at x=0; c2 vs c1 in a=a2 at x=0"},
		{request{Formula: "a:c"}, "a2:c1 vs a1:c1; a1:c2 vs a1:c1; a2:c2 vs a1:c1"},
	} {
		q := mustBuild(t, factorial(t), c.spec)
		var labels []string
		for _, contrast := range q.Contrasts {
			labels = append(labels, contrast.Label)
		}
		if got := strings.Join(labels, "; "); got != c.want {
			t.Errorf("%+v: %s, want %s", c.spec, got, c.want)
		}
	}
}

// In a saturated model, a contrast of two groups is the difference of their means.
func TestContrastsCompareTheirGroups(t *testing.T) {
	for _, formula := range []string{"b", "a/b", "a:b"} {
		q := mustBuild(t, factorial(t), request{Formula: formula, AllPairs: true, References: map[string]string{"b": "b3"}})
		y := mat.NewVecDense(len(q.Samples), nil)
		for j, group := range q.Groups.Index {
			y.SetVec(j, float64(int(1)<<group))
		}
		var beta mat.VecDense
		if err := beta.SolveVec(q.Matrix, y); err != nil {
			t.Fatal(err)
		}
		for _, c := range q.Contrasts {
			got := floats.Dot(c.Weights, beta.RawVector().Data)
			if want := float64(int(1)<<c.High - int(1)<<c.Low); got < want-1e-9 || got > want+1e-9 {
				t.Errorf("%s, %s: %g, want %g", formula, c.Label, got, want)
			}
		}
	}
}

func TestHowColumnsAreRead(t *testing.T) {
	for _, c := range []struct{ column, formula, levels string }{
		{"v: 1 1 2 2 10 10", "v", "1 2 10"},
		{"v: 1 1 2 2 10 10", "numeric(v)", ""},
		{"v: 1 1 2 2 10 10", "log2(v)", ""},
		{"v: 0.5 0.5 0.5 2 2 2", "v", "0.5 2"},
		{"v: 640 640 950 950 1200 1200 720 720 3100 3100", "v", ""},
		{"cage: 640 640 950 950 1200 1200 720 720 3100 3100", "cage", "640 720 950 1200 3100"},
		{"v: 101 101 102 102 201 201 202 202 301 301", "v", "101 102 201 202 301"},
		{"v: 0 0 7 7 28 28 180 180 365 365", "v", "0 7 28 180 365"},
		{"v: 73.1% 60% 81.5% 60% 55.2% 70%", "v", ""},
		{"v: 0.5% 0.5% 1% 1% 2% 2%", "v", "0.5% 1% 2%"},
		{"v: 0.5% 0.5% 1% 1% 2% 2%", "log2(v)", ""},
		{"v: 23 45 31 52 45 60", "v", ""},
		{"v: 0.5 0.5 1.5 1.5 3 3", "factor(v)", "0.5 1.5 3"},
		{"v: none none 1 1 5 5 10 10", "v", "1 5 10 none"},
		{"v: Treated Treated control control", "v", "control Treated"},
		{"v: AA AA Aa Aa aa aa", "factor(v)", "AA Aa aa"},
		{"v: Inf Inf NaN NaN 0x1 0x1", "v", "0x1 Inf NaN"},
		{"body-site: gut gut skin skin", "~ body-site", "gut skin"},
		{"body site: gut gut skin skin", "body site", "gut skin"},
		{"BMI (kg/m2): 20.5 22 31 27", "`BMI (kg/m2)`", ""},
	} {
		v := mustBuild(t, sheet(c.column), request{Formula: c.formula}).Term.Variables[0]
		var levels []string
		if v.Factor != nil {
			levels = v.Factor.Levels
		}
		if !slices.Equal(levels, strings.Fields(c.levels)) {
			t.Errorf("%s as %s: levels %v, want %q", c.column, c.formula, levels, c.levels)
		}
	}
}

func TestScatteredNumbersThatRepeatStayLabelsInACovariate(t *testing.T) {
	q := mustBuild(t, sheet("v: 640 640 950 950 120 120 720 720 310 310", "g: a b a b a b a b a b"), request{Formula: "v + g"})
	if q.Terms[0].Variables[0].Factor == nil {
		t.Error("the pairs' IDs were read as a number")
	}
}

func TestRefusals(t *testing.T) {
	pairs := "v:"
	for k := range 15 {
		pairs += fmt.Sprintf(" %d %[1]d", 100+k)
	}
	g := "g: a a a a b b b b"
	for _, c := range []struct {
		meta *study.Metadata
		spec request
		want string
	}{
		{sheet(g, "batch: x x x x y y y y"), request{Formula: "batch + g"}, "g is confounded with batch"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), request{Formula: "cage + g"}, `"subject" = cage`},
		{sheet("g: a a b b c c", "run: x x x x y y"), request{Formula: "run + g"}, "g is partly confounded with run"},
		{sheet(g, "u: x y x y x y x y", "v: p q p q p q p q"), request{Formula: "u + v + g"}, "v is confounded with u"},
		{sheet(g, "t: x x y y x x x x"), request{Formula: "g*t"}, "g:t"},
		{sheet(g, "t: x x y z y y z z"), request{Formula: "g*t", Term: "g"}, "none has"},
		{sheet(g, "t: x x y y x x y y"), request{Formula: "g*t", Contrasts: []string{"a:x - b:y"}}, "the levels are a, b"},
		{sheet(g), request{Formula: "g", Contrasts: []string{"a + b"}}, "add up to 2"},
		{sheet(g), request{Formula: "g", Contrasts: []string{"a - c"}}, "the levels are a, b"},
		{sheet(g), request{Formula: "g", Contrasts: []string{"a / b"}}, "a ratio is written"},
		{sheet(g), request{Formula: "g", Contrasts: []string{"(a - b)/0"}}, "compares nothing"},
		{sheet("x: 1.5 2 3 4"), request{Formula: "x", Contrasts: []string{"2 - 3"}}, "tested as a number"},
		{sheet("x: 1 1 2 2 3 3"), request{Formula: "ns(x, 3)"}, "at least 4"},
		{sheet("x: 1 1 2 2 3 3"), request{Formula: "poly(x)"}, "poly(x, 3)"},
		{sheet("s: low low mid mid high high"), request{Formula: "ordered(s)"}, `"levels"`},
		{sheet("s: d-7 d-7 d-1 d-1 d-3 d-3"), request{Formula: "ordered(s)"}, `"levels"`},
		{sheet(g), request{Formula: "g", Levels: []LevelOrder{{"g", []string{"a", "bb"}}}}, "does not list b"},
		{sheet(g), request{Formula: "g", Levels: []LevelOrder{{"g", []string{"a", "b", "A"}}}}, "twice"},
		{sheet("g: AB AB Ab Ab"), request{Formula: "g"}, "factor(g)"},
		{sheet("g: AB AB Ab Ab"), request{Formula: "factor(g)", References: map[string]string{"g": "ab"}}, "its levels are"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4", "mouse: 1 2 1 2 1 2 1 2"), request{Formula: "g", Subject: "cage", OtherSubjects: []string{"mouse"}}, "crossed, not nested"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), request{Formula: "g", Subject: "cage", OtherSubjects: []string{"none"}}, "contradicts"},
		{sheet("p: 1 1 2 2 3 3", "g: a a a a b b", "t: x y x y x y"), request{Formula: "p + g*t"}, "only one p for b"},
		{sheet("g: a b"), request{Formula: "g"}, "no replicates"},
		{sheet(g), request{Formula: "g", Subject: "g"}, "both the tested term and the subject"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), request{Formula: "cage + g", Subject: "cage"}, "already allows"},
		{sheet("g: a a b b c"), request{Formula: "g"}, `"where" = g!=c`},
		{sheet("x: 1.5 2.5 4", "y: 3.5 1 9"), request{Formula: "x + y"}, "no replicates"},
		{sheet(g, "cage: 1 1 1 1 2 2 2 2"), request{Formula: "g", Subject: "cage"}, "only one cage for a, b"},
		{sheet("x: 1 1 4 4", "cage: 1 1 2 2"), request{Formula: "numeric(x)", Subject: "cage"}, "only 2 of cage"},
		{sheet("g: a a A b b"), request{Formula: "g"}, `"A" and "a"`},
		{sheet("g: 1 1 1.0 2 2"), request{Formula: "g"}, `"1" and "1.0"`},
		{sheet("age: 23 45 31 unknown 52 60"), request{Formula: "age"}, `"unknown" for sample s4`},
		{sheet("dose: 0 1 2 4"), request{Formula: "log(dose)"}, "above zero"},
		{sheet(pairs), request{Formula: "v"}, "factor(v) or numeric(v)"},
		{sheet("g: a a a"), request{Formula: "g"}, "in every sample"},
		{sheet("g: a a _ b b"), request{Formula: "g"}, "s3 has no value for g"},
		{sheet("diet: a a b b"), request{Formula: "deit"}, `did you mean "diet"`},
		{sheet(g), request{Formula: "g", Term: "h"}, "not one of the formula's terms"},
		{sheet(g), request{Formula: "g", References: map[string]string{"g": "c"}}, "its levels are a, b"},
		{sheet(g), request{Formula: "g", References: map[string]string{"h": "a"}}, "not a factor of the formula"},
		{sheet(g), request{Formula: "~ g + (1|mouse)"}, `"subject" = mouse`},
		{sheet(g), request{Formula: "y ~ g"}, "nothing before the ~"},
		{sheet(g), request{Formula: "~ 1"}, "no term"},
		{sheet(g), request{Formula: "g +"}, "it ends"},
		{sheet("x: 1.5 2 3 4"), request{Formula: "x - 1"}, "intercept"},
		{sheet(g), request{Formula: strings.Repeat("(", 1000)}, "nest deeper"},
		{sheet(g), request{Formula: "a*b*c*d*e*f*g*h*i*j*k*l*m*n*o*p*q*r*s*t*u*v*w*x*y*z"}, "more than 256 terms"},
	} {
		if _, err := build(c.meta, c.spec); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.spec.Formula, err, c.want)
		}
	}
}

func TestNestedNuisanceTermsKeepFullRank(t *testing.T) {
	meta := sheet("patient: 1 1 2 2 3 3 4 4", "arm: a a a a b b b b", "time: pre post pre post pre post pre post")
	for formula, columns := range map[string]int{"patient + time": 5, "patient + arm + time": 5, "patient + arm*time": 6} {
		for _, subject := range []string{"", "patient"} {
			q := mustBuild(t, meta, request{Formula: formula, Subject: subject})
			if len(q.Columns) != columns || len(q.Contrasts) != 1 || mat.Cond(q.Matrix, 2) > 100 {
				t.Errorf("%s: columns %v", formula, q.Columns)
			}
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, row := range readTSV(f, "reference.tsv") {
		f.Add(row[0], "")
	}
	f.Add("ordered(b) * ns(log(x + 11), df = 2)", "x")
	f.Add("~ `a` + factor(b):log(x) - 1", "a")
	meta := factorial(f)
	f.Fuzz(func(t *testing.T, formula, term string) {
		q, err := build(meta, request{Formula: formula, Term: term, AllPairs: true})
		if err != nil {
			return
		}
		if len(q.Contrasts) == 0 || mat.Cond(q.Matrix, 2) > 1e9 || q.Exchange().Arrangements() < 2 {
			t.Errorf("%q gives an unusable design with columns %v", formula, q.Columns)
		}
	})
}

func TestStrayLevelIsLeftOutByName(t *testing.T) {
	const g = "g: a a a b b b blank"
	for name, c := range map[string]struct {
		meta *study.Metadata
		spec request
		want string // how many are kept and why not all, or the error
	}{
		"one sample":      {sheet(g), request{Formula: "g"}, "6 kept; g=blank has only one sample, too few to test"},
		"one cage":        {sheet("g: a a b b c c", "cage: p q r s t t"), request{Formula: "g", Subject: "cage"}, "4 kept; g=c has only one cage"},
		"in a covariate":  {sheet(g, "h: x y x y x y x"), request{Formula: "g + h"}, "7 kept"},
		"the reference":   {sheet(g), request{Formula: "g", References: map[string]string{"g": "blank"}}, "only one sample for blank"},
		"one level left":  {sheet("g: a a a b"), request{Formula: "g"}, "only one sample for b"},
		"mostly strays":   {sheet("g: a a b b c d e"), request{Formula: "g"}, "only one sample for c, d, e"},
		"perhaps a trend": {sheet("dose: 1 1 1 2 2 2 3"), request{Formula: "dose"}, "numeric(dose)"},
	} {
		used, q, err := apply(studyOf(c.meta), c.spec)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%d kept", len(q.Samples))
			for _, e := range used.LeftOut() {
				got += "; " + e.Reason
			}
			if !slices.Equal(used.Counts().Samples(), q.Samples) {
				t.Errorf("%s: the table has %v, the design %v", name, used.Counts().Samples(), q.Samples)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestColumnsMayBeTypedInAnotherCase(t *testing.T) {
	meta := sheet("DIET: a a b b a a b b", "Cage: p p q q r r s s", "x: 1.5 2 3 4 5 6 7 9", "X: u v u v u v u v")
	q, err := build(meta, request{Formula: "diet + X", Term: "Diet", Subject: "cage", References: map[string]string{"diet": "b"}})
	if err != nil {
		t.Fatal(err)
	}
	if q.Term.Name != "DIET" || q.Subjects.Name != "Cage" || q.Contrasts[0].Label != "a vs b" || q.Terms[1].Variables[0].Factor == nil {
		t.Errorf("tested %s by %s, %s, with %+v", q.Term.Name, q.Subjects.Name, q.Contrasts[0].Label, q.Terms[1])
	}
	if _, err := build(sheet("ab: a a b b", "AB: u v u v"), request{Formula: "Ab"}); err == nil || !strings.Contains(err.Error(), "no column") {
		t.Errorf("a name that fits two columns: %v", err)
	}
}
