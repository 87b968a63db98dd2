package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// MaxSamples is the largest group that can be planned.
	MaxSamples = 5000
	// minSamples is the smallest group whose labels can be shuffled in more than one way.
	minSamples = 3
	// The search for a sufficient size stops at maxSought, or at the largest size that was asked for. Few studies are larger.
	maxSought = 640
	// aimFold is the change that a study is planned for, or else the planted one that is nearest to it.
	aimFold = 4

	optSamples note.Option = "samples"
	optDepth   note.Option = "depth"
	optCohort  note.Option = "cohort"
)

// NextStudy describes studies like the one that is checked, but of other sizes. The zero value asks for none.
type NextStudy struct {
	Samples []int   // in each group; subjects, if there are any. With Depth alone, as many as the study has
	Depth   float64 // reads of the median sample; 0 keeps the study's
	// SizesOnly saves the time of trying other sizes to find Outlook.Needed.
	SizesOnly bool
}

func (n NextStudy) asked() bool { return len(n.Samples) > 0 || n.Depth != 0 }

func (n NextStudy) validate() error {
	for _, size := range n.Samples {
		if size < minSamples || size > MaxSamples {
			return note.Errorf("%v takes numbers from %d to %d for each group, not %d", optSamples, minSamples, MaxSamples, size)
		}
	}
	if n.Depth != 0 && !(n.Depth >= minThinnedDepth && n.Depth <= maxDepth) {
		return note.Errorf("%v takes a number of reads from %d to %d, not %v", optDepth, minThinnedDepth, int64(maxDepth), n.Depth)
	}
	return nil
}

// Accepts refuses a study from which no other can be drawn.
func (n NextStudy) Accepts(s *study.Study, q *design.Question) error {
	switch {
	case n.asked() && q != nil && q.Cohorts() != nil:
		return note.Errorf("%v and %v plan a single study: leave out %v, and choose the cohort that it will be most like", optSamples, optDepth, optCohort)
	case n.Depth != 0 && s.Counts().Kind() == study.Proportions:
		return note.Errorf("%v adds or discards reads, which proportions do not show: give the table of counts, or leave it out", optDepth)
	}
	return nil
}

// planner draws studies of other sizes from a trial's table.
type planner struct {
	*trial
	written *design.Question
	table   *study.Counts // the field, at the planned depth
	aim     float64
}

// forecast adds to r what each method would find in the studies that opts.Next describes.
func (t *trial) forecast(ctx context.Context, r *Result, uses []Use) error {
	if !t.opts.Next.asked() {
		return nil
	}
	table, err := t.source.WithRows(t.Features, t.atDepth(t.opts.Next.Depth))
	if err != nil {
		return err
	}
	p := &planner{trial: t, written: t.shuffler.asWritten, table: table}
	p.aim = slices.MinFunc(t.opts.Folds, func(a, b float64) int {
		return cmp.Compare(math.Abs(math.Log(a/aimFold)), math.Abs(math.Log(b/aimFold)))
	})
	arms := p.written.Arms()
	pilot := len(slices.Concat(arms...)) / len(arms)
	sizes := slices.Compact(slices.Sorted(slices.Values(t.opts.Next.Samples)))
	if sizes == nil {
		sizes = []int{max(pilot, minSamples)}
	}
	for _, use := range uses {
		var methods []*Method
		for k := range r.Methods {
			if m := &r.Methods[k]; m.Name == use.Method {
				m.Outlook = &Outlook{Unit: "sample", Grouped: len(arms) > 1, Depth: t.opts.Next.Depth, Fold: p.aim}
				if subjects := t.shuffler.observed.Subjects; subjects != nil {
					m.Outlook.Unit = "subject"
				}
				methods = append(methods, m)
			}
		}
		if err := p.fill(ctx, use, methods, sizes); err != nil {
			return err
		}
	}
	return nil
}

