// Package likeness finds samples that are not what their labels say: ones that look like
// another group or subject, repeat another sample, or resemble none. No sample's own label
// has a say in how it is judged. Time grows in proportion to the number of samples.
package likeness

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	// The commonest features show a sample's origin best. A small study needs more of them, and can afford more.
	budget, leastTaken, mostTaken = 40000, 100, 2000 // cells, and features
	// With fewer features than this, strangers look alike by chance.
	minFeatures = 20
	minSamples  = 4 // to show what is usual
	// falseAlarms is the share of sound studies in which one check may name a sample, were
	// its measure normally distributed. Real tails are heavier, so each check also asks for a large gap.
	falseAlarms = 0.02
)

// None is the label of a sample that has none.
const None = -1

// A Match is a sample and what it resembles: a label, or another sample.
type Match struct{ Sample, Like int }

// Profiles holds each sample's log shares of the commonest features.
type Profiles struct {
	rows   []study.Row
	depths []float64
	logs   [][]float64 // by sample
	// order lists the samples that have reads, along a fixed direction through logs. It
	// does not depend on the table's order, and samples that are alike lie close in it.
	order  []int
	points []point // by sample
	usual
}

// New returns nil for a table with too few features or samples to tell samples apart.
func New(counts *study.Counts) *Profiles {
	depths := counts.Depths()
	p := &Profiles{rows: counts.Commonest(max(leastTaken, min(budget/max(len(depths), 1), mostTaken))), depths: depths}
	if len(p.rows) < minFeatures {
		return nil
	}
	width := len(p.rows)
	cells, least := make([]float64, len(depths)*width), slices.Repeat([]float64{1}, len(depths))
	for i, row := range p.rows {
		for k, j := range row.Samples {
			share := row.Values[k] / depths[j]
			if cells[int(j)*width+i] = share; share < least[j] {
				least[j] = share
			}
		}
	}
	// What a typical sample can just show is added to all, so that depth makes little difference.
	floats.AddConst(median(least), cells)
	vec.Log(cells, cells)
	p.logs = slices.Collect(slices.Chunk(cells, width))

	direction, along := make([]float64, width), make([]float64, len(depths))
	for i := range direction {
		direction[i] = math.Sin(float64(i*i+1)) / float64(i+1) // irregular, and largest where counting adds least noise
	}
	for j, depth := range depths {
		if along[j] = vec.Dot(direction, p.logs[j]); depth > 0 {
			p.order = append(p.order, j)
		}
	}
	slices.SortStableFunc(p.order, func(a, b int) int { return cmp.Compare(along[a], along[b]) })
	if len(p.order) < minSamples {
		return nil
	}
	p.measure()
	return p
}

// A point is a profile, or a mean of some, ready for distances.
type point struct {
	at     []float64
	square float64
}

func pointAt(at []float64) point { return point{at, vec.Dot(at, at)} }

// leastDistance is above what rounding can tell from none. It stands for none, which has no logarithm.
const leastDistance = 1e-3

func (a point) distance(b point) float64 {
	return max(math.Sqrt(max(a.square+b.square-2*vec.Dot(a.at, b.at), 0)), leastDistance)
}

// probes picks enough samples, evenly, to show what is typical.
func probes(samples []int) (picked []int) {
	const enough = 32
	n := min(len(samples), enough)
	for k := range n {
		picked = append(picked, samples[(2*k+1)*len(samples)/(2*n)])
	}
	return picked
}

func median(values []float64) float64 { return vec.Median(slices.Clone(values)) }

// spread returns the median, and the median absolute deviation scaled to a normal standard deviation.
func spread(values []float64) (centre, deviation float64) {
	centre = median(values)
	gaps := make([]float64, len(values))
	for k, v := range values {
		gaps[k] = math.Abs(v - centre)
	}
	return centre, 1.4826 * median(gaps)
}

// setsOf lists the samples of each label, in the order of p.
func (p *Profiles) setsOf(labels []int) [][]int {
	sets := make([][]int, slices.Max(labels)+1)
	for _, j := range p.order {
		if labels[j] != None {
			sets[labels[j]] = append(sets[labels[j]], j)
		}
	}
	return sets
}
