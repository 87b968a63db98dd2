package deseq2

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// parametricTrend fits a/mean + b (the paper's equation 6) by gamma regression,
// again and again without the features far from the last fit. It returns nil if
// that does not settle on positive coefficients.
func parametricTrend(means, dispersions []float64) func(mean float64) float64 {
	const (
		lowestRatio, highestRatio = 1e-4, 15
		tolerance                 = 1e-6 // on the sum of squared log changes
		maxRounds                 = 11
	)
	line := line{intercept: 0.1, slope: 1}
	x, y := make([]float64, 0, len(means)), make([]float64, 0, len(means))
	for range maxRounds {
		x, y = x[:0], y[:0]
		for k, mean := range means {
			if fitted := line.at(1 / mean); dispersions[k] > lowestRatio*fitted && dispersions[k] < highestRatio*fitted {
				x, y = append(x, 1/mean), append(y, dispersions[k])
			}
		}
		next, converged := gammaRegression(x, y, line)
		if !(next.intercept > 0 && next.slope > 0) {
			return nil
		}
		a, b := math.Log(next.intercept/line.intercept), math.Log(next.slope/line.slope)
		if converged && a*a+b*b < tolerance {
			return func(mean float64) float64 { return next.at(1 / mean) }
		}
		line = next
	}
	return nil
}

type line struct{ intercept, slope float64 }

func (l line) at(x float64) float64 { return l.intercept + l.slope*x }

// moments are the weighted sums that determine a least-squares line.
type moments struct{ w, x, y, xx, xy float64 }

func (m *moments) add(weight, x, y float64) {
	m.w += weight
	m.x += weight * x
	m.y += weight * y
	m.xx += weight * x * x
	m.xy += weight * x * y
}

// line has a NaN or infinite slope if x does not vary.
func (m *moments) line() line {
	slope := (m.w*m.xy - m.x*m.y) / (m.w*m.xx - m.x*m.x)
	return line{(m.y - slope*m.x) / m.w, slope}
}

// gammaRegression fits a line to the means of gamma variables by Fisher scoring,
// halving any step that makes a mean negative.
func gammaRegression(x, y []float64, from line) (fit line, converged bool) {
	const (
		maxSteps  = 25
		tolerance = 1e-5
	)
	if len(x) == 0 {
		return line{}, false
	}
	left, right := floats.Min(x), floats.Max(x)
	for range maxSteps {
		var sums moments
		for k, v := range x {
			fitted := from.at(v)
			sums.add(1/(fitted*fitted), v, y[k])
		}
		fit = sums.line()
		if right == left || math.IsNaN(fit.slope) || math.IsInf(fit.slope, 0) {
			return line{}, false
		}
		for fit.at(left) <= 0 || fit.at(right) <= 0 {
			fit = line{(fit.intercept + from.intercept) / 2, (fit.slope + from.slope) / 2}
		}
		if math.Abs(fit.at(left)/from.at(left)-1)+math.Abs(fit.at(right)/from.at(right)-1) < tolerance {
			return fit, true
		}
		from = fit
	}
	return fit, false
}
