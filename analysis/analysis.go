// Package analysis runs every analysis of a study, and returns the results as data.
// A part that the study cannot support is left out with its reason, and the others go on.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
	"github.com/wastenot-bio/wastenot/tree"
)

// Options says what to run. The zero value runs the defaults on all cores, and no check.
type Options struct {
	// Method, Baseline and MinFold are as in diff.Options.
	Method   string
	Baseline diff.Baseline
	MinFold  float64
	FDR      float64  // a hit has a q-value below this; 0 means check.Level
	Compare  []string // further methods, whose hits are set beside Method's
	// Also are further questions, for which only single features are tested.
	Also []*design.Question

	Distances []community.Distance // none means the default
	Tree      *tree.Tree           // adds both UniFrac distances to them, and Faith's diversity
	Depth     float64              // the common depth of the communities and the transform; 0 chooses one

	CheckRuns int             // as check.Options.Runs, but 0 leaves the check out
	Next      check.NextStudy // as in check.Options
	Seed      uint64
	Threads   int // 0 means all cores; never changes the result
	// Stage, if set, is called as each slow part starts. It returns the callback for
	// that part's progress, and a function to call when the part ends.
	Stage func(name string) (progress func(done, total int), end func())
}

// Validate returns the error that Run gives for these options on any study.
func (o Options) Validate() error {
	faults := []error{o.test().Validate(), check.Options{Methods: o.Compare, Runs: o.CheckRuns, FDR: o.FDR, Next: o.Next}.Validate()}
	if o.Next.Samples != nil && o.CheckRuns == 0 {
		faults = append(faults, note.Errorf("%v needs the check, which %v switches off", note.Option("samples"), optCheckRuns.Is(0)))
	}
	for _, distance := range o.distances() {
		faults = append(faults, community.Options{Distance: distance, Depth: o.Depth, Tree: o.Tree}.Validate())
	}
	return cmp.Or(faults...)
}

func (o Options) test() diff.Options {
	return diff.Options{Method: o.Method, Baseline: o.Baseline, MinFold: o.MinFold, FDR: o.FDR, Seed: o.Seed, Threads: o.Threads}
}

// methods lists Method and then each other method to compare, once.
func (o Options) methods() []string { return distinct(append([]string{o.Method}, o.Compare...)) }

func (o Options) distances() []community.Distance {
	distances := slices.Clone(o.Distances)
	if len(distances) == 0 {
		distances = append(distances, community.ExpectedVST)
	}
	if o.Tree != nil {
		distances = append(distances, community.UnweightedUniFrac, community.WeightedUniFrac)
	}
	return distinct(distances)
}

func distinct[T comparable](values []T) (once []T) {
	for _, value := range values {
		if !slices.Contains(once, value) {
			once = append(once, value)
		}
	}
	return once
}

func (o Options) stage(name string) (progress func(done, total int), end func()) {
	if o.Stage == nil {
		return nil, func() {}
	}
	return o.Stage(name)
}

// Part is the result of one analysis, or the reason why there is none.
type Part[T any] struct {
	Result *T
	Err    error
}

func partOf[T any](result *T, err error) Part[T] {
	if err != nil {
		return Part[T]{Err: err}
	}
	return Part[T]{Result: result}
}

// Result is all that Run finds, with what it was given.
type Result struct {
	Study    *study.Study     // the samples that were tested
	Question *design.Question // with every pair of groups as a contrast, unless the groups are very many
	Options  Options          // with the defaults filled in
	// Expression says that the features are genes, of which richness and diversity mean nothing.
	Expression bool

	Diff      *diff.Result // for Question
	Asked     *diff.Result // the comparisons of Diff that the question given to Run has
	Answers   Answers      // Asked, and then the results of further questions
	Agreement *Agreement   // nil unless methods were compared
	Check     Part[check.Result]

	Composition []Rank
	Communities []Community // one for each distance; only the first has diversity
	Rarefying   []Rarefying // what it would have cost; none for proportions
	Model       Part[model.Model]
	Transform   Part[transform.Table]
	Spread      *Spread // nil without a Model and a Transform
}

// Community is the comparison of communities by one distance.
type Community struct {
	Distance community.Distance
	Part[community.Result]
}

// maxPairs is every pair of twelve groups. Of more, a reader would look at few, and must ask for them.
const maxPairs = 66

