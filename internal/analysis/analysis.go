// Package analysis runs every analysis of a study and gathers the results in a
// page for package report to draw. A part that the study cannot support is left
// out with its reason, and the others go on.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/report"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// Options says what to run.
type Options struct {
	Method    string   // of diff.Methods
	Compare   []string // further methods, whose hits are compared with Method's
	CheckRuns int      // 0 leaves the check out
	Depth     float64  // the common depth of the communities and the transform; 0 chooses one
	Seed      uint64
	Threads   int
	// Stage, if set, is called as each slow part starts. It returns the callback for
	// that part's progress, and a function to call when the part ends.
	Stage func(name string) (progress func(done, total int), end func())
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

// reason is empty if the part has a result.
func (p Part[T]) reason() string {
	if p.Err == nil {
		return ""
	}
	return strings.TrimSuffix(p.Err.Error(), ".") + "."
}

// Analysis holds the full results, and the page that shows them.
type Analysis struct {
	Diff      Part[diff.Result]
	Community Part[community.Result]
	Model     Part[model.Model]
	Transform Part[transform.Table]
	Check     Part[check.Result]
	Page      *report.Page // complete but for its Run, which only the caller knows
}

var errNoTest = errors.New("there is no test to check")

// Run analyses s, whose samples must be those of d. It fails only if a method is
// unknown or refuses the design, or if ctx ends.
func Run(ctx context.Context, s *study.Study, d *design.Design, opts Options) (*Analysis, error) {
	if err := diff.Accepts(opts.Method, d); err != nil {
		return nil, err
	}
	a := &Analysis{Page: describeSamples(s, d.Tested, d.Groups, d.Subjects)}
	a.Page.Notes = append(a.Page.Notes, note.Words(d.Notes, note.Setting.String)...)
	for _, finding := range d.Findings {
		a.Page.Problems = append(a.Page.Problems, finding.Message)
	}

	progress, end := opts.stage("Testing")
	a.Diff = partOf(diff.Run(ctx, s.Counts, d, diff.Options{Method: opts.Method, Seed: opts.Seed, Threads: opts.Threads, Progress: progress}))
	end()
	a.compareCommunities(ctx, s.Counts, d, opts)
	a.fitModel(ctx, s.Counts, d.Groups, opts)
	if a.Diff.Err != nil {
		a.Check.Err = errNoTest
	} else {
		a.Page.Hits = describeHits(s, d, a.Diff.Result)
		for j, size := range a.Diff.Result.SizeFactors {
			a.Page.Samples[j].SizeFactor = report.Number(size)
		}
		a.runCheck(ctx, s.Counts, d, opts)
		a.compareMethods(ctx, s.Counts, d, opts)
	}
	return a.finish(ctx)
}

// Describe is Run for a study whose design supports no test: it shows the samples
// by the term's groups, and gives the refusal in place of every test.
func Describe(ctx context.Context, s *study.Study, refusal *design.UntestableError, opts Options) (*Analysis, error) {
	a := &Analysis{Page: describeSamples(s, refusal.Term, refusal.Term.Variables[0].Factor, nil)}
	a.Diff.Err = refusal
	a.Page.Problems = []string{"The design supports no test: " + a.Diff.reason()}
	a.Check.Err = errNoTest
	a.compareCommunities(ctx, s.Counts, nil, opts)
	a.fitModel(ctx, s.Counts, nil, opts)
	return a.finish(ctx)
}

func (a *Analysis) finish(ctx context.Context) (*Analysis, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m := &a.Page.Missing
	m.Hits, m.Community, m.Check = a.Diff.reason(), a.Community.reason(), a.Check.reason()
	m.Model, m.Transform = cmp.Or(a.Model.reason(), m.Model), cmp.Or(a.Transform.reason(), m.Transform)
	return a, nil
}

// Omissions says which parts are missing, and why.
func (a *Analysis) Omissions() (notes []string) {
	m := a.Page.Missing
	for _, part := range [][2]string{
		{"test of single features", m.Hits}, {"comparison of communities", m.Community}, {"model", m.Model}, {"transform", m.Transform}, {"check", m.Check},
	} {
		if part[1] != "" {
			notes = append(notes, "The report has no "+part[0]+": "+part[1])
		}
	}
	return notes
}

func (o Options) stage(name string) (progress func(done, total int), end func()) {
	if o.Stage == nil {
		return nil, func() {}
	}
	return o.Stage(name)
}
