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

func mustBuild(t *testing.T, meta *study.Metadata, spec Spec) *Design {
	t.Helper()
	d, err := Build(meta, spec)
	if err != nil {
		t.Fatal(err)
	}
	return d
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
			d := mustBuild(t, factorial(t), Spec{Formula: row[0]})
			var names []string
			for _, term := range d.Terms {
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
			if !floats.EqualApprox(d.Matrix.RawMatrix().Data, want, 1e-10) {
				t.Errorf("the matrix with columns %v is not R's", d.Columns)
			}
		})
	}
}

func TestContrastLabels(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		want string
	}{
		{Spec{Formula: "~ x + b"}, "b2 vs b1; b3 vs b1"},
		{Spec{Formula: "~ 0 + b"}, "b2 vs b1; b3 vs b1"},
		{Spec{Formula: "b", References: map[string]string{"b": "b2"}, AllPairs: true}, "b1 vs b2; b3 vs b2; b3 vs b1"},
		{Spec{Formula: "a + x"}, "per unit of x"},
		{Spec{Formula: "a*b", AllPairs: true}, "(a2 vs a1) x (b2 vs b1); (a2 vs a1) x (b3 vs b1); (a2 vs a1) x (b3 vs b2)"},
		{Spec{Formula: "a*c + x", Term: "c:a"}, "(a2 vs a1) x (c2 vs c1)"},
		{Spec{Formula: "a*x"}, "(a2 vs a1) x (per unit of x)"},
		{Spec{Formula: "a*b", Term: "a"}, "a2 vs a1 at b=b1"},
		{Spec{Formula: "a/c", AllPairs: true}, "c2 vs c1 in a=a1; c2 vs c1 in a=a2"},
		{Spec{Formula: "a/x"}, "per unit of x in a=a1; per unit of x in a=a2"},
		{Spec{Formula: "a*ns(x, 3)", Term: "a:x"}, "(a2 vs a1) x (x 9.91 vs -10)"},
		{Spec{Formula: "a*poly(x, 2)", Term: "a"}, "a2 vs a1 at x=-10"},
		{Spec{Formula: "log(x + 11)"}, "per unit of log(x + 11)"},
		{Spec{Formula: "a*ordered(b)"}, "(a2 vs a1) x (per step of b)"},
		{Spec{Formula: "a/c + c:x", Term: "a:c"}, "c2 vs c1 in a=a1 at x=0; c2 vs c1 in a=a2 at x=0"},
		{Spec{Formula: "a:c"}, "a2:c1 vs a1:c1; a1:c2 vs a1:c1; a2:c2 vs a1:c1"},
	} {
		d := mustBuild(t, factorial(t), c.spec)
		var labels []string
		for _, contrast := range d.Contrasts {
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
		d := mustBuild(t, factorial(t), Spec{Formula: formula, AllPairs: true, References: map[string]string{"b": "b3"}})
		y := mat.NewVecDense(len(d.Samples), nil)
		for j, group := range d.Groups.Index {
			y.SetVec(j, float64(int(1)<<group))
		}
		var beta mat.VecDense
		if err := beta.SolveVec(d.Matrix, y); err != nil {
			t.Fatal(err)
		}
		for _, c := range d.Contrasts {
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
		v := mustBuild(t, sheet(c.column), Spec{Formula: c.formula}).Tested.Variables[0]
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
	d := mustBuild(t, sheet("v: 640 640 950 950 120 120 720 720 310 310", "g: a b a b a b a b a b"), Spec{Formula: "v + g"})
	if d.Terms[0].Variables[0].Factor == nil {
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
		spec Spec
		want string
	}{
		{sheet(g, "batch: x x x x y y y y"), Spec{Formula: "batch + g"}, "g is confounded with batch"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), Spec{Formula: "cage + g"}, `"subject" = cage`},
		{sheet("g: a a b b c c", "run: x x x x y y"), Spec{Formula: "run + g"}, "g is partly confounded with run"},
		{sheet(g, "u: x y x y x y x y", "v: p q p q p q p q"), Spec{Formula: "u + v + g"}, "v is confounded with u"},
		{sheet(g, "t: x x y y x x x x"), Spec{Formula: "g*t"}, "g:t"},
		{sheet(g, "t: x x y z y y z z"), Spec{Formula: "g*t", Term: "g"}, "none has"},
		{sheet(g, "t: x x y y x x y y"), Spec{Formula: "g*t", Contrasts: []string{"a:x - b:y"}}, "the levels are a, b"},
		{sheet(g), Spec{Formula: "g", Contrasts: []string{"a + b"}}, "add up to 2"},
		{sheet(g), Spec{Formula: "g", Contrasts: []string{"a - c"}}, "the levels are a, b"},
		{sheet(g), Spec{Formula: "g", Contrasts: []string{"a / b"}}, "a ratio is written"},
		{sheet(g), Spec{Formula: "g", Contrasts: []string{"(a - b)/0"}}, "compares nothing"},
		{sheet("x: 1.5 2 3 4"), Spec{Formula: "x", Contrasts: []string{"2 - 3"}}, "tested as a number"},
		{sheet("x: 1 1 2 2 3 3"), Spec{Formula: "ns(x, 3)"}, "at least 4"},
		{sheet("x: 1 1 2 2 3 3"), Spec{Formula: "poly(x)"}, "poly(x, 3)"},
		{sheet("s: low low mid mid high high"), Spec{Formula: "ordered(s)"}, `"levels"`},
		{sheet("s: d-7 d-7 d-1 d-1 d-3 d-3"), Spec{Formula: "ordered(s)"}, `"levels"`},
		{sheet(g), Spec{Formula: "g", Levels: []LevelOrder{{"g", []string{"a", "bb"}}}}, "does not list b"},
		{sheet(g), Spec{Formula: "g", Levels: []LevelOrder{{"g", []string{"a", "b", "A"}}}}, "twice"},
		{sheet("g: AB AB Ab Ab"), Spec{Formula: "g"}, "factor(g)"},
		{sheet("g: AB AB Ab Ab"), Spec{Formula: "factor(g)", References: map[string]string{"g": "ab"}}, "its levels are"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4", "mouse: 1 2 1 2 1 2 1 2"), Spec{Formula: "g", Subject: "cage", OtherSubjects: []string{"mouse"}}, "crossed, not nested"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), Spec{Formula: "g", Subject: "cage", OtherSubjects: []string{"none"}}, "contradicts"},
		{sheet("p: 1 1 2 2 3 3", "g: a a a a b b", "t: x y x y x y"), Spec{Formula: "p + g*t"}, "only one p for b"},
		{sheet("g: a b"), Spec{Formula: "g"}, "no replicates"},
		{sheet(g), Spec{Formula: "g", Subject: "g"}, "both the tested term and the subject"},
		{sheet(g, "cage: 1 1 2 2 3 3 4 4"), Spec{Formula: "cage + g", Subject: "cage"}, "already allows"},
		{sheet("g: a a b b c"), Spec{Formula: "g"}, `"where" = g!=c`},
		{sheet("x: 1.5 2.5 4", "y: 3.5 1 9"), Spec{Formula: "x + y"}, "no replicates"},
		{sheet(g, "cage: 1 1 1 1 2 2 2 2"), Spec{Formula: "g", Subject: "cage"}, "only one cage for a, b"},
		{sheet("x: 1 1 4 4", "cage: 1 1 2 2"), Spec{Formula: "numeric(x)", Subject: "cage"}, "only 2 of cage"},
		{sheet("g: a a A b b"), Spec{Formula: "g"}, `"A" and "a"`},
		{sheet("g: 1 1 1.0 2 2"), Spec{Formula: "g"}, `"1" and "1.0"`},
		{sheet("age: 23 45 31 unknown 52 60"), Spec{Formula: "age"}, `"unknown" for sample s4`},
		{sheet("dose: 0 1 2 4"), Spec{Formula: "log(dose)"}, "above zero"},
		{sheet(pairs), Spec{Formula: "v"}, "factor(v) or numeric(v)"},
		{sheet("g: a a a"), Spec{Formula: "g"}, "in every sample"},
		{sheet("g: a a _ b b"), Spec{Formula: "g"}, "s3 has no value for g"},
		{sheet("diet: a a b b"), Spec{Formula: "deit"}, `did you mean "diet"`},
		{sheet(g), Spec{Formula: "g", Term: "h"}, "not one of the formula's terms"},
		{sheet(g), Spec{Formula: "g", References: map[string]string{"g": "c"}}, "its levels are a, b"},
		{sheet(g), Spec{Formula: "g", References: map[string]string{"h": "a"}}, "not a factor of the formula"},
		{sheet(g), Spec{Formula: "~ g + (1|mouse)"}, `"subject" = mouse`},
		{sheet(g), Spec{Formula: "y ~ g"}, "nothing before the ~"},
		{sheet(g), Spec{Formula: "~ 1"}, "no term"},
		{sheet(g), Spec{Formula: "g +"}, "it ends"},
		{sheet("x: 1.5 2 3 4"), Spec{Formula: "x - 1"}, "intercept"},
		{sheet(g), Spec{Formula: strings.Repeat("(", 1000)}, "nest deeper"},
		{sheet(g), Spec{Formula: "a*b*c*d*e*f*g*h*i*j*k*l*m*n*o*p*q*r*s*t*u*v*w*x*y*z"}, "more than 256 terms"},
	} {
		if _, err := Build(c.meta, c.spec); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.spec.Formula, err, c.want)
		}
	}
}

