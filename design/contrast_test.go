package design

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func numbers(text string) (values []float64) {
	for field := range strings.FieldsSeq(text) {
		x, _ := strconv.ParseFloat(field, 64)
		values = append(values, x)
	}
	return values
}

// leastSquares returns each contrast's estimate and the fitted values.
func leastSquares(t *testing.T, q *Question, y []float64) (estimates, fitted []float64) {
	t.Helper()
	var beta, fit mat.VecDense
	if err := beta.SolveVec(q.Matrix, mat.NewVecDense(len(y), y)); err != nil {
		t.Fatal(err)
	}
	for _, c := range q.Contrasts {
		estimates = append(estimates, floats.Dot(c.Weights, beta.RawVector().Data))
	}
	fit.MulVec(q.Matrix, &beta)
	return estimates, fit.RawVector().Data
}

// What is reported is R's coefficient, and what R gives only by dropping a column is refused.
func TestUnbalancedDesignsAgreeWithR(t *testing.T) {
	for k, row := range readTSV(t, "unbalanced.tsv") {
		meta := sheet("a: "+row[2], "b: "+row[3], "c: "+row[4], "x: "+row[5])
		q, err := build(meta, request{Formula: row[0], Term: row[1], Subject: NoSubject})
		if err == nil && slices.ContainsFunc(q.allTerms, Term.startsShared) {
			continue // a smaller model than R's
		}
		if (err != nil) != (row[7] == "none") {
			t.Errorf("line %d, %s of %s: %v, where R has %s", k+1, row[1], row[0], err, row[7])
		} else if err == nil {
			if q.Joint != nil { // R's coefficients are the gaps at the origin
				q.Contrasts = nil
				for _, k := range q.Term.Columns[:len(q.Term.Variables[0].Factor.Levels)-1] {
					q.Contrasts = append(q.Contrasts, Contrast{Weights: make([]float64, len(q.Columns))})
					q.Contrasts[len(q.Contrasts)-1].Weights[k] = 1
				}
			}
			if got, _ := leastSquares(t, q, numbers(row[6])); !floats.EqualApprox(got, numbers(row[7]), 1e-5) {
				t.Errorf("line %d, %s of %s: %v, want %s", k+1, row[1], row[0], got, row[7])
			}
		}
	}
}

func TestCurvesSpanWhatRsDo(t *testing.T) {
	for _, row := range readTSV(t, "curves.tsv") {
		q := mustBuild(t, sheet("x: "+row[1], "g: "+row[2]), request{Formula: row[0]})
		x, want := numbers(row[1]), numbers(row[4])
		estimates, fitted := leastSquares(t, q, numbers(row[3]))
		if !floats.EqualApprox(fitted, want, 1e-7) {
			t.Errorf("%s fits %v, want %v", row[0], fitted, want)
		}
		if len(q.Terms) > 1 {
			continue
		}
		step, rise := q.Contrasts[0].Steps[0], want[floats.MaxIdx(x)]-want[floats.MinIdx(x)]
		if len(estimates) != 1 || math.Abs(estimates[0]*step.Span-rise) > 1e-7 || step.Variable != "x" || step.Low != "0" || !slices.Equal(q.Term.Variables[0].Recorded, x) {
			t.Errorf("%s: %v over %+v, want a rise of %g", row[0], estimates, step, rise)
		}
	}
}

func TestSplineOnCrowdedVisits(t *testing.T) {
	meta := sheet("day: 0 0 0 0 0 0 0 0 1 3 7 7 14 28")
	if q := mustBuild(t, meta, request{Formula: "ns(day, 3)"}); len(q.Columns) != 4 || mat.Cond(q.Matrix, 2) > 10 {
		t.Errorf("columns %v", q.Columns)
	}
}

