// Package community compares whole communities: distances between samples, their
// ordination, PERMANOVA, dispersion and diversity. Its defaults use every read of
// the samples that reach a common depth, and do not mistake depth for biology.
package community

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// What the zero Options stand for.
const (
	DefaultPermutations = 999
	DefaultRarefactions = 100
	DefaultAxes         = 10
)

// Limits far above real use, so that a slip of the finger does not run for days.
const (
	maxPermutations = 10_000_000
	maxRarefactions = 100_000
	maxAxes         = 200
)

// Options says how to compare. The zero value gives the defaults on all cores.
type Options struct {
	Distance     Distance
	Depth        float64  // the common depth; 0 means normalize.CommonDepth
	Phi          *float64 // the dispersion of ExpectedVST; nil estimates it, blind to the design
	Rarefactions int      // draws to average, for the rarefied distances
	Permutations int      // a design with no more arrangements than this is tested on all of them
	Axes         int      // the most that the ordination may have
	Seed         uint64
	Threads      int                   // 0 means all cores; never changes the result
	Progress     func(done, total int) // optional; called between the steps of Run
}

// Validate returns an error for options that suit no table.
func (o Options) Validate() error {
	distance := cmp.Or(o.Distance, ExpectedVST)
	switch {
	case !distance.depthSafe() && distance != ProportionBrayCurtis && distance != Aitchison:
		return fmt.Errorf("there is no distance %q: choose one of %s, %s, %s, %s, %s",
			distance, ExpectedVST, RarefiedBrayCurtis, RarefiedJaccard, ProportionBrayCurtis, Aitchison)
	case o.Phi != nil && distance != ExpectedVST:
		return fmt.Errorf("%s uses no dispersion: only %s does", distance, ExpectedVST)
	case o.Rarefactions != 0 && !distance.rarefies():
		return fmt.Errorf("%s draws no rarefactions: only %s and %s do", distance, RarefiedBrayCurtis, RarefiedJaccard)
	case o.Rarefactions < 0 || o.Rarefactions > maxRarefactions:
		return fmt.Errorf("the number of rarefactions must be from 1 to %d", maxRarefactions)
	case o.Permutations < 0 || o.Permutations > maxPermutations:
		return fmt.Errorf("the number of permutations must be from 1 to %d", maxPermutations)
	case o.Axes < 0 || o.Axes > maxAxes:
		return fmt.Errorf("the number of axes must be from 1 to %d", maxAxes)
	}
	return transform.Options{Depth: o.Depth, Phi: o.Phi}.Validate()
}

// resolve fills in the defaults that measuring needs.
func (o Options) resolve(counts *study.Counts) (Options, error) {
	if err := o.Validate(); err != nil {
		return o, err
	}
	o.Distance = cmp.Or(o.Distance, ExpectedVST)
	o.Rarefactions = cmp.Or(o.Rarefactions, DefaultRarefactions)
	if o.Depth == 0 {
		if o.Depth = normalize.CommonDepth(counts.Depths()); o.Depth == 0 {
			return o, errors.New("the table has no reads")
		}
	}
	return o, nil
}

// Result is all that Run finds. Whatever is per sample follows Samples.
type Result struct {
	Samples []string          // those that reach the common depth
	Reads   []float64         // per sample
	LeftOut []study.Exclusion // the others
	Design  *design.Design    // for Samples; nil without a design

	Distance  Distance
	Depth     float64 // the common depth
	Distances *Distances
	Axes      []Axis // may be fewer than asked for, or none if all samples are alike

	Permanova *Permanova // nil without a design
	// Dispersion is each sample's distance to its group's centre. It is nil if the
	// tested term has no groups, or groups too small to show a spread.
	Dispersion *Index
	Richness   Index // exact expectations at the common depth
	Shannon    Index // the same, in natural logarithms

	Notes []note.Note // what was chosen, and what to beware of
}

