package check

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/study"
)

// pattern is how a log abundance or a log depth depends on the design: a coefficient
// for each column of its matrix. It can be laid over any shuffle of the labels.
type pattern []float64

// fit returns the pattern that is closest to one value per sample.
func fit(q *design.Question, values []float64) pattern {
	coefficients := mat.NewVecDense(len(q.Columns), nil)
	_ = coefficients.SolveVec(q.Matrix, mat.NewVecDense(len(values), values)) // the matrix is of full rank, so this can only warn
	return coefficients.RawVector().Data
}

func (p pattern) over(q *design.Question) []float64 {
	values := make([]float64, len(q.Samples))
	for j := range values {
		values[j] = floats.Dot(q.Matrix.RawRowView(j), p)
	}
	return values
}

// survival returns the share of each sample's reads to keep, so that what is left follows
// fold to the power of the pattern. Reads can only be taken away, so the largest share is 1.
func (p pattern) survival(q *design.Question, fold float64) []float64 {
	shares := p.over(q)
	floats.Scale(math.Log(fold), shares)
	top := floats.Max(shares)
	for j, x := range shares {
		shares[j] = shareOf(x - top)
	}
	return shares
}

// shareOf rounds the logarithm first, so that the order of a sum never changes a random draw.
func shareOf(log float64) float64 { return math.Exp(math.Round(log*1e8) / 1e8) }

// change is one way for a feature to differ.
type change struct {
	pattern pattern
	sizes   []float64 // in each contrast: 0 if that is untouched, and ±1 if it sees the whole fold change
}

// changesFor returns changes such that each contrast sees some whole: one for each group
// that is compared with another, and one along each contrast of another kind.
func changesFor(q *design.Question) (changes []change) {
	var planted []int
	untested := spanWithout(q, q.Term.Columns)
	for _, c := range q.Contrasts {
		if c.High == design.NoGroup || c.Low == design.NoGroup {
			along := steadily(q, c)
			untested.Remove(along) // or the origin of a number would set how many reads are lost
			p := fit(q, along)
			floats.Scale(1/(floats.Dot(c.Weights, p)*span(c)), p)
			changes = append(changes, change{pattern: p})
			continue
		}
		for _, group := range []int{c.High, c.Low} {
			if slices.Contains(planted, group) {
				continue
			}
			member := make([]float64, len(q.Samples))
			for j, g := range q.Groups.Index {
				if g == group {
					member[j] = 1
				}
			}
			planted, changes = append(planted, group), append(changes, change{pattern: fit(q, member)})
		}
	}
	for k := range changes {
		for _, c := range q.Contrasts {
			changes[k].sizes = append(changes[k].sizes, math.Round(floats.Dot(c.Weights, changes[k].pattern)*span(c)*1e6)/1e6)
		}
	}
	return changes
}

// steadily returns values that the contrast sees. In a curve they rise evenly, where its weights alone would bend at the ends.
func steadily(q *design.Question, c design.Contrast) []float64 {
	even := slices.Repeat([]float64{1}, len(q.Samples))
	for _, v := range q.Term.Variables {
		k := slices.IndexFunc(c.Steps, func(s design.Step) bool { return s.Variable == v.Column })
		for j := 0; j < len(even) && k >= 0; j++ {
			if v.Factor == nil {
				even[j] *= v.Values[j]
			} else if v.Factor.Levels[v.Factor.Index[j]] != c.Steps[k].High {
				even[j] = 0
			}
		}
	}
	if floats.Max(even) == floats.Min(even) { // a side of the contrast has several levels
		return pattern(c.Weights).over(q)
	}
	return even
}

// span takes a contrast from one unit of its numbers to their whole range.
func span(c design.Contrast) float64 {
	product := 1.0
	for _, step := range c.Steps {
		product *= step.Span
	}
	return product
}

// effectOn returns how the logarithm of a positive amount per sample follows the real labels.
func (s *shuffler) effectOn(amount func(sample int) float64) pattern {
	logs := make([]float64, len(s.observed.Samples))
	for j := range logs {
		logs[j] = math.Log(amount(j))
	}
	return s.movedPart(fit(s.observed, logs))
}

// movedPart zeroes the coefficients of the columns that a shuffle leaves in place.
func (s *shuffler) movedPart(effect pattern) pattern {
	for k := range effect {
		if !slices.Contains(s.moved, k) {
			effect[k] = 0
		}
	}
	return effect
}

// thin keeps each read with its sample's probability. It draws for the samples in the
// given order, and so does not depend on the table's. An amount that is not whole loses
// the share that the nearest count would.
func thin(row study.Row, keep []float64, order []int, dense []float64, rng *rand.Rand) study.Row {
	row.Dense(dense)
	for _, j := range order {
		if dense[j] > 0 && keep[j] < 1 {
			reads := max(math.Round(dense[j]), 1)
			dense[j] = dist.Binomial{N: reads, P: keep[j]}.Rand(rng) * (dense[j] / reads)
		}
	}
	thinned := study.Row{Samples: make([]int32, 0, len(row.Samples)), Values: make([]float64, 0, len(row.Samples))}
	for _, j := range row.Samples {
		if dense[j] > 0 {
			thinned.Samples, thinned.Values = append(thinned.Samples, j), append(thinned.Values, dense[j])
		}
	}
	return thinned
}
