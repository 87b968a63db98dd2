package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	partsCase = "parts of a change"
	partsFold = 4
)

// runParts changes a tenth of the features of a real study in one way only, and counts what their hits are said to consist of.
func runParts(ctx context.Context, w io.Writer, s *study.Study, opts options) (ran int, missed []string, err error) {
	if !opts.only.MatchString(partsCase) {
		return 0, nil, nil
	}
	text := "\n| Planted in | Hits called prevalence | abundance | both | unclear |\n|---|---|---|---|---|\n"
	for _, way := range [][2]diff.ChangeIn{{diff.InPrevalence, diff.InAbundance}, {diff.InAbundance, diff.InPrevalence}} {
		planted, opposite, tables := way[0], way[1], make([][diff.InEither + 1]float64, opts.tables)
		err := eachTable(ctx, opts, func(k int, rng *rand.Rand) error { return countParts(ctx, s, planted, rng, tables[k][:]) })
		if err != nil {
			return 0, nil, fmt.Errorf("%s: %w", partsCase, err)
		}
		called := make([]float64, len(tables[0]))
		for _, own := range tables {
			floats.Add(called, own[:])
		}
		floats.Scale(1/floats.Sum(called), called)
		text += fmt.Sprintf("| %s | %.3f | %.3f | %.3f | %.3f |\n", planted, called[diff.InPrevalence], called[diff.InAbundance], called[diff.InBoth], called[diff.InEither])
		if !(called[opposite] <= level) {
			missed = append(missed, fmt.Sprintf("%s: %s called %s %.3f", partsCase, planted, opposite, called[opposite]))
		}
	}
	_, err = fmt.Fprint(w, text)
	return 1, missed, err
}

func countParts(ctx context.Context, s *study.Study, planted diff.ChangeIn, rng *rand.Rand, called []float64) error {
	s, q, err := drawGroups(s, mostPerGroup, rng)
	if err != nil {
		return err
	}
	signs, err := planting{}.choose(s, rng)
	if err != nil {
		return err
	}
	s, err = thinned(s, func(i, j int) float64 {
		switch {
		case signs[i] != float64(1-2*q.Groups.Index[j]):
			return 1
		case planted == diff.InAbundance:
			return 1. / partsFold
		case rng.IntN(partsFold) == 0:
			return 1
		}
		return 0
	}, rng.Uint64())
	if err != nil {
		return err
	}
	result, err := diff.Run(ctx, s, q, diff.Options{Threads: 1, PValuesOnly: true})
	if err != nil {
		return err
	}
	for i, e := range result.Comparisons[0].Estimates {
		if e.Q < level && signs[i] != 0 {
			called[e.In]++
		}
	}
	return nil
}
