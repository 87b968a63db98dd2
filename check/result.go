package check

import (
	"cmp"
	"math"

	"github.com/wastenot-bio/wastenot/note"
)

// reliablePower is the power that is conventionally asked of a study.
const reliablePower = 0.8

// Result is how each method did.
type Result struct {
	Comparison string // the one that was scored
	Methods    []Method
	Notes      []note.Note
}

// Method is how one method did.
type Method struct {
	Name     string
	RunAs    Use
	NullHits Rate     // the share of runs without a change that gave any hit
	FDR      Rate     // the mean share of hits that were false, over all runs with changes
	Changes  []Change // by rising fold change
	Notes    []note.Note
}

// Change is how a method did in the runs with one fold change.
type Change struct {
	Fold        float64
	FDR         Rate
	Power       Rate // the share of changed features that were found
	CommonPower Rate // the same for features present in at least half of the samples
}

// Liberal reports whether the method clearly gave more false hits than Level allows.
func (m *Method) Liberal() bool {
	return m.NullHits.Low > Level || m.FDR.Low > Level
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

// summarise turns a method's outcomes into rates. Runs in which it failed are left out.
func summarise(use Use, outcomes []outcome, folds []float64) (Method, error) {
	var null, planted []outcome
	byFold := map[float64][]outcome{}
	var failure error
	for _, o := range outcomes {
		switch {
		case o.err != nil:
			failure = cmp.Or(failure, o.err)
		case o.fold == 1:
			null = append(null, o)
		default:
			planted = append(planted, o)
			byFold[o.fold] = append(byFold[o.fold], o)
		}
	}
	if len(null) == 0 {
		return Method{}, failure
	}
	method := Method{Name: use.Method, RunAs: use, NullHits: falseDiscoveryRate(null), FDR: falseDiscoveryRate(planted)}
	for _, fold := range folds {
		method.Changes = append(method.Changes, Change{
			Fold:        fold,
			FDR:         falseDiscoveryRate(byFold[fold]),
			Power:       power(byFold[fold], func(o outcome) tally { return o.all }),
			CommonPower: power(byFold[fold], func(o outcome) tally { return o.common }),
		})
	}
	if caveat := use.Note(); caveat != "" {
		method.Notes = append(method.Notes, note.Remarkf("%s", caveat))
	}
	if failure != nil {
		method.Notes = append(method.Notes, note.Remarkf("%s failed in %d of %d runs, which are not counted: %v.",
			use.Method, len(outcomes)-len(null)-len(planted), len(outcomes), failure))
	}
	return method, nil
}

// falseDiscoveryRate is the mean share of a run's hits that are false. Where nothing
// was planted that is the share of runs with a hit.
func falseDiscoveryRate(outcomes []outcome) Rate {
	shares := make([]tally, len(outcomes))
	labellings := map[uint64]bool{}
	for k, o := range outcomes {
		shares[k] = tally{o.falseHits / math.Max(o.falseHits+o.all.found, 1), 1}
		labellings[o.labelling] = true
	}
	// A small study has few labellings, and repeating one brings no new evidence.
	return estimate(shares, float64(len(labellings)))
}

func power(outcomes []outcome, of func(outcome) tally) Rate {
	tallies := make([]tally, len(outcomes))
	planted := 0.0
	for k, o := range outcomes {
		tallies[k] = of(o)
		planted += tallies[k].of
	}
	return estimate(tallies, planted)
}
