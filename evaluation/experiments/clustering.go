package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// Simulation A: two classes are mixtures of ocean and faeces. Can they be told apart?

const (
	clusteringPerClass   = 40
	clusteringReplicates = 20
	permanovaReplicates  = 200
	// Fewer than the default, for time; the mean of 20 keeps a twentieth of a draw's variance.
	rarefactions = 20
)

type distanceMethod struct {
	name    string
	measure func(ctx context.Context, table matrix, seed uint64) (*community.Distances, error)
	// published is the accuracy at each of effects, by median depth, read from the
	// figure of the paper's Protocol S1 to about 0.02.
	published map[float64][]float64
}

var effects = []float64{1.15, 1.25, 1.5, 2, 3.5}

var distanceMethods = []distanceMethod{
	{"counts, Bray-Curtis", func(_ context.Context, table matrix, _ uint64) (*community.Distances, error) {
		return table.distances(brayCurtis)
	}, map[float64][]float64{1000: {.53, .52, .54, .68, .98}, 10000: {.54, .54, .56, .80, .95}}},

	{"proportions, Bray-Curtis", func(_ context.Context, table matrix, _ uint64) (*community.Distances, error) {
		return table.proportions().distances(brayCurtis)
	}, map[float64][]float64{1000: {.58, .93, .99, 1, 1}, 10000: {.99, 1, 1, 1, 1}}},

	{"rarefied once, 15% dropped", rarefiedOnce,
		map[float64][]float64{1000: {.52, .58, .75, .85, .85}, 10000: {.80, .85, .85, .85, .85}}},

	{"VST, Euclidean", plainVST,
		map[float64][]float64{1000: {.53, .54, .63, .88, .94}, 10000: {.52, .54, .64, 1, .99}}},

	{name: "repeated rarefying, none dropped", measure: func(ctx context.Context, table matrix, seed uint64) (*community.Distances, error) {
		return measure(ctx, table, community.Options{Distance: community.RarefiedBrayCurtis, Depth: slices.Min(table.depths()), Rarefactions: rarefactions, Seed: seed})
	}},

	{name: "expected-vst (default)", measure: func(ctx context.Context, table matrix, _ uint64) (*community.Distances, error) {
		return measure(ctx, table, community.Options{})
	}},

	{name: "expected-vst, none dropped", measure: func(ctx context.Context, table matrix, _ uint64) (*community.Distances, error) {
		return measure(ctx, table, community.Options{Depth: slices.Min(table.depths())})
	}},
}

func measure(ctx context.Context, table matrix, opts community.Options) (*community.Distances, error) {
	return distancesOf(ctx, table.counts(), opts)
}

func distancesOf(ctx context.Context, counts *study.Counts, opts community.Options) (*community.Distances, error) {
	opts.Depth = cmp.Or(opts.Depth, normalize.DefaultDepth(counts)) // as by default, but however low
	opts.Threads, opts.Axes, opts.NoDiversity = 1, 1, true
	result, err := community.Run(ctx, study.New(counts), nil, opts)
	if err != nil {
		return nil, err
	}
	return result.Distances, nil
}

func brayCurtis(x, y []float64) float64 {
	return floats.Distance(x, y, 1) / (floats.Sum(x) + floats.Sum(y))
}

// distances applies a definition to every two samples.
func (m matrix) distances(between func(x, y []float64) float64) (*community.Distances, error) {
	samples := make(matrix, len(m[0]))
	for _, row := range m {
		for j, value := range row {
			samples[j] = append(samples[j], value)
		}
	}
	rows := make(matrix, len(samples))
	for i, x := range samples {
		rows[i] = make([]float64, len(samples))
		for j, y := range samples[:i] {
			rows[i][j] = between(x, y)
			rows[j][i] = rows[i][j]
		}
	}
	return community.NewDistances(m.samples(), rows)
}

func rarefiedOnce(ctx context.Context, table matrix, seed uint64) (*community.Distances, error) {
	depths := slices.Sorted(slices.Values(table.depths()))
	return measure(ctx, table, community.Options{Distance: community.RarefiedBrayCurtis, Depth: depths[15*len(depths)/100], Rarefactions: 1, Seed: seed})
}

// plainVST is DESeq's transform as the paper ran it: blind, with a local trend.
func plainVST(ctx context.Context, table matrix, _ uint64) (*community.Distances, error) {
	stabilised, err := transform.Apply(ctx, table.plusOne().counts(), transform.Options{
		Method: transform.VST, SizeFactors: normalize.MedianOfRatios, Trend: model.Local, Threads: 1,
	})
	if err != nil {
		return nil, err
	}
	values := make(matrix, len(table))
	for i := range values {
		values[i] = make([]float64, len(stabilised.Samples))
		stabilised.Row(i, values[i])
	}
	return values.distances(func(x, y []float64) float64 { return floats.Distance(x, y, 2) })
}