func TestWrittenContrasts(t *testing.T) {
	for _, c := range []struct {
		levels, text string
		want         float64 // if the levels' means are 1, 10 and 100
		pair         bool
	}{
		{"A B C", "(A + B)/2 - C", -94.5, false},
		{"A B C", "0.5*a + b*0.5 - c", -94.5, false},
		{"A B C", "-(1/2)*(B + C) + A", -54, false},
		{"A B C", "C-B", 90, true},
		{"0 1 2", "(1 + 2)/2 - 0", 54, false},
		{"0 1 2", "2*1 - 0 - 2", -81, false},
		{"0.5 1.5 10", "10 - 0.5", 99, true},
		{"pre pre-op x(1)", "x(1) - pre-op", 90, true},
		{"a a+b b", "`a+b` - a", 9, true},
	} {
		q := mustBuild(t, sheet("g: "+c.levels+" "+c.levels), request{Formula: "factor(g)", Contrasts: []string{c.text, c.text}})
		got, _ := leastSquares(t, q, []float64{1, 10, 100, 1, 10, 100})
		if first := q.Contrasts[0]; len(got) != 1 || math.Abs(got[0]-c.want) > 1e-9 || first.Label != c.text || !first.Asked || (first.High != NoGroup) != c.pair {
			t.Errorf("%s: %v, want %g, from %+v", c.text, got, c.want, first)
		}
	}
}

func TestWrittenContrastInAnInteraction(t *testing.T) {
	q := mustBuild(t, factorial(t), request{Formula: "a*b", Contrasts: []string{"(b1 + b2)/2 - b3"}})
	y := make([]float64, len(q.Samples))
	for j, cell := range q.Groups.Index { // a1:b1, a1:b2, a1:b3, a2:b1, a2:b2, a2:b3
		y[j] = float64(int(1) << cell)
	}
	got, _ := leastSquares(t, q, y)
	if want := (8+16)/2.0 - 32 - ((1+2)/2.0 - 4); !floats.EqualApprox(got, []float64{want}, 1e-9) || q.Contrasts[0].Label != "(a2 vs a1) x ((b1 + b2)/2 - b3)" {
		t.Errorf("%v, want %g, from %+v", got, want, q.Contrasts)
	}
}

func TestOrderedLevels(t *testing.T) {
	stage := sheet("stage: high low medium high low medium")
	order := []LevelOrder{{"Stage", []string{"none", "low", "Medium", "high"}}}
	if q := mustBuild(t, stage, request{Formula: "stage", Levels: order}); fmt.Sprint(q.Groups.Levels, q.Groups.Index) != "[low medium high] [2 0 1 2 0 1]" {
		t.Errorf("groups %+v", q.Groups)
	}
	for want, q := range map[string]*Question{
		"[3 1 2 3 1 2] {stage high low false 2}": mustBuild(t, stage, request{Formula: "ordered(stage)", Levels: order}),
		"[3 1 2 3 1 2] {t wk10 wk1 false 2}":     mustBuild(t, sheet("t: wk10 wk1 wk2 wk10 wk1 wk2"), request{Formula: "ordered(t)"}),
		"[3 1 2 3 1 2] {dose 100 0 false 2}":     mustBuild(t, sheet("dose: 100 0 5 100 0 5"), request{Formula: "ordered(dose)"}),
	} {
		if got := fmt.Sprint(mat.Col(nil, 1, q.Matrix), q.Contrasts[0].Steps[0]); got != want || len(q.Columns) != 2 {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if q := mustBuild(t, factorial(t), request{Formula: "ordered(b) + a"}); len(q.Columns) != 4 {
		t.Errorf("as a covariate it gives the columns %v", q.Columns)
	}
}

func FuzzContrast(f *testing.F) {
	f.Add("(b1 + b2)/2 - 1*`b3`")
	meta := factorial(f)
	f.Fuzz(func(t *testing.T, text string) {
		if q, err := build(meta, request{Formula: "b", Contrasts: []string{text}}); err == nil {
			if size := floats.Norm(q.Contrasts[0].Weights, 1); !(size > 0) || math.IsInf(size, 0) {
				t.Errorf("%q gives the weights %v", text, q.Contrasts[0].Weights)
			}
		}
	})
}
