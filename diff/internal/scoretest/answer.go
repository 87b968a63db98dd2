package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/study"
)

// verdict is a calibration with what follows from it.
type verdict struct {
	*Calibration
	*offsets
	amounts  amounts
	law      dist.StudentsT
	critical float64 // so many standard errors lie between an estimate and its interval's end
}

func (u *units) newVerdict(c *Calibration, depths []float64) *verdict {
	if c == nil {
		return nil
	}
	law := dist.StudentsT{DF: c.Priors[0].DF + u.df}
	return &verdict{c, u.newOffsets(c.Sizes), u.newAmounts(c.Sizes, depths), law, -law.Quantile(Level / 2)}
}

// tester is one worker's workspace for one question.
type tester struct {
	*Plan
	*scorer
	sizer        *sizer // nil in an overall test
	main, shares *verdict
}

func (t *tester) test(row study.Row, f *Finding) {
	if !t.load(row) {
		f.Everywhere = len(t.found) == len(t.samples)
		return
	}
	if f.Present, f.Reads = t.present, t.reads; t.sizer != nil {
		t.sizer.load(t.fit.Counts, t.found)
	}
	if t.shares != nil {
		t.judge(t.shares, f)
		f.ShareChange, f.ShareP = f.Change, f.P
	}
	if t.judge(t.main, f); t.Brief {
		return
	}
	if t.shares == nil {
		f.ShareChange, f.ShareP = f.Change, f.P
	}
	if t.sizer != nil && !t.prevalence {
		f.Dispersion = t.dispersion(f.Change / t.perUnit)
	}
}

// judge tests the loaded feature against one baseline, measures its change, and makes the two into one answer.
func (t *tester) judge(v *verdict, f *Finding) {
	t.weigh(v.offsets)
	var m measured
	if t.sizer != nil {
		m = t.sizer.measure(v.amounts)
	}
	statistic := 0.0 // a score that points against the fold change is no evidence for it
	for score := range t.by {
		if e := &t.by[score]; t.sizer == nil || e.u[0]*m.change > 0 {
			statistic = max(statistic, discounts[score]*e.squares/v.variance(t.units, score, e))
		}
	}
	if f.P = v.Tails[classOf(t.present)].p(statistic); t.sizer == nil {
		return
	}
	// The test's variance is steadied by other features, and no size is known better than that.
	deviation := math.Sqrt(max(v.variance(t.units, 0, &t.by[0])/(t.gain*t.gain), m.variance+v.Doubt/(t.gain*t.gain)))
	sign, change := math.Copysign(1, m.change), math.Abs(m.change)
	// Where the interval and the test disagree about zero, the near end moves to just the test's side of it.
	near, edge := change-v.critical*deviation, min(deviation, change)*(Level-f.P)
	if f.P < Level {
		near = max(near, edge)
	} else {
		near = min(near, edge)
	}
	if least := t.MinLog / t.overRange; least > 0 {
		if f.P = max(f.P, min(2*v.law.Survival((change-least)/deviation), 1)); f.P >= Level {
			near = min(near, least)
		}
	}
	scale := sign * t.perUnit
	f.Change, f.Error, f.Presence = scale*change, t.perUnit*deviation, t.perUnit*m.presence
	if f.Low, f.High = scale*near, scale*(change+v.critical*deviation); sign < 0 {
		f.Low, f.High = f.High, f.Low
	}
}
