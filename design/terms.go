package design

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// AllTerms stands for every term of the formula, among the terms given to AskEach.
const AllTerms = "all"

// AskEach asks the query of several terms, in place of its own. Each question is the one that Ask gives for its
// term, with those of the query's Contrasts and At that apply to it. It is an error if one applies to no term.
//
// AllTerms puts the last term first, and passes over subjects and, with a note, terms that the samples cannot test.
// With no terms it asks about the last. If that is an interaction of groups and time, it also asks whether the groups differ at all.
func (d *Design) AskEach(terms []string, query Query) (questions []*Question, notes []note.Note, err error) {
	query = query.respelled(columnNames(d.study.Metadata()))
	every := slices.Contains(terms, AllTerms) && !slices.Contains(d.Terms(), AllTerms)
	switch {
	case every && len(terms) > 1:
		return nil, nil, note.Errorf("%v already has every term: give it alone, or name each", optTerm.Is(AllTerms))
	case every:
		questions, notes, err = d.askAll(query.AllPairs)
	case len(terms) == 0:
		return d.askLast(query)
	case len(terms) == 1:
		query.Term = terms[0]
		_, q, err := d.Ask(query)
		return []*Question{q}, nil, err
	default:
		for _, term := range terms {
			_, q, err := d.Ask(Query{Term: term, AllPairs: query.AllPairs})
			if err != nil {
				return nil, nil, note.Errorf("%v: %w", optTerm.Is(term), err)
			}
			if !slices.ContainsFunc(questions, func(other *Question) bool { return other.Term.Name == q.Term.Name }) {
				questions = append(questions, q)
			}
		}
	}
	if err == nil {
		err = d.refine(questions, query)
	}
	return questions, notes, err
}

func (d *Design) askAll(allPairs bool) (questions []*Question, notes []note.Note, err error) {
	f, _ := parseFormula(d.spec.Formula, columnNames(d.study.Metadata())) // New has parsed it
	last := f.termName(f.terms[len(f.terms)-1])
	subjects := d.spec.subjects()
	var first error
	for k, term := range append([]string{last}, d.Terms()...) {
		if k > 0 && term == last || slices.ContainsFunc(subjects, func(name string) bool { return strings.EqualFold(name, term) }) {
			continue
		}
		_, q, err := d.Ask(Query{Term: term, AllPairs: allPairs})
		if _, untestable := errors.AsType[*UntestableError](err); untestable {
			first, notes = cmp.Or(first, err), append(notes, note.Warningf("%s was not tested: %v.", term, note.MessageOf(err)))
			continue
		} else if err != nil {
			return nil, nil, fmt.Errorf("testing %s: %w", term, err)
		}
		if r := q.Repeated(); r != q {
			subjects = append(subjects, r.Subjects.Name)
		}
		questions = append(questions, q)
	}
	if questions == nil {
		return nil, nil, cmp.Or(first, errors.New("the formula has no term but its subjects"))
	}
	return questions, notes, nil
}

// askLast asks about the last term and, if it is an interaction of groups and time, about the gap between the groups.
func (d *Design) askLast(query Query) ([]*Question, []note.Note, error) {
	at := query.At
	query.Term, query.At = "", nil
	_, last, err := d.Ask(query)
	if err != nil {
		return nil, nil, err
	}
	groups, found := last.groupsOverTime(at)
	if query.At = at; !found && at != nil {
		_, last, err = d.Ask(query)
	}
	if !found {
		return []*Question{last}, nil, err
	}
	query.Term = groups.Name
	_, gap, err := d.Ask(query)
	switch {
	case err == nil:
		return []*Question{last, gap}, nil, nil
	case at != nil:
		return nil, nil, err
	}
	return []*Question{last}, []note.Note{note.Remarkf("Only the interaction was tested, and not whether %s matters at all: %v.", groups.Name, note.MessageOf(err))}, nil
}

// groupsOverTime returns the one factor of a tested interaction of two main effects that holds the groups. The other
// variable is one that At names, or a number, or a factor that varies within subjects or has a shared start as its origin.
func (q *Question) groupsOverTime(at []At) (Variable, bool) {
	variables, subjects := q.Term.Variables, q.Repeated().Subjects
	isMain := func(v Variable) bool {
		return slices.ContainsFunc(q.allTerms, func(t Term) bool { return t.Name == v.Name })
	}
	if len(variables) != 2 || !isMain(variables[0]) || !isMain(variables[1]) {
		return Variable{}, false
	}
	for _, holdsGroups := range []func(Variable) bool{
		func(v Variable) bool {
			return !slices.ContainsFunc(at, func(a At) bool { return a.Column == v.Column })
		},
		func(v Variable) bool { return v.start != "" },
		func(v Variable) bool { return v.Factor != nil },
		func(v Variable) bool {
			return v.Factor != nil && subjects != nil && v.constantWithin(subjects.members())
		},
	} {
		if first, second := holdsGroups(variables[0]), holdsGroups(variables[1]); first != second {
			return variables[slices.IndexFunc(variables, holdsGroups)], true
		}
	}
	return Variable{}, false
}

// refine asks each question again with the contrasts and values that apply to it.
func (d *Design) refine(questions []*Question, query Query) error {
	unused := Query{Contrasts: slices.Clone(query.Contrasts), At: slices.Clone(query.At)}
	for k, q := range questions {
		takes := func(text string) bool {
			return slices.ContainsFunc(q.axes(), func(a axis) bool { _, err := parseContrast(text, a.levels); return err == nil })
		}
		modifies := func(at At) bool { return q.modifiedBy(at.Column) }
		own := q.query
		own.Contrasts, own.At = filter(query.Contrasts, takes), filter(query.At, modifies)
		unused.Contrasts, unused.At = slices.DeleteFunc(unused.Contrasts, takes), slices.DeleteFunc(unused.At, modifies)
		if own.Contrasts != nil || own.At != nil {
			var err error
			if _, questions[k], err = d.Ask(own); err != nil {
				return err
			}
		}
	}
	if len(unused.Contrasts) > 0 {
		return note.Errorf("%v is no comparison of the levels of any tested term: try it on one %v to see why", optContrast.Is(unused.Contrasts[0]), optTerm)
	} else if len(unused.At) > 0 {
		return note.Errorf("%v cannot apply, since no tested main effect is in an interaction with %s", optAt, unused.At[0].Column)
	}
	return nil
}

func filter[T any](values []T, keep func(T) bool) (kept []T) {
	for _, value := range values {
		if keep(value) {
			kept = append(kept, value)
		}
	}
	return kept
}
