package screen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// A plate is a simulated study. Group b has less DNA than group a. Its features are named
// r (residents), d (residents that are commoner in b), c (contaminants) and k (those of a second kit).
type plate struct {
	seed            uint64
	samples, blanks int
	blankDepth      float64
	reagent         float64 // its DNA, where a typical sample has 1
	leak            float64 // the DNA that each well gets from two others
	fold            float64 // of the features d
	twoKits         bool
}

func usualPlate(seed uint64) plate {
	return plate{seed: seed, samples: 40, blanks: 2, blankDepth: 2000, reagent: 0.07, leak: 0.015, fold: 1}
}

const residents, differing, contaminants = 120, 10, 30

func (p plate) build() *study.Study {
	rng := rand.New(rand.NewPCG(p.seed, 0))
	spread := func(sd float64) float64 { return math.Exp(sd * rng.NormFloat64()) }
	var features []string
	var means []float64
	for i := range residents + 2*contaminants {
		kind := "r"
		switch {
		case i < differing:
			kind = "d"
		case i >= residents+contaminants:
			kind = "k"
		case i >= residents:
			kind = "c"
		}
		features, means = append(features, kind+strconv.Itoa(i)), append(means, spread(1.3))
	}
	draw := func(from, to int, sd, absent float64) []float64 {
		profile := make([]float64, len(means))
		for i := from; i < to; i++ {
			if rng.Float64() >= absent {
				profile[i] = means[i] * spread(sd)
			}
		}
		floats.Scale(1/floats.Sum(profile), profile)
		return profile
	}
	own := make([][]float64, p.samples)
	for j := range own {
		if own[j] = draw(0, residents, 1.3, 0.25); j%2 == 0 {
			floats.Scale(1/p.fold, own[j][:differing])
		}
	}
	sheet := &study.Metadata{Columns: []study.Column{{Name: "type"}, {Name: "group"}, {Name: "dna"}, {Name: "kit"}}}
	rows := make([][]float64, len(features))
	for j := range p.samples + p.blanks {
		well, kind, group, depth := make([]float64, len(means)), "blank", "", p.blankDepth
		if j < p.samples {
			kind, group, depth = "stool", string("ab"[j%2]), 20000*spread(0.4)
			floats.AddScaled(well, spread(0.8)*[]float64{2.5, 0.4}[j%2], own[j])
		}
		kit := 0
		if p.twoKits {
			kit = j / 2 % 2
		}
		floats.AddScaled(well, p.reagent, draw(residents+kit*contaminants, residents+(kit+1)*contaminants, 0.8, 0))
		for range 2 {
			floats.AddScaled(well, p.leak*rng.Float64(), own[rng.IntN(p.samples)])
		}
		dna := floats.Sum(well)
		sheet.Samples = append(sheet.Samples, fmt.Sprintf("s%02d", j))
		for k, value := range []string{kind, group, fmt.Sprintf("%.4f", dna*spread(0.2)), "kit" + strconv.Itoa(kit)} {
			sheet.Columns[k].Values = append(sheet.Columns[k].Values, value)
		}
		for i, amount := range well {
			rows[i] = append(rows[i], poisson(rng, depth*amount/dna))
		}
	}
	return studytest.Join(studytest.Reads(features, sheet.Samples, rows), sheet)
}

func poisson(rng *rand.Rand, mean float64) float64 {
	if mean == 0 {
		return 0
	}
	return distuv.Poisson{Lambda: mean, Src: rng}.Rand()
}

// gone returns the share of the samples' reads, in features whose names start with one of kinds, that cleaning took.
func gone(raw, clean *study.Study, kinds string) float64 {
	reads := func(s *study.Study) (sum float64) {
		for i, row := range s.Counts().Rows() {
			for k, j := range row.Samples {
				for _, kind := range kinds {
					if rune(s.Counts().Features()[i][0]) == kind && s.Metadata().Columns[0].Values[j] != "blank" {
						sum += row.Values[k]
					}
				}
			}
		}
		return sum
	}
	return 1 - reads(clean)/reads(raw)
}

// rebuilt returns a study with its table and sheet changed by a function.
func rebuilt(s *study.Study, kind study.Kind, change func(features []string, rows [][]float64, sheet *study.Metadata)) *study.Study {
	sheet := s.Metadata().KeepSamples(func(int) bool { return true })
	copied := &study.Metadata{Samples: append([]string(nil), sheet.Samples...)}
	for _, c := range sheet.Columns {
		copied.Columns = append(copied.Columns, study.Column{Name: c.Name, Values: append([]string(nil), c.Values...)})
	}
	features, rows := append([]string(nil), s.Counts().Features()...), [][]float64(nil)
	for _, row := range s.Counts().Rows() {
		dense := make([]float64, len(copied.Samples))
		row.Dense(dense)
		rows = append(rows, dense)
	}
	change(features, rows, copied)
	return studytest.Join(studytest.Must(study.FromDense(features, copied.Samples, rows).As(kind)), copied)
}
