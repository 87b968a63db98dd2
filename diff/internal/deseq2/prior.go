package deseq2

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/special"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// prior is what all features together say about each one's dispersion.
type prior struct {
	trend        func(mean float64) float64
	local        bool
	variance     float64 // of the log dispersion about the trend
	outlierRatio float64 // to the trend, above which an estimate is not shrunk
}

const (
	// Estimates below informative are at the minimum, and say nothing of the trend.
	informative = 100 * minDispersion
	// minPriorVariance keeps shrinkage from being total, as in the paper.
	minPriorVariance = 0.25
	// madToSD scales a median absolute deviation to a normal standard deviation.
	madToSD = 1.4826
)

func fitPrior(features []Feature, degreesOfFreedom int) (prior, error) {
	means, dispersions := make([]float64, 0, len(features)), make([]float64, 0, len(features))
	for _, feature := range features {
		if feature.OwnDispersion > informative {
			means, dispersions = append(means, feature.Mean), append(dispersions, feature.OwnDispersion)
		}
	}
	if len(means) == 0 {
		return prior{}, errors.New("no feature varies more than Poisson counts do, so there is no dispersion trend to fit: " +
			"check that the samples are biological replicates, or use the default method")
	}
	var p prior
	if p.trend = parametricTrend(means, dispersions); p.trend == nil {
		p.trend, p.local = localTrend(means, dispersions), true
	}

	residuals := dispersions
	for k, mean := range means {
		residuals[k] /= p.trend(mean)
	}
	vec.Log(residuals, residuals)
	if degreesOfFreedom <= 3 {
		p.variance = matchPriorVariance(residuals, degreesOfFreedom)
	}
	centre := vec.Median(residuals)
	for k, residual := range residuals {
		residuals[k] = math.Abs(residual - centre)
	}
	spread := madToSD * vec.Median(residuals)
	if degreesOfFreedom > 3 {
		p.variance = spread*spread - special.Trigamma(float64(degreesOfFreedom)/2)
	}
	p.variance = max(p.variance, minPriorVariance)
	p.outlierRatio = math.Exp(2 * spread)
	return p, nil
}

// matchPriorVariance serves for up to three degrees of freedom, where log
// dispersions are too skewed for their spread to tell the prior's. As in the paper,
// it picks the variance for which log(chi²/df) plus a normal is closest to the
// residuals' histogram in Kullback-Leibler divergence. DESeq2 simulates that
// distribution; here it is integrated.
func matchPriorVariance(residuals []float64, degreesOfFreedom int) float64 {
	const (
		reach, binWidth = 10.0, 0.5
		bins            = int(2 * reach / binWidth)
		maxVariance     = 8
		varianceStep    = 0.008
		nodesPerBin     = 2 // the trapezoid rule is exact to 1e-8 for steps of half a normal's deviation
		nodeStep        = binWidth / nodesPerBin
		nodeReach       = int(4 * reach / nodeStep)
	)
	var observed, expected [bins]float64
	for _, residual := range residuals {
		if math.Abs(residual) < reach {
			observed[min(int((residual+reach)/binWidth), bins-1)]++
		}
	}
	if floats.Sum(observed[:]) == 0 {
		return minPriorVariance
	}
	floats.Scale(1/floats.Sum(observed[:]), observed[:])

	// below[k] is the chance that log(chi²/df) is under (k - nodeReach)·nodeStep.
	df := float64(degreesOfFreedom)
	var below [2*nodeReach + 1]float64
	for k := range below {
		below[k] = dist.ChiSquared{DF: df}.CDF(df * math.Exp(float64(k-nodeReach)*nodeStep))
	}
	normal := make([]float64, nodeReach+1)
	best, least := minPriorVariance, math.Inf(1)
	for variance := minPriorVariance; variance <= maxVariance; variance += varianceStep {
		for k := range normal {
			shift := float64(k-nodeReach/2) * nodeStep
			normal[k] = -shift * shift / (2 * variance)
		}
		vec.Exp(normal, normal)
		edge := func(bin int) float64 { return vec.Dot(normal, below[nodeReach/4+bin*nodesPerBin:]) }
		for bin := range expected {
			expected[bin] = max(edge(bin+1)-edge(bin), 0)
		}
		floats.Scale(1/floats.Sum(expected[:]), expected[:])
		if d := divergence(observed[:], expected[:]); d < least {
			best, least = variance, d
		}
	}
	return best
}

// divergence is Kullback and Leibler's, with the smallest observed share added to
// every bin so that a stray residual cannot decide it.
func divergence(observed, expected []float64) float64 {
	const resolution = 1e-4 // of a histogram of DESeq2's 10,000 simulated values
	small := resolution
	for _, share := range observed {
		if share > 0 {
			small = min(small, share)
		}
	}
	sum := 0.0
	for bin, share := range observed {
		sum += share * math.Log((share+small)/(expected[bin]+small))
	}
	return sum
}
