package check

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// changedShare of the eligible features change in each comparison, and at most maxChangedShare in all
	// of them together. A minority, since every method assumes that most features do not change.
	changedShare, maxChangedShare = 0.1, 0.4
	// An eligible feature is present in a tenth of the samples, the filter that
	// studies commonly apply, and in at least three.
	minPrevalence = 0.1
	minPresent    = 3
	// commonPrevalence marks the features whose typical sample has a read.
	commonPrevalence = 0.5
	// A smaller ratio of depths than minDepthGap lies within the spread of any one sequencing run.
	minDepthGap = 1.25
	// minThinnedDepth reads are left to a sample on average, so that none ends up empty.
	minThinnedDepth = 30
)

// trial is what all runs share.
type trial struct {
	*field
	opts        Options
	shuffler    *shuffler
	source      *study.Counts // what the field was made of
	comparisons []comparison  // the contrasts, and then any overall test
	changes     []change
	gap         pattern // of log depth; nil for none
	depths      []float64
	order       []int // the samples by ID
	eligible    []int // the features that may be changed
}

// comparison is one that is checked.
type comparison struct {
	label    string
	contrast int
}

// outcome is what one method did in one run.
type outcome struct {
	fold      float64
	labelling uint64
	scores    []score // for trial.comparisons
	err       error
}

// score is what a method did in one comparison.
type score struct {
	hits, falseHits float64
	all, common     tally // the features that changed by the whole fold
}

func newTrial(ctx context.Context, s *study.Study, q *design.Question, opts Options) (*trial, error) {
	s, q, baseline, err := opts.Baseline.Select(s, q)
	if err != nil {
		return nil, err
	}
	opts.Baseline = baseline
	shuffler, err := newShuffler(q)
	if err != nil {
		return nil, err
	}
	t := &trial{opts: opts, shuffler: shuffler, changes: changesFor(shuffler.observed), order: index.Order(q.Samples), source: s.Counts().AtResolution()}
	t.field = newField(t.source, opts)
	if s, err = t.study(t.Rows); err != nil {
		return nil, err
	}
	// The default test judges what is real for every method. Judged by itself, a
	// method would be excused the very features that it gets wrong.
	observed, err := diff.Run(ctx, s, q, diff.Options{PValuesOnly: true, Threads: opts.Threads, Seed: opts.Seed})
	if err != nil {
		return nil, err
	}
	if err := t.levelHits(observed); err != nil {
		return nil, err
	}
	for _, c := range overallLast(observed.Comparisons) {
		t.comparisons = append(t.comparisons, comparison{c.Label, c.Contrast})
	}
	t.levelBaseline()
	t.depths = t.Depths()
	if t.gap = shuffler.effectOn(func(j int) float64 { return max(t.depths[j], 1) }); t.depthRatio() < minDepthGap {
		t.gap = nil
	}
	if t.eligible = t.eligibles(); len(t.eligible) == 0 {
		return nil, errors.New("there is no feature to plant a change in: each is too rare")
	}
	return t, nil
}

// levelHits replaces each feature that differs under the real labels by a stand-in.
func (t *trial) levelHits(observed *diff.Result) (err error) {
	l, n := newLeveller(t.shuffler, t.Rows, observed.SizeFactors, t.order), 0
	for i, id := range t.Features[:t.scored] {
		if slices.ContainsFunc(observed.Comparisons, func(c diff.Comparison) bool { return c.Estimates[i].Q < Level }) {
			if t.Rows[i], err = l.standIn(t.Rows[i], random.Keyed(t.opts.Seed, "stand-in "+id)); err != nil {
				return err
			}
			n++
		}
	}
	if n > 0 {
		t.field.notes = append(t.field.notes, note.Remarkf("Features that differ under the real labels (%d) had that difference evened out first, so that they could take part.", n).
			Doing("Differences that were significant under the real labels were evened out beforehand."))
	}
	return nil
}

// study returns the field with these values.
func (t *trial) study(rows []study.Row) (*study.Study, error) {
	counts, err := t.source.WithRows(t.Features, rows)
	if err != nil {
		return nil, err
	}
	return study.New(counts), nil
}

func (t *trial) depthRatio() float64 {
	return 1 / slices.Min(t.gap.survival(t.shuffler.observed, math.E))
}

// levelBaseline takes the real labels' effect out of an absolute baseline. A real fall in
// everything would otherwise be noise in every shuffled table, and hide the planted changes.
func (t *trial) levelBaseline() {
	q, given, samples := t.shuffler.observed, t.opts.Baseline, t.Samples
	if given.Loads != nil {
		t.opts.Baseline.Loads = map[string]float64{}
		effect := t.shuffler.effectOn(func(j int) float64 { return given.Loads[samples[j]] })
		for j, factor := range effect.survival(q, 1/math.E) {
			t.opts.Baseline.Loads[samples[j]] = given.Loads[samples[j]] * factor
		}
	}
	if given.Kind == diff.FeatureBaseline {
		rows := t.baseline()
		reads, depths := (&study.Values{Samples: samples, Rows: rows}).Depths(), t.Depths()
		for j := range reads {
			reads[j] = max(reads[j], 0.5) // a sample may have none
		}
		keep := t.shuffler.effectOn(func(j int) float64 { return reads[j] / depths[j] }).survival(q, 1/math.E)
		for j := range keep {
			keep[j] = max(keep[j], minThinnedDepth/reads[j])
		}
		rng, dense := random.Keyed(t.opts.Seed, "baseline"), make([]float64, len(samples))
		for i, row := range rows {
			rows[i] = thin(row, keep, t.order, dense, rng)
		}
	}
}

