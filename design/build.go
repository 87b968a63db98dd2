package design

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/nearmiss"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Build asks a question of every sample of a sheet, without looking at any counts. It refuses
// one that the samples cannot answer, saying why and what to do. No sample may lack a value
// that the model needs: New leaves those out.
func Build(meta *study.Metadata, spec Spec, query Query) (*Question, error) {
	missing, err := Missing(meta, spec)
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("sample %s has %s", missing[0].Sample, missing[0].Reason)
	}
	if spec, err = spec.respelled(meta); err != nil {
		return nil, err
	}
	q := &Question{Samples: meta.Samples, spec: spec, query: query.respelled(columnNames(meta))}
	if err := q.readTerms(meta); err != nil {
		return nil, err
	}
	if err := q.readCohorts(meta); err != nil {
		return nil, err
	}
	if err := q.readSubjects(meta); err != nil {
		return nil, err
	}
	if err := q.complete(); err != nil {
		return nil, err
	}
	if err := q.checkSubjectTerms(); err != nil {
		return nil, err
	}
	q.describeTest()
	return q, nil
}

// complete derives the rest of a design from its terms and subjects, and refuses one that cannot support the test.
func (q *Question) complete() error {
	err := q.assemble()
	if err == nil {
		err = q.checkReplication()
	}
	if err != nil {
		return &UntestableError{q.Term, err}
	}
	q.Contrasts, err = q.contrasts()
	return err
}

var errTooFewSamples = errors.New("fewer than two samples are left to compare")

// UntestableError is Build's error for a sound request that the samples cannot
// answer, since terms are confounded or groups lack replicates. The samples can
// still be described by the term's variables.
type UntestableError struct {
	Term  Term // the tested term; its Columns mean nothing
	cause error
}

func (e *UntestableError) Error() string { return e.cause.Error() }

// Unwrap returns the reason.
func (e *UntestableError) Unwrap() error { return e.cause }

// Columns names the columns of the sheet that the model reads, some perhaps twice.
func (spec Spec) Columns(meta *study.Metadata) ([]string, error) {
	if meta == nil {
		return nil, note.Errorf("a design needs a sample sheet: give one with %v", optMetadata)
	}
	if err := meta.Validate(); err != nil {
		return nil, err
	}
	f, err := parseFormula(spec.Formula, columnNames(meta))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, i := range product(nil).times(slices.Concat(f.terms...)) {
		names = append(names, f.atoms[i].column)
	}
	if spec.Cohort != "" {
		names = append(names, spec.Cohort)
	}
	for _, a := range f.atoms { // a subtracted name must exist too
		if _, err := meta.Column(a.column); err != nil {
			return nil, err
		}
	}
	for _, subject := range spec.subjects() {
		columns, err := subjectColumns(meta, subject)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			names = append(names, column.Name)
		}
	}
	return names, nil
}

// Missing lists the samples that lack a value which spec needs.
func Missing(meta *study.Metadata, spec Spec) ([]study.Exclusion, error) {
	names, err := spec.Columns(meta)
	if err != nil {
		return nil, err
	}
	var missing []study.Exclusion
	listed := make([]bool, len(meta.Samples))
	for _, name := range names {
		column, err := meta.Column(name)
		if err != nil {
			return nil, err
		}
		for j, value := range column.Values {
			if value == "" && !listed[j] {
				listed[j] = true
				missing = append(missing, study.Exclusion{Sample: meta.Samples[j], Reason: "no value for " + name})
			}
		}
	}
	return missing, nil
}

// respelled names columns in the letter case of the sample sheet.
func (spec Spec) respelled(meta *study.Metadata) (Spec, error) {
	names, typed := columnNames(meta), spec.References
	spec.Subject, spec.References = nearmiss.Respell(spec.Subject, names), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		column := nearmiss.Respell(name, names)
		if earlier, given := spec.References[column]; given && earlier != typed[name] {
			return spec, note.Errorf("%v gives two levels for %s: %s and %s", optReference, column, earlier, typed[name])
		}
		spec.References[column] = typed[name]
	}
	orders, others := spec.Levels, spec.OtherSubjects
	spec.Levels, spec.OtherSubjects = nil, nil
	for _, order := range orders {
		if order.Column = nearmiss.Respell(order.Column, names); spec.order(order.Column) != nil {
			return spec, note.Errorf("%v gives two orders for %s", optLevels, order.Column)
		}
		spec.Levels = append(spec.Levels, order)
	}
	for _, name := range others {
		spec.OtherSubjects = append(spec.OtherSubjects, nearmiss.Respell(name, names))
	}
	return spec, nil
}

func columnNames(meta *study.Metadata) []string {
	names := make([]string, len(meta.Columns))
	for k, column := range meta.Columns {
		names[k] = column.Name
	}
	return names
}

