package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/special"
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

// fitPriors matches the moments of the abundance score's log residual variances. The second prior also
// regresses them on the hints, and so learns how much the other groups have to lend.
func (u *units) fitPriors(all []evidence) (own, lent Prior) {
	abundance, logs, bias := make([]float64, len(all)), make([]float64, len(all)), logChiSquaredBias(u.df)
	var hinted, hints []float64
	for i := range all {
		e, p := &all[i], &all[i].by[abundanceScore]
		abundance[i], logs[i] = e.level, math.Log(max(u.residual(p, p.squares), tieFloor*e.counting))-bias
		if !math.IsNaN(e.hint.spread) {
			hinted, hints = append(hinted, e.hint.level), append(hints, e.hint.spread)
		}
	}
	own.Trend = smooth.Lines(abundance, logs)
	lent = own
	if len(hints) >= minCommon {
		lent.HintTrend = smooth.Lines(hinted, hints)
		var products, squares float64
		for i := range all {
			surplus := lent.surplus(&all[i])
			products, squares = products+surplus*(logs[i]-own.Trend.At(abundance[i])), squares+surplus*surplus
		}
		if products > 0 {
			lent.HintSlope = products / squares
		}
	}
	for _, p := range []*Prior{&own, &lent} {
		scatter := 0.0
		for i, v := range logs {
			d := v - p.logScale(&all[i])
			scatter += d * d / float64(max(len(logs)-1, 1))
		}
		p.DF = min(2*special.TrigammaInverse(max(scatter-special.Trigamma(u.df/2), 0)), maxPriorDF, priorDFPerFeature*float64(len(logs)))
		p.Offset = logChiSquaredBias(p.DF)
	}
	return own, lent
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
func logChiSquaredBias(df float64) float64 { return special.Digamma(df/2) - math.Log(df/2) }

// scales returns each score's prior variance, which is at least that of counting. The presence score
// is nearly binary, so residuals that vanish say nothing of its variance, and that over rearrangements stands in.
func (p *Prior) scales(e *evidence) [scores]float64 {
	scale := max(math.Exp(p.logScale(e)), e.counting)
	return [scores]float64{scale, max(scale, e.by[presenceScore].variance)}
}

// moderate draws a residual variance on df degrees of freedom towards the scale.
func (p *Prior) moderate(scale, residual, df float64) float64 {
	return (p.DF*scale + df*residual) / (p.DF + df)
}
