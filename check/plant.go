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
func fit(d *design.Design, values []float64) pattern {
	coefficients := mat.NewVecDense(len(d.Columns), nil)
	_ = coefficients.SolveVec(d.Matrix, mat.NewVecDense(len(values), values)) // the matrix is of full rank, so this can only warn
	return coefficients.RawVector().Data
}

func (p pattern) over(d *design.Design) []float64 {
	values := make([]float64, len(d.Samples))
	for j := range values {
		values[j] = floats.Dot(d.Matrix.RawRowView(j), p)
	}
	return values
}

// survival returns the share of each sample's reads to keep, so that what is left follows
// fold to the power of the pattern. Reads can only be taken away, so the largest share is 1.
func (p pattern) survival(d *design.Design, fold float64) []float64 {
	shares := p.over(d)
	floats.Scale(math.Log(fold), shares)
	top := floats.Max(shares)
	for j, x := range shares {
		// Rounded, so that the order of a sum never changes a random draw.
		shares[j] = math.Exp(math.Round((x-top)*1e8) / 1e8)
	}
	return shares
}

// change is one way for a feature to differ.
type change struct {
	pattern pattern
	sizes   []float64 // in each contrast: 0 if that is untouched, and ±1 if it sees the whole fold change
}

// changesFor returns changes such that each contrast sees some whole: one for each group
// that is compared with another, and one along each contrast of another kind.
func changesFor(d *design.Design) (changes []change) {
	var planted []int
	untested := spanWithout(d, d.Tested.Columns)
	for _, c := range d.Contrasts {
		if c.High == design.NoGroup || c.Low == design.NoGroup {
			along := pattern(c.Weights).over(d)
			floats.Scale(1/(floats.Dot(c.Weights, c.Weights)*span(c)), along)
			untested.Remove(along) // or the origin of a number would set how many reads are lost
			changes = append(changes, change{pattern: fit(d, along)})
			continue
		}
		for _, group := range []int{c.High, c.Low} {
			if slices.Contains(planted, group) {
				continue
			}
			member := make([]float64, len(d.Samples))
			for j, g := range d.Groups.Index {
				if g == group {
					member[j] = 1
				}
			}
			planted, changes = append(planted, group), append(changes, change{pattern: fit(d, member)})
		}
	}
	for k := range changes {
		for _, c := range d.Contrasts {
			changes[k].sizes = append(changes[k].sizes, math.Round(floats.Dot(c.Weights, changes[k].pattern)*span(c)*1e6)/1e6)
		}
	}
	return changes
}

// span takes a contrast from one unit of its numbers to their whole range.
func span(c design.Contrast) float64 {
	product := 1.0
	for _, step := range c.Steps {
		product *= step.Span
	}
	return product
}

// depthGap returns how log depth follows the real labels, or nil if it hardly does.
func depthGap(s *shuffler, depths []float64) pattern {
	logs := make([]float64, len(depths))
	for j, depth := range depths {
		logs[j] = math.Log(max(depth, 1))
	}
	gap := fit(s.observed, logs)
	for k := range gap {
		if !slices.Contains(s.moved, k) {
			gap[k] = 0
		}
	}
	if slices.Min(gap.survival(s.observed, math.E)) > 1/minDepthGap {
		return nil
	}
	return gap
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
