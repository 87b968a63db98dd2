package community

import (
	"cmp"
	"context"
	"math"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Result is all that Run finds. Whatever is per sample follows Samples.
type Result struct {
	Kind     study.Kind        // of the table
	Samples  []string          // those that reach the common depth
	Reads    []float64         // per sample; NaN for proportions
	LeftOut  []study.Exclusion // the others
	Question *design.Question  // for Samples; nil without a question

	Distance Distance
	// Depth is the common depth. For proportions, one part in Depth is the common detection limit.
	Depth     float64
	Distances *Distances
	Axes      []Axis // may be fewer than asked for, or none if all samples are alike

	Permanova   *Permanova   // nil without a question
	Constrained *Constrained // nil too if the term explains nothing
	// Dispersion is each sample's distance to its group's centre. It is nil if the
	// tested term has no groups, or groups too small to show a spread.
	Dispersion *Index

	// The indices of diversity are exact expectations at the common depth. One that was
	// not measured has no Values.
	Richness Index
	Shannon  Index // in natural logarithms
	Simpson  Index // 1 - Σp²
	Evenness Index // Pielou's: Shannon over the logarithm of Richness, and 0 for a single feature
	Faith    Index // the length of the branches seen

	Notes []note.Note // what was chosen, and what to beware of

	leftOutReads  []float64
	leftOutGroups []string
}

// Run compares the samples of s that the question is about. With a nil question it
// describes them all and tests nothing.
func Run(ctx context.Context, s *study.Study, q *design.Question, opts Options) (*Result, error) {
	err := opts.Validate()
	if err != nil {
		return nil, err
	}
	if q != nil {
		if s, err = q.Select(s); err != nil {
			return nil, err
		}
		q = q.Repeated()
	}
	j := &job{opts: opts, uncollapsed: s.Uncollapsed()}
	if err := j.chooseSamples(s.Counts(), q); err != nil {
		return nil, err
	}
	if err := j.joinTree(); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{j.measureDiversity, j.measure, j.ordinate}
	if q != nil {
		steps = append(steps, j.testDistances, j.constrain, j.testDispersion, j.testDiversity)
	}
	for done, step := range steps {
		j.progress = func(share float64) {
			const parts = 100
			if opts.Progress != nil {
				opts.Progress(parts*done+int(parts*share), parts*len(steps))
			}
		}
		j.progress(0)
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if q != nil {
		j.interpret(q)
	}
	result := j.Result // a copy, so that the job's workspace can be freed
	return &result, nil
}

// job is one Run under way.
type job struct {
	Result
	opts     Options
	progress func(share float64) // of the present step

	uncollapsed *study.Counts // nil unless the features were added up at a rank
	values      *study.Counts // of Samples, as given
	counts      *study.Counts // the same in whole numbers
	depths      []float64     // their totals
	phylogeny   *phylogeny    // nil without a tree
	shares      *phylogeny    // the same with the values as given, and no common depth
	parts       []comparison  // of the tested term
	communities *communities
	// quieted is, per sample, the squared distance that rarefying would have added
	// as noise and ExpectedVST did not. It is nil for the other distances.
	quieted []float64
}

func (j *job) ordinate(ctx context.Context) error {
	j.communities = newCommunities(j.Distances, j.opts.Threads)
	logDepths := make([]float64, len(j.depths))
	for sample, depth := range j.depths {
		logDepths[sample] = math.Log(depth)
	}
	axes, converged, err := ordinate(ctx, j.communities, logDepths, cmp.Or(j.opts.Axes, DefaultAxes))
	if j.Axes = axes; err == nil && !converged {
		j.add(note.Remarkf("The later axes of the ordination are approximate, since their eigenvalues nearly tie."))
	}
	return err
}

func (j *job) testDistances(ctx context.Context) (err error) {
	j.Permanova, err = permanova(ctx, j.communities, j.Question, j.parts, j.opts)
	return err
}

func (j *job) testDispersion(ctx context.Context) (err error) {
	if j.Question.Groups == nil {
		return nil
	}
	j.Dispersion, err = dispersion(ctx, j.communities, j.quieted, j.Question, j.parts, j.opts)
	if err == nil && j.Dispersion == nil {
		j.add(note.Remarkf("Dispersion is not tested: that takes three independent samples or subjects around each centre."))
	}
	return err
}
