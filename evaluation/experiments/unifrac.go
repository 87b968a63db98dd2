package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/tree"
)

// Real samples get random labels, and one class is thinned fivefold. Does PERMANOVA find only real changes?

const (
	realPerClass = 20
	realTables   = 200
	thinning     = 0.2
	// In the tables with a change, this share of the features keeps changedTo of its reads in one class.
	changedShare = 0.4
	changedTo    = 0.02
)

var (
	unifracs   = []community.Distance{community.UnweightedUniFrac, community.WeightedUniFrac, community.GeneralizedUniFrac}
	asComputed = slices.Concat(unifracs, []community.Distance{
		community.ProportionWeightedUniFrac, community.ExpectedVST, community.RarefiedBrayCurtis, community.RarefiedJaccard,
	})
)

func (l *lab) unifrac(ctx context.Context) error {
	loaded, err := format.Load(ctx, format.Request{Tables: []string{l.realTable}})
	if err != nil {
		return err
	}
	phylogeny, _, err := format.ReadTree(ctx, l.realTree)
	if err != nil {
		return err
	}
	var rates [2][]float64
	for changed := range rates {
		rates[changed], err = l.average(realTables, func(_ int, rng *rand.Rand) ([]float64, error) {
			return judgeUniFrac(ctx, relabelled(loaded.Study.Counts(), rng, float64(changed)*changedShare), phylogeny, rng.Uint64())
		})
		if err != nil {
			return err
		}
	}
	l.table("Real samples, one class thinned fivefold: share of tables where PERMANOVA gives p ≤ 0.05, with no change / with one",
		"Distance", "As `community` computes it", "One rarefaction", "Mean of 100")
	cell := func(k int) string { return precisely(rates[0][k]) + " / " + precisely(rates[1][k]) }
	for k, distance := range asComputed {
		if k < len(unifracs) {
			l.row("`"+string(distance)+"`", cell(k), cell(len(asComputed)+2*k), cell(len(asComputed)+2*k+1))
		} else {
			l.row("`"+string(distance)+"`", cell(k), "", "")
		}
	}
	return nil
}

// relabelled draws two classes of samples, changes a share of the features in one, and thins one.
func relabelled(counts *study.Counts, rng *rand.Rand, share float64) *study.Counts {
	bySample := counts.Values().Transposed()
	var rows []study.Row
	for _, j := range rng.Perm(len(counts.Samples()))[:min(2*realPerClass, len(counts.Samples()))] {
		rows = append(rows, bySample.Rows[j])
	}
	kept := make([][2]float64, len(counts.Features()))
	changedClass := rng.IntN(2)
	for i := range kept {
		if kept[i] = [2]float64{1, thinning}; rng.Float64() < share {
			kept[i][changedClass] *= changedTo
		}
	}
	chosen := studytest.Must((&study.Values{Features: names(len(rows)), Samples: bySample.Samples, Rows: rows}).Transposed().As(counts.Kind()))
	thinned := simulate.Thin(chosen, func(feature, sample int) float64 { return kept[feature][sample/realPerClass] }, rng.Uint64())
	return thinned.KeepFeatures(func(i int) bool { return len(thinned.Rows()[i].Samples) > 0 })
}

// judgeUniFrac returns 1 where a test rejects: for asComputed, then for each of unifracs rarefied once and 100 times.
func judgeUniFrac(ctx context.Context, counts *study.Counts, phylogeny *tree.Tree, seed uint64) ([]float64, error) {
	const draws = 100
	var all []*community.Distances
	depth := max(normalize.DefaultDepth(counts), 10)
	for _, distance := range asComputed {
		distances, err := distancesOf(ctx, counts, community.Options{Distance: distance, Tree: phylogeny, Depth: depth, Seed: seed})
		if err != nil {
			return nil, err
		}
		all = append(all, distances)
	}
	samples := all[0].Samples
	for _, distance := range unifracs {
		sum, row := make(matrix, len(samples)), make([]float64, len(samples))
		for i := range sum {
			sum[i] = make([]float64, len(samples))
		}
		for draw := range uint64(draws) {
			rarefied, _, err := normalize.Rarefy(counts, depth, seed+draw)
			if err != nil {
				return nil, err
			}
			once, err := distancesOf(ctx, rarefied, community.Options{Distance: distance, Tree: phylogeny, Depth: depth})
			if err != nil {
				return nil, err
			}
			for i := range sum {
				once.Row(i, row)
				floats.AddScaled(sum[i], 1.0/draws, row)
			}
			if draw == 0 {
				all = append(all, once)
			}
		}
		mean, err := community.NewDistances(samples, sum)
		if err != nil {
			return nil, err
		}
		all = append(all, mean)
	}
	rejections := make([]float64, len(all))
	for k, distances := range all {
		var err error
		if rejections[k], err = rejects(ctx, distances, realPerClass, seed); err != nil {
			return nil, err
		}
	}
	return rejections, nil
}
