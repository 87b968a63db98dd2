package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

const (
	// reliablePower is the power that is conventionally asked of a study.
	reliablePower = 0.8
	// modestFold is a doubling, the change that most studies would like to see.
	modestFold = 2
	// Shuffles can never show that a rate is at most its level, only that it is not far above. They are
	// too few if even no hit at all would leave room for this many times the usual level: 12 or fewer.
	boundOnLevel = 5
	// moreRuns times the runs halve an interval.
	moreRuns = 4
)

// Answer is the reply to one question in plain words.
type Answer struct {
	Verdict Verdict
	Text    string // whole sentences: the reply, what was counted, and what to do next
}

// Verdict sorts answers, for a front end to mark them.
type Verdict string

// The verdicts.
const (
	Good    Verdict = "good"
	Unknown Verdict = "unknown" // the check cannot tell
	Poor    Verdict = "poor"
	Bad     Verdict = "bad"
)

// Liberal reports whether the method clearly gave more false hits than its Level allows.
func (m *Method) Liberal() bool {
	return m.NullHits.Low > m.Level || m.FDR.Low > m.Level
}

// liberalWith is Liberal had so many more of the shuffles given only false hits.
func (m *Method) liberalWith(shuffles float64) bool {
	for _, r := range []Rate{m.NullHits, m.FDR} {
		trials := float64(min(r.Runs, m.labellings))
		if !math.IsNaN(r.Value) && lowerLimit(min(max(r.Value+shuffles/trials, 0), 1), trials) > m.Level {
			return true
		}
	}
	return false
}

// SmallestFold returns the smallest fold change that, like all larger ones, was
// found in 80% of common features or more. It is 0 if there is none.
func (m *Method) SmallestFold() float64 {
	smallest := 0.0
	for k := len(m.Changes) - 1; k >= 0 && m.Changes[k].CommonPower.Value >= reliablePower; k-- {
		smallest = m.Changes[k].Fold
	}
	return smallest
}

// Trust answers the question: does this method keep false hits as rare as it should? It says
// yes or no only if one table more or less with false hits would not change Liberal.
func (m *Method) Trust() Answer {
	counted, runs := m.falseHitsCounted(), m.NullHits.Runs
	next := fmt.Sprintf("Repeat the check with %d tables or more before you rely on the hits.", max(moreRuns*runs, defaultRuns))
	exhausted := 2*m.labellings <= runs // further runs would mostly repeat these
	if exhausted {
		next = "Confirm the hits that matter to you in new samples."
	}
	switch tooFew := 1-lowerLimit(1, float64(m.labellings)) > boundOnLevel*max(m.Level, Level); {
	case m.liberalWith(-1):
		next = "Do not report its hits: use the default test."
		if m.Name == diff.DefaultMethod {
			next = "Do not report its hits: look for a subject or a batch that the design lacks."
		}
		return answer(Bad, "No, it gives too many false hits here. %s %s", counted, next)
	case tooFew && exhausted:
		return answer(Unknown, "The check cannot tell, since the labels of so small a study can be shuffled in only %s. %s %s", phrase.Count(m.labellings, "way"), counted, next)
	case tooFew:
		return answer(Unknown, "The check is too short to tell. %s %s", counted, next)
	case m.liberalWith(+1):
		return answer(Poor, "Perhaps not: false hits were more common than they should be, though not clearly so. %s %s", counted, next)
	}
	return answer(Good, "Yes, as far as this check can tell. %s Report the hits, and expect up to %s of them to be false.", counted, percent(m.Level))
}

func (m *Method) falseHitsCounted() string {
	null := m.NullHits
	text := fmt.Sprintf("Of %s with shuffled labels, where every hit is false, %.0f gave a hit (%s). A sound test averages %s or less",
		phrase.Count(null.Runs, "table"), null.Value*float64(null.Runs), percent(null.Value), percent(m.Level))
	if null.Value > m.Level && null.Low <= m.Level {
		text += ", but can reach this by chance"
	}
	text += "."
	switch planted := fmt.Sprintf(" In %d more, with changes added on purpose,", m.FDR.Runs); {
	case m.FDR.Runs == 0:
		return text
	case m.Hits == 0:
		return text + planted + " it gave no hit, true or false."
	default:
		return text + planted + fmt.Sprintf(" it gave %s and %s.", phrase.Count(m.Hits-m.FalseHits, "true hit"), phrase.Count(m.FalseHits, "false one"))
	}
}

// Power answers the question: were there enough samples?
func (m *Method) Power() Answer {
	if len(m.Changes) == 0 {
		return answer(Unknown, "The check cannot tell, since it added no change.")
	}
	if m.Trust().Verdict == Bad {
		return answer(Unknown, "A test with so many false hits cannot tell. Ask again once they are rare.")
	}
	among, power := "features that at least half of the samples have", func(c Change) float64 { return c.CommonPower.Value }
	last := len(m.Changes) - 1
	if vague(m.Changes[last].CommonPower) {
		if vague(m.Changes[last].Power) {
			return answer(Unknown, "The check is too short to tell. Repeat it with %d tables or more.", max(moreRuns*m.NullHits.Runs, defaultRuns))
		}
		among, power = "features that a tenth of the samples have", func(c Change) float64 { return c.Power.Value }
	}
	reliable := last + 1
	for reliable > 0 && power(m.Changes[reliable-1]) >= reliablePower {
		reliable--
	}
	shown := m.Changes[min(reliable, last)]
	found := fmt.Sprintf("When changes were added on purpose to %s, the test found %s of the %g-fold ones", among, percent(power(shown)), shown.Fold)
	below := reliable - 1
	if reliable > last { // no change was found reliably, so the next most telling is a modest one
		below = slices.IndexFunc(m.Changes[:last], func(c Change) bool { return c.Fold >= modestFold })
	}
	if below >= 0 && !math.IsNaN(power(m.Changes[below])) {
		found += fmt.Sprintf(" and %s of the %g-fold ones", percent(power(m.Changes[below])), m.Changes[below].Fold)
	}
	if m.Along != "" {
		found += ", over the whole range of " + m.Along
	}
	switch {
	case reliable > last && power(shown) >= 0.5:
		return answer(Poor, "In part. %s. Do not read the lack of a hit as no change, least of all in features with few reads.", found)
	case reliable > last:
		return answer(Bad, "No, even large changes are mostly missed. %s. Do not read the lack of a hit as no change: that needs more independent samples.", found)
	case shown.Fold > modestFold:
		return answer(Poor, "Only for changes of %g-fold or more. %s. Do not read the lack of a hit as no change: smaller ones need more independent samples.", shown.Fold, found)
	}
	return answer(Good, "Yes, for changes of %g-fold or more. %s. You can take the lack of a hit in such features as a sign that any change is smaller.", shown.Fold, found)
}

// vague reports whether a rate rests on so few changes that its interval spans most of what is possible.
func vague(r Rate) bool { return math.IsNaN(r.Value) || r.High-r.Low > 2.0/3 }

func answer(verdict Verdict, format string, args ...any) Answer {
	return Answer{verdict, fmt.Sprintf(format, args...)}
}

func percent(share float64) string {
	if share < 0.1 {
		return fmt.Sprintf("%g%%", math.Round(1000*share)/10)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
