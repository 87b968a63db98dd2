package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Baseline is what all features have in common under one arrangement of labels.
// It is estimated afresh for every arrangement, so the null distribution includes its error.
type Baseline struct {
	Shift [scoreCount]float64 // the apparent change of the typical feature
	Scale float64             // multiplies every variance
}

// view is a worker's sight of the panel under a batch of arrangements.
type view struct {
	*calibrator
	projections [arrangementBatch][][scoreCount]float64 // by arrangement and feature
	location    *location
}

func (c *calibrator) newView() *view {
	v := &view{calibrator: c, location: newLocation(c.reference)}
	for b := range v.projections {
		v.projections[b] = make([][scoreCount]float64, len(c.panel))
	}
	return v
}

// project takes the panel's first features onto each column.
func (v *view) project(columns [][]float64, features int) {
	matrix := vec.NewColumns(len(columns[0]), len(columns), func(unit, b int) float64 { return columns[b][unit] })
	var products [arrangementBatch]float64
	for i := range features {
		for k, values := range v.panel[i].values[:v.used()] {
			matrix.Project(products[:vec.Padded(len(columns))], values[:cap(values)])
			for b, product := range products[:len(columns)] {
				v.projections[b][i][k] = product
			}
		}
	}
}

// A shift corrects what the sizes leave, which is at most a standard error or, in a
// large study, maxLeftoverShift on the log scale. It presumes that most features are unchanged, so it
// fades out as the share within two standard errors of it falls from clearMajority to one half.
const (
	maxLeftoverShift = 0.25
	clearMajority    = 0.65
)

// baseline is that of arrangement b of the batch. The real labels' variances are never scaled down.
func (v *view) baseline(b int, observed bool) Baseline {
	baseline := Baseline{Shift: v.shifts(b), Scale: 1}
	if v.bulk.blame > 0 {
		least := 1.0 / maxScale
		if observed {
			least = 1
		}
		baseline.Scale = min(max(math.Exp(v.bulk.blame*(v.logBulk(baseline.Shift)-v.bulk.center)), least), maxScale)
	}
	return baseline
}

// logBulk describes the arrangement that shifts last saw.
func (v *view) logBulk(shifts [scoreCount]float64) float64 {
	return math.Log(v.location.bulk(shifts[abundanceScore]))
}

func (v *view) shifts(b int) (shifts [scoreCount]float64) {
	span := floats.Norm(v.question.x, 1) / 2 // the projection of a unit change between the two sides
	l, limit := v.location, max(math.Sqrt(v.typical[abundanceScore]), maxLeftoverShift*span)
	for k := presenceScore; k >= abundanceScore; k-- { // leaves the abundance score's estimates for the bulk
		for i := range v.reference {
			s, u := &v.panel[i], v.projections[b][i][k]
			l.estimates[i], l.variances[i] = u, v.variance(s, k, u)
		}
		// The sizes have already put the typical feature near zero.
		shift := l.center(0, v.typical[k])
		trust := min(max((l.agreement(shift)-0.5)/(clearMajority-0.5), 0), 1)
		shifts[k] = trust * min(max(shift, -limit), limit)
	}
	shifts[logScore] = shifts[abundanceScore] // its own would pass the bias of rare features to common ones
	return shifts
}

// bulkLaw says how far the bulk of the statistics moves by chance. Correlated
// features make all variances look larger along some directions than along others
// (Efron 2007). With b rearrangements, the real labels are the worst direction one time in
// b + 1 and then lie beyond anything that the null distribution has seen.
type bulkLaw struct {
	center float64 // of the log bulk over rearrangements
	blame  float64 // the share of a log bulk's excess that is put down to chance
}

const (
	// With more rearrangements than this, the worst direction is too rare to matter.
	maxBulkArrangements = 200
	// realBulkVariance is the square of what real changes are expected to add to the
	// log bulk: changing a fifth of the features adds up to 0.4.
	realBulkVariance = 0.16
	// independentBulkVariance, over their number, is the variance of the log median of independent χ² values.
	independentBulkVariance = 5.4
	// maxScale bounds what a study loses when most of its features really change.
	maxScale = 2
)

func (c *calibrator) fitBulkLaw(columns [][]float64) bulkLaw {
	if len(columns) < 2 || len(columns) > maxBulkArrangements {
		return bulkLaw{}
	}
	v, logs := c.newView(), make([]float64, len(columns))
	for b := range columns {
		v.project(columns[b:b+1], c.reference)
		logs[b] = v.logBulk(v.shifts(0))
	}
	center, variance := stat.MeanVariance(logs, nil)
	chance := max(variance-independentBulkVariance/float64(c.reference), 0)
	risk := min(1/(Level*float64(len(columns)+1)), 1)
	return bulkLaw{center, risk * chance / (chance + realBulkVariance)}
}
