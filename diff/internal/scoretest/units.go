package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// units reduces a hypothesis to a regression on independent values: one for each
// observation or, with subjects, each subject's mean and its contrast within.
// Every design is tested in this one form.
type units struct {
	rows     []unit
	x        []float64 // the tested column: of length 1, and orthogonal to nuisance
	nuisance basis
	strata   []stratum
	// spread weighs squared values so that they sum to the variance of x'values
	// over rearrangements.
	spread []float64
	df     float64 // of the values, under the null hypothesis
	noise  float64 // the variance of x'values if observations have independent unit errors
}

// unit is a weighted sum of observations.
type unit struct {
	members []int
	weights []float64
}

// stratum is a set of units that a rearrangement shuffles, or whose signs it flips.
type stratum struct {
	units   []int
	within  bool // its units are contrasts within subjects
	flipped bool
}

// candidate is a unit while the reduction is being built.
type candidate struct {
	unit         // of length 1, on the whitened scale
	gain float64 // what whitening multiplies the unit by
	key  stratumKey
}

type stratumKey struct {
	block           int
	within, outside bool
}

const (
	// A stratum with less than this share of the information, and less than
	// sparseStratum times its due, would add degrees of freedom that the statistic does not have.
	minorStratum  = 0.05
	sparseStratum = 0.2
	// A nuisance direction that the units carry less of than this costs less than
	// a quarter of a degree of freedom, and is not removed.
	minorLeverage = 0.25
	// ownBlock gathers the subjects that the exchange gives a block each.
	ownBlock = -1
)

// newUnits returns nil if the hypothesis leaves no replication to judge it by.
// correlation is the working one within subjects: it sets weights, and validity does not rest on it.
func newUnits(f *frame, h hypothesis, correlation float64) *units {
	var whitened [][]float64
	for _, column := range h.nuisance {
		whitened = append(whitened, f.whiten(column, correlation))
	}
	nuisance := spanOf(whitened)
	x, length := nuisance.complement(f.whiten(h.tested, correlation))
	if length == 0 {
		return nil
	}
	candidates := informative(f.candidates(h, x, correlation), x)
	flips := f.exchange.Kind != design.BetweenSubjects
	if !flips {
		orientWithin(candidates, nuisance)
	}

	u := &units{nuisance: mainDirections(reduceAll(candidates, nuisance), minorLeverage)}
	u.df = float64(len(candidates) - len(u.nuisance))
	if u.x, length = u.nuisance.complement(reduceAll(candidates, [][]float64{x})[0]); length == 0 || u.df < 2 {
		return nil
	}
	position := map[stratumKey]int{}
	for i, c := range candidates {
		if _, seen := position[c.key]; !seen {
			position[c.key] = len(u.strata)
			u.strata = append(u.strata, stratum{within: c.key.within, flipped: c.key.within && flips})
		}
		s := &u.strata[position[c.key]]
		s.units = append(s.units, i)
		floats.Scale(c.gain, c.weights)
		u.rows = append(u.rows, c.unit)
		u.noise += u.x[i] * u.x[i] * c.gain * c.gain
	}
	u.setSpread()
	return u
}

// whiten removes a working correlation within subjects, by taking from each value a share of its subject's mean.
func (f *frame) whiten(column []float64, correlation float64) []float64 {
	column = slices.Clone(column)
	for _, members := range f.subjects {
		excess := meanOver(column, members) * (1 - meanGain(len(members), correlation))
		for _, o := range members {
			column[o] -= excess
		}
	}
	return column
}

// meanGain is the factor that gives a subject's mean the variance of a contrast within it.
func meanGain(size int, correlation float64) float64 {
	return 1 / math.Sqrt(1+float64(size)*correlation/(1-correlation))
}

func meanOver(column []float64, members []int) (mean float64) {
	for _, o := range members {
		mean += column[o]
	}
	return mean / float64(len(members))
}

func (f *frame) candidates(h hypothesis, x []float64, correlation float64) (all []candidate) {
	for _, members := range f.clusters() {
		key := stratumKey{block: f.blocks[members[0]], outside: true}
		if f.subjects != nil && f.movesWithin(members) {
			key.block = ownBlock
		}
		center := meanOver(x, members)
		level, contrast := make([]float64, len(members)), make([]float64, len(members))
		for k, o := range members {
			level[k] = 1 / math.Sqrt(float64(len(members)))
			contrast[k] = x[o] - center
			if h.outside != nil {
				key.outside = key.outside && h.outside[o]
			} else { // a level that an interaction's contrast leaves out
				key.outside = key.outside && f.exchange.Moved.Factor != nil && math.Abs(x[o]) < rankTolerance
			}
		}
		all = append(all, candidate{unit{members, level}, meanGain(len(members), correlation), key})
		if length := norm(contrast); length > rankTolerance {
			floats.Scale(1/length, contrast)
			key.within = true
			if f.exchange.Kind != design.BetweenSubjects {
				key.block = ownBlock
			}
			all = append(all, candidate{unit{members, contrast}, 1, key})
		}
	}
	return all
}

// informative drops the strata that have next to nothing to say about x.
func informative(all []candidate, x []float64) []candidate {
	share, size := map[stratumKey]float64{}, map[stratumKey]float64{}
	for _, c := range all {
		v := c.of(x)
		share[c.key] += v * v
		size[c.key]++
	}
	total := float64(len(all))
	return slices.DeleteFunc(all, func(c candidate) bool {
		return share[c.key] < min(minorStratum, sparseStratum*size[c.key]/total)
	})
}

// orientWithin points all contrasts within subjects the same way. For
// treatment:time they come signed by arm; so turned, each is the subject's change
// over time, and arms can be shuffled among subjects.
func orientWithin(all []candidate, nuisance basis) {
	within := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !c.key.within })
	if common := mainDirections(reduceAll(within, nuisance), 0); len(common) > 0 {
		for i, c := range within {
			floats.Scale(math.Copysign(1, common[0][i]), c.weights)
		}
	}
}

func reduceAll(all []candidate, columns [][]float64) (reduced [][]float64) {
	for _, column := range columns {
		values := make([]float64, len(all))
		for i, c := range all {
			values[i] = c.of(column)
		}
		reduced = append(reduced, values)
	}
	return reduced
}

func (u unit) of(column []float64) (value float64) {
	for k, o := range u.members {
		value += u.weights[k] * column[o]
	}
	return value
}

func (u *units) setSpread() {
	u.spread = make([]float64, len(u.x))
	for _, s := range u.strata {
		var information, df float64
		for _, i := range s.units {
			information += u.x[i] * u.x[i]
			df += 1 - u.nuisance.leverage(i)
		}
		if df < rankTolerance {
			continue
		}
		for _, i := range s.units {
			u.spread[i] = information / df
			if s.flipped { // a flip leaves each unit its own weight
				u.spread[i] = u.x[i] * u.x[i] * float64(len(s.units)) / df
			}
		}
	}
}

// reduce writes the units' values of a score, less nuisance, to dst. It returns
// their sum of squares, on the scale on which the square of x'dst is one part of it.
func (u *units) reduce(dst, score []float64) (squares float64) {
	for i, row := range u.rows {
		dst[i] = row.of(score)
	}
	u.nuisance.remove(dst)
	for i, v := range dst {
		squares += u.spread[i] * v * v
	}
	return u.df * squares
}

// project is the score statistic of values under the real labels.
func (u *units) project(values []float64) float64 { return vec.Dot(u.x, values) }
