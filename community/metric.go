package community

import (
	"context"
	"math"

	"github.com/wastenot-bio/wastenot/study"
)

// metric is a distance that follows from three sums over features: the overlap
// of each sample with itself, and of the two with each other. Zeros add nothing to
// such sums, so a sparse table costs only its non-zero cells.
type metric struct {
	overlap  overlap
	distance func(i, j int, ii, jj, ij float64) float64
}

var (
	euclidean = metric{product, func(_, _ int, ii, jj, ij float64) float64 {
		return math.Sqrt(max(ii+jj-2*ij, 0))
	}}
	brayCurtis = metric{minimum, func(_, _ int, ii, jj, ij float64) float64 {
		return unshared(2*ij, ii+jj)
	}}
	// jaccard expects ones for the features that are present.
	jaccard = metric{product, func(_, _ int, ii, jj, ij float64) float64 {
		return unshared(ij, ii+jj-ij)
	}}
)

// unshared is 1 - shared/all. Two empty samples are alike.
func unshared(shared, all float64) float64 {
	if all == 0 {
		return 0
	}
	return max(1-shared/all, 0)
}

func (m metric) measure(ctx context.Context, samples []string, rows []study.Row, threads int) (*Distances, error) {
	d := &Distances{Samples: samples, matrix: newSquare(len(samples))}
	return d, m.fill(ctx, d.matrix, rows, threads)
}

// fill overwrites dst with the distances.
func (m metric) fill(ctx context.Context, dst square, rows []study.Row, threads int) error {
	clear(dst.values)
	if err := m.overlap.add(ctx, dst, rows, threads); err != nil {
		return err
	}
	own := dst.diagonal()
	for i := range dst.n {
		row := dst.row(i)
		for j := range i {
			row[j] = m.distance(i, j, own[i], own[j], row[j])
		}
		row[i] = 0
	}
	dst.mirror()
	return nil
}
