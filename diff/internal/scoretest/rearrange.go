package scoretest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// A rearrangement that shares more than half its variance with the real labels
// would carry real effects into the null distribution. Leaving it out biases
// nothing: under the null hypothesis every arrangement gives the same distribution.
const maxSharedVariance = 0.5

// drawsPerArrangement bounds the search where few arrangements exist. Each is
// then missed with a chance of under e^-4.
const drawsPerArrangement = 4

// rearrangements returns up to count distinct versions of the tested columns, one after
// another, that the null hypothesis makes as likely as the real ones. Means trade places
// within their blocks, and a subject's contrasts change sign. The stream is fixed, so
// the result is a function of the design alone.
func (u *units) rearrangements(count int) (columns [][]float64) {
	rng := random.Stream(0, 0)
	var exchange design.Exchange
	place := map[int]int{}
	for i, row := range u.rows[:u.means] {
		block := u.blocks[row.members[0]]
		if _, seen := place[block]; !seen {
			place[block], exchange.Blocks = len(exchange.Blocks), append(exchange.Blocks, nil)
		}
		exchange.Blocks[place[block]] = append(exchange.Blocks[place[block]], design.Unit{i})
	}
	var nuisance [][]float64
	for _, axis := range u.nuisance {
		nuisance = append(nuisance, u.project(axis))
	}
	// Two arrangements with the same projection on a random probe are the same.
	probe := make([]float64, len(u.rows))
	for i := range probe {
		probe[i] = rng.NormFloat64()
	}
	seen := map[int64]bool{}
	source, k := make([]int, u.means), len(u.x)
	drawn := make([][]float64, k)
	for c := range drawn {
		drawn[c] = make([]float64, len(u.rows))
	}
	for range drawsPerArrangement * count {
		exchange.Draw(rng, source)
		for c, column := range u.x {
			for i, from := range source {
				drawn[c][i] = column[from]
			}
		}
		sign := 1.0
		for i := u.means; i < len(u.rows); i++ {
			if i == u.means || u.rows[i].members[0] != u.rows[i-1].members[0] {
				sign = float64(2*rng.IntN(2) - 1)
			}
			for c, column := range u.x {
				drawn[c][i] = sign * column[i]
			}
		}
		var key float64
		for _, column := range drawn {
			key += math.Pow(vec.Dot(column, probe), 2)
		}
		if seen[int64(1e7*key)] {
			continue
		}
		seen[int64(1e7*key)] = true
		if normalise(drawn, nuisance) && sharedVariance(drawn, u.x) <= maxSharedVariance+linalg.RankTolerance {
			for _, column := range drawn {
				columns = append(columns, slices.Clone(column))
			}
			if len(columns) == count*k {
				break
			}
		}
	}
	return columns
}

// normalise makes columns orthonormal as they would be with the nuisance taken out, which
// the values that they multiply already lack. It fails if a column is all nuisance.
func normalise(columns, nuisance [][]float64) bool {
	lost := make([][]float64, len(columns))
	for c, column := range columns {
		lost[c] = make([]float64, len(nuisance))
		for k, axis := range nuisance {
			lost[c][k] = vec.Dot(axis, column)
		}
		for b := range c {
			overlap := vec.Dot(column, columns[b]) - vec.Dot(lost[c], lost[b])
			floats.AddScaled(column, -overlap, columns[b])
			floats.AddScaled(lost[c], -overlap, lost[b])
		}
		squared := vec.Dot(column, column) - vec.Dot(lost[c], lost[c])
		if squared < linalg.RankTolerance {
			return false
		}
		floats.Scale(1/math.Sqrt(squared), column)
		floats.Scale(1/math.Sqrt(squared), lost[c])
	}
	return true
}

func sharedVariance(a, b [][]float64) (shared float64) {
	for _, x := range a {
		for _, y := range b {
			overlap := vec.Dot(x, y)
			shared += overlap * overlap
		}
	}
	return shared / float64(len(a))
}

// repeats is how many of so many rearrangements are in effect the same one. If a single unit carries most
// of the tested columns, as a cell of one sample does, they can only differ in which unit takes its place.
func (u *units) repeats(arrangements int) float64 {
	for i, row := range u.rows[:u.means] {
		if linalg.Basis(u.x).Leverage(i) > maxSharedVariance*float64(len(u.x)) {
			places := 0.0
			for _, other := range u.rows[:u.means] {
				if u.blocks[other.members[0]] == u.blocks[row.members[0]] {
					places++
				}
			}
			return max(float64(arrangements)/places, 1)
		}
	}
	return 1
}
