package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// compareCommunities describes the communities, and tests them unless d is nil or cannot support that.
func (a *Analysis) compareCommunities(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) {
	progress, end := opts.stage("Comparing communities")
	defer end()
	options := community.Options{Depth: opts.Depth, Seed: opts.Seed, Threads: opts.Threads, Progress: progress}
	result, err := community.Run(ctx, counts, d, options)
	if refusal := err; refusal != nil && d != nil { // leaving out shallow samples may have broken the design
		if result, err = community.Run(ctx, counts, nil, options); err == nil {
			result.Notes = append(result.Notes, note.Remarkf("Communities could not be tested: %v.", refusal))
		}
	}
	if a.Community = partOf(result, err); err == nil {
		a.Page.Community = describeCommunity(result, counts.Samples)
	}
}

func describeCommunity(r *community.Result, samples []string) *report.Community {
	// perSample spreads values over all samples; r.Samples are some of them, in their order.
	perSample := func(values []float64) []report.Number {
		all := slices.Repeat([]report.Number{report.Number(math.NaN())}, len(samples))
		k := 0
		for j, id := range samples {
			if k < len(r.Samples) && r.Samples[k] == id {
				all[j] = report.Number(values[k])
				k++
			}
		}
		return all
	}
	shown := &report.Community{
		Depth: r.Depth, LeftOut: r.LeftOut, Notes: note.Words(r.Notes, note.Setting.String),
		Test: report.Permanova{P: math.NaN()}, SpreadP: pValue(r.Dispersion),
		Axes: []report.Axis{},
		Diversity: []report.Diversity{
			{Name: "Richness", Axis: "Richness (features)", Values: perSample(r.Richness.Values), P: pValue(&r.Richness)},
			{Name: "Shannon diversity", Axis: "Shannon diversity (natural log)", Values: perSample(r.Shannon.Values), P: pValue(&r.Shannon)},
		},
	}
	for _, axis := range r.Axes[:min(len(r.Axes), 2)] {
		shown.Axes = append(shown.Axes, report.Axis{
			Share: report.Number(axis.Share), Values: perSample(axis.Coordinates), DepthCorrelation: axis.DepthCorrelation,
		})
	}
	if r.Permanova == nil {
		return shown
	}
	tested := r.Permanova.Tested
	shown.Test = report.Permanova{Name: tested.Term, Statistic: tested.Statistic, R2: tested.R2, P: tested.P}
	shown.Arrangements, shown.SmallestP = tested.Arrangements, tested.SmallestP
	for _, pair := range r.Permanova.Pairs {
		shown.Pairs = append(shown.Pairs, report.Permanova{Name: pair.Comparison, Statistic: pair.Statistic, R2: pair.R2, P: pair.P, Q: pair.Q})
	}
	return shown
}

func pValue(index *community.Index) float64 {
	if index == nil || index.Test == nil {
		return math.NaN()
	}
	return index.Test.P
}
