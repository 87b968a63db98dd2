package model

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/smooth"
)

// TrendKind names a form for the dependence of dispersion on the mean.
type TrendKind string

// The kinds of trend.
const (
	// Automatic is Parametric if its terms come out positive, and otherwise Local.
	Automatic TrendKind = "automatic"
	// Parametric is Asymptote + ExtraPoisson/mean, with both terms positive. It suits
	// RNA-seq, but can be twentyfold too high for the abundant taxa of a microbiome.
	Parametric TrendKind = "parametric"
	// Local is a local quadratic regression on the log mean. With too few features
	// to show a shape it becomes Constant.
	Local TrendKind = "local"
	// Constant is the average dispersion, held in Asymptote.
	Constant TrendKind = "constant"
)

// ErrNoParametricTrend says that the dispersions do not fall with the mean as a Parametric trend does.
var ErrNoParametricTrend = errors.New("the dispersions do not follow the parametric trend a + b/mean with positive a and b: use the local trend")

// MinDispersion is the floor of every trend, which keeps its logarithm finite.
const MinDispersion = 1e-8

// Trend is the typical dispersion as a function of the mean normalised count.
type Trend struct {
	Kind                    TrendKind
	Asymptote, ExtraPoisson float64 // not for a Local trend

	local smooth.Curve // dispersion against log mean
}

// At returns the dispersion at a mean. A Local trend is level beyond the means it was fitted to.
func (t *Trend) At(mean float64) float64 {
	switch t.Kind {
	case Local:
		return t.local.At(math.Log(mean))
	case Parametric:
		return t.Asymptote + t.ExtraPoisson/mean
	default:
		return t.Asymptote
	}
}

// String describes the trend in a few words.
func (t *Trend) String() string {
	switch t.Kind {
	case Local:
		return "local regression on the mean"
	case Parametric:
		return fmt.Sprintf("parametric, %.4g + %.4g/mean", t.Asymptote, t.ExtraPoisson)
	default:
		return fmt.Sprintf("constant, %.4g", t.Asymptote)
	}
}

// fitTrend skips features with no estimate. dispersion + shotNoise/mean must not be negative.
func fitTrend(kind TrendKind, allMeans, allDispersions []float64, shotNoise float64) (*Trend, error) {
	var means, dispersions []float64
	for i, mean := range allMeans {
		if mean > 0 && !math.IsNaN(allDispersions[i]) {
			means, dispersions = append(means, mean), append(dispersions, allDispersions[i])
		}
	}
	if len(means) == 0 {
		return nil, errNoReplicates
	}
	switch kind {
	case Automatic, Parametric:
		if trend := parametricTrend(means, dispersions); trend != nil {
			return trend, nil
		}
		if kind == Parametric {
			return nil, ErrNoParametricTrend
		}
		fallthrough
	case Local:
		if trend := localTrend(means, dispersions, shotNoise); trend != nil {
			return trend, nil
		}
		fallthrough
	case Constant:
		return &Trend{Kind: Constant, Asymptote: max(stat.Mean(dispersions, nil), MinDispersion)}, nil
	}
	return nil, fmt.Errorf("unknown trend %q: choose %s, %s or %s", kind, Parametric, Local, Constant)
}

// parametricTrend fits a gamma regression with identity link, again and again
// without the features that lie far from the last fit. The constants are DESeq's.
// It returns nil if a coefficient is not positive.
func parametricTrend(means, dispersions []float64) *Trend {
	const (
		rounds            = 11
		minRatio          = 1e-4
		maxRatio          = 15
		settled           = 1e-6
		featuresPerTerm   = 5 // fewer would be interpolated rather than smoothed
		reweightings      = 100
		reweightingChange = 1e-14
	)
	change := func(old, next Trend) float64 {
		a, b := math.Log(next.Asymptote/old.Asymptote), math.Log(next.ExtraPoisson/old.ExtraPoisson)
		return a*a + b*b
	}
	trend := Trend{Kind: Parametric, Asymptote: 0.1, ExtraPoisson: 1}
	var x, y, weights []float64
	for range rounds {
		x, y = x[:0], y[:0]
		for i, mean := range means {
			if ratio := dispersions[i] / trend.At(mean); ratio > minRatio && ratio < maxRatio {
				x, y = append(x, 1/mean), append(y, dispersions[i])
			}
		}
		if len(x) < 2*featuresPerTerm {
			return nil
		}
		start := trend
		for range reweightings {
			weights = weights[:0]
			for _, reciprocal := range x {
				fitted := trend.Asymptote + trend.ExtraPoisson*reciprocal
				weights = append(weights, 1/(fitted*fitted))
			}
			old := trend
			trend.Asymptote, trend.ExtraPoisson = weightedLine(x, y, weights)
			if change(old, trend) < reweightingChange {
				break
			}
		}
		if !(trend.Asymptote > 0 && trend.ExtraPoisson > 0) {
			return nil
		}
		if change(start, trend) < settled {
			break
		}
	}
	return &trend
}

// weightedLine is least squares for weights of any scale; gonum's takes them as frequencies.
func weightedLine(x, y, weights []float64) (intercept, slope float64) {
	meanX, meanY := stat.Mean(x, weights), stat.Mean(y, weights)
	var sxx, sxy float64
	for i, w := range weights {
		sxx += w * (x[i] - meanX) * (x[i] - meanX)
		sxy += w * (x[i] - meanX) * (y[i] - meanY)
	}
	slope = sxy / sxx
	return meanY - slope*meanX, slope
}