// Run compares the samples of counts, which must be those of d. With a nil design it
// describes them and tests nothing.
func Run(ctx context.Context, counts *study.Counts, d *design.Design, opts Options) (*Result, error) {
	if d != nil && !slices.Equal(counts.Samples, d.Samples) {
		return nil, errOtherSamples
	}
	j := &job{chosenDepth: opts.Depth != 0}
	var err error
	if j.opts, err = opts.resolve(counts); err != nil {
		return nil, err
	}
	if err := j.chooseSamples(counts, d); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{j.measure, j.ordinate, j.measureDiversity}
	if d != nil {
		steps = append(steps, j.testDistances, j.testDispersion, j.testDiversity)
	}
	for done, step := range steps {
		if opts.Progress != nil {
			opts.Progress(done, len(steps))
		}
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if d != nil {
		j.interpret(d)
	}
	result := j.Result // a copy, so that the job's workspace can be freed
	return &result, nil
}

// job is one Run under way.
type job struct {
	Result
	opts        Options
	chosenDepth bool          // by the user
	counts      *study.Counts // of Samples
	pairs       []comparison
	communities *communities
	quieted     []float64
}

func (j *job) chooseSamples(counts *study.Counts, d *design.Design) (err error) {
	j.Distance, j.Depth = j.opts.Distance, j.opts.Depth
	if j.counts, j.LeftOut, err = normalize.AtLeast(counts, j.Depth); err != nil {
		return err
	}
	j.Samples, j.Reads = j.counts.Samples, j.counts.Depths()
	if len(j.Samples) < 2 {
		return fmt.Errorf("only sample %s reaches the common depth of %.0f reads, and comparing takes two", j.Samples[0], j.Depth)
	}
	if j.chosenDepth {
		j.notef("Common depth: %.0f reads, as asked.", j.Depth)
	} else {
		j.notef("Common depth: %.0f reads, the smallest that is not an outlier.", j.Depth)
	}
	if j.Design = d; d == nil {
		return nil
	}
	if len(j.LeftOut) > 0 {
		depths := counts.Depths()
		kept := slices.DeleteFunc(everyone(len(depths)), func(sample int) bool { return depths[sample] < j.Depth })
		if j.Design, err = subset(d, kept); err != nil {
			return fmt.Errorf("%d samples are below the common depth of %.0f reads (--depth %.0f keeps them all), and without them: %w",
				len(j.LeftOut), j.Depth, math.Max(slices.Min(depths), 1), err)
		}
		if err := j.noteLosses(d, kept, depths); err != nil {
			return err
		}
	}
	var notes []note.Note
	j.pairs, notes = levelPairs(j.Design)
	j.Notes = append(j.Notes, notes...)
	return nil
}

func (j *job) measure(ctx context.Context) error {
	m, err := measure(ctx, j.counts, j.opts)
	if err != nil {
		return err
	}
	j.Distances, j.quieted, j.Notes = m.distances, m.quieted, append(j.Notes, m.notes...)
	j.communities = newCommunities(j.Distances, j.opts.Threads)
	return nil
}

func (j *job) ordinate(ctx context.Context) error {
	logDepths := make([]float64, len(j.Reads))
	for sample, reads := range j.Reads {
		logDepths[sample] = math.Log(reads)
	}
	axes, converged, err := ordinate(ctx, j.communities, logDepths, cmp.Or(j.opts.Axes, DefaultAxes))
	if j.Axes = axes; err == nil && !converged {
		j.notef("The later axes of the ordination are approximate, since their eigenvalues nearly tie.")
	}
	return err
}

func (j *job) measureDiversity(ctx context.Context) (err error) {
	if j.Richness, err = richness(ctx, j.counts, j.opts); err != nil {
		return err
	}
	j.Shannon, err = shannon(ctx, j.counts, j.opts)
	return err
}

func (j *job) testDistances(ctx context.Context) (err error) {
	j.Permanova, err = permanova(ctx, j.communities, j.Design, j.pairs, j.opts)
	return err
}

func (j *job) testDispersion(ctx context.Context) (err error) {
	if j.Design.Groups == nil {
		return nil
	}
	j.Dispersion, err = dispersion(ctx, j.communities, j.quieted, j.Design, j.pairs, j.opts)
	if err == nil && j.Dispersion == nil {
		j.notef("Dispersion is not tested: that takes three independent samples or subjects around each centre.")
	}
	return err
}

func (j *job) testDiversity(ctx context.Context) error {
	for _, index := range []*Index{&j.Richness, &j.Shannon} {
		err := index.runTests(j.Design, j.pairs, func(c comparison) (Test, error) {
			return c.test(ctx, numbers(index.Values), c.design.Tested, j.opts)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
