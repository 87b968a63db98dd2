package design

import (
	"slices"

	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Finding is something about a study's layout that can mislead an analysis.
type Finding struct {
	Kind    FindingKind `json:"kind"`
	Columns []string    `json:"columns"` // of the metadata
	Note    note.Note   `json:"-"`
	Message string      `json:"message"` // Note, worded for no front end in particular
}

func newFinding(kind FindingKind, columns []string, format string, args ...any) Finding {
	warning := note.Warningf(format, args...)
	return Finding{kind, columns, warning, warning.String()}
}

// FindingKind classifies a Finding.
type FindingKind string

// The kinds of Finding.
const (
	LikelySubject FindingKind = "likely_subject" // samples seem not to be independent
	Confounded    FindingKind = "confounded"     // columns that divide the samples alike
	Nested        FindingKind = "nested"         // each value of the first column lies within one of the others'
	Interacts     FindingKind = "interacts"      // the tested effect differs between the first column's values
	UnevenDepth   FindingKind = "depth"          // sequencing depth is tied to a column
)

// Survey looks for problems in a study's layout before any design is chosen. For a design, see Question.Findings.
func Survey(s *study.Study) []Finding {
	if s.Metadata() == nil {
		return nil
	}
	groupings := findGroupings(s.Metadata())
	return append(likelySubjects(s.Counts(), groupings), layoutFindings(groupings, depthsOf(s))...)
}

func layoutFindings(groupings []grouping, depths sampleDepths) (findings []Finding) {
	var distinct []grouping
	for len(groupings) > 0 {
		g, same := groupings[0], []string(nil)
		groupings = slices.DeleteFunc(groupings, func(other grouping) bool {
			alike := g.sameAs(other)
			if alike {
				same = append(same, other.Name)
			}
			return alike
		})
		if distinct = append(distinct, g); len(same) > 1 {
			findings = append(findings, newFinding(Confounded, same,
				"%s divide the samples in the same way: they are confounded, and a formula can hold only one.", list(same)))
		}
	}
	for _, g := range distinct {
		var outer []string
		for _, other := range distinct {
			if other.Name != g.Name && g.within(other.Factor) {
				outer = append(outer, other.Name)
			}
		}
		if len(outer) > 0 {
			findings = append(findings, newFinding(Nested, append([]string{g.Name}, outer...), "%s is nested in %s.", g.Name, list(outer)))
		}
	}
	for _, g := range distinct {
		if !g.measured && !g.manySmallGroups() {
			findings = append(findings, depths.byGroup(g.Factor)...)
		}
	}
	return findings
}

// diagnose sets Findings. It is an error if the counts show that the samples are not independent.
func (q *Question) diagnose(s *study.Study) (err error) {
	if q.Cohorts() != nil {
		return q.diagnoseCohorts(s)
	}
	groupings := findGroupings(s.Metadata())
	if q.Findings, err = q.Repeated().checkIndependence(s.Counts(), groupings); err != nil {
		return err
	}
	depths := depthsOf(s)
	if q.Groups != nil {
		q.Findings = slices.Concat(q.Findings, q.sameAsGroups(groupings), depths.byGroup(q.Groups))
	}
	for _, v := range q.Term.Variables {
		if v.Factor == nil {
			q.Findings = append(q.Findings, depths.byNumber(v)...)
		}
	}
	return nil
}

// sameAsGroups finds the columns outside the design that divide the samples as the tested groups do.
func (q *Question) sameAsGroups(groupings []grouping) (findings []Finding) {
	var same []string
	for _, g := range groupings {
		switch {
		case g.present < len(q.Samples) || !g.sameAs(grouping{Factor: q.Groups}) || slices.ContainsFunc(q.Term.Variables, g.isOf):
		case namesSubject(g.Name) && !namesSubject(q.Groups.Name):
			findings = append(findings, newFinding(LikelySubject, []string{g.Name},
				"Each group of %s is a single %s. If its samples are not independent, that is no replication, and no p-value is valid.", q.Groups.Name, g.Name))
		default:
			same = append(same, g.Name)
		}
	}
	if len(same) > 0 {
		findings = append(findings, newFinding(Confounded, append([]string{q.Groups.Name}, same...),
			"%s is confounded with %s: a difference found may be due to either.", q.Groups.Name, list(same)))
	}
	return findings
}
