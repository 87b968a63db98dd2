package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen/internal/likeness"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// Suspect is a sample that does not look like what it is said to be.
type Suspect struct {
	Sample string
	Kind   Suspicion
	Like   string // the level of Column that it resembles, or else the nearest sample
	Column string // for Mislabelled
	Label  string // its own level of Column
}

// Suspicion is what seems wrong with a sample.
type Suspicion uint8

// The suspicions, from the surest.
const (
	Copy        Suspicion = iota // it has another sample's very shares
	Repeat                       // it differs from another subject's sample by no more than counting does
	Mislabelled                  // it clearly looks like another group or subject
	Alone                        // it is far from all the rest
)

// String words the suspicion as a sentence.
func (s Suspect) String() string {
	switch s.Kind {
	case Copy:
		return fmt.Sprintf("%s is a copy of %s.", s.Sample, s.Like)
	case Repeat:
		return fmt.Sprintf("%s is as like %s as two runs of one library are.", s.Sample, s.Like)
	case Mislabelled:
		return fmt.Sprintf("%s has %s = %s, but looks like %s.", s.Sample, s.Column, s.Label, s.Like)
	}
	return fmt.Sprintf("%s is far from all other samples; the nearest is %s.", s.Sample, s.Like)
}

// Groups are compared in pairs, so a column with more is judged only as subjects are.
const maxGroups = 6

// Suspects names each suspect sample once. s holds the samples of q, whose groups and subjects
// are checked. If q is nil, the columns of the sample sheet are. Nothing is dropped or relabelled.
func Suspects(s *study.Study, q *design.Question) (suspects []Suspect) {
	counts := s.Counts().AtResolution()
	profiles := likeness.New(counts)
	if profiles == nil {
		return nil
	}
	ids, named := counts.Samples(), map[int]bool{}
	add := func(kind Suspicion, f *design.Factor, matches []likeness.Match) {
		for _, m := range matches {
			suspect := Suspect{Sample: ids[m.Sample], Kind: kind}
			if f == nil {
				suspect.Like = ids[m.Like]
			} else {
				suspect.Like, suspect.Column, suspect.Label = f.Levels[m.Like], f.Name, f.Levels[f.Index[m.Sample]]
			}
			if !named[m.Sample] {
				named[m.Sample], suspects = true, append(suspects, suspect)
			}
		}
	}
	factors, subjects := labelsOf(s, q)
	exact, near := profiles.Copies()
	near = slices.DeleteFunc(near, func(m likeness.Match) bool { return subjects != nil && subjects[m.Sample] == subjects[m.Like] })
	for kind, matches := range [][]likeness.Match{Copy: exact, Repeat: near} {
		for k, m := range matches {
			if ids[m.Sample] < ids[m.Like] { // either may be the copy, and the table's order must not choose
				matches[k] = likeness.Match{Sample: m.Like, Like: m.Sample}
			}
		}
		add(Suspicion(kind), nil, matches)
	}
	for _, f := range factors {
		if len(f.Levels) <= maxGroups && !slices.Equal(f.Index, subjects) {
			add(Mislabelled, f, profiles.InOtherGroup(f.Index, subjects))
		}
		if len(f.Levels) > 2 || slices.Equal(f.Index, subjects) {
			add(Mislabelled, f, profiles.OfOtherSubject(f.Index))
		}
	}
	add(Alone, nil, profiles.Alone())
	slices.SortFunc(suspects, func(a, b Suspect) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Sample, b.Sample)) })
	return suspects
}

// labelsOf returns the factors to check, and each sample's subject if that is known.
func labelsOf(s *study.Study, q *design.Question) (factors []*design.Factor, subjects []int) {
	if q == nil {
		if s.Metadata() == nil {
			return nil, nil
		}
		const maxColumns = 30 // from the left
		factors = design.Labellings(s.Metadata())
		return factors[:min(len(factors), maxColumns)], nil
	}
	if q.Groups != nil {
		factors = append(factors, q.Groups)
	}
	if f := q.Repeated().Subjects; f != nil {
		factors, subjects = append(factors, f), f.Index
	}
	return factors, subjects
}

// SuspectTable has a row for each suspect.
func SuspectTable(suspects []Suspect) *table.Table {
	kinds := [...]string{Copy: "copy", Repeat: "repeat", Mislabelled: "mislabelled", Alone: "far_from_all"}
	return &table.Table{Rows: len(suspects), Columns: []table.Column{
		table.Texts("sample", func(k int) string { return suspects[k].Sample }),
		table.Texts("suspicion", func(k int) string { return kinds[suspects[k].Kind] }),
		table.Texts("column", func(k int) string { return suspects[k].Column }),
		table.Texts("label", func(k int) string { return suspects[k].Label }),
		table.Texts("resembles", func(k int) string { return suspects[k].Like }),
	}}
}

// SuspectSamples is the kind of the finding that Findings returns.
const SuspectSamples design.FindingKind = "suspect_samples"

// Findings words the suspects of s as one warning, or as none.
func Findings(s *study.Study, q *design.Question) []design.Finding {
	suspects := Suspects(s, q)
	if suspects == nil {
		return nil
	}
	var sentences, ids []string
	columns := []string{}
	for _, suspect := range suspects {
		if ids = append(ids, suspect.Sample); len(ids) <= maxNamed {
			sentences = append(sentences, suspect.String())
		}
		if suspect.Column != "" && !slices.Contains(columns, suspect.Column) {
			columns = append(columns, suspect.Column)
		}
	}
	if len(ids) > maxNamed {
		sentences = append(sentences, fmt.Sprintf("%d more are suspect too.", len(ids)-maxNamed))
	}
	warning := note.Warningf("Check the lab's records. %s %v", strings.Join(sentences, " "), howToLeaveOut(s, ids))
	return []design.Finding{{Kind: SuspectSamples, Columns: columns, Note: warning, Message: warning.String()}}
}
