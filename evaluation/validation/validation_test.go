package main

import (
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
)

// The reference values come from testdata/linear.R.
func TestLinearModelAgreesWithR(t *testing.T) {
	ids := strings.Fields("s1 s2 s3 s4 s5 s6 s7 s8")
	counts := studytest.Reads([]string{"f", "rest"}, ids, [][]float64{{5, 40, 0, 31, 12, 90, 7, 22}, {100, 80, 120, 95, 60, 70, 150, 110}})
	asked, err := design.Build(sheet(ids, pairs(4, 0, 0)(nil)), design.Spec{Formula: "group", Subject: "subject"}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for handling, p := range map[subjectHandling]float64{ignoreSubjects: 0.012775550008, fixedSubjects: 0.008527681698} {
		// The first feature has the smaller of two p-values, and by a factor of more than two.
		if q := linearModel(counts, asked, handling)[0][0]; math.Abs(q-2*p) > 1e-9 {
			t.Errorf("handling %d: q = %v, want %v", handling, q, 2*p)
		}
	}
}

func TestNoiseHasMeanOne(t *testing.T) {
	const draws = 200_000
	for _, n := range noises {
		rng, mean := random.Stream(1, 0), 0.0
		for range draws {
			mean += n.draw(rng, 1.5) / draws
		}
		if math.Abs(mean-1) > 0.02 {
			t.Errorf("%s: mean %v", n.name, mean)
		}
	}
}

func TestMissedTargetsAreReported(t *testing.T) {
	r := newRow(simulation{name: "case"}, noises[0], 2)
	r.ours.coverage = []float64{1, 0.7}
	r.null.falseShare, r.ours.power, r.linear[ignoreSubjects].power = []float64{1, 1}, []float64{0.4, 0.4}, []float64{0.5, 0.5}
	if missed := r.shortfalls(row{}); len(missed) != 3 {
		t.Errorf("missed %q, want the null rate, the coverage and the power", missed)
	}
}

func TestMeasuringNothingIsNoSuccess(t *testing.T) {
	if _, err := run(t.Context(), io.Discard, options{tables: 2, only: regexp.MustCompile("no such case")}); err == nil {
		t.Error("a run of no cases passed")
	}
}

// The full program measures each case. Here a few tables of each kind of design are pooled, which
// fixes their mean rate to about 0.01.
func TestEveryKindOfDesignHolds(t *testing.T) {
	var pooled record
	for _, c := range cases() {
		if !regexp.MustCompile(`^continuous|three|two by two|by time, 10|over visits|within|singles|cages|^curve|trend|third|every term|gap that|shared start|load, 20`).MatchString(c.name) {
			continue
		}
		rows, err := measure(t.Context(), c, noises[0], options{tables: 4, seed: 1})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		for _, r := range rows {
			pooled.falseShare, pooled.power = append(pooled.falseShare, r.ours.falseShare...), append(pooled.power, r.ours.power...)
			if r.hasIntervals() && stat.Mean(r.ours.coverage, nil) < minCoverage {
				t.Error(r)
			}
		}
	}
	if rate, holds := pooled.rate(); !holds || pooled.meanPower() < 0.3 {
		t.Errorf("FDR %.3f and power %.3f over %d tables", rate, pooled.meanPower(), len(pooled.power))
	}
}
