package check

import (
	"fmt"
	"math"
	"strings"
)

const (
	// reliablePower is the power that is conventionally asked of a study.
	reliablePower = 0.8
	// modestFold is a doubling, the change that most studies would like to see.
	modestFold = 2
	// Runs can never show that a rate is at most its level, only that it is not far above.
	// In 50 runs, a method that holds 5% stays within twice that 96 times in 100, and its interval within five times.
	nearLevel, boundOnLevel = 2, 5
)

// Answer is the reply to one question in plain words.
type Answer struct {
	Verdict Verdict
	Text    string // whole sentences, of which the first is the reply
}

// Verdict sorts answers, for a front end to mark them.
type Verdict string

// The verdicts.
const (
	Good    Verdict = "good"
	Unknown Verdict = "unknown" // the runs are too few to tell
	Poor    Verdict = "poor"
	Bad     Verdict = "bad"
)

// Liberal reports whether the method clearly gave more false hits than its Level allows.
func (m *Method) Liberal() bool {
	return m.NullHits.Low > m.Level || m.FDR.Low > m.Level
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

// Trust answers the question: can I trust this method's hits?
func (m *Method) Trust() Answer {
	worst, bound := m.NullHits.Value, m.NullHits.High
	measured := fmt.Sprintf("With the labels shuffled, %.0f of %d tables gave a hit (%s)", worst*float64(m.NullHits.Runs), m.NullHits.Runs, percent(worst))
	if !math.IsNaN(m.FDR.Value) {
		worst, bound = max(worst, m.FDR.Value), max(bound, m.FDR.High)
		measured += fmt.Sprintf("; with changes planted, %s of hits were false", percent(m.FDR.Value))
	}
	measured += ". The promise is at most " + percent(m.Level)
	cure := "More runs would settle it."
	if 2*m.labellings <= m.NullHits.Runs {
		cure = fmt.Sprintf("More runs would not help, since so small a study has few distinct shuffles (%d).", m.labellings)
	}
	switch {
	case m.Liberal():
		return answer(Bad, "No. %s, and chance does not explain the excess.", measured)
	case bound > boundOnLevel*m.Level && (worst <= nearLevel*m.Level || bound > 0.5):
		return answer(Unknown, "The runs are too few to tell. %s, but the true rate could be as high as %s. %s", measured, percent(bound), cure)
	case worst > nearLevel*m.Level:
		return answer(Poor, "Be careful. %s. That is well exceeded, though the runs are too few to rule out chance. %s", measured, cure)
	case worst > m.Level:
		return answer(Good, "Probably. %s, and the excess is within chance.", measured)
	}
	return answer(Good, "Yes. %s, and it was kept.", measured)
}

// Power answers the question: were there enough samples?
func (m *Method) Power() Answer {
	if len(m.Changes) == 0 {
		return answer(Unknown, "No change was planted.")
	}
	largest, smallest := m.Changes[len(m.Changes)-1], m.SmallestFold()
	switch {
	case m.Liberal():
		return answer(Unknown, "This method cannot tell, since its power is bought with false hits.")
	case m.realHits && smallest == 0:
		var found []string
		for _, change := range m.Changes {
			found = append(found, fmt.Sprintf("%s at %g-fold", percent(change.Power.Value), change.Fold))
		}
		return answer(Poor, "In part. There are hits, but a feature that is no hit may still differ greatly. Among those, which may be rarer "+
			"or more variable, the share of planted changes found was %s.", strings.Join(found, ", "))
	case largest.Power.Value < m.Level:
		return answer(Bad, "No. Even %g-fold changes were found %s of the time. The independent samples are too few, or vary too much, "+
			"for one feature to stand out among all that are tested, so the lack of a hit says nothing.", largest.Fold, percent(largest.Power.Value))
	case math.IsNaN(largest.CommonPower.Value):
		return answer(Unknown, "Too few features are common to tell. Among the rarer ones, %s of %g-fold changes were found.", percent(largest.Power.Value), largest.Fold)
	case smallest == 0:
		return answer(Bad, "No. Even %g-fold changes were found in only %s of common features, so the lack of a hit says little.",
			largest.Fold, percent(largest.CommonPower.Value))
	}
	found := fmt.Sprintf("Changes of %g-fold or more were found in at least %s of common features", smallest, percent(reliablePower))
	for k, change := range m.Changes[1:] {
		if below := m.Changes[k]; change.Fold == smallest && !math.IsNaN(below.CommonPower.Value) {
			found += fmt.Sprintf(", and %g-fold changes in %s", below.Fold, percent(below.CommonPower.Value))
		}
	}
	if smallest <= modestFold {
		return answer(Good, "Yes. %s.", found)
	}
	return answer(Poor, "For large changes. %s. A feature that is no hit may still differ by less.", found)
}

func answer(verdict Verdict, format string, args ...any) Answer {
	return Answer{verdict, fmt.Sprintf(format, args...)}
}

func percent(share float64) string {
	if share < 0.1 {
		return fmt.Sprintf("%g%%", math.Round(1000*share)/10)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
