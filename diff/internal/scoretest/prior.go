package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/special"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Prior is a scaled inverse chi-squared prior on a feature's variance, whose scale follows abundance (Smyth 2004).
type Prior struct {
	Trend, HintTrend  smooth.Curve // of the log variances, and of the hints, in abundance
	HintSlope, Offset float64
	DF                float64
}

// A prior that is estimated from other features is itself uncertain, and the estimate of
// its degrees of freedom is unstable once it is large. These bounds keep it modest.
const (
	maxPriorDF        = 50
	priorDFPerFeature = 0.25
)

// tieFloor, as a share of the variance of counting, is far below any real residual. Small counts
// can tie exactly, and the logarithm of that zero would decide the prior.
const tieFloor = 0.01

// fitPrior matches the moments of the log residual variances. It regresses them
// on the hints too, and so learns how much those are worth. The degrees of freedom are learnt from
// the common features, which come first, so that they do not depend on how a table was filtered.
func (u *units) fitPrior(all []evidence, common int) (p Prior) {
	levels, logs, bias := make([]float64, len(all)), make([]float64, len(all)), logChiSquaredBias(u.df)
	var hinted, hints []float64
	for i := range all {
		e := &all[i]
		levels[i], logs[i] = e.level, vec.LogOf(max(u.residual(e).at(e.squares), tieFloor*e.counting))-bias
		if !math.IsNaN(e.hint.spread) {
			hinted, hints = append(hinted, e.hint.level), append(hints, e.hint.spread)
		}
	}
	p.Trend = smooth.Lines(levels, logs)
	if len(hints) >= minCommon {
		p.HintTrend = smooth.Lines(hinted, hints)
		var products, squares float64
		for i := range all {
			surplus := p.surplus(&all[i])
			products, squares = products+surplus*(logs[i]-p.Trend.At(levels[i])), squares+surplus*surplus
		}
		if products > 0 {
			p.HintSlope = products / squares
		}
	}
	scatter := 0.0
	for i, v := range logs[:common] {
		d := v - p.logScale(&all[i])
		scatter += d * d / float64(max(common-1, 1))
	}
	p.DF = min(2*special.TrigammaInverse(max(scatter-special.Trigamma(u.df/2), 0)), maxPriorDF, priorDFPerFeature*float64(common))
	p.Offset = logChiSquaredBias(p.DF)
	return p
}

// surplus is how far a feature's hint lies above those of similar abundance.
func (p *Prior) surplus(e *evidence) float64 {
	if p.HintTrend.X == nil || math.IsNaN(e.hint.spread) {
		return 0
	}
	return e.hint.spread - p.HintTrend.At(e.hint.level)
}

func (p *Prior) logScale(e *evidence) float64 {
	return p.Trend.At(e.level) + p.HintSlope*p.surplus(e) + p.Offset
}

// logChiSquaredBias is the mean of log(χ²/df).
func logChiSquaredBias(df float64) float64 { return special.Digamma(df/2) - vec.LogOf(df/2) }

// moderated is a variance of U under any labels, which falls in a line with the mean of U².
type moderated struct{ whole, slope, least float64 }

func (m moderated) at(squares float64) float64 {
	if v := m.whole - m.slope*squares; v > m.least {
		return v
	}
	return m.least
}

// residual is the variance of U that the residuals show. A side whose subjects gave one sample
// each can be all zeros by chance, and fail to show the scatter that the other's visits do.
func (u *units) residual(e *evidence) moderated {
	k := float64(len(u.x))
	m := moderated{e.total * (u.df + k) / u.df, k / u.df, e.scatter}
	if u.within { // every subject is on both sides
		m.least = 0
	}
	return m
}

// line draws the residual variance towards the prior's scale, which is at least what counting, or the scatter of
// each subject's samples, would give alone. Bounded scores of a feature that is on or off agree too well to show that.
func (p *Prior) line(u *units, e *evidence) moderated {
	own, r := u.df/(p.DF+u.df), u.residual(e)
	lent := (1 - own) * max(vec.ExpOf(p.logScale(e)), e.counting, e.scatter)
	return moderated{lent + own*r.whole, own * r.slope, lent + own*r.least}
}
