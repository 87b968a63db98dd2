package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/special"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Curve is a piecewise linear function that is constant beyond its ends.
type Curve struct {
	X, Y []float64 // X ascends strictly
}

func (c Curve) at(x float64) float64 {
	i, _ := slices.BinarySearch(c.X, x)
	if i == 0 || i == len(c.X) {
		return c.Y[max(i-1, 0)]
	}
	return c.Y[i-1] + (c.Y[i]-c.Y[i-1])*(x-c.X[i-1])/(c.X[i]-c.X[i-1])
}

const (
	trendKnots = 16
	// A local line through 40 points adds about a tenth to the variance about it.
	minTrendWindow = 40
	trendSpan      = 0.4
)

// fitTrend smooths y on x by local lines with tricube weights (Cleveland 1979).
// With too few points for a slope it is their mean.
func fitTrend(x, y []float64) (c Curve) {
	if len(x) < minTrendWindow/2 {
		return Curve{[]float64{0}, []float64{stat.Mean(y, nil)}}
	}
	sorted := slices.Sorted(slices.Values(x))
	window := min(max(int(trendSpan*float64(len(x))), minTrendWindow), len(x))
	weights := make([]float64, len(x))
	left := 0
	for k := range trendKnots {
		knot := sorted[(2*k+1)*len(x)/(2*trendKnots)]
		if k == 0 || k == trendKnots-1 {
			knot = sorted[k/(trendKnots-1)*(len(x)-1)]
		}
		if len(c.X) > 0 && knot == c.X[len(c.X)-1] {
			continue
		}
		for left+window < len(x) && sorted[left+window]-knot < knot-sorted[left] {
			left++
		}
		reach := 1.01*max(knot-sorted[left], sorted[left+window-1]-knot) + 1e-9
		for i, v := range x {
			d := min(math.Abs(v-knot)/reach, 1)
			w := 1 - d*d*d
			weights[i] = w * w * w
		}
		c.X, c.Y = append(c.X, knot), append(c.Y, localLine(x, y, weights, knot))
	}
	return c
}

// localLine evaluates the weighted least-squares line at a point, which it
// moves to within two standard deviations of the data, so as not to extrapolate.
func localLine(x, y, weights []float64, at float64) float64 {
	xMean, yMean := stat.Mean(x, weights), stat.Mean(y, weights)
	var total, xx, xy float64
	for i, w := range weights {
		total += w
		xx += w * (x[i] - xMean) * (x[i] - xMean)
		xy += w * (x[i] - xMean) * (y[i] - yMean)
	}
	if xx < 1e-12*total {
		return yMean
	}
	reach := 2 * math.Sqrt(xx/total)
	return yMean + xy/xx*min(max(at-xMean, -reach), reach)
}

// scatter is the variance of y about a curve.
func (c Curve) scatter(x, y []float64) (variance float64) {
	for i, v := range y {
		d := v - c.at(x[i])
		variance += d * d
	}
	return variance / float64(max(len(y)-1, 1))
}

// VariancePrior is a scaled inverse chi-squared prior whose scale follows abundance (Smyth 2004).
type VariancePrior struct {
	LogScale Curve
	DF       float64
}

// A prior estimated from other features is itself uncertain, and the estimate of
// its degrees of freedom is unstable once it is large. These bounds keep it modest.
const (
	minPriorDF        = 1
	maxPriorDF        = 50
	priorDFPerFeature = 0.25
)

// fitVariancePrior matches the moments of log variances, each on df degrees of freedom.
func fitVariancePrior(abundance, variances []float64, df float64) VariancePrior {
	logs := make([]float64, len(variances))
	for i, v := range variances {
		logs[i] = math.Log(v) - logChiSquaredBias(df)
	}
	p := VariancePrior{LogScale: fitTrend(abundance, logs)}
	p.DF = 2 * special.TrigammaInverse(max(p.LogScale.scatter(abundance, logs)-special.Trigamma(df/2), 0))
	p.DF = max(min(p.DF, maxPriorDF, priorDFPerFeature*float64(len(logs))), minPriorDF)
	for k := range p.LogScale.Y {
		p.LogScale.Y[k] += logChiSquaredBias(p.DF)
	}
	return p
}

// logChiSquaredBias is the mean of log(χ²/df).
func logChiSquaredBias(df float64) float64 { return special.Digamma(df/2) - math.Log(df/2) }

func (p VariancePrior) scale(abundance float64) float64 { return math.Exp(p.LogScale.at(abundance)) }

// DispersionPrior is a normal prior on log phi whose mean follows abundance.
type DispersionPrior struct {
	Trend    Curve
	Variance float64
}

// minDispersionVariance is the floor of Love, Huber and Anders (2014): features
// are never taken to agree with the trend better than within a factor of 1.6.
const minDispersionVariance = 0.25

// fitDispersionPrior takes from the scatter of log phi about its trend what the estimates' own errors explain.
func fitDispersionPrior(abundance, logPhi, information []float64) DispersionPrior {
	trend := fitTrend(abundance, logPhi)
	errors := make([]float64, len(information))
	for i, v := range information {
		errors[i] = 1 / (v + 1/vagueDispersion.variance)
	}
	return DispersionPrior{trend, max(trend.scatter(abundance, logPhi)-vec.Median(errors), minDispersionVariance)}
}

func (p DispersionPrior) at(abundance float64) normalPrior {
	return normalPrior{p.Trend.at(abundance), p.Variance}
}
