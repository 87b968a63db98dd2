package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/dist"
)

// judge holds what all features of one question share.
type judge struct {
	*Plan
	*units
	depths, lenderDepths []float64
	likes                *likes     // may be nil
	sizing               *sizing    // nil in an overall test, which has no fold change
	baselines            []baseline // the plain shares first, if they are tested too
}

// baseline is a calibration with what follows from it.
type baseline struct {
	*Calibration
	*offsets
	amounts  amounts
	law      dist.StudentsT
	critical float64 // so many standard errors lie between an estimate and its interval's end
}

func (c *Comparison) newJudge(p *Plan, u *units) *judge {
	j := &judge{Plan: p, units: u, depths: c.Depths, lenderDepths: c.LenderDepths}
	for _, b := range []*Calibration{c.Shares, c.Main} {
		if b != nil {
			j.baselines = append(j.baselines, baseline{Calibration: b, offsets: u.newOffsets(b.Sizes, c.Depths), amounts: u.newAmounts(b.Sizes, c.Depths)})
		}
	}
	if j.likes = u.findLikes(c.Depths, c.Main.Sizes); len(u.x) == 1 {
		j.sizing = u.newSizing(c.Depths)
	}
	return j
}

// ready comes between calibrating and concluding.
func (j *judge) ready() {
	for k := range j.baselines {
		b := &j.baselines[k]
		b.law = dist.StudentsT{DF: b.Priors[0].DF + j.df}
		b.critical = -b.law.Quantile(Level / 2)
	}
}

func (j *judge) conclude(o *observation) Finding {
	f := untested
	f.Present, f.Reads, f.Dispersion = o.by[0][0].present, o.by[0][0].reads, o.dispersion
	for k := range j.baselines {
		if j.answer(&j.baselines[k], o.by[k], o.sizes[k], &f); k == 0 && !j.Brief {
			f.ShareChange, f.ShareP = f.Change, f.P
		}
	}
	return f
}

// answer makes the test and the size against one baseline into one answer.
func (j *judge) answer(b *baseline, by []evidence, m measured, f *Finding) {
	overall := len(j.x) > 1
	var variances [scores]float64
	statistic := 0.0 // a score that points against the fold change is no evidence for it
	for score := range by {
		e := &by[score]
		if variances[score] = b.variance(j.units, score, e); overall || e.u[0]*m.change > 0 {
			statistic = max(statistic, discounts[score]*e.squares/variances[score])
		}
	}
	if f.P = b.Tails[classOf(f.Present)].p(statistic); overall {
		return
	}
	// The test's variance is steadied by other features, and no size is known better than that.
	deviation := math.Sqrt(max(variances[0]/(j.gain*j.gain), m.variance+b.Doubt/(j.gain*j.gain)))
	sign, change := math.Copysign(1, m.change), math.Abs(m.change)
	// Where the interval and the test disagree about zero, the near end moves to just the test's side of it.
	near, edge := change-b.critical*deviation, min(deviation, change)*(Level-f.P)
	if f.P < Level {
		near = max(near, edge)
	} else {
		near = min(near, edge)
	}
	if least := j.MinLog / j.overRange; least > 0 {
		if f.P = max(f.P, min(2*b.law.Survival((change-least)/deviation), 1)); f.P >= Level {
			near = min(near, least)
		}
	}
	scale := sign * j.perUnit
	f.Change, f.Error, f.Presence = scale*change, j.perUnit*deviation, j.perUnit*m.presence
	if f.Low, f.High = scale*near, scale*(change+b.critical*deviation); sign < 0 {
		f.Low, f.High = f.High, f.Low
	}
}
