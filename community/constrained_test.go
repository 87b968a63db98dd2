package community

import (
	"testing"

	"github.com/wastenot-bio/wastenot/design"
)

// The values here come from testdata/dbrda.R.

func TestConstrainedOrdinationAgreesWithVegan(t *testing.T) {
	const exact = 1e-7
	axes := run(t, referenceStudy(t), design.Spec{Formula: "batch + age + group"}, Options{Distance: ProportionBrayCurtis, Permutations: 9}).Constrained.Axes
	agrees(t, "dbrda eigenvalues", exact, each(axes, func(a ConstrainedAxis) float64 { return a.Eigenvalue })...)
	agrees(t, "dbrda shares", exact, each(axes, func(a ConstrainedAxis) float64 { return a.Share })...)
	agrees(t, "dbrda sites", exact, axes[1].Coordinates...)
	agrees(t, "dbrda fitted", exact, axes[1].Fitted...)
	agrees(t, "dbrda rest", exact, axes[2].Coordinates...)
	agrees(t, "dbrda features", exact, axes[0].Correlations[:5]...)
}

func TestMainEffectsAndJointTestsAgreeWithVegan(t *testing.T) {
	spec, opts := design.Spec{Formula: "group * age"}, Options{Distance: ProportionBrayCurtis, Permutations: 9}
	sum := func(t Test) float64 { return t.SumOfSquares }
	agrees(t, "main effects", 1e-9, each(run(t, referenceStudy(t), spec, opts).Permanova.Terms, sum)...)

	p := ask(t, referenceStudy(t), spec, design.Query{Term: "group", At: []design.At{{Column: "age", Values: []string{"40"}}}}, opts).Permanova
	agrees(t, "main effects", 1e-9, each(p.Terms[:3], sum)...)
	agrees(t, "joint", 1e-9, p.Tested.SumOfSquares)
	if p.Tested.Term != "group + group:age" || p.Tested.DF != 4 || p.Pairs[0].Comparison != "b vs a at age=40" {
		t.Errorf("%+v, with the parts %+v", p.Tested, p.Pairs)
	}
}
