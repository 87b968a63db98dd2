package community

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
)

// level is the p-value that the notes take for significant, and what the intervals leave out.
const level = 0.05

func (j *job) add(n note.Note) { j.Notes = append(j.Notes, n) }

// interpret notes what could mislead a reader of the tests.
func (j *job) interpret(full *design.Question) {
	tested := j.Permanova.Tested
	switch {
	case math.IsNaN(tested.P):
		j.add(note.Caveatf("There is no p-value for %s, since the samples leave no variation to test it against.", tested.Term))
	case tested.SmallestP > level && tested.Arrangements == cmp.Or(j.opts.Permutations, DefaultPermutations)+1:
		j.add(note.Warningf("With %v, PERMANOVA's p-value for %s cannot be below %.3g.", optPermutations.Is(tested.Arrangements-1), tested.Term, tested.SmallestP))
	case tested.SmallestP > level:
		j.add(note.Warningf("With only %d arrangements of %s, PERMANOVA's p-value for it cannot be below %.3g. A p-value above %g is then no evidence that the communities are alike.",
			tested.Arrangements, tested.Term, tested.SmallestP, level))
	}
	var limited []string
	for _, pair := range j.Permanova.Pairs {
		if pair.SmallestP > level && !(tested.SmallestP > level) {
			limited = append(limited, pair.Comparison)
		}
	}
	if len(limited) > 0 {
		j.add(note.Warningf("Too few arrangements for PERMANOVA's p-value to reach %g in: %s.", level, strings.Join(limited, "; ")))
	}
	for _, term := range j.Permanova.Terms {
		if term.DF > maxCovariateDF && term.Term != tested.Term {
			j.add(note.Remarkf("%s has too many levels to be tested in passing: %v tests it.", term.Term, optTerm))
		}
	}
	for _, term := range j.Question.Terms {
		if by := absorbedBy(j.Question, term); by != "" && term.Name != tested.Term {
			j.add(note.Remarkf("%s is constant within %s, so it is not tested in passing: %v tests it.", term.Name, by, optTerm))
		}
	}
	if !slices.ContainsFunc(full.Findings, func(f design.Finding) bool { return f.Kind == design.UnevenDepth }) {
		return
	}
	switch facts := j.Distance.facts(); {
	case j.Distance == Supplied:
		j.add(note.Warningf("Unless the supplied distances were taken at a common depth, uneven depth alone can give a small p-value."))
	case !facts.depthSafe && facts.unifrac != nil:
		j.add(note.Warningf("The distance %s changes with depth, so uneven depth alone can give a small p-value. Use %s.", j.Distance, WeightedUniFrac))
	case !facts.depthSafe:
		j.add(note.Warningf("The distance %s changes with depth, so uneven depth alone can give a small p-value. Use %s or %s.",
			j.Distance, ExpectedVST, RarefiedBrayCurtis))
	}
}
