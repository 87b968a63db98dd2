package diff

import (
	"cmp"
	"math"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// The prior is a mixture of normal laws about zero, each twice as wide as the last
	// (Stephens 2017). These span a thousandfold range, and a point mass.
	priorWidths = 12
	// By then a round of EM moves no estimate by a hundredth of its standard error.
	priorRounds = 40
	// Of more features, this many evenly spaced by size fix the prior's weights to about 1%.
	priorFeatures = 4000
	usualFDR      = 0.05
	// normal975 is the half-width of a 95% normal interval.
	normal975 = 1.959963984540054
)

// measurement is a fold change with the variance of its error.
type measurement struct{ value, variance float64 }

// measured takes the error that the p-value implies, unless the interval's end that is nearer to zero shows less.
// A feature that one group lacks has a wide interval, and yet leaves no doubt that it changes.
func (e *Estimate) measured() (m measurement, ok bool) {
	near := e.CILow
	if e.Log2FoldChange < 0 {
		near = e.CIHigh
	}
	deviation := math.Abs(e.Log2FoldChange / e.Statistic)
	if fromInterval := math.Abs(e.Log2FoldChange-near) / normal975; fromInterval < deviation || math.IsNaN(deviation) { // as it is for no change at all
		deviation = fromInterval
	}
	m = measurement{e.Log2FoldChange, deviation * deviation}
	return m, m.variance > 0 && m.variance < math.Inf(1)
}

// shrink sets each Shrunken to the posterior mean of the fold change. A hit keeps at least the near end of its interval.
func shrink(estimates []Estimate, threads int) {
	values, variances := make([]float64, 0, len(estimates)), make([]float64, 0, len(estimates))
	for i := range estimates {
		if m, ok := estimates[i].measured(); ok {
			values, variances = append(values, m.value), append(variances, m.variance)
		}
	}
	shared := fitPrior(values, variances)
	parallel.Each(len(estimates), threads, func() func(int) {
		prior := *shared
		return func(i int) {
			e := &estimates[i]
			if m, ok := e.measured(); !ok {
				e.Shrunken = 0 * e.Log2FoldChange // NaN stays; a change with no evidence is none
			} else if e.Shrunken = prior.mean(m); e.Q < usualFDR && !math.IsNaN(e.CILow) {
				e.Shrunken = min(max(e.Shrunken, e.CILow), e.CIHigh)
			}
		}
	})
}

type effectPrior struct{ variances, weights, scratch [priorWidths]float64 }

// fitPrior finds the mixture's weights by maximum likelihood.
func fitPrior(values, variances []float64) *effectPrior {
	p := new(effectPrior)
	if len(values) == 0 {
		return p
	}
	all := index.BySize(values, func(a, b int) int { return cmp.Compare(variances[a], variances[b]) })
	widest := values[all[len(all)-1]]
	for k := range p.weights {
		p.weights[k] = 1. / priorWidths
		if k > 0 {
			p.variances[k] = math.Ldexp(widest*widest, 2*(k-priorWidths+1))
		}
	}
	n := min(len(all), priorFeatures)
	densities := vec.NewColumns(n, priorWidths, func(int, int) float64 { return 0 })
	for i := range n {
		at := all[(2*i+1)*len(all)/(2*n)]
		for k, density := range p.densities(measurement{values[at], variances[at]}) {
			densities.Column(k)[i] = density
		}
	}
	marginal, shares := make([]float64, vec.Padded(n)), make([]float64, vec.Padded(priorWidths))
	for range priorRounds {
		densities.Combine(marginal, p.weights[:])
		for i, density := range marginal[:n] {
			marginal[i] = 1 / density
		}
		densities.Project(shares, marginal)
		for k := range p.weights { // one imagined feature, spread over all widths, keeps each weight above zero
			p.weights[k] = (p.weights[k]*shares[k] + 1./priorWidths) / float64(n+1)
		}
	}
	return p
}

// densities returns the likelihood of m under each width, less a common factor.
func (p *effectPrior) densities(m measurement) []float64 {
	d := p.scratch[:]
	for k, v := range p.variances {
		d[k] = -m.value * m.value / (2 * (v + m.variance))
	}
	vec.Exp(d, d)
	for k, v := range p.variances {
		d[k] *= math.Sqrt(m.variance / (v + m.variance))
	}
	return d
}

func (p *effectPrior) mean(m measurement) float64 {
	var total, kept float64
	for k, density := range p.densities(m) {
		total += p.weights[k] * density
		kept += p.weights[k] * density * p.variances[k] / (p.variances[k] + m.variance)
	}
	return m.value * kept / total
}
