package scoretest

import (
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// subset is some of a design's samples, and a model of them.
type subset struct {
	samples    []int   // of the design, by ID
	position   []int32 // of each of the design's samples in samples, or -1
	null       *gampois.Regression
	prevalence bool
}

func (l *layout) subset(samples []int, columns [][]float64, blocks [][]int) subset {
	s := subset{samples, slices.Repeat([]int32{-1}, len(l.order)), gampois.NewBlocked(pickAll(columns, samples), blocks), l.prevalence}
	for o, j := range samples {
		s.position[j] = int32(o)
	}
	return s
}

// find appends to found the places of the subset's samples that have the feature.
func (s *subset) find(row study.Row, found []int32) []int32 {
	for k, j := range row.Samples {
		if o := s.position[j]; o >= 0 && row.Values[k] > 0.5 {
			found = append(found, o)
		}
	}
	return found
}

// gather is find, and writes the feature's counts to dst. Values that are not reads are rounded to their resolution.
func (s *subset) gather(row study.Row, dst []float64, found []int32) []int32 {
	clear(dst)
	for k, j := range row.Samples {
		if o := s.position[j]; o >= 0 && row.Values[k] > 0.5 {
			dst[o], found = math.RoundToEven(row.Values[k]), append(found, o)
		}
	}
	return found
}

// testable reports whether a feature that was found in these places is tested. An
// interaction compares a change between levels, so two levels of each of its factors must have it.
func (q *question) testable(found []int32) bool {
	if q.prevalence && len(found) == len(q.samples) {
		return false
	}
	for _, factor := range q.crossed {
		present, levels := make([]int, len(factor.sizes)), 0
		for _, o := range found {
			present[factor.level[o]]++
		}
		for level, size := range factor.sizes {
			if enough(present[level], size) {
				levels++
			}
		}
		if levels < 2 {
			return false
		}
	}
	return enough(len(found), len(q.samples))
}

// margin is a factor of a tested interaction.
type margin struct{ level, sizes []int }

// enough: two samples of five or more cannot tell a group from chance, whatever their counts.
func enough(present, samples int) bool { return present >= MinPresent || present == 2 && samples <= 4 }

// MinPresent is the number of samples in which a feature must be seen.
const MinPresent = 3

func pickAll(columns [][]float64, indices []int) (picked [][]float64) {
	for _, column := range columns {
		picked = append(picked, index.Pick(column, indices))
	}
	return picked
}

// membersOf lists the places of each level, in the order in which the levels first appear.
func membersOf(levels []int) (members [][]int) {
	place := map[int]int{}
	for o, level := range levels {
		if _, seen := place[level]; !seen {
			place[level], members = len(members), append(members, nil)
		}
		members[place[level]] = append(members[place[level]], o)
	}
	return members
}