func TestNestedNuisanceTermsKeepFullRank(t *testing.T) {
	meta := sheet("patient: 1 1 2 2 3 3 4 4", "arm: a a a a b b b b", "time: pre post pre post pre post pre post")
	for formula, columns := range map[string]int{"patient + time": 5, "patient + arm + time": 5, "patient + arm*time": 6} {
		for _, subject := range []string{"", "patient"} {
			d := mustBuild(t, meta, Spec{Formula: formula, Subject: subject})
			if len(d.Columns) != columns || len(d.Contrasts) != 1 || mat.Cond(d.Matrix, 2) > 100 {
				t.Errorf("%s: columns %v", formula, d.Columns)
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
		d, err := Build(meta, Spec{Formula: formula, Term: term, AllPairs: true})
		if err != nil {
			return
		}
		if len(d.Contrasts) == 0 || mat.Cond(d.Matrix, 2) > 1e9 || d.Exchange(d.Tested).Arrangements() < 2 {
			t.Errorf("%q gives an unusable design with columns %v", formula, d.Columns)
		}
	})
}

func TestStrayLevelIsLeftOutByName(t *testing.T) {
	const g = "g: a a a b b b blank"
	for name, c := range map[string]struct {
		meta *study.Metadata
		spec Spec
		want string // how many are kept and why not all, or the error
	}{
		"one sample":      {sheet(g), Spec{Formula: "g"}, "6 kept; g=blank has only one sample, too few to test"},
		"one cage":        {sheet("g: a a b b c c", "cage: p q r s t t"), Spec{Formula: "g", Subject: "cage"}, "4 kept; g=c has only one cage"},
		"in a covariate":  {sheet(g, "h: x y x y x y x"), Spec{Formula: "g + h"}, "7 kept"},
		"the reference":   {sheet(g), Spec{Formula: "g", References: map[string]string{"g": "blank"}}, "only one sample for blank"},
		"one level left":  {sheet("g: a a a b"), Spec{Formula: "g"}, "only one sample for b"},
		"mostly strays":   {sheet("g: a a b b c d e"), Spec{Formula: "g"}, "only one sample for c, d, e"},
		"perhaps a trend": {sheet("dose: 1 1 1 2 2 2 3"), Spec{Formula: "dose"}, "numeric(dose)"},
	} {
		row := study.Row{}
		for j := range c.meta.Samples {
			row.Samples, row.Values = append(row.Samples, int32(j)), append(row.Values, 9)
		}
		counts := &study.Counts{Samples: c.meta.Samples, Features: []string{"x"}, Rows: []study.Row{row}}
		used, d, err := Apply(&study.Study{Counts: counts, Metadata: c.meta}, c.spec)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%d kept", len(d.Samples))
			for _, e := range used.LeftOut {
				got += "; " + e.Reason
			}
			if !slices.Equal(used.Counts.Samples, d.Samples) {
				t.Errorf("%s: the table has %v, the design %v", name, used.Counts.Samples, d.Samples)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestColumnsMayBeTypedInAnotherCase(t *testing.T) {
	meta := sheet("DIET: a a b b a a b b", "Cage: p p q q r r s s", "x: 1.5 2 3 4 5 6 7 9", "X: u v u v u v u v")
	d, err := Build(meta, Spec{Formula: "diet + X", Term: "Diet", Subject: "cage", References: map[string]string{"diet": "b"}})
	if err != nil {
		t.Fatal(err)
	}
	if d.Tested.Name != "DIET" || d.Subjects.Name != "Cage" || d.Contrasts[0].Label != "a vs b" || d.Terms[1].Variables[0].Factor == nil {
		t.Errorf("tested %s by %s, %s, with %+v", d.Tested.Name, d.Subjects.Name, d.Contrasts[0].Label, d.Terms[1])
	}
	if _, err := Build(sheet("ab: a a b b", "AB: u v u v"), Spec{Formula: "Ab"}); err == nil || !strings.Contains(err.Error(), "no column") {
		t.Errorf("a name that fits two columns: %v", err)
	}
}
