package main

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// globalPatterns is the study of Caporaso et al. (2011), from which the paper takes
// its communities and its depths.
type globalPatterns struct {
	counts      *study.Counts
	environment []string // per sample
	depths      []float64
}

func loadGlobalPatterns(ctx context.Context, folder string) (*globalPatterns, error) {
	loaded, err := format.Load(ctx, format.Request{
		Tables: []string{filepath.Join(folder, "counts.tsv")}, Metadata: filepath.Join(folder, "samples.tsv"),
	})
	if err != nil {
		return nil, err
	}
	column, err := loaded.Study.Metadata().Column("environment")
	if err != nil {
		return nil, err
	}
	return &globalPatterns{loaded.Study.Counts(), column.Values, loaded.Study.Counts().Depths()}, nil
}

func (g *globalPatterns) environments() []string {
	return slices.Compact(slices.Sorted(slices.Values(g.environment)))
}

func (g *globalPatterns) samplesOf(environments ...string) *study.Counts {
	return g.counts.KeepSamples(func(j int) bool { return slices.Contains(environments, g.environment[j]) })
}

const templateFeatures = 2000

// templates returns each environment's total reads of the features that are most
// often seen at least twice in them all, ties going to the more abundant.
func (g *globalPatterns) templates(environments ...string) [][]float64 {
	type candidate struct {
		feature, seen int
		total         float64
	}
	var candidates []candidate
	for i, row := range g.samplesOf(environments...).Rows() {
		candidates = append(candidates, candidate{i, timesSeenTwice(row.Values), row.Total()})
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(b.seen-a.seen, cmp.Compare(b.total, a.total)) })
	templates := make([][]float64, len(environments))
	for k, environment := range environments {
		rows := g.samplesOf(environment).Rows()
		for _, c := range candidates[:min(templateFeatures, len(candidates))] {
			templates[k] = append(templates[k], rows[c.feature].Total())
		}
	}
	return templates
}

func timesSeenTwice(counts []float64) int {
	return floats.Count(func(count float64) bool { return count >= 2 }, counts)
}

// drawDepths resamples the study's depths, scaled so that their median is the given one.
func (g *globalPatterns) drawDepths(rng *rand.Rand, samples int, typical float64) []float64 {
	depths, scale := make([]float64, samples), typical/median(g.depths)
	for j := range depths {
		depths[j] = math.RoundToEven(scale * g.depths[rng.IntN(len(g.depths))])
	}
	return depths
}

// median is NaN of no values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return vec.Median(slices.Clone(values))
}
