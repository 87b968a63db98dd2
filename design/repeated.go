package design

import "slices"

// Repeated returns the design in which a subject that was written as a term, as in
// "patient + arm*day", is Subjects and no term, exactly as if Spec.Subject had named
// it. A term allows for each subject's level, but would count every visit or run of
// a subject as new evidence. If d has no such term, Repeated returns d.
func (d *Design) Repeated() *Design {
	if repeated, err := d.repeated(); err == nil {
		return repeated
	}
	return d // Build has refused this, so only a part of a design can get here
}

func (d *Design) repeated() (*Design, error) {
	var subjects *Factor
	for _, term := range d.Terms {
		if f := term.Variables[0].Factor; d.isSubject(term) && (subjects == nil || len(f.Levels) > len(subjects.Levels)) {
			subjects = f
		}
	}
	if subjects == nil {
		return d, nil
	}
	r := d.derive(func(v Variable) Variable { return v })
	r.Terms = slices.DeleteFunc(r.Terms, func(t Term) bool { return t.Name == subjects.Name })
	r.Subjects = newFactor(subjects.Name, gather(subjects.Levels, subjects.Index))
	r.spec.Subject, r.Notes, r.Findings = subjects.Name, d.Notes, d.Findings
	return r, r.complete()
}

// isSubject tells a term that names subjects from a batch or another covariate,
// within which samples are independent replicates.
func (d *Design) isSubject(term Term) bool {
	v := term.Variables[0]
	interacts := func(t Term) bool { return len(t.Variables) > 1 && t.has(v) }
	if v.Factor == nil || d.Tested.has(v) || slices.ContainsFunc(d.Terms, interacts) {
		return false
	}
	if d.spec.Subject != "" || len(d.spec.OtherSubjects) > 0 { // the user has said what the subjects are
		return d.Subjects != nil && v.Name == d.Subjects.Name
	}
	members := v.Factor.members()
	if slices.ContainsFunc(d.Tested.Variables, func(w Variable) bool { return w.constantWithin(members) }) {
		return true // a part of the tested term was assigned to these whole
	}
	// Subjects are many and small: no fewer than the samples of each.
	small := len(members)*len(members) >= len(d.Samples)
	if small && d.Tested.allFactors() && len(cross([]Variable{v, {Factor: d.Groups}}).Levels) == len(d.Samples) {
		return true // pairs, or blocks without replicates, which are the same model
	}
	if namesSource(v.Name) && !nameEndsIn(v.Name, housingWords) {
		return len(members) > 2
	}
	return small && len(members) >= manySubjects && !nameEndsIn(v.Name, batchWords) && !namesTime(v.Name) && !d.Tested.assignedTo(members)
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
