package scoretest

import (
	"math"
	"slices"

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

// rearrangements returns up to count distinct versions of the tested column that
// the null hypothesis makes as likely as the real one. They come from a fixed
// stream, so they are a function of the design alone.
func (u *units) rearrangements(count int) (columns [][]float64) {
	rng := random.Stream(0, 0)
	// Two columns with the same projection on a random probe are the same column.
	probe := make([]float64, len(u.x))
	for i := range probe {
		probe[i] = rng.NormFloat64()
	}
	seen := map[int64]bool{}
	shuffled, column := slices.Clone(u.x), make([]float64, len(u.x))
	for range drawsPerArrangement * count {
		for _, s := range u.strata {
			for k, i := range s.units {
				if !s.flipped {
					other := s.units[rng.IntN(k+1)]
					shuffled[i], shuffled[other] = shuffled[other], shuffled[i]
				} else if rng.IntN(2) == 0 {
					shuffled[i] = -shuffled[i]
				}
			}
		}
		copy(column, shuffled)
		u.nuisance.remove(column)
		length := norm(column)
		if shared := vec.Dot(column, u.x) / length; length < 1e-6 || shared*shared > maxSharedVariance+rankTolerance {
			continue
		}
		key := int64(math.Round(1e9 * math.Abs(vec.Dot(column, probe)) / length))
		if seen[key] {
			continue
		}
		seen[key] = true
		unit, _ := basis(nil).complement(column)
		if columns = append(columns, unit); len(columns) == count {
			break
		}
	}
	return columns
}
