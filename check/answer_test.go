package check

import (
	"math"
	"regexp"
	"slices"
	"testing"
)

// withHitsIn is a method of which so many runs without a change gave a hit.
func withHitsIn(hits, runs, labellings int) *Method {
	rate := estimate(append(slices.Repeat([]tally{{1, 1}}, hits), slices.Repeat([]tally{{0, 1}}, runs-hits)...), float64(labellings))
	return &Method{Level: Level, NullHits: rate, FDR: Rate{Value: 0.01, High: 0.05, Runs: runs}, Hits: 200, FalseHits: 3, labellings: labellings}
}

func TestAnswers(t *testing.T) {
	withPower := func(shares ...float64) *Method {
		m := withHitsIn(0, 50, 50)
		for k, share := range shares {
			m.Changes = append(m.Changes, Change{Fold: float64(int(2) << k), Power: Rate{Value: share}, CommonPower: Rate{Value: share}})
		}
		return m
	}
	blind, sparse, liberal := withHitsIn(1, 50, 50), withPower(0.9), withPower(1)
	blind.Hits, blind.FalseHits = 2, 2
	sparse.Changes[0].CommonPower.Value, sparse.Along = math.NaN(), "ph"
	oneCommon, onePlanted := withPower(0.9), withPower(0)
	oneCommon.Changes[0].CommonPower = estimate([]tally{{0, 1}}, 1)
	onePlanted.Changes[0].Power, onePlanted.Changes[0].CommonPower = oneCommon.Changes[0].CommonPower, oneCommon.Changes[0].CommonPower
	liberal.NullHits = withHitsIn(25, 50, 50).NullHits
	for _, c := range []struct {
		got  Answer
		want string
	}{
		{withHitsIn(1, 100, 100).Trust(), "^Yes.*Of 100 tables.* 1 gave a hit.*197 true hits and 3 false ones. Report"},
		{blind.Trust(), "0 true hits and 2 false ones"},
		{withHitsIn(7, 50, 50).Trust(), "^Perhaps not.*Repeat the check with 200 tables"},
		{withHitsIn(15, 100, 100).Trust(), "^No.*Do not report"},
		{withHitsIn(0, 5, 5).Trust(), "^The check is too short.*Repeat the check with 100 tables"},
		{withHitsIn(0, 50, 3).Trust(), "^The check cannot tell.*only 3 ways.*in new samples.$"},
		{withHitsIn(50, 50, 3).Trust(), "^No"},
		{withPower(0.9, 1).Power(), "^Yes, for changes of 2-fold or more"},
		{withPower(0.3, 0.9).Power(), "^Only for changes of 4-fold.*90% of the 4-fold ones and 30% of the 2-fold"},
		{withPower(0.1, 0.4).Power(), "^No.*40% of the 4-fold ones and 10% of the 2-fold ones. Do not"},
		{withPower(0.4, 0.7).Power(), "^In part"},
		{sparse.Power(), "a tenth of the samples.*whole range of ph"},
		{oneCommon.Power(), "^Yes.*a tenth of the samples"},
		{onePlanted.Power(), "^The check is too short"},
		{withHitsIn(4, 50, 50).Trust(), `^Yes.*4 gave a hit \(8%\).*by chance`},
		{liberal.Power(), "cannot tell"},
	} {
		if !regexp.MustCompile(c.want).MatchString(c.got.Text) {
			t.Errorf("got %q, want %s", c.got.Text, c.want)
		}
	}
}

func TestOneTableDoesNotFlipTheVerdict(t *testing.T) {
	for _, runs := range []int{13, 20, 28, 50, 100} {
		var verdicts []Verdict
		for hits := range runs + 1 {
			verdicts = append(verdicts, withHitsIn(hits, runs, runs).Trust().Verdict)
		}
		doubt, no := slices.Index(verdicts, Poor), slices.Index(verdicts, Bad)
		// One hit more than a sound method expects is still a yes, and it takes three more to reach a no.
		if float64(doubt) <= Level*float64(runs)+1 || no-doubt < 2 || !slices.Equal(slices.Compact(verdicts), []Verdict{Good, Poor, Bad}) {
			t.Errorf("%d runs: doubt from %d hits, no from %d", runs, doubt, no)
		}
	}
}
