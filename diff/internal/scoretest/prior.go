package scoretest

import (
	"math"

	"github.com/wastenot-bio/wastenot/internal/smooth"
	"github.com/wastenot-bio/wastenot/internal/special"
)

// Prior is a scaled inverse chi-squared prior on a feature's variance, whose scale follows abundance (Smyth 2004).
type Prior struct {
	LogScale smooth.Curve
	DF       float64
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

// fitPrior matches the moments of the abundance score's log residual variances.
func (u *units) fitPrior(all []evidence) Prior {
	abundance, logs, bias := make([]float64, len(all)), make([]float64, len(all)), logChiSquaredBias(u.df)
	for i := range all {
		e, p := &all[i], &all[i].by[abundanceScore]
		abundance[i], logs[i] = e.abundance, math.Log(max(u.residual(p.variance, p.squares), tieFloor*e.counting))-bias
	}
	p := Prior{LogScale: smooth.Lines(abundance, logs)}
	scatter := 0.0
	for i, v := range logs {
		d := v - p.LogScale.At(abundance[i])
		scatter += d * d / float64(max(len(logs)-1, 1))
	}
	p.DF = 2 * special.TrigammaInverse(max(scatter-special.Trigamma(u.df/2), 0))
	p.DF = min(p.DF, maxPriorDF, priorDFPerFeature*float64(len(logs)))
	for k := range p.LogScale.Y {
		p.LogScale.Y[k] += logChiSquaredBias(p.DF)
	}
	return p
}

// logChiSquaredBias is the mean of log(χ²/df).
func logChiSquaredBias(df float64) float64 { return special.Digamma(df/2) - math.Log(df/2) }

// scale is at least the variance of counting.
func (p Prior) scale(e *evidence) float64 {
	return max(math.Exp(p.LogScale.At(e.abundance)), e.counting)
}

// moderate draws a residual variance on df degrees of freedom towards the scale.
func (p Prior) moderate(scale, residual, df float64) float64 {
	return (p.DF*scale + df*residual) / (p.DF + df)
}
