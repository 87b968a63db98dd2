package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
)

// simulation is one kind of study.
type simulation struct {
	name    string
	spec    design.Spec
	query   design.Query
	opts    diff.Options
	samples func(rng *rand.Rand) []sample
	// affected is the share of features to which a sample's spread applies.
	affected float64
	// dominated makes a table of few features, of which the first two hold most of the reads.
	dominated bool
	percent   bool // the table is turned into percentages
	everyTerm bool // the question is asked along with those of all other terms
	perGroup  int  // set for the cases that differ only in size
}

// hasPeer reports whether a linear model on log proportions answers the same question.
func (c simulation) hasPeer() bool {
	return c.opts.Method == "" && c.opts.MinFold == 0 && !c.opts.Baseline.Kind.Absolute()
}

func cases() []simulation {
	plain, nested := design.Spec{Formula: "group"}, design.Spec{Formula: "group", Subject: "subject"}
	overTime := design.Spec{Formula: "group * time", Subject: "subject"}
	inCages := design.Spec{Formula: "group", Subject: "cage", OtherSubjects: []string{"subject"}}
	disperse, thin := func(s *sample) { s.spread = 4 }, func(s *sample) { s.shallow = 10 }
	all := []simulation{
		{name: "continuous term, 40 samples", spec: design.Spec{Formula: "x"}, samples: continuous(40, (*rand.Rand).NormFloat64)},
		{name: "skewed continuous term, 40 samples", spec: design.Spec{Formula: "x"}, samples: continuous(40, (*rand.Rand).ExpFloat64)},
		{name: "continuous confounder, 25 v 25", spec: design.Spec{Formula: "x + group"}, samples: confounded},
		{name: "three levels of 15, all pairs", spec: design.Spec{Formula: "group"}, query: design.Query{AllPairs: true}, samples: fixed(15, 15, 15)},
		{name: "four levels of 4, all pairs", spec: design.Spec{Formula: "group"}, query: design.Query{AllPairs: true}, samples: fixed(4, 4, 4, 4)},
		{name: "two by two interaction, 60 samples", spec: design.Spec{Formula: "site * group"}, samples: crossed},
		{name: "treatment by time, 10 v 10 subjects", spec: overTime, samples: followed(10, 10, true)},
		{name: "treatment by time, 15 v 5 subjects", spec: overTime, samples: followed(15, 5, true)},
		{name: "treatment over visits, 8 v 8 subjects", spec: design.Spec{Formula: "time + group", Subject: "subject"}, samples: followed(8, 8, false)},
		{name: "within and between 16 subjects", spec: nested, samples: drifting},
		{name: "4 pairs", spec: nested, samples: pairs(4, 0, 0)},
		{name: "10 pairs and 12 + 4 singles", spec: nested, samples: pairs(10, 12, 4)},
		{name: "25 pairs, one side with a fifth of the reads", spec: nested, samples: shallowPairs},
		{name: "4 v 4 cages", spec: nested, samples: cages},
		{name: "5 v 5, one group with a tenth of the reads", spec: plain, samples: uneven(5, 5, 1, thin)},
		{name: "40 v 10, the 10 more dispersed", spec: plain, samples: uneven(40, 10, 1, disperse), affected: 1},
		{name: "40 v 10, the 40 more dispersed", spec: plain, samples: uneven(40, 10, 0, disperse), affected: 1},
		{name: "40 v 10, the 10 more dispersed in a fifth of features", spec: plain, samples: uneven(40, 10, 1, disperse), affected: 0.2},
		{name: "40 v 10, the 40 with a tenth of the reads", spec: plain, samples: uneven(40, 10, 0, thin)},
		{name: "20 v 20, 15 features, two dominant", spec: plain, samples: fixed(20, 20), dominated: true},
		{name: "15 subjects with 8 visits v 15 with one", spec: nested, samples: visited(15, 8, 1)},
		{name: "6 v 6 and a failed sample", spec: plain, samples: withFailure},
		{name: "curve, 60 samples", spec: design.Spec{Formula: "ns(x, 3)"}, samples: continuous(60, evenly)},
		{name: "treatment by curve, 12 v 12 subjects, uneven visits", spec: design.Spec{Formula: "group * ns(month, 3)", Subject: "subject"}, samples: curved},
		{name: "trend over four ordered levels of 10", samples: staged,
			spec: design.Spec{Formula: "ordered(stage)", Levels: []design.LevelOrder{{Column: "stage", Levels: stages}}}},
		{name: "mean of two levels v a third", spec: design.Spec{Formula: "group"}, query: design.Query{Contrasts: []string{"(g0 + g2)/2 - g1"}}, samples: fixed(12, 12, 12)},
		{name: "interaction with a cell of one sample", spec: design.Spec{Formula: "site * group"}, samples: lonely},
		{name: "mice in cages, treated by cage", spec: inCages, samples: housed(func(cage, _, _ int) int { return cage % 2 })},
		{name: "mice in cages, treated by mouse", spec: inCages, samples: housed(func(_, mouse, _ int) int { return mouse % 2 })},
		{name: "mice in cages, treated by visit", spec: inCages, samples: housed(func(_, _, visit int) int { return visit % 2 })},
		{name: "20 v 20, over twofold", spec: plain, samples: fixed(20, 20), opts: diff.Options{MinFold: 2}},
		{name: "percentages, 40 v 10, the 40 with a tenth of the reads", spec: plain, samples: uneven(40, 10, 0, thin), percent: true},
		{name: "prevalence, 45 v 15, the 15 with a tenth of the reads", spec: plain, samples: uneven(45, 15, 1, thin), opts: diff.Options{Method: "prevalence"}},
		{name: "prevalence, 25 pairs, one side with a fifth of the reads", spec: nested, samples: shallowPairs, opts: diff.Options{Method: "prevalence"}},
	}
	all = append(all, termCases()...)
	for _, n := range []int{4, 20} {
		all = append(all,
			simulation{name: fmt.Sprintf("measured load, %d v %[1]d", n), spec: plain, samples: fixed(n, n),
				opts: diff.Options{Baseline: diff.Baseline{Kind: diff.LoadBaseline, Column: "load", Scale: diff.LinearLoads}}},
			simulation{name: fmt.Sprintf("spike-in, %d v %[1]d", n), spec: plain, samples: fixed(n, n),
				opts: diff.Options{Baseline: diff.Baseline{Kind: diff.FeatureBaseline, Features: []string{"spike"}}}})
	}
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 12, 13, 50, 51, 499, 500} {
		all = append(all, simulation{name: fmt.Sprintf("%d v %d", n, n), spec: plain, samples: fixed(n, n), perGroup: n})
	}
	return all
}
