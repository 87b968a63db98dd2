package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Use is how a method is run on a design that it cannot honour: as its users
// would run it, with what it refuses left out.
type Use struct {
	Method            string
	IgnoresSubjects   bool
	IgnoresCovariates bool
}

// UseOf returns the use of a method that leaves out the least of q. It is an error
// if the method is unknown, or cannot test q's term at all.
func UseOf(method string, q *design.Question) (Use, error) {
	refusal := diff.Accepts(method, q)
	if q == nil || q.Matrix == nil {
		return Use{}, refusal
	}
	for _, use := range []Use{{method, false, false}, {method, true, false}, {method, false, true}, {method, true, true}} {
		reduced, err := use.reduce(q)
		if err != nil {
			continue
		}
		if refusal = diff.Accepts(method, reduced); refusal == nil {
			return use, nil
		}
	}
	return Use{}, refusal
}

// Test runs the method. A baseline or a least fold change in opts reaches it only if it takes them.
func (u Use) Test(ctx context.Context, s *study.Study, q *design.Question, opts diff.Options) (*diff.Result, error) {
	q, err := u.reduce(q)
	if err != nil {
		return nil, err
	}
	opts, _ = u.narrow(opts)
	return diff.Run(ctx, s, q, opts)
}

// narrow returns opts less what the method does not take, and whether that was anything.
func (u Use) narrow(opts diff.Options) (_ diff.Options, narrowed bool) {
	method, _ := diff.Describe(u.Method)
	if opts.Method = u.Method; !method.Takes(opts.Baseline.Kind) {
		opts.Baseline, narrowed = diff.Baseline{}, true
	}
	if !method.Baselines && opts.MinFold > 1 {
		opts.MinFold, narrowed = 0, true
	}
	return opts, narrowed
}

// reduce returns q less what the use ignores.
func (u Use) reduce(q *design.Question) (_ *design.Question, err error) {
	if u.IgnoresCovariates {
		q, err = q.Unadjusted()
	}
	if err == nil && u.IgnoresSubjects {
		q = new(*q)
		q.Subjects = nil
	}
	return q, err
}

// String names the use in a few words.
func (u Use) String() string {
	switch {
	case u.IgnoresSubjects && u.IgnoresCovariates:
		return "ignoring subjects and covariates"
	case u.IgnoresSubjects:
		return "ignoring subjects"
	case u.IgnoresCovariates:
		return "ignoring covariates"
	}
	return "as designed"
}

// Notes says what the use ignores of the design and of opts.
func (u Use) Notes(opts diff.Options) (notes []note.Note) {
	var refused, done []string
	if u.IgnoresSubjects {
		refused, done = append(refused, "subjects"), append(done, "treating samples as independent")
	}
	if u.IgnoresCovariates {
		refused, done = append(refused, "covariates"), append(done, "with the tested term alone")
	}
	if refused != nil {
		notes = append(notes, note.Caveatf("%s cannot allow for these %s, so it was run as its users would run it: %s.",
			u.Method, strings.Join(refused, " and "), strings.Join(done, ", ")).
			Doing("The method %s cannot allow for these %s, and was run %s.", u.Method, strings.Join(refused, " and "), strings.Join(done, ", ")))
	}
	if _, narrowed := u.narrow(opts); narrowed {
		notes = append(notes, note.Caveatf("%s was run with its own baseline, against no change.", u.Method).Doing("The method %s was run with its own normalisation, and tested for any change.", u.Method))
	}
	return notes
}

// plan finds the use of each distinct method, or the reason why it has none.
func plan(methods []string, q *design.Question) (uses []Use, refusals []error, err error) {
	for k, method := range methods {
		if slices.Index(methods, method) < k {
			continue
		}
		if use, err := UseOf(method, q); err != nil {
			refusals = append(refusals, err)
		} else {
			uses = append(uses, use)
		}
	}
	if len(uses) == 0 {
		return nil, nil, errors.Join(refusals...)
	}
	return uses, refusals, nil
}
