package design

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
)

// Repeated returns the question in which a subject that was written as a term, as in
// "patient + arm*day", is Subjects and no term, exactly as if Spec.Subject had named
// it. A term allows for each subject's level, but would count every visit or run of
// a subject as new evidence. If q has no such term, Repeated returns q.
func (q *Question) Repeated() *Question {
	if repeated, err := q.repeated(); err == nil {
		return repeated
	}
	return q // Build has refused this, so only a part of a question can get here
}

func (q *Question) repeated() (*Question, error) {
	var subjects *Factor
	for _, term := range q.Terms {
		if f := term.Variables[0].Factor; q.isSubject(term) && (subjects == nil || len(f.Levels) > len(subjects.Levels)) {
			subjects = f
		}
	}
	if subjects == nil {
		return q, nil
	}
	r := q.derive(func(v Variable) Variable { return v })
	r.Terms = slices.DeleteFunc(r.Terms, func(t Term) bool { return t.Name == subjects.Name })
	r.Subjects = newFactor(subjects.Name, index.Pick(subjects.Levels, subjects.Index))
	r.spec.Subject, r.Notes, r.Findings = subjects.Name, q.Notes, q.Findings
	return r, r.complete()
}

// mayBeSubject reports whether a term is a factor that is only adjusted for.
func (q *Question) mayBeSubject(term Term) bool {
	v := term.Variables[0]
	interacts := func(t Term) bool { return len(t.Variables) > 1 && t.has(v) }
	return v.Factor != nil && !term.cohort && !q.Term.has(v) && !slices.ContainsFunc(q.Terms, interacts)
}

// isSubject tells a term that divides the samples as subjects do from a covariate with few, large
// groups. Batches of that shape count as subjects too, which costs some power and no false hit.
func (q *Question) isSubject(term Term) bool {
	if !q.mayBeSubject(term) {
		return false
	}
	v := term.Variables[0]
	if q.spec.namesSubjects() {
		return q.Subjects != nil && v.Name == q.Subjects.Name
	}
	members := v.Factor.members()
	if slices.ContainsFunc(q.Term.Variables, func(w Variable) bool { return w.constantWithin(members) }) {
		return true // a part of the tested term was assigned to these whole
	}
	// Subjects are many and small: no fewer than the samples of each.
	small := len(members)*len(members) >= len(q.Samples)
	if (small || len(members) > 2) && q.Term.allFactors() && len(cross([]Variable{v, {Factor: q.Groups}}).Levels) == len(q.Samples) {
		return true // pairs, or blocks without replicates, which are the same model
	}
	return small && len(members) >= manySubjects && !q.Term.assignedTo(members)
}

// namesSubjects reports whether the user has said what the subjects are, or that there are none.
func (spec Spec) namesSubjects() bool { return spec.Subject != "" || len(spec.OtherSubjects) > 0 }

// checkSubjectTerms refuses a question that cannot be answered once a term is taken for its subjects,
// and a term whose name says subjects where its shape does not.
func (q *Question) checkSubjectTerms() error {
	r, err := q.repeated()
	if err != nil || q.spec.namesSubjects() {
		return err
	}
	coarsest := 2 // so few groups are a trait or a batch under any name
	if r.Subjects != nil {
		coarsest = len(r.Subjects.Levels)
	}
	for _, term := range r.Terms {
		v := term.Variables[0]
		if r.mayBeSubject(term) && len(v.Factor.Levels) > coarsest && namesSource(v.Name) && !nameEndsIn(v.Name, housingWords) {
			return note.Errorf("%s may name subjects, whose repeated samples are not independent, but its groups could as well be batches. Give %v, or %v to keep it a plain term",
				v.Name, optSubject.Is(v.Name), optSubject.Is(NoSubject))
		}
	}
	return nil
}

// mostlyConstantWithin reports whether most samples that share a group lie in one where v is constant.
func (v Variable) mostlyConstantWithin(groups [][]int) bool {
	balance := 0
	for _, samples := range groups {
		if !v.constantOver(samples) {
			balance -= len(samples)
		} else if len(samples) > 1 {
			balance += len(samples)
		}
	}
	return balance > 0
}
