package community

import (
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

// Distance names a way to measure how far apart two samples are.
type Distance string

// The distances. Only the first three are safe where depth differs between groups.
const (
	// ExpectedVST is the Euclidean distance on [transform.ExpectedVST]. It is the default.
	ExpectedVST Distance = "expected-vst"
	// RarefiedBrayCurtis is the mean Bray-Curtis distance over repeated rarefying.
	RarefiedBrayCurtis Distance = "bray-curtis"
	// RarefiedJaccard is the mean, over repeated rarefying, of the share of the
	// features present in either sample that are absent from one.
	RarefiedJaccard Distance = "jaccard"
	// ProportionBrayCurtis is the Bray-Curtis distance on proportions of all reads.
	ProportionBrayCurtis Distance = "bray-curtis-proportions"
	// Aitchison is the Euclidean distance on centred log-ratios of counts plus one.
	Aitchison Distance = "aitchison"
)

func (d Distance) rarefies() bool { return d == RarefiedBrayCurtis || d == RarefiedJaccard }

func (d Distance) depthSafe() bool { return d == ExpectedVST || d.rarefies() }

// measurement is the distances between samples, and how they came about.
type measurement struct {
	distances *Distances
	// quieted is, per sample, the squared distance that rarefying would have added
	// as noise and the expectation did not. It is nil for the other distances.
	quieted []float64
	notes   []note.Note
}

// Measure returns the distances between the samples that reach the common depth,
// and names the others. It is the first step of [Run].
func Measure(ctx context.Context, counts *study.Counts, opts Options) (*Distances, []study.Exclusion, error) {
	opts, err := opts.resolve(counts)
	if err != nil {
		return nil, nil, err
	}
	kept, leftOut, err := normalize.AtLeast(counts, opts.Depth)
	if err != nil {
		return nil, nil, err
	}
	m, err := measure(ctx, kept, opts)
	return m.distances, leftOut, err
}

// measure expects resolved options, and samples that all reach the common depth.
func measure(ctx context.Context, counts *study.Counts, opts Options) (m measurement, err error) {
	if err := checkSize(len(counts.Samples)); err != nil {
		return m, err
	}
	switch opts.Distance {
	case ExpectedVST:
		return measureExpected(ctx, counts, opts)
	case RarefiedBrayCurtis:
		m.distances, err = meanOverRarefying(ctx, counts, brayCurtis, func(count float64, _ int32) float64 { return count }, opts)
		m.notes = []note.Note{note.Remarkf("Distance: Bray-Curtis, the mean over %d rarefied draws.", opts.Rarefactions)}
	case RarefiedJaccard:
		m.distances, err = meanOverRarefying(ctx, counts, jaccard, func(float64, int32) float64 { return 1 }, opts)
		m.notes = []note.Note{note.Remarkf("Distance: Jaccard on presence, the mean over %d rarefied draws.", opts.Rarefactions)}
	case ProportionBrayCurtis:
		depths := counts.Depths()
		proportions := mapCells(counts, func(count float64, sample int32) float64 { return count / depths[sample] })
		m.distances, err = brayCurtis.measure(ctx, counts.Samples, proportions, opts.Threads)
		m.notes = []note.Note{note.Remarkf("Distance: Bray-Curtis on proportions.")}
	case Aitchison:
		m.distances, err = measureAitchison(ctx, counts, opts.Threads)
		m.notes = []note.Note{note.Remarkf("Distance: Aitchison, with 1 added to every count.")}
	}
	return m, err
}

func measureExpected(ctx context.Context, counts *study.Counts, opts Options) (m measurement, err error) {
	table, err := transform.Apply(ctx, counts, transform.Options{Depth: opts.Depth, Phi: opts.Phi, Threads: opts.Threads})
	if err != nil {
		return m, err
	}
	if m.distances, err = euclidean.measure(ctx, counts.Samples, table.Sparse, opts.Threads); err != nil {
		return m, err
	}
	m.notes = append([]note.Note{note.Remarkf("Distance: Euclidean on expected-vst.")}, table.Notes...)
	m.quieted, err = expectedSums(ctx, counts, opts, func(count float64) float64 {
		value := transform.Stabilize(count, table.Phi)
		return value * value
	})
	if err != nil {
		return m, err
	}
	for _, row := range table.Sparse {
		for k, sample := range row.Samples {
			m.quieted[sample] -= row.Values[k] * row.Values[k]
		}
	}
	return m, nil
}

func meanOverRarefying(ctx context.Context, counts *study.Counts, m metric, value cellFunc, opts Options) (*Distances, error) {
	n := len(counts.Samples)
	mean, once := newSquare(n), newSquare(n)
	for draw := range opts.Rarefactions {
		rarefied, _, err := normalize.Rarefy(counts, opts.Depth, random.Stream(opts.Seed, -1-draw).Uint64()) // permutations take the streams from 0 up
		if err != nil {
			return nil, err
		}
		if err := m.fill(ctx, once, mapCells(rarefied, value), opts.Threads); err != nil {
			return nil, err
		}
		floats.Add(mean.values, once.values)
	}
	for i := range mean.values {
		mean.values[i] /= float64(opts.Rarefactions)
	}
	return &Distances{Samples: counts.Samples, matrix: mean}, nil
}

// measureAitchison centres the logarithms only in the distance, so that zeros stay
// zero. Features that no sample has are ignored, or they would shift the centre.
func measureAitchison(ctx context.Context, counts *study.Counts, threads int) (*Distances, error) {
	logs := mapCells(counts, func(count float64, _ int32) float64 { return math.Log1p(count) })
	logs = slices.DeleteFunc(logs, func(row study.Row) bool { return len(row.Samples) == 0 })
	sums := sampleSums(logs, len(counts.Samples))
	centred := metric{product, func(i, j int, ii, jj, ij float64) float64 {
		shift := sums[i] - sums[j]
		return math.Sqrt(max(ii+jj-2*ij-shift*shift/float64(len(logs)), 0))
	}}
	return centred.measure(ctx, counts.Samples, logs, threads)
}

// cellFunc gives the value that stands for a non-zero count.
type cellFunc func(count float64, sample int32) float64

func mapCells(counts *study.Counts, value cellFunc) []study.Row {
	rows := make([]study.Row, len(counts.Rows))
	for i, row := range counts.Rows {
		rows[i] = study.Row{Samples: row.Samples, Values: make([]float64, len(row.Values))}
		for k, sample := range row.Samples {
			rows[i].Values[k] = value(row.Values[k], sample)
		}
	}
	return rows
}

func sampleSums(rows []study.Row, samples int) []float64 {
	return (&study.Counts{Samples: make([]string, samples), Rows: rows}).Depths()
}

// expectedSums returns, per sample, the mean over every way to rarefy it of the sum
// of f over its features. f(0) must be 0.
func expectedSums(ctx context.Context, counts *study.Counts, opts Options, f func(count float64) float64) ([]float64, error) {
	rows, err := normalize.NewExpectation(opts.Depth, f).Table(ctx, counts, opts.Threads)
	return sampleSums(rows, len(counts.Samples)), err
}
