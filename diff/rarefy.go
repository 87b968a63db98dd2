package diff

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff/internal/ranktest"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// rarefy is the baseline that McMurdie and Holmes (2014) argue against: one draw
// of the same number of reads from each sample, and then a rank test.
type rarefy struct{}

func (rarefy) accepts(q *design.Question) error {
	if err := acceptOneFactor(q); err != nil || q.Subjects == nil {
		return err
	}
	seen := map[[2]int]bool{}
	for j, subject := range q.Subjects.Index {
		cell := [2]int{subject, q.Groups.Index[j]}
		if seen[cell] || len(q.Groups.Levels) != 2 {
			return note.Errorf("it honours %v only for pairs, with two groups and one sample of a subject in each: use the default method", optSubject.Is(q.Subjects.Name))
		}
		seen[cell] = true
	}
	return nil
}

func (rarefy) test(ctx context.Context, counts *study.Counts, q *design.Question, opts Options) (*Result, error) {
	depths, err := positiveDepths(counts)
	if err != nil {
		return nil, err
	}
	depth := opts.Depth
	if depth == 0 {
		depth = normalize.CommonDepth(depths)
	}
	rarefied, leftOut, err := normalize.Rarefy(counts, depth, opts.Seed)
	if err != nil {
		return nil, err
	}
	levels, unpaired := rarefiedLevels(q, depths, depth)
	used := 0
	for level, samples := range levels {
		if len(samples) == 0 {
			return nil, note.Errorf("rarefying to %.0f reads leaves no %s in group %s: lower %v, or use the default method",
				depth, rarefiedUnit(q), q.Groups.Levels[level], optDepth)
		}
		used += len(samples)
	}
	discarded := 100 * (1 - depth*float64(used)/floats.Sum(depths))
	result := &Result{SizeFactors: centred(depths), Notes: []note.Note{
		note.Caveatf("Rarefied to %.0f reads a sample, which discards %.1f%% of all reads.", depth, discarded).
			Doing("For the rank test, samples were rarefied to %.0f reads, which discarded %.1f%% of all reads.", depth, discarded),
	}}
	for _, e := range slices.Concat(leftOut, unpaired) {
		result.Notes = append(result.Notes, note.Caveatf("Sample %s is left out: %s.", e.Sample, e.Reason).LeavingOut(e.Sample))
	}
	if result.Comparisons, err = rankTests(ctx, rarefied, q, levels, opts); err != nil {
		return nil, err
	}
	setQValues(result.Comparisons, fdr.BenjaminiHochberg)
	return result, nil
}

func rarefiedUnit(q *design.Question) string {
	if q.Subjects != nil {
		return "paired sample"
	}
	return "sample"
}

// rarefiedLevels returns each level's samples as columns of the rarefied table.
// With subjects, the two levels hold the complete pairs in the same order.
func rarefiedLevels(q *design.Question, depths []float64, depth float64) (levels []sampleSet, unpaired []study.Exclusion) {
	var kept []int // the sample of each column
	for j, reads := range depths {
		if reads >= depth {
			kept = append(kept, j)
		}
	}
	levels = make([]sampleSet, len(q.Groups.Levels))
	place := func(column int) {
		level := q.Groups.Index[kept[column]]
		levels[level] = append(levels[level], column)
	}
	if q.Subjects == nil {
		for column := range kept {
			place(column)
		}
		return levels, nil
	}
	bySubject := make([]sampleSet, len(q.Subjects.Levels))
	for column, j := range kept {
		bySubject[q.Subjects.Index[j]] = append(bySubject[q.Subjects.Index[j]], column)
	}
	for _, columns := range bySubject {
		switch len(columns) {
		case 1:
			unpaired = append(unpaired, study.Exclusion{Sample: q.Samples[kept[columns[0]]], Reason: "it has no partner in the other group"})
		case 2:
			place(columns[0])
			place(columns[1])
		}
	}
	return levels, unpaired
}

// rankTests compares the levels of a rarefied table.
func rankTests(ctx context.Context, rarefied *study.Counts, q *design.Question, levels []sampleSet, opts Options) ([]Comparison, error) {
	loop := featureLoop{counts: rarefied, opts: opts, passes: len(q.Contrasts)}
	var overall []Comparison
	if len(levels) > 2 {
		loop.passes++
		estimates, err := loop.estimates(ctx, func(i int, y []float64) Estimate {
			if len(rarefied.Rows()[i].Values) == 0 {
				return untested(StatusTooRare)
			}
			groups := make([][]float64, len(levels))
			for level, samples := range levels {
				groups[level] = samples.of(y)
			}
			return withP(ranktest.KruskalWallis(groups), StatusOK)
		})
		if err != nil {
			return nil, err
		}
		overall = []Comparison{{Label: overallLabel(q), Overall: true, Estimates: estimates}}
	}
	ones := slices.Repeat([]float64{1}, len(rarefied.Samples()))
	pairs, err := compareLevels(q.Contrasts, levels, func(g groupPair) ([]Estimate, error) {
		test := ranktest.RankSum(len(g.high), len(g.low))
		if q.Subjects != nil {
			test = ranktest.SignedRank(len(g.high))
		}
		return loop.estimates(ctx, func(_ int, y []float64) Estimate {
			return g.estimate(y, ones, func() float64 { return test(g.high.of(y), g.low.of(y)) })
		})
	})
	return append(overall, pairs...), err
}
