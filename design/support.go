package design

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
)

// confounded explains why term t cannot be told from the earlier terms.
func (q *Question) confounded(t int, earlier []int, recipes [][]column, partly bool) error {
	term := q.Terms[t]
	lost := func(others ...int) int {
		model := span{samples: len(q.Samples)}
		for _, other := range others {
			model.add(recipes[other])
		}
		return len(recipes[t]) - len(model.add(recipes[t]))
	}
	if len(recipes[t]) == 0 || lost() > 0 {
		return fmt.Errorf("%s hardly varies among the samples used: remove it from the formula", term.Name)
	}
	// Blame one term if it accounts for all the overlap, and otherwise all of them.
	overlap := lost(earlier...)
	if k := slices.IndexFunc(earlier, func(other int) bool { return lost(other) == overlap }); k >= 0 {
		earlier = earlier[k : k+1]
	}
	var names []string
	involved := slices.Clone(term.Variables)
	for _, other := range earlier {
		names = append(names, q.Terms[other].Name)
		involved = append(involved, q.Terms[other].Variables...)
	}
	degree := "confounded"
	if partly {
		degree = "partly confounded"
	}
	var cure note.Message
	switch other := q.Terms[earlier[0]]; {
	case len(term.Variables) > 1 || slices.ContainsFunc(index.Pick(q.Terms, earlier), func(t Term) bool { return t.contains(term) }):
		cure = note.Messagef("An interaction needs samples in every combination of levels%s, and its main effects in the formula (write a*b): "+
			"choose levels with %v or %v, or remove it", emptyCell(involved), optWhere, optReference)
	case term.Name != q.Term.Name || q.describing:
		cure = note.Messagef("Remove one of them from the formula")
	case len(earlier) == 1 && slices.Contains(q.spec.subjects(), other.Name):
		cure = note.Messagef("Remove %s from the formula: %v already allows for it", other.Name, optSubject)
	case len(earlier) == 1 && len(other.Variables) == 1 && len(recipes[earlier[0]]) > len(recipes[t]):
		cure = note.Messagef("Remove %s from the formula; if it groups samples (a patient, a cage, a batch), give %v in its place", other.Name, optSubject.Is(other.Name))
	default:
		cure = note.Messagef("Remove %s from the formula and report that the two cannot be separated, or add samples that break the tie", list(names))
	}
	if k := slices.IndexFunc(involved, func(v Variable) bool { return v.guessed && len(v.Factor.Levels) > 2 }); k >= 0 {
		cure = note.Messagef("%v. If %s is a measurement, write numeric(%s)", cure, involved[k].Name, quoteName(involved[k].Name))
	}
	return note.Errorf("%s is %s with %s, so no test can tell their effects apart. %v", term.Name, degree, list(names), cure)
}

// emptyCell names, in brackets, a combination of the first two factors that no sample has, if there is one.
func emptyCell(variables []Variable) string {
	var factors []*Factor
	for _, v := range variables {
		if v.Factor != nil && !slices.Contains(factors, v.Factor) {
			factors = append(factors, v.Factor)
		}
	}
	if len(factors) < 2 {
		return ""
	}
	a, b := factors[0], factors[1]
	for level, samples := range a.members() {
		present := index.Pick(b.Index, samples)
		for other, name := range b.Levels {
			if !slices.Contains(present, other) {
				return fmt.Sprintf(" (none has %s=%s and %s=%s)", a.Name, a.Levels[level], b.Name, name)
			}
		}
	}
	return ""
}

// checkReplication refuses a design that leaves nothing to measure chance variation by.
func (q *Question) checkReplication() error {
	// An interaction borrows its variance from the other cells, as in R, so only its margins need replicates.
	margins := q.Term.Variables
	if q.columns[q.Term.Columns[0]].isCells() {
		margins = []Variable{{Factor: q.Groups}}
	}
	for _, v := range margins {
		if err := q.checkGroups(v); err != nil {
			return err
		}
	}
	if len(q.Samples) <= len(q.columns) {
		return fmt.Errorf("no replicates: %d samples leave nothing over after fitting the %d coefficients of %q. Remove a term from the formula, or add samples",
			len(q.Samples), len(q.columns), q.spec.Formula)
	}
	if q.Subjects == nil {
		return nil
	}
	subjects := q.Subjects.members()
	varies := func(v Variable) bool { return !v.constantWithin(subjects) }
	between := 1
	for _, term := range q.Terms {
		if !slices.ContainsFunc(term.Variables, varies) {
			between += len(term.Columns)
		}
	}
	if len(subjects) == 1 || len(subjects) <= between && !slices.ContainsFunc(q.Term.Variables, varies) {
		return fmt.Errorf("no replicates: the samples come from only %d of %s, too few to test %s, since samples of one %[2]s are not independent. The study needs more, or the formula fewer terms",
			len(subjects), q.Subjects.Name, q.Term.Name)
	}
	return nil
}

// checkGroups wants two independent units in each level of a tested factor.
func (q *Question) checkGroups(v Variable) error {
	groups := v.Factor
	if groups == nil {
		return nil
	}
	alone := index.Pick(groups.Levels, q.unreplicated(groups))
	if len(alone) == 0 {
		return nil
	}
	if q.unit() == groups.Name {
		return note.Errorf("%s is both the tested term and the subject: %v names the patient, animal or cage that several samples come from", groups.Name, optSubject)
	}
	cure := note.Messagef("Each group needs at least two; without them, only describe the samples (see transform)")
	if len(groups.Levels)-len(alone) >= 2 {
		cure = note.Messagef("Merge levels, or choose the others with %v", optWhere)
		if v.Column != "" {
			cure = note.Messagef("Merge levels, or add %v", optWhere.Is(v.Column+"!="+strings.Join(alone, ",")))
		}
	}
	if v.guessed && len(groups.Levels) > 2 {
		cure = note.Messagef("%v. For a trend, write numeric(%s)", cure, quoteName(v.Name))
	}
	return note.Errorf("no replicates: %s has only one %s for %s, so no test can tell its effect from chance differences between one %[2]s and another. %[4]v",
		groups.Name, q.unit(), list(alone), cure)
}

// unreplicated returns the groups that hold only one independent unit.
func (q *Question) unreplicated(groups *Factor) (levels []int) {
	for k, samples := range groups.members() {
		if len(samples) == 1 || q.Subjects != nil && (Variable{Factor: q.Subjects}).constantOver(samples) {
			levels = append(levels, k)
		}
	}
	return levels
}

// unit names what counts as a replicate.
func (q *Question) unit() string {
	if q.Subjects != nil {
		return q.Subjects.Name
	}
	return "sample"
}
