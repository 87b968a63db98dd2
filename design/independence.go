package design

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// A variance this much too small turns a 5% test into an 8% one, and a 0.1% test into a 0.3% one.
	harmfulInflation = 1.25
	// A few large clusters inflate a variance at any correlation, but so do a disease's
	// stages. Below this one they are taken for traits of independent samples.
	clusterCorrelation = 0.2
	// Above this one, a cluster matters more to a sample than all else together.
	strongCorrelation = 0.5
	// With two to a group they may be the two sexes, and would hardly serve as replicates.
	clustersPerGroup = 3
)

// suspect is a column outside the model that may tie samples together.
type suspect struct {
	grouping
	clusters
	tested  *Factor // the values of the tested variable that the clusters lie in
	inside  bool    // its levels are the clusters; otherwise its combinations with tested are
	effect  float64 // the clusters' inflation
	inModel bool
}

// checkIndependence looks in the counts for samples that are tied together, by the
// given columns. It is an error if they would make false hits and no subject was named.
func (q *Question) checkIndependence(counts *study.Counts, groupings []grouping) ([]Finding, error) {
	groupings = slices.DeleteFunc(slices.Clone(groupings), func(g grouping) bool {
		return !g.mayName() || slices.ContainsFunc(q.Term.Variables, g.isOf) || q.Subjects != nil && (!isNested(q.Subjects, g.Factor) || isNested(g.Factor, q.Subjects))
	})
	if len(groupings) == 0 {
		return nil, nil
	}
	r := newResiduals(counts, q.Matrix, q.units())
	if r == nil {
		return nil, nil
	}
	suspects := q.suspects(r, groupings)
	if k := slices.IndexFunc(suspects, func(s suspect) bool { return s.namesSubjects() && s.demonstrable() }); k >= 0 {
		s := suspects[k]
		if q.Subjects == nil && q.spec.Subject == "" {
			return nil, note.Errorf("the samples are not independent: %v. Treating them as replicates would give false hits. Give %v, or %v if they really are independent",
				s.evidence(), optSubject.Is(s.subject()), optSubject.Is(NoSubject))
		}
		return []Finding{q.tiedBy(s)}, nil
	}
	if k := slices.IndexFunc(suspects, func(s suspect) bool {
		return s.inside && s.named() || (s.inside || s.inModel || s.numberedAfresh()) && s.demonstrable()
	}); k >= 0 {
		return []Finding{q.tiedBy(suspects[k])}, nil
	}
	if q.Subjects != nil || q.spec.Subject != "" {
		return nil, nil
	}
	return r.likelySubjects(slices.DeleteFunc(groupings, func(g grouping) bool {
		return q.Term.assignedTo(g.members())
	})), nil
}

// units lists the samples of each subject, or else each sample alone.
func (q *Question) units() (units [][]int) {
	if q.Subjects != nil {
		return q.Subjects.members()
	}
	for _, j := range index.Order(q.Samples) {
		units = append(units, []int{j})
	}
	return units
}

// suspects returns the clusters that would do harm, the likeliest subjects first.
func (q *Question) suspects(r *residuals, groupings []grouping) (suspects []suspect) {
	for k, v := range append(slices.Clone(q.Term.Variables), q.cells()...) {
		tested, isCells := v.values(), k >= len(q.Term.Variables)
		if !v.constantWithin(r.units) {
			continue
		}
		var combinations []*Factor
		var found []suspect
		for _, g := range groupings {
			s := suspect{grouping: g, tested: tested, inside: v.mostlyConstantWithin(g.members()),
				clusters: clusters{residuals: r, sets: r.by(g.Factor), strata: r.by(tested)},
				inModel:  slices.ContainsFunc(q.variables(), g.isOf)}
			switch {
			case isCells && (s.inside || s.inModel), !s.inside && (g.present < len(q.Samples) || q.Subjects != nil):
				continue
			case !s.inside:
				combinations = append(combinations, cross([]Variable{{Factor: tested}, {Factor: g.Factor}}))
				s.sets, s.crossed = r.by(combinations[len(combinations)-1]), s.sets
			case !g.within(tested) || v.Factor == nil && g.named(): // each subject may have an age of its own
				s.strata = partition{index.All(len(r.units))}
			}
			if s.effect = s.inflation(); s.effect >= harmfulInflation && len(s.sets) < len(r.units) {
				found = append(found, s)
			}
		}
		// A column that only joins the tested one to another, as in wt_treated, is judged as that other.
		suspects = append(suspects, slices.DeleteFunc(found, func(s suspect) bool {
			return s.inside && !s.named() && slices.ContainsFunc(combinations, func(f *Factor) bool { return s.sameAs(grouping{Factor: f}) })
		})...)
	}
	// A column is numbered afresh within those cells in which its samples are most alike.
	found := slices.Clone(suspects)
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		return !s.inside && slices.ContainsFunc(found, func(other suspect) bool {
			return other.Name == s.Name && !other.inside && float32(other.correlation()) > float32(s.correlation())
		})
	})
	rank := func(s suspect) int {
		return slices.Index([]bool{s.named() && s.inside, s.named(), s.inside, true}, true)
	}
	slices.SortFunc(suspects, func(a, b suspect) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(float32(b.effect), float32(a.effect)), cmp.Compare(a.Name, b.Name))
	})
	return suspects
}

