package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/wastenot-bio/wastenot/design"
)

// sample is one row of a simulated sample sheet, with what acts on its counts.
type sample struct {
	values   map[string]string
	subject  int     // samples with the same positive number share random effects
	exposure float64 // multiplies a changed feature's log fold change
	// confounders each multiply an effect that half of all features have.
	confounders [2]float64
	slope       float64 // multiplies a subject's own trend
	spread      float64 // multiplies the dispersion of affected features; 0 means 1
	shallow     float64 // divides the depth; 0 means 1
}

// simulation is one kind of study.
type simulation struct {
	name    string
	spec    design.Spec
	samples func(rng *rand.Rand) []sample
	// affected is the share of features to which a sample's spread applies. Where
	// it is not 0, shapes truly differ, and only hits on abundance can be false.
	affected float64
	// dominated makes a table of few features, of which the first two hold most of the reads.
	dominated bool
	perGroup  int // set for the cases that differ only in size
}

func label(prefix string, k int) string { return prefix + strconv.Itoa(k) }

func number(x float64) string { return strconv.FormatFloat(x, 'f', 4, 64) }

// grouped is a sample in group g0, g1, ..., of which only g1 is exposed.
func grouped(group int) sample {
	s := sample{values: map[string]string{"group": label("g", group)}}
	if group == 1 {
		s.exposure = 1
	}
	return s
}

func (s sample) of(subject int) sample {
	s.subject, s.values["subject"] = subject+1, label("m", subject)
	return s
}

// groups draws groups of the given sizes, interleaved so that a larger study extends a smaller.
func groups(sizes ...int) (samples []sample) {
	for k, added := 0, true; added; k++ {
		added = false
		for group, size := range sizes {
			if k < size {
				samples, added = append(samples, grouped(group)), true
			}
		}
	}
	return samples
}

func fixed(sizes ...int) func(*rand.Rand) []sample {
	return func(*rand.Rand) []sample { return groups(sizes...) }
}

// exposurePerUnit gives a variable with unit variance the information of two equal groups.
const exposurePerUnit = 0.5

func continuous(size int, draw func(*rand.Rand) float64) func(*rand.Rand) []sample {
	return func(rng *rand.Rand) (samples []sample) {
		for range size {
			x := draw(rng)
			samples = append(samples, sample{values: map[string]string{"x": number(x)}, exposure: x * exposurePerUnit})
		}
		return samples
	}
}

// confounded has a covariate whose correlation with the group is 0.6.
func confounded(rng *rand.Rand) []sample {
	samples := groups(25, 25)
	for j := range samples {
		s := &samples[j]
		x := 0.8*rng.NormFloat64() + 1.2*(s.exposure-0.5)
		s.values["x"], s.confounders[0] = number(x), x
	}
	return samples
}

// crossed is a two by two factorial with both main effects.
func crossed(*rand.Rand) (samples []sample) {
	for j := range 60 {
		group, site := j%2, j/2%2
		s := grouped(group)
		s.values["site"], s.exposure, s.confounders = label("s", site), float64(group*site), [2]float64{float64(group), float64(site)}
		samples = append(samples, s)
	}
	return samples
}

// followed has subjects nested in arms, each with a trend of its own over four visits, some missed.
func followed(controls, treated int, interaction bool) func(*rand.Rand) []sample {
	return func(rng *rand.Rand) (samples []sample) {
		for subject, arm := range groups(controls, treated) {
			for visit := range 4 {
				if visit > 1 && rng.Float64() < 0.15 {
					continue
				}
				s, time := grouped(int(arm.exposure)).of(subject), float64(visit)/3
				s.values["time"], s.slope, s.confounders[0] = number(time), time-0.5, time
				if interaction {
					s.exposure, s.confounders[1] = arm.exposure*time, arm.exposure
				}
				samples = append(samples, s)
			}
		}
		return samples
	}
}

// drifting has subjects who are each in the exposed state at a rate of their own.
func drifting(rng *rand.Rand) (samples []sample) {
	for subject := range 16 {
		rate := rng.Float64()
		for range 4 {
			group := 0
			if rng.Float64() < rate {
				group = 1
			}
			samples = append(samples, grouped(group).of(subject))
		}
	}
	return samples
}

func pairs(complete, onlyFirst, onlySecond int) func(*rand.Rand) []sample {
	return func(*rand.Rand) (samples []sample) {
		for subject := range complete {
			samples = append(samples, grouped(0).of(subject), grouped(1).of(subject))
		}
		for k, s := range groups(onlyFirst, onlySecond) {
			samples = append(samples, s.of(complete+k))
		}
		return samples
	}
}

func shallowPairs(rng *rand.Rand) []sample {
	samples := pairs(25, 0, 0)(rng)
	for j := range samples {
		samples[j].shallow = 5 * samples[j].exposure
	}
	return samples
}

func cages(rng *rand.Rand) (samples []sample) {
	for cage, arm := range groups(4, 4) {
		for range 2 + rng.IntN(4) {
			samples = append(samples, grouped(int(arm.exposure)).of(cage))
		}
	}
	return samples
}

// uneven has two groups, and alters the samples of one.
func uneven(first, second, altered int, alter func(*sample)) func(*rand.Rand) []sample {
	return func(*rand.Rand) []sample {
		samples := groups(first, second)
		for j := range samples {
			if int(samples[j].exposure) == altered {
				alter(&samples[j])
			}
		}
		return samples
	}
}

func cases() []simulation {
	plain, nested := design.Spec{Formula: "group"}, design.Spec{Formula: "group", Subject: "subject"}
	overTime := design.Spec{Formula: "group * time", Subject: "subject"}
	disperse, thin := func(s *sample) { s.spread = 4 }, func(s *sample) { s.shallow = 10 }
	all := []simulation{
		{name: "continuous term, 40 samples", spec: design.Spec{Formula: "x"}, samples: continuous(40, (*rand.Rand).NormFloat64)},
		{name: "skewed continuous term, 40 samples", spec: design.Spec{Formula: "x"}, samples: continuous(40, (*rand.Rand).ExpFloat64)},
		{name: "continuous confounder, 25 v 25", spec: design.Spec{Formula: "x + group"}, samples: confounded},
		{name: "three levels of 15", spec: design.Spec{Formula: "group", AllPairs: true}, samples: fixed(15, 15, 15)},
		{name: "four levels of 4", spec: design.Spec{Formula: "group", AllPairs: true}, samples: fixed(4, 4, 4, 4)},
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
	}
	all = append(all, simulation{name: "20 v 20, 15 features, two dominant", spec: plain, samples: fixed(20, 20), dominated: true})
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 12, 13, 50, 51, 499, 500} {
		all = append(all, simulation{name: fmt.Sprintf("%d v %d", n, n), spec: plain, samples: fixed(n, n), perGroup: n})
	}
	return all
}
