package scoretest

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	// An estimate this many standard errors from the centre gets no weight. Three
	// gives up a quarter of the mean's efficiency to ignore changes that could be found.
	biweightReach  = 3
	biweightRounds = 12
	// The step, in typical standard errors, after which Newton's next would be negligible.
	biweightTolerance = 0.03
)

// location holds estimates of quantities most of which are equal.
type location struct {
	estimates, variances []float64
	reach, precision     []float64 // workspace
}

func newLocation(n int) *location {
	return &location{make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)}
}

// center finds the value about which most estimates gather, by Tukey's biweight.
// Precisions are capped softly at the typical one, so that no one feature sets it.
func (l *location) center(center, typicalVariance float64) float64 {
	n := len(l.estimates)
	reach, precision := l.reach[:n], l.precision[:n]
	for i, v := range l.variances[:n] {
		reach[i], precision[i] = 1/(biweightReach*biweightReach*v), 1/(v+typicalVariance)
	}
	for range biweightRounds {
		var sum, total, slope float64
		for i, estimate := range l.estimates {
			d := estimate - center
			if inside := 1 - d*d*reach[i]; inside > 0 {
				w := inside * precision[i]
				sum, total, slope = sum+w*inside*d, total+w*inside, slope+w*(5*inside-4)
			}
		}
		if total == 0 {
			break
		}
		// Newton's step, but at most twice the weighted mean's, which cannot overshoot the peak.
		step := sum / max(slope, total/2)
		if center += step; step*step < biweightTolerance*biweightTolerance*typicalVariance {
			break
		}
	}
	return center
}

// centerVariance is the mean squared error of a centre. The biweight has three quarters of the mean's
// efficiency; and skew leaves it a bias of about a tenth of a standard error, however many estimates there are.
func centerVariance(typicalVariance float64, estimates int) float64 {
	return typicalVariance * (4.0/3/float64(estimates) + 0.01)
}

// agreement is the share of estimates within two standard errors of center.
func (l *location) agreement(center float64) float64 {
	near := 0
	for i, estimate := range l.estimates {
		if d := estimate - center; d*d < 4*l.variances[i] {
			near++
		}
	}
	return float64(near) / float64(len(l.estimates))
}

// bulkReach, in medians of t², is 2.7 standard deviations: what lies beyond is taken for real change.
const bulkReach = 16

// bulk is the median t² about center of the estimates that do not stand out.
func (l *location) bulk(center float64) float64 {
	squares := l.reach
	for i, estimate := range l.estimates {
		squares[i] = (estimate - center) * (estimate - center) / l.variances[i]
	}
	limit := bulkReach * vec.Median(squares)
	return max(vec.Median(slices.DeleteFunc(squares, func(square float64) bool { return square > limit })), 1e-12)
}