// Run analyses the samples of s that the question is about. It fails where diff.Run would, where
// a tree, distance or depth that opts asks for does not suit the table, and if ctx ends.
func Run(ctx context.Context, s *study.Study, q *design.Question, opts Options) (*Result, error) {
	if err := cmp.Or(opts.Validate(), diff.Accepts(opts.Method, q), opts.Next.Accepts(s, q)); err != nil {
		return nil, err
	}
	opts.Method, opts.FDR = cmp.Or(opts.Method, diff.DefaultMethod), cmp.Or(opts.FDR, check.Level)
	r := &Result{Options: opts}
	err := r.test(ctx, s, q)
	if err != nil {
		return nil, err
	}
	q, r.Expression = r.Asked.Question, IsExpression(r.Study)
	parallel.Beside(opts.Threads, func() { // each has steps on one core, which the other fills
		r.describeSamples()
		r.fitModel(ctx)
	}, func() { err = r.compareCommunities(ctx, q) })
	if err != nil {
		return nil, err
	}
	r.check(ctx, q)
	r.compareMethods(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Result) test(ctx context.Context, s *study.Study, q *design.Question) (err error) {
	progress, end := r.Options.stage("Testing")
	defer end()
	opts := r.Options.test()
	opts.Progress = progress
	if r.Study, q, _, err = opts.Baseline.Select(s, q); err != nil {
		return err
	}
	if r.Question = q.AllPairs(); len(r.Question.Contrasts) > maxPairs {
		r.Question = q
	}
	if r.Answers, err = Test(ctx, s, append([]*design.Question{r.Question}, r.Options.Also...), opts); err != nil {
		return err
	}
	r.Diff = r.Answers[0].Result
	r.Asked = new(*r.Diff)
	further := len(r.Question.Contrasts) - len(q.Contrasts)
	r.Asked.Question, r.Asked.Comparisons = q, r.Diff.Comparisons[:len(r.Diff.Comparisons)-further]
	r.Answers[0].Result = r.Asked
	return nil
}

func (r *Result) compareCommunities(ctx context.Context, q *design.Question) error {
	progress, end := r.Options.stage("Comparing communities")
	defer end()
	o := r.Options
	for k, distance := range o.distances() {
		opts := community.Options{
			Distance: distance, Depth: o.Depth, Tree: o.Tree, NoDiversity: k > 0 || r.Expression,
			Seed: o.Seed, Threads: o.Threads, Progress: progress,
		}
		result, err := community.Run(ctx, r.Study, q, opts)
		if refusal := err; refusal != nil { // leaving out shallow samples may have broken the design
			if result, err = community.Run(ctx, r.Study, nil, opts); err == nil {
				result.Notes = append(result.Notes, note.Caveatf("Samples could not be compared as a whole: %v.", refusal))
			}
		}
		if err != nil && (o.Tree != nil || o.Distances != nil || o.Depth != 0) {
			return err
		}
		r.Communities = append(r.Communities, Community{distance, partOf(result, err)})
	}
	return nil
}

// The check repeats the test dozens of times. So that it stays short, it takes about this many
// cells of a larger table for all comparisons together, but never fewer features than this.
const (
	maxCheckedCells    = 300_000
	minCheckedFeatures = 200
	// Pairs that were not asked for are checked too, unless they are this many, or this many times the samples.
	maxFurtherPairs, maxFurtherSamples = 10, 3000
)

const optCheckRuns note.Option = "check runs"

func (r *Result) check(ctx context.Context, asked *design.Question) {
	o := r.Options
	if o.CheckRuns == 0 {
		r.Check.Err = note.Errorf("it was switched off with %v", optCheckRuns.Is(0))
		return
	}
	q := r.Question
	if further := len(q.Contrasts) - len(asked.Contrasts); further > maxFurtherPairs || further*len(q.Samples) > maxFurtherSamples {
		q = asked
	}
	progress, end := o.stage("Checking")
	defer end()
	r.Check = partOf(check.Run(ctx, r.Study, q, check.Options{
		Methods: o.methods(), Baseline: o.Baseline, MinFold: o.MinFold, FDR: o.FDR, Runs: o.CheckRuns, Next: o.Next,
		MaxFeatures: max(minCheckedFeatures, maxCheckedCells/len(q.Samples)/len(q.Contrasts)),
		Seed:        o.Seed, Threads: o.Threads, Progress: progress,
	}))
	if r.Check.Err == nil && r.Check.Result.Methods[0].Name != o.Method {
		r.Check = Part[check.Result]{Err: errors.New(o.Method + " failed on every shuffled table")}
	}
}

// Checked returns how a method did in the check of one diff.Comparison.Contrast, or nil.
func (r *Result) Checked(method string, contrast int) *check.Method {
	if result := r.Check.Result; result != nil {
		if k := slices.IndexFunc(result.Methods, func(m check.Method) bool { return m.Name == method && m.Contrast == contrast }); k >= 0 {
			return &result.Methods[k]
		}
	}
	return nil
}
