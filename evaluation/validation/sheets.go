package main

import (
	"math"
	"math/rand/v2"
	"strconv"
)

// sample is one row of a simulated sample sheet, with what acts on its counts.
type sample struct {
	values   map[string]string
	subject  int     // samples with the same positive number share random effects
	cage     int     // likewise
	exposure float64 // multiplies a changed feature's log fold change
	// confounders each multiply an effect that half of all features have.
	confounders [2]float64
	slope       float64 // multiplies a subject's own trend
	spread      float64 // multiplies the dispersion of affected features; 0 means 1
	shallow     float64 // divides the depth; 0 means 1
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

// evenly is uniform about 0, with the unit variance that exposurePerUnit assumes.
func evenly(rng *rand.Rand) float64 { return math.Sqrt(12) * (rng.Float64() - 0.5) }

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

// visited has two arms whose subjects give different numbers of samples.
func visited(perArm int, visits ...int) func(*rand.Rand) []sample {
	return func(*rand.Rand) (samples []sample) {
		for subject, arm := range groups(perArm, perArm) {
			for range visits[int(arm.exposure)] {
				samples = append(samples, grouped(int(arm.exposure)).of(subject))
			}
		}
		return samples
	}
}

func withFailure(*rand.Rand) []sample {
	samples := groups(7, 6)
	samples[0].shallow = 100
	return samples
}

// curved has a rise that levels off, in both arms and, if the feature changes, more so in one.
func curved(rng *rand.Rand) (samples []sample) {
	for subject, arm := range groups(12, 12) {
		for range 4 + rng.IntN(5) {
			s, time := grouped(int(arm.exposure)).of(subject), rng.Float64()
			rise := time * (2 - time)
			s.values["month"], s.slope = number(math.Round(24*time)), time-0.5
			s.exposure, s.confounders = arm.exposure*rise, [2]float64{rise, arm.exposure}
			samples = append(samples, s)
		}
	}
	return samples
}

var stages = []string{"none", "mild", "moderate", "severe"}

func staged(*rand.Rand) (samples []sample) {
	for j := range 40 {
		samples = append(samples, sample{values: map[string]string{"stage": stages[j%4]}, exposure: float64(j%4) / 3})
	}
	return samples
}

// lonely is crossed with a single sample in its last cell.
func lonely(rng *rand.Rand) (samples []sample) {
	for j, s := range crossed(rng)[:32] {
		if s.exposure == 0 || j < 4 {
			samples = append(samples, s)
		}
	}
	return samples
}

// housed has ten cages of two mice with two visits each.
func housed(group func(cage, mouse, visit int) int) func(*rand.Rand) []sample {
	return func(*rand.Rand) (samples []sample) {
		for j := range 40 {
			s := grouped(group(j/4, j/2, j)).of(j / 2)
			s.cage, s.values["cage"] = 1+j/4, label("c", j/4)
			samples = append(samples, s)
		}
		return samples
	}
}