func overallLast(comparisons []diff.Comparison) []diff.Comparison {
	if comparisons[0].Overall {
		return append(slices.Clone(comparisons[1:]), comparisons[0])
	}
	return comparisons
}

func (t *trial) options() diff.Options {
	return diff.Options{Baseline: t.opts.Baseline, MinFold: t.opts.MinFold, PValuesOnly: true, Threads: 1} // runs are spread over the cores already
}

func (t *trial) notes() []note.Note {
	common := 0
	for _, i := range t.eligible {
		if t.prevalence(i) >= commonPrevalence {
			common++
		}
	}
	notes := []note.Note{
		note.Remarkf("Labels were shuffled %v.", t.shuffler.exchange.Kind),
		note.Remarkf("Changes were planted among the %d features that a tenth of the samples have; %d of those are in at least half.", len(t.eligible), common),
	}
	if t.gap != nil {
		notes = append(notes, note.Remarkf("Depth follows the real labels, by up to %.2g times. In the tables without changes, samples that got a shallower label were thinned to match, so that false hits which depth causes can show.",
			t.depthRatio()))
	}
	return append(notes, t.field.notes...)
}

// run shuffles the labels, plants changes unless fold is 1, and gives each method the same table.
func (t *trial) run(ctx context.Context, uses []Use, fold float64, rng *rand.Rand) []outcome {
	shuffled, err := t.shuffler.draw(rng)
	if err != nil {
		return slices.Repeat([]outcome{{err: err}}, len(uses))
	}
	opts := t.options()
	counts := &study.Values{Samples: t.Samples, Rows: slices.Clone(t.Rows)}
	planted := make([]*change, t.scored)
	if fold > 1 {
		t.plant(counts, shuffled.repeated, fold, rng, planted)
		opts.Baseline.Loads = t.loadsOf(counts)
	} else if t.gap != nil {
		t.tieDepth(counts, shuffled.repeated, rng)
	}
	s, err := t.study(counts.Rows)
	if err != nil {
		return slices.Repeat([]outcome{{err: err}}, len(uses))
	}
	opts.Seed = rng.Uint64()
	outcomes := make([]outcome, len(uses))
	for m, use := range uses {
		result, err := use.Test(ctx, s, shuffled.written, opts)
		outcomes[m] = outcome{fold: fold, labelling: fingerprint(shuffled.repeated, t.order), err: err}
		if err == nil {
			for c, comparison := range overallLast(result.Comparisons) {
				outcomes[m].scores = append(outcomes[m].scores, t.score(comparison, c, planted))
			}
		}
	}
	return outcomes
}

// plant changes some eligible features of counts, and records how in planted.
func (t *trial) plant(counts *study.Values, q *design.Question, fold float64, rng *rand.Rand, planted []*change) {
	seen := 0.0 // the changes that one contrast sees
	survivals := make([][2][]float64, len(t.changes))
	for k, c := range t.changes {
		survivals[k] = [2][]float64{c.pattern.survival(q, fold), c.pattern.survival(q, 1/fold)}
		if c.sizes[0] != 0 {
			seen++
		}
	}
	share := min(changedShare*float64(len(t.changes))/max(seen, 1), maxChangedShare)
	wanted := max(1, int(math.Round(share*float64(len(t.eligible)))))
	first, dense := rng.IntN(len(t.changes)), make([]float64, len(counts.Samples))
	for turn, e := range rng.Perm(len(t.eligible))[:wanted] {
		i, k := t.eligible[e], (first+turn)%len(t.changes)
		counts.Rows[i], planted[i] = thin(counts.Rows[i], survivals[k][rng.IntN(2)], t.order, dense, rng), &t.changes[k]
	}
}

// loadsOf gives each sample's load as it would have been measured with the changes in counts.
func (t *trial) loadsOf(counts *study.Values) map[string]float64 {
	if t.opts.Baseline.Loads == nil {
		return nil
	}
	loads := map[string]float64{}
	for j, depth := range counts.Depths() {
		id := counts.Samples[j]
		loads[id] = t.opts.Baseline.Loads[id] * depth / t.depths[j]
	}
	return loads
}

// tieDepth thins each sample whose shuffled label is a shallower one than its real label to that
// label's depth. The others cannot be deepened, so about half of the real gap results. To get all
// of it, samples would have to be made shallower than any real one, which fails sound methods.
func (t *trial) tieDepth(counts *study.Values, q *design.Question, rng *rand.Rand) {
	before, after := t.gap.over(t.shuffler.observed), t.gap.over(q)
	keep, dense := make([]float64, len(before)), make([]float64, len(before))
	for j := range keep {
		keep[j] = max(shareOf(after[j]-before[j]), minThinnedDepth/t.depths[j])
	}
	for i, row := range counts.Rows {
		counts.Rows[i] = thin(row, keep, t.order, dense, rng)
	}
}

func (t *trial) score(comparison diff.Comparison, contrast int, planted []*change) (s score) {
	for i, estimate := range comparison.Estimates[:t.scored] {
		hit, size := 0.0, 0.0
		if estimate.Q < t.opts.FDR {
			hit = 1
		}
		if planted[i] != nil {
			if size = 1; !comparison.Overall {
				size = math.Abs(planted[i].sizes[contrast])
			}
		}
		s.hits += hit
		switch size {
		case 0:
			s.falseHits += hit
		case 1:
			s.all = tally{s.all.found + hit, s.all.of + 1}
			if t.prevalence(i) >= commonPrevalence {
				s.common = tally{s.common.found + hit, s.common.of + 1}
			}
		}
	}
	return s
}
