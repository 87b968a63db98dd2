package design

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
)

// Subset returns the question in the samples for which keep is true, without notes or
// findings. Factors stay factors and numbers stay numbers, however few values are
// left; a covariate that no longer adds anything is dropped. It is an error if the
// samples cannot support the test.
func (q *Question) Subset(keep []bool) (*Question, error) {
	if len(keep) != len(q.Samples) {
		return nil, fmt.Errorf("the design has %d samples, but the choice among them has %d", len(q.Samples), len(keep))
	}
	chosen := index.Where(keep)
	if len(chosen) < 2 {
		return nil, errTooFewSamples
	}
	sub := q.derive(func(v Variable) Variable {
		v = v.pick(chosen)
		v.Factor = v.Factor.occurring()
		return v
	})
	sub.Samples, sub.Subjects = index.Pick(q.Samples, chosen), q.Subjects.pick(chosen).occurring()
	if sub.Subjects != nil && len(sub.Subjects.Levels) == len(chosen) {
		sub.Subjects = nil
	}
	if q.Groups != nil && len(q.Groups.pick(chosen).occurring().Levels) < len(q.Groups.Levels) {
		sub.query.Contrasts = nil // they may name a level that has gone
	}
	for t := range sub.Terms {
		sub.Terms[t].optional = sub.Terms[t].Name != sub.Term.Name
	}
	if err := sub.complete(); err != nil {
		return nil, err
	}
	return sub, nil
}

// Unadjusted returns the question in a model of the tested factor alone.
func (q *Question) Unadjusted() (*Question, error) {
	if f := q.Term.Variables[0].Factor; len(q.Term.Variables) > 1 || f == nil || len(q.Term.Columns) != len(f.Levels)-1 {
		return nil, errors.New("the tested term is not a single factor")
	}
	alone := q.derive(func(v Variable) Variable { return v })
	alone.Terms = []Term{alone.Term}
	return alone, alone.complete()
}

// derive copies q's terms with each variable changed. The copy is yet to be assembled.
func (q *Question) derive(change func(Variable) Variable) *Question {
	derived := &Question{Samples: q.Samples, Subjects: q.Subjects, spec: q.spec, query: q.query}
	for _, term := range q.allTerms {
		term.Variables = slices.Clone(term.Variables)
		for k, v := range term.Variables {
			term.Variables[k] = change(v)
		}
		if derived.Terms = append(derived.Terms, term); term.Name == q.Term.Name {
			derived.Term = term
		}
	}
	return derived
}

// pick returns the variable with the values of the given samples.
func (v Variable) pick(samples []int) Variable {
	v.Factor, v.Steps = v.Factor.pick(samples), v.Steps.pick(samples)
	v.Values, v.Recorded = index.Pick(v.Values, samples), index.Pick(v.Recorded, samples)
	v.curve = v.curve.pick(samples)
	return v
}

func (f *Factor) pick(samples []int) *Factor {
	if f == nil {
		return nil
	}
	return &Factor{Name: f.Name, Levels: f.Levels, Index: index.Pick(f.Index, samples)}
}

// occurring returns the factor without the levels that no sample has.
func (f *Factor) occurring() *Factor {
	if f == nil {
		return nil
	}
	return f.reordered(slices.Compact(slices.Sorted(slices.Values(f.Index))))
}

// reordered returns the factor with the given levels, which must include every sample's.
func (f *Factor) reordered(levels []int) *Factor {
	position := make([]int, len(f.Levels))
	for k, level := range levels {
		position[level] = k
	}
	return &Factor{Name: f.Name, Levels: index.Pick(f.Levels, levels), Index: index.Pick(position, f.Index)}
}
