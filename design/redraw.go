package design

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Arms returns the independent units, which are the subjects or else the samples, in the groups that
// were assigned to them whole. There is a single arm if the tested term is a number, or varies within subjects.
func (q *Question) Arms() []Block {
	var units [][]int
	if q = q.Repeated(); q.Subjects == nil {
		units = q.units()
	} else {
		for _, samples := range q.Subjects.members() {
			units = append(units, q.byID(samples))
		}
	}
	groups := cross(slices.DeleteFunc(slices.Clone(q.Term.Variables), func(v Variable) bool { return !v.constantWithin(units) }))
	if groups == nil {
		groups = &Factor{Levels: []string{""}, Index: make([]int, len(q.Samples))}
	}
	arms := make([]Block, len(groups.Levels))
	for _, unit := range units {
		arms[groups.Index[unit[0]]] = append(arms[groups.Index[unit[0]]], unit)
	}
	return arms
}

// Redrawn returns the question in a study with so many units in each of Arms, and for each of its samples
// the one of q that it copies. No unit is used again before all of its arm have been, and each copy is a subject of its own.
func (q *Question) Redrawn(perArm int, rng *rand.Rand) (redrawn *Question, source []int, err error) {
	var copies []int // for each new sample, its unit
	drawn := 0
	for _, arm := range q.Arms() {
		var order []int
		for k := range perArm {
			if k%len(arm) == 0 {
				order = rng.Perm(len(arm))
			}
			unit := arm[order[k%len(arm)]]
			source, copies = append(source, unit...), append(copies, slices.Repeat([]int{drawn}, len(unit))...)
			drawn++
		}
	}
	numbered := func(n int) (names []string) {
		for k := range n {
			names = append(names, fmt.Sprintf("%07d", k)) // so that they sort in their order
		}
		return names
	}
	var subjects *Factor
	if f := q.Repeated().Subjects; f != nil {
		subjects = &Factor{Name: f.Name, Levels: numbered(drawn), Index: copies}
	}
	redrawn = q.derive(func(v Variable) Variable {
		if v = v.pick(source); subjects != nil && v.Name == subjects.Name {
			v.Factor = subjects
		}
		v.Factor = v.Factor.occurring()
		return v
	})
	if redrawn.Samples, redrawn.Subjects = numbered(len(source)), nil; q.Subjects != nil && drawn < len(source) {
		redrawn.Subjects = subjects
	}
	for t := range redrawn.Terms {
		redrawn.Terms[t].optional = redrawn.Terms[t].Name != q.Term.Name
	}
	return redrawn, source, redrawn.complete()
}
