package scoretest

import (
	"cmp"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

// frame is a design seen as observations. An observation is a sample, or the sum
// of a subject's samples if nothing in the formula varies within subjects.
// Observations are sorted by ID, so the order of a table's columns changes nothing.
type frame struct {
	design   *design.Design
	exchange *design.Exchange
	ofSample []int       // each sample's observation
	leaders  []int       // each observation's first sample
	columns  [][]float64 // the model matrix, by column
	subjects [][]int     // each subject's observations; nil if all are independent
	blocks   []int       // each observation's block of the exchange
}

func newFrame(d *design.Design) *frame {
	f := &frame{design: d, exchange: d.Exchange(d.Tested), ofSample: make([]int, len(d.Samples))}
	order := indices(len(d.Samples))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.Samples[a], d.Samples[b]) })

	summed := d.Subjects != nil && constantWithinSubjects(d)
	position := map[int]int{} // a subject's place in order of first appearance
	for _, j := range order {
		subject := j
		if d.Subjects != nil {
			subject = d.Subjects.Index[j]
		}
		k, seen := position[subject]
		if !seen {
			k = len(position)
			position[subject] = k
		}
		if summed && seen {
			f.ofSample[j] = k
			continue
		}
		f.ofSample[j] = len(f.leaders)
		f.leaders = append(f.leaders, j)
		if d.Subjects != nil && !summed {
			if !seen {
				f.subjects = append(f.subjects, nil)
			}
			f.subjects[k] = append(f.subjects[k], f.ofSample[j])
		}
	}

	for k := range d.Columns {
		column := make([]float64, f.size())
		for o, j := range f.leaders {
			column[o] = d.Matrix.At(j, k)
		}
		f.columns = append(f.columns, column)
	}
	f.blocks = make([]int, f.size())
	for b, block := range f.exchange.Blocks {
		for _, unit := range block {
			for _, j := range unit {
				f.blocks[f.ofSample[j]] = b
			}
		}
	}
	return f
}

func constantWithinSubjects(d *design.Design) bool {
	first := map[int]int{}
	for j, subject := range d.Subjects.Index {
		if leader, seen := first[subject]; !seen {
			first[subject] = j
		} else if !slices.Equal(d.Matrix.RawRowView(j), d.Matrix.RawRowView(leader)) {
			return false
		}
	}
	return true
}

// size is the number of observations.
func (f *frame) size() int { return len(f.leaders) }

// clusters returns the sets of observations that are independent of one another.
func (f *frame) clusters() [][]int {
	if f.subjects != nil {
		return f.subjects
	}
	clusters := make([][]int, f.size())
	for o := range clusters {
		clusters[o] = []int{o}
	}
	return clusters
}

// gather writes a feature's count in each observation to dst, and returns how many are not zero.
func (f *frame) gather(row study.Row, dst []float64) (present int) {
	clear(dst)
	for k, j := range row.Samples {
		o := f.ofSample[j]
		if dst[o] == 0 {
			present++
		}
		dst[o] += row.Values[k]
	}
	return present
}

// movesWithin says whether the tested variable varies among a subject's observations.
func (f *frame) movesWithin(members []int) bool {
	moved, first := f.exchange.Moved, f.leaders[members[0]]
	return slices.ContainsFunc(members, func(o int) bool {
		if moved.Factor != nil {
			return moved.Factor.Index[f.leaders[o]] != moved.Factor.Index[first]
		}
		return moved.Values[f.leaders[o]] != moved.Values[first]
	})
}
