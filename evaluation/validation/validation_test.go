package main

import (
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

// The reference values come from testdata/linear.R.
func TestLinearModelAgreesWithR(t *testing.T) {
	ids := strings.Fields("s1 s2 s3 s4 s5 s6 s7 s8")
	counts := study.FromDense([]string{"f", "rest"}, ids, [][]float64{{5, 40, 0, 31, 12, 90, 7, 22}, {100, 80, 120, 95, 60, 70, 150, 110}})
	d, err := design.Build(sheet(ids, pairs(4, 0, 0)(nil)), design.Spec{Formula: "group", Subject: "subject"})
	if err != nil {
		t.Fatal(err)
	}
	for handling, p := range map[subjectHandling]float64{ignoreSubjects: 0.012775550008, fixedSubjects: 0.008527681698} {
		// The first feature has the smaller of two p-values, and by a factor of more than two.
		if q := linearModel(counts, d, handling)[0][0]; math.Abs(q-2*p) > 1e-9 {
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

// A few tables of each kind of design catch a gross fault; the full program measures the rates.
func TestEveryKindOfDesignHolds(t *testing.T) {
	for _, c := range cases() {
		if !regexp.MustCompile(`^continuous|three|interaction|by time, 10|visits|within|singles|cages`).MatchString(c.name) {
			continue
		}
		rows, err := measure(t.Context(), c, noises[0], options{tables: 6, seed: 1})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		for _, r := range rows {
			if rate, _ := r.ours.rate(); rate > 0.2 || r.ours.meanPower() < 0.05 {
				t.Error(r)
			}
		}
	}
}
