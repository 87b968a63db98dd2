package scoretest

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// typical is the baseline of the typical common feature, and the case for it.
type typical struct {
	sizes     []float64
	shift     float64 // the size of its log fold change in share, over a number's whole range
	deviation float64 // a typical feature's standard error, on that scale
	variance  float64 // of U, from the error of the centre
	// Of the common features, some agree with it, some clearly differ, and the rest are unclear.
	features, agreeing, unclear int
}

const (
	// A feature agrees if its interval holds the centre, or if it lies within this many
	// times of it: in a precise study, few features are exactly unchanged.
	agreeingFold = 1.25
	// A feature clearly differs at a hundredth of Level, which chance gives to no feature in most tables.
	// In a small study few changes reach that, so it also does at Level if it lies fourfold away.
	clearLevel, clearFold = Level / 100, 4
	// A shift is small below this many standard errors of a typical feature. Even if it is
	// wrong, three in four such features still have an interval that holds zero.
	smallShift = 1.25
	// So is one under this many times, as between most RNA-seq libraries, where either baseline tells the same story of any large change.
	smallFold = 1.4
	// Real changes leave about one feature unclear for every four that are clear.
	unclearPerClear = 0.25
	// Wide errors pass for agreement, so a shift of over tenfold needs features measured to within twofold.
	manyFold = 10
)

// earned reports whether most features demonstrably move together. For a large
// shift they must also agree or clearly differ, and not merely spread about it.
func (t typical) earned() bool {
	apart := t.features - t.agreeing - t.unclear
	switch {
	case float64(2*t.agreeing-t.features) <= math.Sqrt(float64(t.features)): // a majority by one standard error of a coin's
		return false
	case t.shift < max(smallShift*t.deviation, math.Log(smallFold)):
		return true
	case t.shift > math.Log(manyFold) && t.deviation > math.Ln2:
		return false
	}
	chance := Level * float64(t.features) // a Poisson count, which is allowed two standard errors
	return float64(t.unclear) <= chance+2*math.Sqrt(chance)+unclearPerClear*float64(apart)
}

// centreRounds: a score measures a large change too small, so the centre is sought again from where it was found.
const centreRounds = 2

// typicalBaseline starts from sizes that follow the average feature, and moves them along
// the tested columns to where most features lie.
func (u *units) typicalBaseline(ctx context.Context, common []study.Row, depths []float64, threads int) (t typical, err error) {
	if t.sizes, err = u.typicalSizes(ctx, common, depths, threads); err != nil {
		return t, err
	}
	var m measurements
	var prior Prior
	centre := make([]float64, len(u.x))
	for range centreRounds {
		all, err := u.evidenceOf(ctx, common, t.sizes, nil, threads)
		if err != nil {
			return t, err
		}
		prior, _ = u.fitPriors(all)
		m = u.measure(all, prior)
		m.findCentre(centre, farSteps)
		for c, axis := range u.tested {
			for j, x := range axis {
				t.sizes[j] *= math.Exp(centre[c] / u.gain * x)
			}
		}
	}
	toFold := u.overRange / u.gain
	t.features, t.shift, t.deviation = len(common), math.Abs(u.shift(t.sizes, depths)), math.Sqrt(m.typical)*toFold
	t.variance = math.Pi / 2 * m.typical / float64(len(common)) // that of a median
	law := dist.F{DF1: float64(len(u.x)), DF2: prior.DF + u.df}
	for i, variance := range m.variances {
		squares := m.squares(i, centre)
		if p := law.Survival(squares / variance); p > Level || math.Sqrt(squares)*toFold < math.Log(agreeingFold) {
			t.agreeing++
		} else if p > clearLevel && math.Sqrt(squares)*toFold < math.Log(clearFold) {
			t.unclear++
		}
	}
	return t, nil
}

// shift is the log fold change of sizes over depths, over a number's whole range.
func (q *question) shift(sizes, depths []float64) float64 {
	ratios, along := make([]float64, len(sizes)), make([]float64, len(q.tested))
	vec.Log(ratios, floats.DivTo(ratios, sizes, depths))
	for c, axis := range q.tested {
		along[c] = vec.Dot(axis, ratios)
	}
	return size(along) * q.overRange
}
