package design

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Conditions are groups of samples to describe, and what to adjust them for. They need not support a test.
type Conditions struct {
	Groups *Factor // the cells of the tested term's factors; nil if it has none
	// Covariates are the rest of the model: columns with an element per sample. Where all are
	// 0, a group's linear predictor is its average over all samples' values of the other variables.
	Covariates [][]float64
	Notes      []note.Note // how the variables were read, if there are covariates
}

// Conditions splits the model into its groups and its covariates.
func (d *Design) Conditions() Conditions {
	conditions, n := Conditions{Groups: d.Groups}, len(d.Samples)
	for _, c := range d.columns {
		others := slices.DeleteFunc(slices.Clone(c), func(p part) bool { return d.isGrouping(p.Variable) })
		if len(others) == 0 {
			continue
		}
		x := others.values(n)
		floats.AddConst(-x[0], x) // so that a number with a far origin keeps its digits
		floats.AddConst(-stat.Mean(x, nil), x)
		floats.Mul(x, slices.DeleteFunc(slices.Clone(c), func(p part) bool { return !d.isGrouping(p.Variable) }).values(n))
		conditions.Covariates = append(conditions.Covariates, x)
	}
	return conditions
}

func (d *Design) isGrouping(v Variable) bool { return v.Factor != nil && d.Tested.has(v) }

// ConditionsInPlace returns the conditions that spec's Formula and Term name. It leaves
// out of s the samples that lack a value or have fewer than two reads.
func ConditionsInPlace(s *study.Study, spec Spec) (Conditions, error) {
	d, chosen, err := readInPlace(s, spec)
	if err != nil {
		return Conditions{}, err
	}
	var adjusted []string
	for _, v := range d.variables() {
		if !d.isGrouping(v) {
			adjusted = append(adjusted, v.Name)
		}
	}
	if adjusted == nil {
		return Conditions{Groups: cross(d.Tested.Variables)}, nil
	}
	if err := d.assemble(); err != nil {
		return Conditions{}, chosen.explain(err)
	}
	conditions := d.Conditions()
	summary := note.Remarkf("%s is a number, so all samples are one condition, averaged over their %s. For groups, end the formula with a factor or name one with %v.",
		d.Tested.Name, list(adjusted), optTerm)
	if d.Groups != nil {
		summary = note.Remarkf("The conditions are the levels of %s, each averaged over all samples' %s.", d.Groups.Name, list(adjusted))
	}
	conditions.Notes = slices.Concat(d.Notes, []note.Note{summary})
	return conditions, nil
}

// GroupInPlace is ConditionsInPlace for a formula without covariates, such as "diet" or "site:diet".
func GroupInPlace(s *study.Study, formula string) (*Factor, error) {
	d, _, err := readInPlace(s, Spec{Formula: formula})
	if err != nil {
		return nil, err
	}
	for _, v := range d.variables() {
		if v.Factor == nil {
			return nil, fmt.Errorf("%s is read as a number, but conditions are groups: write factor(%s) for one group per value", v.Name, quoteName(v.Name))
		}
		if !d.Tested.has(v) {
			return nil, CovariateError{v.Name, d.Tested.Name}
		}
	}
	return cross(d.Tested.Variables), nil
}

// CovariateError is GroupInPlace's error for a formula that adjusts its groups for another column.
type CovariateError struct{ covariate, groups string }

func (e CovariateError) Error() string {
	return fmt.Sprintf("conditions are groups, and cannot be adjusted for %s: leave it out, or write '%[1]s:%s' for one group per combination", e.covariate, e.groups)
}

// readInPlace keeps the samples that spec can use, and reads its terms.
func readInPlace(s *study.Study, spec Spec) (*Design, choice, error) {
	chosen, err := choose(s, spec)
	if err != nil {
		return nil, chosen, err
	}
	meta := chosen.from(inPlace(s)).Metadata
	d := &Design{Samples: meta.Samples, describing: true}
	if d.spec, err = spec.respelled(meta); err == nil {
		err = d.readTerms(meta)
	}
	if err != nil {
		return nil, chosen, chosen.explain(err)
	}
	return d, chosen, nil
}
