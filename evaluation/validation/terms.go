package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

var twoCurves = design.Spec{Formula: "group * ns(month, 3)", Subject: "subject"}

// termCases ask about a term that is not the formula's last.
func termCases() []simulation {
	group := design.Query{Term: "group"}
	return []simulation{
		{name: "every term: a group before its confounder, 25 v 25", spec: design.Spec{Formula: "group + x"}, query: group, everyTerm: true, samples: confounded},
		{name: "gap that closes, 12 v 12 subjects", spec: twoCurves, query: group, samples: closing},
		{name: "gap at months 3 and 12, 12 v 12 subjects", spec: twoCurves, samples: closing,
			query: design.Query{Term: "group", At: []design.At{{Column: "month", Values: []string{"3", "12"}}}}},
		{name: "gap from a shared start, 4 + 15 v 15", spec: design.Spec{Formula: "group * ns(day, 2)"}, query: group, samples: sharingStart},
	}
}

// ask returns the case's question, for everyTerm as one among those of all terms.
func (c simulation) ask(s *study.Study) (*study.Study, *design.Question, error) {
	if !c.everyTerm {
		return design.Apply(s, c.spec, c.query)
	}
	d, err := design.New(s, c.spec)
	if err != nil {
		return nil, nil, err
	}
	questions, _, err := d.AskEach([]string{design.AllTerms}, design.Query{})
	for _, q := range questions {
		if q.Term.Name == c.query.Term {
			return d.Study(), q, nil
		}
	}
	return nil, nil, cmp.Or(err, fmt.Errorf("%s is not among the terms", c.query.Term))
}

// closing follows two groups that start apart and meet by month 24, along a curve that they share.
func closing(rng *rand.Rand) (samples []sample) {
	for subject, arm := range groups(12, 12) {
		for range 4 + rng.IntN(5) {
			s, time := grouped(int(arm.exposure)).of(subject), float64(rng.IntN(25))/24
			s.values["month"], s.slope = number(24*time), time-0.5
			s.exposure, s.confounders[0] = arm.exposure*(1-time), time*(2-time)
			samples = append(samples, s)
		}
	}
	return samples
}

// sharingStart has four controls on day 0, and two arms that then part.
func sharingStart(*rand.Rand) (samples []sample) {
	for range 4 {
		samples = append(samples, sample{values: map[string]string{"group": "control", "day": "0"}})
	}
	for j := range 30 {
		s, time := grouped(j%2), float64(1+j/2%5)/5
		s.values["day"], s.exposure, s.confounders[0] = number(10*time), s.exposure*time, time
		samples = append(samples, s)
	}
	return samples
}

// communities prints how often PERMANOVA finds a main effect beside its interaction, with and without one.
func communities(ctx context.Context, w io.Writer, opts options) (missed []string, err error) {
	c, found := simulation{spec: twoCurves, query: design.Query{Term: "group"}, samples: closing}, map[bool][2]record{}
	for _, null := range []bool{true, false} {
		found[null] = [2]record{newRecord(opts.tables), newRecord(opts.tables)}
		for k := range opts.tables {
			s, err := simulate(c, noises[0], null, opts.seed<<32+uint64(k)).study()
			if err != nil {
				return nil, err
			}
			s, q, err := c.ask(s)
			if err != nil {
				return nil, err
			}
			result, err := community.Run(ctx, s, q, community.Options{NoDiversity: true, Permutations: 99, Axes: 1, Seed: uint64(k)})
			if err != nil {
				return nil, err
			}
			for test, p := range []float64{result.Permanova.Terms[0].P, result.Permanova.Tested.P} {
				if p <= level {
					found[null][test].falseShare[k] = 1
				}
			}
		}
	}
	fmt.Fprint(w, "\n| PERMANOVA of two curves, 12 v 12 subjects | Null tables with p ≤ 0.05 | Power |\n|---|---|---|\n")
	for test, name := range []string{"main effect", "joint test"} {
		rate, holds := found[true][test].rate()
		power, _ := found[false][test].rate()
		if fmt.Fprintf(w, "| %s | %.3f | %.3f |\n", name, rate, power); !holds {
			missed = append(missed, fmt.Sprintf("PERMANOVA, %s: null tables with a hit %.3f", name, rate))
		}
	}
	return missed, nil
}
