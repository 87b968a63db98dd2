package community

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// measure sets the distances between the samples.
func (j *job) measure(ctx context.Context) (err error) {
	if j.opts.Distances != nil {
		j.Distance, j.Distances = Supplied, j.opts.Distances.of(j.Samples)
		return nil
	}
	facts := j.opts.Distance.facts()
	j.Distance = facts.name
	j.add(note.Remarkf("Distance %s: %s.", facts.name, facts.definition))
	switch j.Distance {
	case ExpectedVST:
		return j.measureExpected(ctx)
	case RarefiedBrayCurtis:
		return j.meanOverRarefying(ctx, brayCurtis, func(count float64, _ int32) float64 { return count })
	case RarefiedJaccard:
		return j.meanOverRarefying(ctx, jaccard, func(float64, int32) float64 { return 1 })
	case ProportionBrayCurtis:
		depths := j.values.Depths()
		proportions := mapCells(j.values, func(value float64, sample int32) float64 { return value / depths[sample] })
		j.Distances, err = brayCurtis.measure(ctx, j.Samples, proportions, j.opts.Threads)
	case Aitchison:
		j.Distances, err = measureAitchison(ctx, j.values.AtResolution(), j.opts.Threads)
	case ProportionWeightedUniFrac:
		j.Distances, err = facts.unifrac.measure(ctx, j.shares, j.opts.Threads, j.progress)
	default:
		j.Distances, err = facts.unifrac.measure(ctx, j.phylogeny, j.opts.Threads, j.progress)
	}
	return err
}

func (j *job) measureExpected(ctx context.Context) error {
	table, err := transform.Apply(ctx, j.counts, transform.Options{Depth: j.Depth, Phi: j.opts.Phi, Threads: j.opts.Threads})
	if err != nil {
		return err
	}
	j.Notes = append(j.Notes, table.Notes...)
	if j.Distances, err = euclidean.measure(ctx, j.Samples, table.Sparse, j.opts.Threads); err != nil || j.Question == nil {
		return err
	}
	j.quieted, err = j.expectedSums(ctx, func(count float64) float64 {
		value := transform.Stabilize(count, table.Phi)
		return value * value
	})
	for _, row := range table.Sparse {
		for k, sample := range row.Samples {
			j.quieted[sample] -= row.Values[k] * row.Values[k]
		}
	}
	return err
}

func (j *job) meanOverRarefying(ctx context.Context, m metric, value cellFunc) error {
	draws := cmp.Or(j.opts.Rarefactions, DefaultRarefactions)
	j.add(note.Remarkf("Subsamples: %d.", draws).Doing("Each average was over %d subsamples.", draws))
	mean, once := newSquare(len(j.Samples)), newSquare(len(j.Samples))
	for draw := range draws {
		j.progress(float64(draw) / float64(draws))
		rarefied, _, err := normalize.Rarefy(j.counts, j.Depth, random.Stream(j.opts.Seed, -1-draw).Uint64()) // permutations take the streams from 0 up
		if err != nil {
			return err
		}
		if err := m.fill(ctx, once, mapCells(rarefied, value), j.opts.Threads); err != nil {
			return err
		}
		floats.Add(mean.values, once.values)
	}
	for i := range mean.values {
		mean.values[i] /= float64(draws)
	}
	j.Distances = &Distances{Samples: j.Samples, matrix: mean}
	return nil
}

// measureAitchison centres the logarithms only in the distance, so that zeros stay
// zero. Features that no sample has are ignored, or they would shift the centre.
func measureAitchison(ctx context.Context, counts *study.Counts, threads int) (*Distances, error) {
	logs := mapCells(counts, func(count float64, _ int32) float64 { return math.Log1p(count) })
	logs = slices.DeleteFunc(logs, func(row study.Row) bool { return len(row.Samples) == 0 })
	sums := sampleSums(logs, len(counts.Samples()))
	centred := metric{product, func(i, j int, ii, jj, ij float64) float64 {
		shift := sums[i] - sums[j]
		return math.Sqrt(max(ii+jj-2*ij-shift*shift/float64(len(logs)), 0))
	}}
	return centred.measure(ctx, counts.Samples(), logs, threads)
}

// cellFunc gives the value that stands for a non-zero count.
type cellFunc func(count float64, sample int32) float64

func mapCells(counts *study.Counts, value cellFunc) []study.Row {
	rows := make([]study.Row, len(counts.Rows()))
	for i, row := range counts.Rows() {
		rows[i] = study.Row{Samples: row.Samples, Values: make([]float64, len(row.Values))}
		for k, sample := range row.Samples {
			rows[i].Values[k] = value(row.Values[k], sample)
		}
	}
	return rows
}

func sampleSums(rows []study.Row, samples int) []float64 {
	return (&study.Values{Samples: make([]string, samples), Rows: rows}).Depths()
}

// expectedSums returns, per sample, the mean over every way to rarefy it of the sum
// of f over its features. f(0) must be 0.
func (j *job) expectedSums(ctx context.Context, f func(count float64) float64) ([]float64, error) {
	rows, err := normalize.NewExpectation(j.Depth, f).Table(ctx, j.counts, j.opts.Threads)
	return sampleSums(rows, len(j.Samples)), err
}
