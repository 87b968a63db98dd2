package design

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// subjects lists what the spec names as subjects.
func (spec Spec) subjects() []string {
	return slices.DeleteFunc(append([]string{spec.Subject}, spec.OtherSubjects...), func(name string) bool {
		return name == "" || strings.EqualFold(name, NoSubject)
	})
}

// subjectColumns returns the column of that name, or else those that a name such as "condition:replicate" joins.
func subjectColumns(meta *study.Metadata, name string) (columns []*study.Column, err error) {
	if column, err := meta.Column(name); err == nil {
		return []*study.Column{column}, nil
	}
	for part := range strings.SplitSeq(name, ":") {
		column, err := meta.Column(strings.Trim(part, " `"))
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// readSubjects sets Subjects. Of nested levels it takes the coarsest to which a
// tested variable was assigned, since those are its replicates, or else the finest.
func (q *Question) readSubjects(meta *study.Metadata) error {
	levels, err := q.spec.nestedSubjects(meta)
	if err != nil || levels == nil {
		return err
	}
	k := slices.IndexFunc(levels, func(f *Factor) bool { return q.Term.assignedTo(f.members()) })
	assigned := k >= 0
	if !assigned {
		k = len(levels) - 1
	}
	if len(levels[k].Levels) < len(q.Samples) {
		q.Subjects = levels[k]
	} else {
		q.Notes = append(q.Notes, note.Remarkf("Every sample has a %s of its own.", levels[k].Name))
	}
	if len(levels) == 1 {
		return nil
	}
	if !assigned && q.Subjects != nil {
		q.Notes = append(q.Notes, note.Remarkf("%s varies within each %s, so each %[2]s is compared with itself, which also allows for %s.", q.Term.Name, levels[k].Name, levels[0].Name))
		return nil
	}
	q.Notes = append(q.Notes, note.Remarkf("%s was assigned by %s, so the replicates are the %d values of %[2]s.", q.Term.Name, levels[k].Name, len(levels[k].Levels)))
	if k > 0 {
		q.addBlocks(levels[k-1])
	}
	return nil
}

// assignedTo reports whether one of the term's variables is, for the most part, constant within the groups.
func (t Term) assignedTo(groups [][]int) bool {
	return slices.ContainsFunc(t.Variables, func(v Variable) bool { return v.mostlyConstantWithin(groups) })
}

// addBlocks adjusts for a factor, unless the formula does.
func (q *Question) addBlocks(blocks *Factor) {
	term := Term{Name: blocks.Name, Variables: []Variable{{Name: blocks.Name, Column: blocks.Name, Factor: blocks}}, optional: true}
	if !slices.ContainsFunc(q.Terms, func(t Term) bool { return t.contains(term) }) {
		q.Terms = slices.Insert(q.Terms, 0, term)
	}
}

// nestedSubjects returns the factors of the spec's subjects, the coarsest first.
func (spec Spec) nestedSubjects(meta *study.Metadata) (levels []*Factor, err error) {
	names := spec.subjects()
	if len(names) > 0 && slices.ContainsFunc(append([]string{spec.Subject}, spec.OtherSubjects...), func(name string) bool { return strings.EqualFold(name, NoSubject) }) {
		return nil, note.Errorf("%v contradicts %v: give one of them", optSubject.Is(NoSubject), optSubject.Is(names[0]))
	}
	cohorts, err := spec.cohorts(meta)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		columns, err := subjectColumns(meta, name)
		if err != nil {
			return nil, err
		}
		var parts []Variable
		for _, column := range columns {
			f := newFactor(column.Name, column.Values)
			if err := f.checkSpelling(false); err != nil {
				return nil, err
			}
			parts = append(parts, Variable{Factor: f})
		}
		levels = append(levels, cross(parts).apart(cohorts))
	}
	slices.SortFunc(levels, func(a, b *Factor) int {
		return cmp.Or(len(a.Levels)-len(b.Levels), cmp.Compare(a.Name, b.Name))
	})
	for k := 1; k < len(levels); k++ {
		if outer, inner := levels[k-1], levels[k]; !isNested(inner, outer) {
			return nil, crossedSubjects(outer, inner)
		}
	}
	// Of columns that divide the samples alike, the values choose, since they order the random draws.
	slices.SortStableFunc(levels, func(a, b *Factor) int { return cmp.Or(len(a.Levels)-len(b.Levels), slices.Compare(a.Levels, b.Levels)) })
	// Of columns that divide the samples alike, the values choose, since they order the random draws.
	slices.SortStableFunc(levels, func(a, b *Factor) int { return cmp.Or(len(a.Levels)-len(b.Levels), slices.Compare(a.Levels, b.Levels)) })
	return slices.CompactFunc(levels, func(a, b *Factor) bool { return len(a.Levels) == len(b.Levels) }), nil
}

func crossedSubjects(outer, inner *Factor) error {
	astride := slices.IndexFunc(inner.members(), func(samples []int) bool { return !(Variable{Factor: outer}).constantOver(samples) })
	return note.Errorf("%s and %s are crossed, not nested: %[1]s %[3]s occurs with more than one %[2]s. "+
		"If one is numbered afresh within the other, give %[4]v in place of the inner one. "+
		"Otherwise give %[5]v only the one that the tested term was assigned to, and add the other to the formula",
		inner.Name, outer.Name, inner.Levels[astride], optSubject.Is(outer.Name+":"+inner.Name), optSubject)
}
