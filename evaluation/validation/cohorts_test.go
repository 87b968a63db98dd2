package main

import (
	"testing"

	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/internal/studytest"
)

// The reference values come from diff/testdata/pool.R.
func TestRandomEffectsAgreeWithMetafor(t *testing.T) {
	change, p := derSimonianLaird([]float64{1.9, 0.4, 2.6}, []float64{0.25, 0.2025, 0.81})
	reference.CheckAll(t, "random effects", []float64{change, p}, []float64{1.4981089867, 0.021851977508}, 1e-8)
}

func TestAChangeInOneCohortDoesNotReplicate(t *testing.T) {
	r := studytest.Must(cohortCases[1].measure(t.Context(), studytest.Must(sources(t.Context(), "", 1)), options{tables: 4, seed: 1}))
	if rate, _ := r.lone.rate(); rate > 0.25 || r.replicated.meanPower() < 0.3 {
		t.Errorf("changes in one cohort replicate in %.2f of the tables, and of those in all %.2f", rate, r.replicated.meanPower())
	}
}
