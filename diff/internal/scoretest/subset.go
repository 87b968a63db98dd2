package scoretest

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/study"
)

// subset is some of a design's samples, and a model of them.
type subset struct {
	samples    []int   // of the design, by ID
	position   []int32 // of each of the design's samples in samples, or -1
	null       *gampois.Regression
	prevalence bool
}

func (l *layout) subset(samples []int, columns [][]float64) subset {
	s := subset{samples, slices.Repeat([]int32{-1}, len(l.order)), gampois.NewRegression(pickAll(columns, samples)), l.prevalence}
	for o, j := range samples {
		s.position[j] = int32(o)
	}
	return s
}

// count is the number of the subset's samples that have the feature.
func (s *subset) count(row study.Row) (present int) {
	for k, j := range row.Samples {
		if s.position[j] >= 0 && row.Values[k] > 0.5 {
			present++
		}
	}
	return present
}

// gather writes a feature's counts in the subset's samples to dst, and returns how many are not zero.
// Values that are not reads are rounded to their resolution.
func (s *subset) gather(row study.Row, dst []float64) (present int) {
	clear(dst)
	for k, j := range row.Samples {
		if o := s.position[j]; o >= 0 && row.Values[k] > 0.5 {
			dst[o] = math.RoundToEven(row.Values[k])
			present++
		}
	}
	return present
}

// testable reports whether a feature seen in so many samples is tested. Two samples of
// five or more cannot tell a group from chance, whatever their counts.
func (s *subset) testable(present int) bool {
	if s.prevalence && present == len(s.samples) {
		return false
	}
	return present >= MinPresent || present == 2 && len(s.samples) <= 4
}

// MinPresent is the number of samples in which a feature must be seen.
const MinPresent = 3

func pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for o, j := range indices {
		picked[o] = values[j]
	}
	return picked
}

func pickAll(columns [][]float64, indices []int) (picked [][]float64) {
	for _, column := range columns {
		picked = append(picked, pick(column, indices))
	}
	return picked
}
