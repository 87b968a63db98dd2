package main

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

// setting is the paper's simulation, or that with what it left out.
type setting struct {
	name      string
	phi       float64 // biological dispersion between replicates
	depthTied bool    // one class has the shallower half of the depths, as in Schloss (2024)
}

// biologicalPhi lies amid what the dispersion survey finds within natural habitats.
const biologicalPhi = 1

var settings = []setting{
	{name: "as published"},
	{name: "overdispersed", phi: biologicalPhi},
	{name: "depth tied", depthTied: true},
	{name: "both", phi: biologicalPhi, depthTied: true},
}

// matrix is a table with a row per feature. Samples are named by their column, and
// the first half of them are class a.
type matrix [][]float64

// draw simulates two classes of equal size, each from its template.
func (l *lab) draw(rng *rand.Rand, s setting, templates [][]float64, perClass int, depth float64) (matrix, error) {
	depths := l.source.drawDepths(rng, 2*perClass, depth)
	if s.depthTied {
		slices.Sort(depths)
		if rng.IntN(2) == 0 {
			slices.Reverse(depths)
		}
	}
	table := make(matrix, len(templates[0]))
	for class, template := range templates {
		model := simulate.Model{Features: names(len(template)), Shares: slices.Clone(template), Dispersions: slices.Repeat([]float64{s.phi}, len(template))}
		floats.Scale(1/floats.Sum(template), model.Shares)
		counts, _, err := model.Draw(depths[class*perClass:][:perClass], design.Variable{}, simulate.Plan{Seed: rng.Uint64()})
		if err != nil {
			return nil, err
		}
		for i, row := range dense(counts) {
			table[i] = append(table[i], row...)
		}
	}
	return table, nil
}

func names(n int) []string {
	ids := make([]string, n)
	for k := range ids {
		ids[k] = strconv.Itoa(k)
	}
	return ids
}

func classOf(sample string, perClass int) int {
	column, _ := strconv.Atoi(sample) // made by names
	return column / perClass
}

func classDesign(samples []string, perClass int) (*design.Question, error) {
	class := study.Column{Name: "class"}
	for _, sample := range samples {
		class.Values = append(class.Values, []string{"a", "b"}[classOf(sample, perClass)])
	}
	return design.Build(&study.Metadata{Samples: samples, Columns: []study.Column{class}}, design.Spec{Formula: "class"}, design.Query{})
}

func (m matrix) samples() []string { return names(len(m[0])) }

func (m matrix) counts() *study.Counts { return studytest.Reads(names(len(m)), m.samples(), m) }

func (m matrix) depths() []float64 { return m.counts().Depths() }

func dense(counts *study.Counts) matrix {
	m := make(matrix, len(counts.Rows()))
	for i, row := range counts.Rows() {
		m[i] = make([]float64, len(counts.Samples()))
		row.Dense(m[i])
	}
	return m
}

// mapped returns a copy with change applied to each row.
func (m matrix) mapped(change func(row []float64)) matrix {
	copied := make(matrix, len(m))
	for i, row := range m {
		copied[i] = slices.Clone(row)
		change(copied[i])
	}
	return copied
}

// plusOne is the paper's way to keep zeros out of the size factors.
func (m matrix) plusOne() matrix { return m.mapped(func(row []float64) { floats.AddConst(1, row) }) }

func (m matrix) proportions() matrix {
	depths := m.depths()
	return m.mapped(func(row []float64) { floats.Div(row, depths) })
}

// rarefied draws once at the smallest depth.
func (m matrix) rarefied(seed uint64) (matrix, error) {
	counts, _, err := normalize.Rarefy(m.counts(), slices.Min(m.depths()), seed)
	if err != nil {
		return nil, err
	}
	return dense(counts), nil
}