// readTerms sets Terms and Term, still without their columns.
func (q *Question) readTerms(meta *study.Metadata) error {
	if len(meta.Samples) < 2 {
		return errTooFewSamples
	}
	names := columnNames(meta)
	f, err := parseFormula(q.spec.Formula, names)
	if err != nil {
		return err
	}
	tested, err := f.find(q.query.Term, names)
	if err != nil {
		return err
	}
	variables := make([]Variable, len(f.atoms))
	for _, i := range product(nil).times(slices.Concat(f.terms...)) {
		if variables[i], err = readVariable(meta, f.atoms[i], q.spec, slices.Contains(tested, i)); err != nil {
			return err
		}
		// As a covariate it stays a factor, which allows for more than a trend.
		if f.atoms[i].reading == asOrdered && slices.Contains(tested, i) {
			variables[i] = variables[i].trend()
		}
	}
	q.shareStart(variables, f.terms)
	for _, i := range product(nil).times(slices.Concat(f.terms...)) {
		q.Notes = append(q.Notes, note.Remarkf("%s", variables[i].describe()))
	}
	if err := q.spec.checkFactors(variables); err != nil {
		return err
	}
	for _, p := range f.byOrder() {
		term := Term{Name: f.termName(p)}
		for _, i := range p {
			term.Variables = append(term.Variables, variables[i])
		}
		q.Terms = append(q.Terms, term)
		if slices.Equal(p, tested) {
			q.Term = term
		}
	}
	// With a factor in it, a formula spans the same model with or without an intercept.
	if f.noIntercept && !slices.ContainsFunc(q.Terms, Term.allFactors) {
		return fmt.Errorf("formula %q: every feature needs an intercept, so remove the 0 or -1", q.spec.Formula)
	}
	return nil
}

// checkFactors refuses a reference or an order that would have no effect.
func (spec Spec) checkFactors(variables []Variable) error {
	check := func(option note.Option, name string) error {
		if slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == name && (v.Factor != nil || v.Steps != nil) }) {
			return nil
		}
		return note.Errorf("%v names %s, which is not a factor of the formula %q", option, name, spec.Formula)
	}
	var err error
	for _, name := range slices.Sorted(maps.Keys(spec.References)) {
		err = cmp.Or(err, check(optReference, name))
	}
	for _, order := range spec.Levels {
		err = cmp.Or(err, check(optLevels, order.Column))
	}
	return err
}

// describeTest notes what is tested, and against what.
func (q *Question) describeTest() {
	text := "Testing " + q.Term.Name
	var others []string
	for _, term := range q.Terms {
		if q.Joint != nil && term.contains(q.Term) && term.Name != q.Term.Name {
			text += " with " + term.Name
		} else if term.Name != q.Term.Name {
			others = append(others, term.Name)
		}
	}
	if len(others) > 0 {
		text += ", adjusted for " + list(others)
	}
	if q.Subjects != nil {
		text += fmt.Sprintf(", %s (%d values of %s)", q.Exchange().Kind, len(q.Subjects.Levels), q.Subjects.Name)
	}
	q.Notes = append(q.Notes, note.Remarkf("%s.", text))
	for _, term := range q.allTerms {
		if term.Columns == nil && !term.optional && !term.startsShared() {
			q.Notes = append(q.Notes, note.Remarkf("%s adds nothing to the other terms in these samples, so the model goes without it.", term.Name))
		}
	}
	if q.Joint != nil && q.query.At == nil {
		q.Notes = append(q.Notes, note.Remarkf("%s is part of an interaction, so each comparison says where it is measured: choose other values with %v. For an average effect, remove the interaction.", q.Term.Name, optAt))
	} else if q.testedAt != "" {
		q.Notes = append(q.Notes, note.Remarkf("%s is part of an interaction, so its effect is the one at %s. For an average effect, remove the interaction.", q.Term.Name, q.testedAt))
	}
	if r := q.Repeated(); r != q && q.Subjects == nil {
		q.Notes = append(q.Notes, note.Remarkf("%s divides the samples as subjects do, so the default test and the tests of communities treat it as %v. To keep it a plain term, give %v.",
			r.Subjects.Name, optSubject.Is(r.Subjects.Name), optSubject.Is(NoSubject)))
	}
	if q.Groups == nil {
		return
	}
	if alone := q.unreplicated(q.Groups); alone != nil {
		q.Notes = append(q.Notes, note.Caveatf("%s has only one %s for %s, so the comparisons that involve it rest on that one.",
			q.Groups.Name, q.unit(), list(index.Pick(q.Groups.Levels, alone))))
	}
}

func (t Term) allFactors() bool {
	return !slices.ContainsFunc(t.Variables, func(v Variable) bool { return v.Factor == nil })
}

func (t Term) has(v Variable) bool {
	return slices.ContainsFunc(t.Variables, func(w Variable) bool { return w.Name == v.Name })
}

// contains reports whether t has every variable of other.
func (t Term) contains(other Term) bool {
	return !slices.ContainsFunc(other.Variables, func(v Variable) bool { return !t.has(v) })
}

// variables lists each variable of the formula once.
func (q *Question) variables() []Variable {
	var all Term
	for _, term := range q.Terms {
		for _, v := range term.Variables {
			if !all.has(v) {
				all.Variables = append(all.Variables, v)
			}
		}
	}
	return all.Variables
}
