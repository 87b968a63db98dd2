package model

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/smooth"
)

// The local trend is a gamma regression with log link, quadratic in the log mean,
// with tricube weights over the nearest 70% of features (Loader 1999, "Local
// Regression and Likelihood"; these are the defaults that DESeq uses).
const (
	localSpan    = 0.7
	localKnots   = 64  // where it is evaluated; it is linear between them
	localBins    = 256 // features are averaged in bins first, which the gamma likelihood allows
	localMinBins = 10  // three coefficients need several points each
)

// bin stands for the features with nearly the same mean.
type bin struct{ features, logMean, value float64 }

// localTrend regresses the squared coefficient of variation and then takes away
// the shot noise. It returns nil if the means take too few values.
func localTrend(means, dispersions []float64, shotNoise float64) *Trend {
	low, high := math.Log(slices.Min(means)), math.Log(slices.Max(means))
	if !(high > low) {
		return nil
	}
	bins := make([]bin, localBins)
	for i, mean := range means {
		x := math.Log(mean)
		b := &bins[min(int((x-low)/(high-low)*localBins), localBins-1)]
		b.features++
		b.logMean += (x - b.logMean) / b.features
		b.value += (max(dispersions[i]+shotNoise/mean, MinDispersion) - b.value) / b.features
	}
	bins = slices.DeleteFunc(bins, func(b bin) bool { return b.features == 0 })
	if len(bins) < localMinBins {
		return nil
	}
	knots := floats.Span(make([]float64, localKnots), low, high)
	fitted := make([]float64, localKnots)
	for k, x := range knots {
		value := localValue(nearestBins(bins, x, localSpan*float64(len(means))), x)
		fitted[k] = max(value-shotNoise*math.Exp(-x), MinDispersion)
	}
	return &Trend{Kind: Local, local: smooth.Curve{X: knots, Y: fitted}}
}

// nearestBins reorders bins by distance from x and returns those that hold the given number of features.
func nearestBins(bins []bin, x, features float64) []bin {
	slices.SortStableFunc(bins, func(a, b bin) int { return cmp.Compare(math.Abs(a.logMean-x), math.Abs(b.logMean-x)) })
	n := 0
	for ; n < len(bins) && (features > 0 || n < localMinBins); n++ {
		features -= bins[n].features
	}
	return bins[:n]
}

// localValue is the regression's value at x, from bins in order of distance.
func localValue(bins []bin, x float64) float64 {
	width := math.Abs(bins[len(bins)-1].logMean - x)
	offsets, weights := make([]float64, len(bins)), make([]float64, len(bins))
	var total, largest float64
	for k, b := range bins {
		offsets[k] = (b.logMean - x) / width
		weights[k] = b.features * smooth.Tricube(b.logMean-x, width)
		total += weights[k] * b.value
		largest = max(largest, b.value)
	}
	coefficients := [3]float64{math.Log(total / floats.Sum(weights))}
	var step mat.VecDense
	for range 200 {
		var sums [5]float64
		var score [3]float64
		for k, b := range bins {
			t := offsets[k]
			ratio := b.value * math.Exp(-(coefficients[0] + t*(coefficients[1]+t*coefficients[2])))
			// The larger of observed and expected information never oversteps.
			information, residual := weights[k]*max(ratio, 1), weights[k]*(ratio-1)
			for power, tPower := 0, 1.0; power < len(sums); power, tPower = power+1, tPower*t {
				sums[power] += information * tPower
				if power < len(score) {
					score[power] += residual * tPower
				}
			}
		}
		information := mat.NewDense(3, 3, slices.Concat(sums[0:3], sums[1:4], sums[2:5]))
		if step.SolveVec(information, mat.NewVecDense(3, score[:])) != nil {
			break
		}
		floats.Add(coefficients[:], step.RawVector().Data)
		if step.Norm(1) < 1e-6 {
			break
		}
	}
	// Across a gap between features a quadratic could otherwise rise without limit.
	return min(math.Exp(coefficients[0]), largest)
}