// mix adds to own as many reads of other as own has, divided by the effect. At an
// effect of 1 the two mixtures of a pair are alike.
func mix(own, other []float64, effect float64) []float64 {
	scale := floats.Sum(own) / (floats.Sum(other) * effect)
	mixed := make([]float64, len(own))
	for i := range mixed {
		mixed[i] = own[i] + math.RoundToEven(scale*other[i])
	}
	return mixed
}

// judgeDistances returns each method's mean score over tables of one kind.
func (l *lab) judgeDistances(ctx context.Context, s setting, depth, effect float64, replicates int,
	score func(d *community.Distances, seed uint64) (float64, error),
) ([]float64, error) {
	pure := l.source.templates("Feces", "Ocean")
	mixed := [][]float64{mix(pure[0], pure[1], effect), mix(pure[1], pure[0], effect)}
	return l.average(replicates, func(_ int, rng *rand.Rand) ([]float64, error) {
		table, err := l.draw(rng, s, mixed, clusteringPerClass, depth)
		if err != nil {
			return nil, err
		}
		table = slices.DeleteFunc(table, func(row []float64) bool { return timesSeenTwice(row) < 5 || floats.Sum(row) <= 20 })
		scores := make([]float64, len(distanceMethods))
		for k, method := range distanceMethods {
			distances, err := method.measure(ctx, table, rng.Uint64())
			if err == nil {
				scores[k], err = score(distances, rng.Uint64())
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", method.name, err)
			}
		}
		return scores, nil
	})
}

// accuracy is the share of all samples that PAM puts with their class. As in the
// paper, a sample that was dropped counts as wrong.
func accuracy(d *community.Distances, _ uint64) (float64, error) {
	agree := 0
	for j, cluster := range partitionAroundMedoids(len(d.Samples), 2, d.At) {
		if cluster == classOf(d.Samples[j], clusteringPerClass) {
			agree++
		}
	}
	return float64(max(agree, len(d.Samples)-agree)) / (2 * clusteringPerClass), nil
}

func (l *lab) clustering(ctx context.Context) error {
	for _, s := range settings {
		l.table("Simulation A, "+s.name+": accuracy of PAM", "Median depth", "Method", "Effect 1 (none)", "1.15", "1.25", "1.5", "2", "3.5")
		for _, depth := range []float64{1000, 10000} {
			var byEffect [][]float64
			for _, effect := range append([]float64{1}, effects...) {
				accuracies, err := l.judgeDistances(ctx, s, depth, effect, clusteringReplicates, accuracy)
				if err != nil {
					return err
				}
				byEffect = append(byEffect, accuracies)
			}
			for k, method := range distanceMethods {
				cells := []string{fmt.Sprint(depth), method.name}
				for e, accuracies := range byEffect {
					if s == settings[0] && method.published != nil && e > 0 {
						cells = append(cells, beside(accuracies[k], method.published[depth][e-1]))
					} else {
						cells = append(cells, share(accuracies[k]))
					}
				}
				l.row(cells...)
			}
		}
	}
	return nil
}

// rejects is 1 if PERMANOVA tells the classes apart, and otherwise 0.
func rejects(ctx context.Context, distances *community.Distances, perClass int, seed uint64) (float64, error) {
	q, err := classDesign(distances.Samples, perClass)
	if err != nil {
		return 0, err
	}
	test, err := community.TestDistances(ctx, distances, q, community.Options{Permutations: 199, Seed: seed, Threads: 1})
	if test.P <= level {
		return 1, err
	}
	return 0, err
}

// permanova asks Schloss's question of the same tables: does a test find differences
// that are there, and only those?
func (l *lab) permanova(ctx context.Context) error {
	rejects := func(distances *community.Distances, seed uint64) (float64, error) {
		return rejects(ctx, distances, clusteringPerClass, seed)
	}
	header, rows := []string{"Method"}, make([][]string, len(distanceMethods))
	for _, s := range settings {
		null, err := l.judgeDistances(ctx, s, 10000, 1, permanovaReplicates, rejects)
		if err != nil {
			return err
		}
		power, err := l.judgeDistances(ctx, s, 10000, 1.15, permanovaReplicates/2, rejects)
		if err != nil {
			return err
		}
		header = append(header, s.name)
		for k := range rows {
			rows[k] = append(rows[k], share(null[k])+" / "+share(power[k]))
		}
	}
	l.table("Simulation A at a median depth of 10,000: share of tables where PERMANOVA gives p ≤ 0.05, with no effect / an effect of 1.15", header...)
	for k, method := range distanceMethods {
		l.row(append([]string{method.name}, rows[k]...)...)
	}
	return nil
}