// cells returns the combinations of the tested variables with each other, with each term's factors, and with all factors.
func (q *Question) cells() (cells []Variable) {
	for _, term := range append(slices.Clone(q.Terms), Term{Variables: q.variables()}) {
		var parts []Variable
		for _, v := range q.variables() {
			if q.Term.has(v) || term.has(v) && v.Factor != nil {
				parts = append(parts, Variable{Factor: v.values()})
			}
		}
		f := cross(parts)
		if len(parts) > 1 && 2*len(f.Levels) <= len(q.Samples) && !slices.ContainsFunc(cells, func(v Variable) bool { return v.Name == f.Name }) {
			cells = append(cells, Variable{Name: f.Name, Factor: f})
		}
	}
	return cells
}

// values is the factor of a variable's distinct values.
func (v Variable) values() *Factor {
	if v.Factor != nil || v.Steps != nil {
		return cmp.Or(v.Factor, v.Steps)
	}
	texts := make([]string, len(v.Recorded))
	for j, x := range v.Recorded {
		texts[j] = formatNumber(x)
	}
	return newFactor(v.Column, texts)
}

// demonstrable asks less of a small study where chance is an unlikely cause.
func (s suspect) demonstrable() bool {
	switch {
	case s.correlation() >= strongCorrelation:
		return s.beyondChance(0.2) // two pairs in each of two groups can do no better than 1/9
	case s.named():
		return s.beyondChance(0.01)
	}
	return s.beyondChance(0)
}

// namesSubjects tells subjects and specimens from traits, such as sex or stage, that
// make independent samples alike.
func (s suspect) namesSubjects() bool {
	if s.named() {
		return s.inside || len(s.Levels) >= clustersPerGroup || s.correlation() >= strongCorrelation
	}
	if len(s.sets) < clustersPerGroup*len(s.strata) {
		return false
	}
	if s.inside && !s.measured {
		return s.manySmallGroups() || s.correlation() >= clusterCorrelation
	}
	if s.inside {
		return s.correlation() >= strongCorrelation
	}
	return s.numberedAfresh()
}

// numberedAfresh reports whether a crossed column's combinations with the cells are units of their own. Fewer
// may be the sexes in two groups, and a batch that acts on one group is no unit, as a plot of land is.
func (s suspect) numberedAfresh() bool {
	return len(s.sets) >= manySubjects && s.restarts() && s.correlation() >= clusterCorrelation && (!nameEndsIn(s.Name, batchWords) || nameEndsIn(s.Name, areaWords))
}

// restarts reports whether a crossed column's labels mean nothing from one tested group
// to the next, as replicate 1 does: it then explains about as much as its interaction.
func (s suspect) restarts() bool {
	return !s.inModel && s.between(s.crossed, s.rows).mean() < 2*s.effect
}

// subject is what Spec.Subject should be.
func (s suspect) subject() string {
	if !s.inside && s.restarts() {
		return s.tested.Name + ":" + s.Name
	}
	return s.Name
}

func (s suspect) evidence() note.Message {
	shared := s.Name
	if !s.inside {
		shared = s.tested.Name + ":" + s.Name
	}
	return note.Messagef("those that share a value of %s are more alike than the rest (correlation %.2f), which makes the variance of the comparison %.1f times what the test would assume",
		shared, s.correlation(), s.effect)
}

func (q *Question) tiedBy(s suspect) Finding {
	kind, cure := LikelySubject, note.Messagef("If they are not independent replicates, add %v", optSubject.Is(s.subject()))
	if !s.namesSubjects() && s.inside {
		kind = Nested
	} else if !s.namesSubjects() && !s.numberedAfresh() {
		kind, cure = Interacts, note.Messagef("The effect of %s differs by %s: test their interaction, or, if %[2]s names subjects, add %[3]v", s.tested.Name, s.Name, optSubject.Is(s.Name))
	}
	return newFinding(kind, []string{s.Name, s.tested.Name}, "Among the samples, %v. %v.", s.evidence(), cure)
}

// likelySubjects names the column, if any, that best groups samples which are alike.
func (r *residuals) likelySubjects(groupings []grouping) []Finding {
	var suspects []suspect
	for _, g := range groupings {
		s := suspect{grouping: g, clusters: clusters{residuals: r, sets: r.by(g.Factor), strata: partition{index.All(len(r.units))}}}
		if (g.named() || g.manySmallGroups() && !g.measured && !nameEndsIn(g.Name, batchWords)) && s.inflation() >= harmfulInflation {
			s.effect = s.correlation()
			suspects = append(suspects, s)
		}
	}
	rank := func(s suspect) int { return slices.Index([]bool{s.named(), true}, true) }
	slices.SortFunc(suspects, func(a, b suspect) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(float32(b.effect), float32(a.effect)), cmp.Compare(a.Name, b.Name))
	})
	k := slices.IndexFunc(suspects, suspect.demonstrable)
	if k < 0 {
		return nil
	}
	s := suspects[k]
	return []Finding{newFinding(LikelySubject, []string{s.Name},
		"%s looks like a subject ID: %d samples share %d values, and those with the same one are more alike than the rest (correlation %.2f). If so, add %v.",
		s.Name, s.present, len(s.Levels), s.effect, optSubject.Is(s.Name))}
}

// likelySubjects looks for subjects before any design is chosen.
func likelySubjects(counts *study.Counts, groupings []grouping) []Finding {
	groupings = slices.DeleteFunc(slices.Clone(groupings), func(g grouping) bool { return !g.mayName() })
	if len(groupings) == 0 {
		return nil
	}
	n := len(counts.Samples())
	r := newResiduals(counts, mat.NewDense(n, 1, slices.Repeat([]float64{1}, n)), (&Question{Samples: counts.Samples()}).units())
	if r == nil {
		return nil
	}
	return r.likelySubjects(groupings)
}
