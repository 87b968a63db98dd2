package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// Level is the false discovery rate that methods are held to, unless Options.FDR sets another.
	Level = 0.05
	// MaxRuns is the most runs that Run takes.
	MaxRuns = 100_000

	defaultRuns = 100
)

// Options says what to check. The zero value checks the default method with 100 runs.
type Options struct {
	Methods []string // of diff.Methods
	// Baseline and MinFold are as in diff.Options, for the methods that take them.
	Baseline diff.Baseline
	MinFold  float64
	FDR      float64 // a hit has a q-value below this; 0 means Level
	// Runs is the number of shuffled tables. As many again get planted changes,
	// shared equally among Folds and rounded up.
	Runs int
	// Folds are each above 1 and above MinFold. The default is 1.5, 2, 4, 8 and 16 times the larger of those.
	Folds []float64
	// MaxFeatures, if positive, saves time on a larger table: only so many features are changed and
	// scored, or more if most are rare. The reads of the others still count towards depth.
	MaxFeatures int
	Next        NextStudy // adds an Outlook to each Method
	Seed        uint64
	Threads     int                   // 0 means all cores; never changes the result
	Progress    func(done, total int) // optional; may be called from several goroutines
}

const optMinFold note.Option = "min fold"

// Validate reports options that Run would refuse whatever the table.
func (o Options) Validate() error {
	if o.Runs < 0 || o.Runs > MaxRuns {
		return fmt.Errorf("the number of runs must be from 1 to %d, not %d", MaxRuns, o.Runs)
	}
	if !(o.FDR >= 0 && o.FDR < 1) {
		return fmt.Errorf("the false discovery rate must be between 0 and 1, not %v", o.FDR)
	}
	for _, name := range o.Methods {
		if _, err := diff.Describe(name); err != nil {
			return err
		}
	}
	for _, fold := range o.Folds {
		if !(fold > 1) || math.IsInf(fold, 1) {
			return fmt.Errorf("a fold change must be a number above 1, not %v; both rises and falls are planted", fold)
		}
		if fold <= o.MinFold {
			return note.Errorf("a change of %v-fold is none to a test with %v: plant larger ones", fold, optMinFold.Is(o.MinFold))
		}
	}
	return cmp.Or(o.Next.validate(), diff.Options{Baseline: o.Baseline, MinFold: o.MinFold}.Validate())
}

func (o Options) withDefaults() Options {
	if len(o.Methods) == 0 {
		o.Methods = []string{diff.DefaultMethod}
	}
	o.Runs, o.FDR = cmp.Or(o.Runs, defaultRuns), cmp.Or(o.FDR, Level)
	if len(o.Folds) == 0 {
		for _, fold := range []float64{1.5, 2, 4, 8, 16} {
			o.Folds = append(o.Folds, fold*max(o.MinFold, 1))
		}
	}
	o.Folds = slices.Compact(slices.Sorted(slices.Values(o.Folds)))
	return o
}

// Run checks each method on the samples of s that q was asked of, in each of its
// comparisons. A method that cannot run is named in the notes; it is an error if none can.
// The order of samples and of features does not change the result.
func Run(ctx context.Context, s *study.Study, q *design.Question, opts Options) (*Result, error) {
	if err := cmp.Or(opts.Validate(), opts.Next.Accepts(s, q)); err != nil {
		return nil, err
	}
	opts = opts.withDefaults()
	uses, refusals, err := plan(opts.Methods, q)
	if err != nil {
		return nil, err
	}
	trial, err := newTrial(ctx, s, q, opts)
	if err != nil {
		return nil, err
	}

	// The fold change of each run; 1 plants nothing.
	folds := slices.Repeat([]float64{1}, opts.Runs)
	for _, fold := range opts.Folds {
		folds = append(folds, slices.Repeat([]float64{fold}, (opts.Runs+len(opts.Folds)-1)/len(opts.Folds))...)
	}
	outcomes := make([][]outcome, len(uses))
	for m := range outcomes {
		outcomes[m] = make([]outcome, len(folds))
	}
	var done atomic.Int64
	err = parallel.For(ctx, len(folds), opts.Threads, func() func(int) {
		return func(run int) {
			for m, o := range trial.run(ctx, uses, folds[run], random.Stream(opts.Seed, run)) {
				outcomes[m][run] = o
			}
			if opts.Progress != nil {
				opts.Progress(int(done.Add(1)), len(folds))
			}
		}
	})
	if err != nil {
		return nil, err
	}

	result := &Result{Notes: trial.notes()}
	for m, use := range uses {
		if err := result.add(trial, use, outcomes[m]); err != nil {
			refusals = append(refusals, err)
		}
	}
	if len(result.Methods) == 0 {
		return nil, errors.Join(refusals...)
	}
	slices.SortStableFunc(result.Methods, func(a, b Method) int { return cmp.Compare(a.place, b.place) })
	for _, refusal := range refusals {
		result.Notes = append(result.Notes, note.Caveatf("Not checked: %v.", refusal))
	}
	if err := trial.forecast(ctx, result, uses); err != nil {
		return nil, err
	}
	return result, nil
}
