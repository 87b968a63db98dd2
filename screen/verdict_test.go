package screen

import "testing"

func TestAFeatureThatNoBlankHasNeedsBetterOdds(t *testing.T) {
	e := Evidence{Features: []Feature{{Probability: 0.55, Blanks: 1}, {Probability: 0.55}, {Probability: 0.8}, {Verdict: Resident}}}
	e.decide([]float64{1, 1, 1, 1e6})
	for i, want := range []Verdict{Contaminant, Borderline, Contaminant, Resident} {
		if got := e.Features[i].Verdict; got != want {
			t.Errorf("feature %d is %s, want %s", i, got, want)
		}
	}
}