// fill measures one method at each size, and then at others until each comparison's sufficient size lies between two.
func (p *planner) fill(ctx context.Context, use Use, methods []*Method, sizes []int) error {
	tried := make([][]Size, len(methods))
	try := func(size int, folds []float64) error {
		outcomes, err := p.measure(ctx, use, size, folds)
		for k := 0; k < len(methods) && err == nil; k++ {
			tried[k] = append(tried[k], Size{size, changesOf(outcomes, folds, methods[k].place)})
		}
		return err
	}
	for k := 0; k < len(sizes) && methods != nil; k++ {
		if err := try(sizes[k], p.opts.Folds); err != nil {
			return note.Errorf("%s cannot be run on a study of the size %v: %w", use.Method, optSamples.Is(sizes[k]), err)
		}
	}
	for k, m := range methods {
		m.Outlook.Sizes = slices.Clone(tried[k][:len(sizes)])
		for {
			below, above := bracket(tried[k], p.aim)
			size := nextSize(below.samples, above.samples)
			if size == 0 || p.opts.Next.SizesOnly || try(size, []float64{p.aim}) != nil { // a design may not fit into fewer
				m.Outlook.settle(below, above)
				break
			}
		}
	}
	return ctx.Err()
}

// nextSize returns a size to try, or 0 once the two that are known are near enough to interpolate. Either is 0 if there is none.
func nextSize(tooFew, enough int) int {
	switch {
	case enough == 0 && 0 < tooFew && tooFew < maxSought:
		return min(2*tooFew, maxSought)
	case tooFew == 0 && enough > minSamples:
		return max(enough/2, minSamples)
	case tooFew > 0 && enough > 2*tooFew+1:
		return int(math.Sqrt(float64(tooFew * enough)))
	}
	return 0
}

// measure returns the runs of one size that succeeded. It is an error if over half failed.
func (p *planner) measure(ctx context.Context, use Use, size int, folds []float64) ([]outcome, error) {
	perFold := (p.opts.Runs + len(p.opts.Folds) - 1) / len(p.opts.Folds)
	outcomes := make([]outcome, perFold*len(folds))
	var done atomic.Int64
	err := parallel.For(ctx, len(outcomes), p.opts.Threads, func() func(int) {
		return func(run int) {
			fold := folds[run/perFold]
			rng := random.Keyed(p.opts.Seed, fmt.Sprint(size, fold, run%perFold))
			if next, err := p.draw(size, rng); err != nil {
				outcomes[run].err = err
			} else {
				outcomes[run] = next.run(ctx, []Use{use}, fold, rng)[0]
			}
			if p.opts.Progress != nil {
				p.opts.Progress(int(done.Add(1)), len(outcomes))
			}
		}
	})
	var failure error
	for _, o := range outcomes {
		failure = cmp.Or(failure, o.err)
	}
	if outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.err != nil }); err == nil && 2*len(outcomes) < perFold*len(folds) {
		err = failure
	}
	return outcomes, err
}

// draw returns the trial of a study with so many units in each group.
func (p *planner) draw(size int, rng *rand.Rand) (*trial, error) {
	q, source, err := p.written.Redrawn(size, rng)
	if err != nil {
		return nil, err
	}
	next, drawn := *p.trial, *p.field
	if next.shuffler, err = newShuffler(q); err != nil {
		return nil, err
	}
	if len(q.Contrasts) != len(p.written.Contrasts) {
		return nil, errors.New("a comparison would lack samples")
	}
	if next.source, err = p.table.Copies(q.Samples, source); err != nil {
		return nil, err
	}
	drawn.Values = next.source.Values()
	if loads := p.opts.Baseline.Loads; loads != nil {
		next.opts.Baseline.Loads = map[string]float64{}
		for j, from := range source {
			next.opts.Baseline.Loads[q.Samples[j]] = loads[p.Samples[from]]
		}
	}
	next.field, next.order, next.changes = &drawn, index.All(len(source)), changesFor(next.shuffler.observed)
	if next.depths, next.eligible = drawn.Depths(), drawn.eligibles(); next.eligible == nil {
		return nil, errors.New("no feature is present often enough to plant a change in")
	}
	return &next, nil
}
