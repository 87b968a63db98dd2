package design

import (
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
)

// shareStart finds a factor of which one level is the common start of the others, as controls taken on day 0 are
// of two treatments: all samples at the origin of a variable that it interacts with, and no others. The arms
// cannot differ there, so that level gets no column and the factor no main effect.
func (q *Question) shareStart(variables []Variable, terms sum) {
	for _, term := range terms {
		if len(term) != 2 || !terms.has(term[:1]) || !terms.has(term[1:]) {
			continue
		}
		for k, i := range term {
			arms, time := &variables[i], variables[term[1-k]]
			if arms.Factor == nil || len(arms.Factor.Levels) < 3 || arms.start != "" || time.start != "" {
				continue
			}
			first := slices.DeleteFunc(index.All(len(q.Samples)), func(j int) bool { return !time.atOrigin(j) })
			level := slices.IndexFunc(arms.Factor.members(), func(samples []int) bool { return slices.Equal(samples, first) })
			if level < 0 {
				continue
			}
			arms.start = arms.Factor.Levels[level]
			arms.Factor = arms.Factor.reordered(append(slices.Delete(index.All(len(arms.Factor.Levels)), level, level+1), level))
			q.Notes = append(q.Notes, note.Caveatf("The samples at %s are exactly those with %s=%s, so they are the common start of %s.",
				time.origin(), arms.Name, arms.start, list(arms.arms())).
				Doing("The samples at %s (%s) served as the common start of %s.", time.origin(), arms.start, list(arms.arms())))
		}
	}
}

func (v Variable) atOrigin(j int) bool {
	if v.curve != nil {
		return v.Recorded[j] == v.curve.from
	}
	return v.at(j) == 0
}

// arms are a factor's levels but for a shared start, which comes last.
func (v Variable) arms() []string {
	if last := len(v.Factor.Levels) - 1; v.start != "" && v.Factor.Levels[last] == v.start {
		return v.Factor.Levels[:last]
	}
	return v.Factor.Levels
}

// isStart reports whether a sample belongs to every arm.
func (v Variable) isStart(j int) bool { return v.Factor != nil && v.Factor.Index[j] >= len(v.arms()) }
