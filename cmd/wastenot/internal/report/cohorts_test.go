package report

import (
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/design"
)

func TestCohortsAndPlansInChromium(t *testing.T) {
	browser := startBrowser(t)
	t.Run("cohorts", func(t *testing.T) {
		b := open(browser, t, reportOf(t, exampleStudy(), design.Spec{Formula: "visit", Cohort: "site"}, analysis.Options{}))
		b.shows(".finding", "This pools 3 cohorts")
		b.shows("#results tbody tr", "replicates")
		b.shows("#by-cohort", "onerror")
		b.shows("#facts", "3 of 3 agree")
		// The day, and so this feature, is 30 times as high at the later visit in each cohort.
		drawn := b.series("by-cohort", "scatter")
		for _, point := range drawn {
			if len(drawn) != 4 || *point[0][0] < 4 || *point[0][0] > 6 {
				t.Errorf("%d estimates, one at %v", len(drawn), *point[0][0])
			}
		}
		b.legible()
		b.resize(390)
		b.legible()
	})
	t.Run("the next study", func(t *testing.T) {
		b := open(browser, t, reportOf(t, exampleStudy(), design.Spec{Formula: "visit"}, analysis.Options{CheckRuns: 5, Next: check.NextStudy{Samples: []int{4, 12, 30}}}))
		b.shows("#check", "subjects in all to find a 4-fold change")
		if curves := b.series("next-common", "scatter"); len(curves) != 5 || len(curves[0]) != 3 || *curves[0][2][1] <= *curves[0][0][1] {
			t.Errorf("the curves are %v", curves)
		}
		b.legible()
	})
}
