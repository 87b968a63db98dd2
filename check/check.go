// Package check measures how far a method of package diff can be trusted on one
// particular table. It shuffles the labels as the design allows, so that every
// hit is false, and then plants known changes by thinning, to see how many are
// found. docs/check.md gives the details.
package check

import (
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
	// Level is the false discovery rate that methods are held to: a hit has a q-value below it.
	Level = 0.05
	// MaxRuns is the most runs that Run takes.
	MaxRuns = 100_000

	defaultRuns = 100
)

// Options says what to check. The zero value checks the default method with 100 runs.
type Options struct {
	Methods []string // of diff.Methods
	// Runs is the number of shuffled tables. As many again get planted changes,
	// shared equally among Folds and rounded up.
	Runs     int
	Folds    []float64 // each above 1; default: 1.5, 2, 4, 8 and 16
	Seed     uint64
	Threads  int                   // 0 means all cores; never changes the result
	Progress func(done, total int) // optional; may be called from several goroutines
}

// Validate reports options that Run would refuse whatever the table.
func (o Options) Validate() error {
	if o.Runs < 0 || o.Runs > MaxRuns {
		return fmt.Errorf("the number of runs must be from 1 to %d, not %d", MaxRuns, o.Runs)
	}
	for _, fold := range o.Folds {
		if !(fold > 1) || math.IsInf(fold, 1) {
			return fmt.Errorf("a fold change must be a number above 1, not %v; both rises and falls are planted", fold)
		}
	}
	return nil
}

func (o Options) withDefaults() Options {
	if len(o.Methods) == 0 {
		o.Methods = []string{diff.DefaultMethod}
	}
	if o.Runs == 0 {
		o.Runs = defaultRuns
	}
	if len(o.Folds) == 0 {
		o.Folds = []float64{1.5, 2, 4, 8, 16}
	}
	o.Folds = slices.Compact(slices.Sorted(slices.Values(o.Folds)))
	return o
}

// Run checks each method on counts, whose samples must be those of d. It scores
// the design's first contrast: for a factor, its second level against the reference.
// A method that cannot run is named in the notes; it is an error if none can.
func Run(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) (*Result, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	opts = opts.withDefaults()
	uses, refusals, err := plan(opts.Methods, d)
	if err != nil {
		return nil, err
	}
	trial, err := newTrial(ctx, counts, d, opts)
	if err != nil {
		return nil, err
	}

	// The fold change of each run; 1 plants nothing.
	folds := slices.Repeat([]float64{1}, opts.Runs)
	for _, fold := range opts.Folds {
		folds = append(folds, slices.Repeat([]float64{fold}, (opts.Runs+len(opts.Folds)-1)/len(opts.Folds))...)
	}
	outcomes := make([][]outcome, len(folds))
	var done atomic.Int64
	err = parallel.For(ctx, len(folds), opts.Threads, func() func(int) {
		return func(run int) {
			outcomes[run] = trial.run(ctx, uses, folds[run], random.Stream(opts.Seed, run))
			if opts.Progress != nil {
				opts.Progress(int(done.Add(1)), len(folds))
			}
		}
	})
	if err != nil {
		return nil, err
	}

	result := &Result{Comparison: trial.comparison, Notes: trial.notes()}
	for m, use := range uses {
		method, err := summarise(use, column(outcomes, m), opts.Folds)
		if err != nil {
			refusals = append(refusals, err)
			continue
		}
		result.Methods = append(result.Methods, method)
	}
	if len(result.Methods) == 0 {
		return nil, errors.Join(refusals...)
	}
	for _, refusal := range refusals {
		result.Notes = append(result.Notes, note.Remarkf("Not checked: %v.", refusal))
	}
	return result, nil
}

// column returns one method's outcome in every run.
func column(outcomes [][]outcome, method int) []outcome {
	own := make([]outcome, len(outcomes))
	for run := range outcomes {
		own[run] = outcomes[run][method]
	}
	return own
}
