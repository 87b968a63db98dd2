package design

import (
	"fmt"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

const optCohort note.Option = "cohort"

// Cohorts returns the separate studies that the samples come from, or nil unless there are several.
// In Matrix they are a term, as a batch is.
func (q *Question) Cohorts() *Factor {
	if k := slices.IndexFunc(q.allTerms, func(t Term) bool { return t.cohort }); k >= 0 {
		if f := q.allTerms[k].Variables[0].Factor; len(f.Levels) > 1 {
			return f
		}
	}
	return nil
}

// InCohort returns the question in the samples of one level of Cohorts. A contrast that has the same
// label as one of q measures the same thing.
func (q *Question) InCohort(level int) (*Question, error) {
	return q.Subset(q.Cohorts().is(level))
}

func (f *Factor) is(level int) []bool {
	is := make([]bool, len(f.Index))
	for j, k := range f.Index {
		is[j] = k == level
	}
	return is
}

// readCohorts adds the cohorts as the first term, in the place of any that the formula has for them.
func (q *Question) readCohorts(meta *study.Metadata) error {
	cohorts, err := q.spec.cohorts(meta)
	if err != nil || cohorts == nil {
		return err
	}
	isCohort := func(v Variable) bool { return v.Column == cohorts.Name }
	for _, term := range q.Terms {
		if slices.ContainsFunc(term.Variables, isCohort) && (len(term.Variables) > 1 || term.Name == q.Term.Name) {
			return note.Errorf("%v tests within each %s, where %s cannot be measured: take %[2]s out of the formula. The result says where cohorts disagree",
				optCohort.Is(cohorts.Name), cohorts.Name, term.Name)
		}
	}
	q.Terms = slices.DeleteFunc(q.Terms, func(t Term) bool { return isCohort(t.Variables[0]) })
	q.addBlocks(cohorts)
	q.Terms[0].cohort = true
	return nil
}

// cohorts returns the factor that Cohort names, or nil if it is empty.
func (spec Spec) cohorts(meta *study.Metadata) (*Factor, error) {
	if spec.Cohort == "" {
		return nil, nil
	}
	column, err := meta.Column(spec.Cohort)
	if err != nil {
		return nil, err
	}
	f := newFactor(column.Name, column.Values)
	return f, f.checkSpelling(false)
}

// apart returns the subjects with those of different cohorts told apart, since each study numbers its own.
func (f *Factor) apart(cohorts *Factor) *Factor {
	if cohorts == nil || isNested(f, cohorts) {
		return f
	}
	crossed := cross([]Variable{{Factor: cohorts}, {Factor: f}})
	crossed.Name = f.Name
	return crossed
}

// withUsableCohorts returns the model without the cohorts that cannot answer the query alone, and a note that names all that are gone.
func (d *Design) withUsableCohorts(query Query) (*Design, []note.Note, error) {
	if d.spec.Cohort == "" {
		return d, nil, nil
	}
	unusable, err := d.screenCohorts(query)
	if err != nil {
		return nil, nil, d.explain(err)
	}
	rest := *d
	rest.study, rest.leftOut = d.study.Without(unusable), slices.Concat(d.leftOut, unusable)
	kept, _ := d.spec.cohorts(rest.study.Metadata()) // screenCohorts has read them
	lost := filter(d.cohorts, func(name string) bool { return name != "" && !slices.Contains(kept.Levels, name) })
	if lost == nil {
		return &rest, nil, nil
	}
	return &rest, []note.Note{note.Caveatf("Left out %s: %s.", phrase.Count(len(lost), "whole cohort"), phrase.List(lost, len(lost)))}, nil
}

// diagnoseCohorts is diagnose within each cohort.
func (q *Question) diagnoseCohorts(s *study.Study) error {
	cohorts := q.Cohorts()
	for level, name := range cohorts.Levels {
		part, err := q.InCohort(level)
		if err == nil && part.testedAt != q.testedAt {
			err = note.Errorf("%s would be measured at %s, and in the others at %s: choose a level that all have with %v", q.Term.Name, part.testedAt, q.testedAt, optReference)
		} else if err == nil {
			err = part.diagnose(s.KeepSamples(func(j int) bool { return cohorts.Index[j] == level }))
		}
		if err != nil {
			return fmt.Errorf("in cohort %s: %w", name, err)
		}
		for _, f := range part.Findings {
			q.Findings = append(q.Findings, newFinding(f.Kind, f.Columns, "In cohort %s: %v", name, f.Note.Message))
		}
	}
	if q.spec.namesSubjects() {
		return q.checkSharedSubjects(s)
	}
	_, err := q.Repeated().checkIndependence(s.Counts(), findGroupings(s.Metadata())) // a subject may have one sample in each
	return err
}

// screenCohorts returns the samples of each cohort that cannot support the test, and of
// each tested level that has no replicate in its cohort. It is an error if fewer than two cohorts can.
func (d *Design) screenCohorts(query Query) (unusable []study.Exclusion, err error) {
	meta := d.study.Metadata()
	all := &Question{Samples: meta.Samples, query: Query{Term: query.Term}} // a cohort need not have every level that a contrast names
	if all.spec, err = d.spec.respelled(meta); err != nil {
		return nil, err
	}
	for _, read := range []func(*study.Metadata) error{all.readTerms, all.readCohorts, all.readSubjects} {
		if err := read(meta); err != nil {
			return nil, err
		}
	}
	all.allTerms = all.Terms
	cohorts, _ := all.spec.cohorts(meta) // readCohorts has read them
	if len(cohorts.Levels) == 1 {
		return nil, note.Errorf("%v needs two cohorts or more, and all samples have %s=%s: leave it out", optCohort, cohorts.Name, cohorts.Levels[0])
	}
	var refusals []string
	for level, name := range cohorts.Levels {
		leftOut, err := all.screenCohort(name, cohorts.is(level))
		if err != nil {
			refusals = append(refusals, err.Error())
			for _, j := range index.Where(cohorts.is(level)) {
				leftOut = append(leftOut, study.Exclusion{Sample: all.Samples[j], Reason: err.Error()})
			}
		}
		unusable = append(unusable, leftOut...)
	}
	if len(cohorts.Levels)-len(refusals) < 2 {
		return nil, &UntestableError{all.Term, note.Errorf("%v needs two cohorts or more that can each be tested alone, but %s", optCohort, phrase.Series(refusals, 3))}
	}
	return unusable, nil
}

// screenCohort returns why the samples in keep cannot be tested or, if they can, those of a level without a replicate.
func (q *Question) screenCohort(name string, keep []bool) (strays []study.Exclusion, err error) {
	members := index.Where(keep)
	for _, v := range q.Term.Variables {
		if v.Factor == nil {
			if v.constantOver(members) {
				return nil, fmt.Errorf("cohort %s has only one value of %s", name, v.Column)
			}
			continue
		}
		own := &Question{Subjects: q.Subjects.pick(members)}
		groups := v.Factor.pick(members).occurring()
		alone := own.unreplicated(groups)
		switch {
		case len(groups.Levels) == 1:
			return nil, fmt.Errorf("cohort %s has only %s=%s", name, v.Name, groups.Levels[0])
		case len(groups.Levels)-len(alone) < 2:
			return nil, fmt.Errorf("cohort %s has only one %s with %s=%s", name, q.unit(), v.Name, groups.Levels[alone[0]])
		}
		for k, j := range members {
			if keep[j] && slices.Contains(alone, groups.Index[k]) {
				reason := fmt.Sprintf("%s=%s has only one %s in cohort %s, too few to test", v.Name, groups.Levels[groups.Index[k]], q.unit(), name)
				keep[j], strays = false, append(strays, study.Exclusion{Sample: q.Samples[j], Reason: reason})
			}
		}
	}
	if _, err := q.Subset(keep); err != nil {
		return nil, fmt.Errorf("cohort %s cannot be tested alone: %w", name, err)
	}
	return strays, nil
}

// checkSharedSubjects warns of a subject's ID in several cohorts, which may be no more than a reused
// number. It is an error if the counts show that those samples come from one subject.
func (q *Question) checkSharedSubjects(s *study.Study) error {
	for _, name := range q.spec.subjects() {
		column, err := s.Metadata().Column(name)
		if err != nil || isNested(newFactor(column.Name, column.Values), q.Cohorts()) {
			continue
		}
		first := make([]bool, len(q.Samples)) // of each subject in each cohort, so that only a likeness across cohorts can show
		for _, samples := range newFactor(name, column.Values).apart(q.Cohorts()).members() {
			first[q.byID(samples)[0]] = true
		}
		if once, err := q.Subset(first); err == nil {
			part := s.KeepSamples(func(j int) bool { return first[j] })
			once.spec.Subject, once.spec.OtherSubjects = "", nil
			named := filter(findGroupings(part.Metadata()), func(g grouping) bool { return g.Name == column.Name })
			if _, err := once.checkIndependence(part.Counts(), named); err != nil {
				return note.Errorf("the cohorts are not independent: samples with the same %s are alike across them. Leave out %v, and add %s to the formula",
					column.Name, optCohort, q.Cohorts().Name)
			}
		}
		q.Findings = append(q.Findings, newFinding(LikelySubject, []string{column.Name}, "Some values of %s occur in several cohorts, and were taken for different subjects. "+
			"If they are the same ones, the cohorts are not independent, and the pooled p-values are too small.", column.Name))
	}
	return nil
}
