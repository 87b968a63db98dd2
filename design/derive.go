package design

import (
	"fmt"
	"slices"
)

// Subset returns the design of the samples for which keep is true, without notes or
// findings. Factors stay factors and numbers stay numbers, however few values are
// left; a covariate that no longer adds anything is dropped. It is an error if the
// samples cannot support the test.
func (d *Design) Subset(keep []bool) (*Design, error) {
	if len(keep) != len(d.Samples) {
		return nil, fmt.Errorf("the design has %d samples, but the choice among them has %d", len(d.Samples), len(keep))
	}
	chosen := slices.DeleteFunc(identity(len(keep)), func(j int) bool { return !keep[j] })
	if len(chosen) < 2 {
		return nil, errTooFewSamples
	}
	sub := d.derive(func(v Variable) Variable {
		v = v.pick(chosen)
		v.Factor = v.Factor.occurring()
		return v
	})
	sub.Samples, sub.Subjects = gather(d.Samples, chosen), d.Subjects.pick(chosen).occurring()
	if sub.Subjects != nil && len(sub.Subjects.Levels) == len(chosen) {
		sub.Subjects = nil
	}
	if d.Groups != nil && len(d.Groups.pick(chosen).occurring().Levels) < len(d.Groups.Levels) {
		sub.spec.Contrasts = nil // they may name a level that has gone
	}
	for t := range sub.Terms {
		sub.Terms[t].optional = sub.Terms[t].Name != sub.Tested.Name
	}
	if err := sub.complete(); err != nil {
		return nil, err
	}
	return sub, nil
}

// derive copies d's terms with each variable changed. The copy is yet to be assembled.
func (d *Design) derive(change func(Variable) Variable) *Design {
	derived := &Design{Samples: d.Samples, Subjects: d.Subjects, spec: d.spec}
	for _, term := range d.allTerms {
		term.Variables = slices.Clone(term.Variables)
		for k, v := range term.Variables {
			term.Variables[k] = change(v)
		}
		if derived.Terms = append(derived.Terms, term); term.Name == d.Tested.Name {
			derived.Tested = term
		}
	}
	return derived
}

// pick returns the variable with the values of the given samples.
func (v Variable) pick(samples []int) Variable {
	v.Factor, v.Steps = v.Factor.pick(samples), v.Steps.pick(samples)
	v.Values, v.Recorded = gather(v.Values, samples), gather(v.Recorded, samples)
	v.curve = v.curve.pick(samples)
	return v
}

func (f *Factor) pick(samples []int) *Factor {
	if f == nil {
		return nil
	}
	return &Factor{Name: f.Name, Levels: f.Levels, Index: gather(f.Index, samples)}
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
	return &Factor{Name: f.Name, Levels: gather(f.Levels, levels), Index: gather(position, f.Index)}
}
