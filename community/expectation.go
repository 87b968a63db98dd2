package community

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Two samples are rarefied independently, so the mean of any function f of their counts is
// Σ_a Σ_b P(a)·f(a, b)·Q(b). With few outcomes a and b, that is a sparse matrix product.

// outcomes are the few values that stand for a count after rarefying, zero aside.
type outcomes interface {
	values() []float64
	// chances appends the chances of a run of the values, and returns the index of its first.
	// A sample with no more reads than the depth is taken as it is.
	chances(dst []float64, count, total, depth float64) (first int, grown []float64)
}

// spread is the chances of each sample's outcomes on one branch.
type spread struct {
	bands   []vec.Band // Row is the sample
	chances []float64
	starts  []int32 // of each band in chances
	reach   int32   // no outcome from this one on has a chance
}

// expecting returns the function that adds the mean of each term over rarefying.
func (s *branchSums) expecting(o outcomes) func(context.Context, []branch) error {
	values := o.values()
	own, tables := make([]float64, len(values)), make([]square, len(s.overlaps))
	for a, x := range values {
		own[a] = math.Pow(x, s.power)
	}
	for k, overlap := range s.overlaps {
		tables[k] = newSquare(len(values))
		for a, x := range values {
			for b, y := range values {
				tables[k].row(a)[b] = overlap.of(x, y)
			}
		}
	}
	return func(ctx context.Context, panel []branch) error {
		spreads, err := s.spreads(ctx, o, panel)
		if err != nil {
			return err
		}
		tiles := (len(s.own) + tileSamples - 1) / tileSamples
		return parallel.For(ctx, tiles, s.threads, func() func(int) {
			w := tileWorker{make([]vec.Tile, len(s.own)), make([]vec.Tile, len(values)), make([]float64, len(values))}
			return func(t int) {
				from := (tiles - 1 - t) * tileSamples // the costliest first
				to := min(from+tileSamples, len(s.own))
				for k, table := range tables {
					for b, spread := range spreads {
						bands, chances := w.add(spread, panel[b].length, table, from, to)
						for _, band := range bands {
							if k == 0 {
								s.own[band.Row] += panel[b].length * floats.Dot(chances[:band.Count], own[band.First:][:band.Count])
								chances = chances[band.Count:]
							}
						}
					}
					w.flush(s.overlaid[k], from, to)
				}
			}
		})
	}
}

func (s *branchSums) spreads(ctx context.Context, o outcomes, panel []branch) ([]spread, error) {
	spreads := make([]spread, len(panel))
	return spreads, parallel.For(ctx, len(panel), s.threads, func() func(int) {
		var chances []float64
		return func(b int) {
			reads, sp := panel[b].reads, &spreads[b]
			sp.bands, sp.starts, chances = make([]vec.Band, len(reads.Samples)), make([]int32, len(reads.Samples)), chances[:0]
			for k, j := range reads.Samples {
				first, grown := o.chances(chances, reads.Values[k], s.totals[j], s.depth)
				before := len(chances)
				chances = grown
				sp.bands[k] = vec.Band{Row: j, First: int32(first), Count: int32(len(chances) - before)}
				sp.starts[k] = int32(before)
				sp.reach = max(sp.reach, sp.bands[k].First+sp.bands[k].Count)
			}
			sp.chances = slices.Clone(chances)
		}
	})
}

const tileSamples = len(vec.Tile{})

// tileWorker sums the overlaps of one tile of samples with all samples up to its end.
type tileWorker struct {
	sums  []vec.Tile // per other sample
	given []vec.Tile // per outcome of the other sample: the mean overlap with it
	means []float64
}

// add adds one branch, and returns the part of its spread that is of the tile's samples.
func (w tileWorker) add(sp spread, length float64, table square, from, to int) (bands []vec.Band, chances []float64) {
	bySample := func(b vec.Band, j int) int { return int(b.Row) - j }
	start, _ := slices.BinarySearchFunc(sp.bands, from, bySample)
	inside, _ := slices.BinarySearchFunc(sp.bands[start:min(start+tileSamples, len(sp.bands))], to, bySample)
	if inside == 0 {
		return nil, nil
	}
	bands, chances = sp.bands[start:start+inside], sp.chances[sp.starts[start]:]
	given, means, rest := w.given[:sp.reach], w.means[:sp.reach], chances
	clear(given)
	for _, band := range bands {
		clear(means)
		for a, chance := range rest[:band.Count] {
			floats.AddScaled(means, length*chance, table.row(int(band.First) + a)[:sp.reach])
		}
		for b, mean := range means {
			given[b][int(band.Row)-from] = mean
		}
		rest = rest[band.Count:]
	}
	vec.AddBands(w.sums, given, sp.bands[:start+inside], sp.chances)
	return bands, chances
}

// flush moves the sums to the tile's rows of dst.
func (w tileWorker) flush(dst square, from, to int) {
	for block := 0; block < to; block += tileSamples { // in blocks, to spare the cache
		for i := from; i < to; i++ {
			row := dst.row(i)
			for j := block; j < min(block+tileSamples, i); j++ {
				row[j] += w.sums[j][i-from]
			}
		}
	}
	clear(w.sums[:to])
}
