package scoretest

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// A sample that lacks a feature says only what its size and its place in the design say. So in a large study, the
// zeros of like samples can be fitted as one point, at their mean, and the work follows the values that are not zero.

// likes divides a question's samples into sets that are alike in all that a fit knows of them.
type likes struct {
	setOf []int32 // by sample
	sizes []float64
	exact bool // in each set, the samples differ in nothing but their sizes
}

const (
	// likeRadius is how far a sample may lie from the first of its set: in the logarithms of its sizes, and in standard
	// deviations of the model's columns. Means are exact, so the error is of second order: half the variance within a set,
	// which is under 2% of what zeros add, and the same on both sides of the tested column.
	likeRadius = 0.35
	// A slope is overstated by the share of its column's variance that lies within the sets. This brings that under 0.5% for the tested one.
	testedScale = 3
	// A feature is fitted on points if that halves their number, which repays gathering them. So sets must be far fewer than samples.
	samplesPerPoint, samplesPerSet = 2, 4
	// Below so many samples, a fit's time hardly depends on their number.
	leastPooled = 256
	maxSets     = 512 // bounds the search
)

// findLikes returns nil if the samples are too few, or too unlike. It uses only distances, which no
// choice of unit or reference level changes. sizes are those of each baseline.
func (q *question) findLikes(sizes ...[]float64) *likes {
	n := len(q.samples)
	if n < leastPooled || q.prevalence || q.null.Blocks != nil {
		return nil
	}
	places := make([][]float64, n)
	add := func(column []float64, scale float64) {
		for j := range places {
			places[j] = append(places[j], scale*column[j])
		}
	}
	for _, axis := range q.tested {
		add(axis, testedScale*math.Sqrt(float64(n)))
	}
	for _, axis := range q.null.Axes[1:] {
		add(axis, math.Sqrt(float64(n)))
	}
	logs := make([]float64, n)
	for _, own := range sizes {
		vec.Log(logs, own)
		add(logs, 1/math.Sqrt(float64(len(sizes)))) // they mostly move together
	}
	l, columns := &likes{setOf: make([]int32, n), exact: true}, len(q.tested)+len(q.null.Axes)-1
	var firsts [][]float64
	for j, place := range places {
		set := 0
		for set < len(firsts) && !isNear(place, firsts[set]) {
			set++
		}
		if set == len(firsts) {
			if firsts, l.sizes = append(firsts, place), append(l.sizes, 0); len(firsts) > min(n/samplesPerSet, maxSets) {
				return nil
			}
		}
		l.setOf[j] = int32(set)
		l.sizes[set]++
		l.exact = l.exact && floats.Distance(place[:columns], firsts[set][:columns], 2) < linalg.RankTolerance
	}
	return l
}

func isNear(a, b []float64) bool {
	return math.Abs(a[0]-b[0]) < likeRadius && floats.Distance(a, b, 2) < likeRadius // the first test is the quick one
}

// room returns the places to keep for a feature that so many samples have, or 0 if it is better fitted on the samples
// themselves. They come in steps of a half, so that a few workspaces serve all features.
func (l *likes) room(present int) int {
	if l == nil {
		return 0
	}
	room := 4 * vec.Lanes
	for room < present {
		room = vec.Padded(room * 3 / 2)
	}
	if samplesPerPoint*(room+len(l.sizes)) > len(l.setOf) {
		return 0
	}
	return room
}
