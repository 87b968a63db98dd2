package community

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// MaxSamples is the most samples that can be compared. An analysis holds two
// samples-by-samples matrices, which at this size take 6.4 GB.
const MaxSamples = 20_000

// Distances holds the distance between every two samples: symmetric, finite,
// never negative, and zero on the diagonal.
type Distances struct {
	Samples []string
	matrix  square
}

// At returns the distance between samples i and j.
func (d *Distances) At(i, j int) float64 { return d.matrix.row(i)[j] }

// Row copies the distances of sample i into dst.
func (d *Distances) Row(i int, dst []float64) { copy(dst, d.matrix.row(i)) }

// NewDistances copies a square matrix that has a row for each sample. Its two halves
// may differ by what six printed digits explain, and are averaged.
func NewDistances(samples []string, rows [][]float64) (*Distances, error) {
	const tolerance, largest = 1e-5, 1e50 // of the greatest distance; and beyond it, sums of squares could overflow
	if err := cmp.Or(checkSize(len(samples)), study.CheckIDs(samples, "sample")); err != nil {
		return nil, err
	}
	if len(rows) != len(samples) || len(rows) == 0 || slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != len(samples) }) {
		return nil, fmt.Errorf("the distances are not a square with a row and a column for each of the %d samples", len(samples))
	}
	slack := 0.0
	for i, row := range rows {
		for j, x := range row {
			if !(math.Abs(x) < largest) {
				return nil, fmt.Errorf("the distance from %q to %q is %v: every pair needs a finite one", samples[i], samples[j], x)
			}
			slack = max(slack, tolerance*x)
		}
	}
	d := &Distances{Samples: slices.Clone(samples), matrix: newSquare(len(samples))}
	for i, row := range rows {
		if math.Abs(row[i]) > slack {
			return nil, fmt.Errorf("the distance from %q to itself is %v, not 0: give distances, not similarities", samples[i], row[i])
		}
		for j, x := range row[:i] {
			switch back := rows[j][i]; {
			case x < -slack:
				return nil, fmt.Errorf("the distance from %q to %q is negative, %v", samples[i], samples[j], x)
			case math.Abs(x-back) > slack:
				return nil, fmt.Errorf("the distance from %q to %q is %v, but %v the other way: fill both halves of the matrix alike", samples[i], samples[j], x, back)
			default:
				d.matrix.row(i)[j] = max((x+back)/2, 0)
			}
		}
	}
	d.matrix.mirror()
	return d, nil
}

func (d *Distances) validate() error {
	if d == nil || d.matrix.n == 0 || d.matrix.n != len(d.Samples) {
		return errors.New("the distances are empty, or their samples were changed")
	}
	return nil
}

// of returns the distances between some of the samples, in the given order.
func (d *Distances) of(samples []string) *Distances {
	if slices.Equal(samples, d.Samples) {
		return d
	}
	position, chosen := index.Of(d.Samples), make([]int, len(samples))
	for k, id := range samples {
		chosen[k] = position[id]
	}
	some := &Distances{Samples: samples, matrix: newSquare(len(samples))}
	for i, from := range chosen {
		copy(some.matrix.row(i), index.Pick(d.matrix.row(from), chosen))
	}
	return some
}

func checkSize(samples int) error {
	if samples > MaxSamples {
		return note.Errorf("%d samples are too many to compare pair by pair (the limit is %d): choose some with %v", samples, MaxSamples, optWhere)
	}
	return nil
}
