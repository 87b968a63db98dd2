package check

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// changedShare of the eligible features change in a run. A minority, since every
	// method assumes that most features do not.
	changedShare = 0.1
	// An eligible feature is present in a tenth of the samples, the filter that
	// studies commonly apply, and in at least three.
	minPrevalence = 0.1
	minPresent    = 3
	// commonPrevalence marks the features whose typical sample has a read.
	commonPrevalence = 0.5
)

// trial is what all runs share.
type trial struct {
	counts     *study.Counts
	shuffler   *shuffler
	comparison string
	setAside   int   // features that differ under the real labels; their sum is the last row of counts
	scored     int   // the rows before it
	eligible   []int // the features that may be changed
}

// outcome is what one method did in one run.
type outcome struct {
	fold        float64
	labelling   uint64
	falseHits   float64
	all, common tally // the changed features
	err         error
}

func newTrial(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) (*trial, error) {
	shuffler, err := newShuffler(d)
	if err != nil {
		return nil, err
	}
	// The default test judges what is real for every method. Judged by itself, a
	// method would be excused the very features that it gets wrong.
	observed, err := diff.Run(ctx, counts, d, diff.Options{Threads: opts.Threads, Seed: opts.Seed})
	if err != nil {
		return nil, err
	}
	t := &trial{shuffler: shuffler, comparison: d.Contrasts[0].Label}
	t.counts, t.setAside = poolHits(counts, observed)
	t.scored = len(counts.Rows) - t.setAside
	for i, row := range t.counts.Rows[:t.scored] {
		if len(row.Samples) >= minPresent && t.prevalence(i) >= minPrevalence {
			t.eligible = append(t.eligible, i)
		}
	}
	if len(t.eligible) == 0 {
		return nil, errors.New("no feature is left to plant a change in: each is too rare, or differs under the real labels")
	}
	return t, nil
}

// poolHits replaces the hits of a result, if there are any, by their sum as a last row. Left in
// place they would shape what methods learn across features, such as dispersion
// trends; dropped, they would take each sample's depth with them.
func poolHits(counts *study.Counts, result *diff.Result) (pooled *study.Counts, hits int) {
	pooled = &study.Counts{Samples: counts.Samples}
	sum, name := make([]float64, len(counts.Samples)), ""
	for i, row := range counts.Rows {
		if !slices.ContainsFunc(result.Comparisons, func(c diff.Comparison) bool { return c.Estimates[i].Q < Level }) {
			pooled.Features, pooled.Rows = append(pooled.Features, counts.Features[i]), append(pooled.Rows, row)
			continue
		}
		hits, name = hits+1, counts.Features[i] // any of their IDs is free for the sum
		for k, j := range row.Samples {
			sum[j] += row.Values[k]
		}
	}
	if hits > 0 {
		last := study.FromDense([]string{name}, counts.Samples, [][]float64{sum})
		pooled.Features, pooled.Rows = append(pooled.Features, name), append(pooled.Rows, last.Rows[0])
	}
	return pooled, hits
}

func (t *trial) prevalence(feature int) float64 {
	return float64(len(t.counts.Rows[feature].Samples)) / float64(len(t.counts.Samples))
}

func (t *trial) notes() []note.Note {
	common := 0
	for _, i := range t.eligible {
		if t.prevalence(i) >= commonPrevalence {
			common++
		}
	}
	notes := []note.Note{
		note.Remarkf("Labels were shuffled %v, and the comparison %s was scored.", t.shuffler.exchange.Kind, t.comparison),
		note.Remarkf("Each planted run changed a tenth of the %d features that are present often enough; %d of those are common.", len(t.eligible), common),
	}
	if t.setAside > 0 {
		notes = append(notes, note.Remarkf("Features that differ under the real labels (%d) were set aside: their reads count towards depth, but they were neither changed nor scored.", t.setAside))
	}
	if slices.ContainsFunc(t.shuffler.observed.Findings, func(f design.Finding) bool { return f.Kind == design.UnevenDepth }) {
		notes = append(notes, note.Remarkf("Shuffling unties the labels from sequencing depth, so false hits that uneven depth causes are not measured."))
	}
	return notes
}

// run shuffles the labels, plants changes unless fold is 1, and gives each method the same table.
func (t *trial) run(ctx context.Context, uses []Use, fold float64, rng *rand.Rand) []outcome {
	outcomes := make([]outcome, len(uses))
	shuffled, err := t.shuffler.draw(rng)
	if err != nil {
		return slices.Repeat([]outcome{{err: err}}, len(uses))
	}
	along := mat.Col(nil, shuffled.Contrasts[0].Plus, shuffled.Matrix)
	counts, changed := t.counts, make([]bool, t.scored)
	if fold > 1 {
		if counts, err = t.plant(along, fold, rng.Uint64(), changed); err != nil {
			return slices.Repeat([]outcome{{err: err}}, len(uses))
		}
	}
	seed := rng.Uint64()
	for m, use := range uses {
		estimates, err := use.Test(ctx, counts, shuffled, seed, 1) // runs are spread over the cores already
		if err == nil {
			outcomes[m] = t.score(estimates, changed)
		}
		outcomes[m].fold, outcomes[m].labelling, outcomes[m].err = fold, fingerprint(along), err
	}
	return outcomes
}

// plant returns the table with some eligible features changed, and marks those in changed.
func (t *trial) plant(along []float64, fold float64, seed uint64, changed []bool) (*study.Counts, error) {
	eligible := &study.Counts{Samples: t.counts.Samples}
	for _, i := range t.eligible {
		eligible.Features, eligible.Rows = append(eligible.Features, t.counts.Features[i]), append(eligible.Rows, t.counts.Rows[i])
	}
	thinned, truth, err := simulate.Plant(eligible, design.Variable{Name: t.comparison, Values: along},
		simulate.Plan{Share: changedShare, Folds: []float64{fold}, Seed: seed})
	if err != nil {
		return nil, err
	}
	counts := &study.Counts{Features: t.counts.Features, Samples: t.counts.Samples, Rows: slices.Clone(t.counts.Rows)}
	for k, i := range t.eligible {
		counts.Rows[i], changed[i] = thinned.Rows[k], truth.Changes[k].Fold != 0
	}
	return counts, nil
}

func (t *trial) score(estimates []diff.Estimate, changed []bool) (o outcome) {
	for i, estimate := range estimates[:t.scored] {
		hit := 0.0
		if estimate.Q < Level {
			hit = 1
		}
		if !changed[i] {
			o.falseHits += hit
			continue
		}
		o.all = tally{o.all.found + hit, o.all.of + 1}
		if t.prevalence(i) >= commonPrevalence {
			o.common = tally{o.common.found + hit, o.common.of + 1}
		}
	}
	return o
}
