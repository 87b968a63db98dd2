package tree

import (
	"iter"
	"math/bits"

	"github.com/wastenot-bio/wastenot/study"
)

// Branches yields the length of each branch that leads to a read, and each sample's
// reads beyond it. A run of branches that lead to the same features comes as one, and
// those of no length, and the stem, do not come at all. The rows may be kept but not changed.
// Their order is the tree's, whatever that of the table.
func (t *Tree) Branches(counts *study.Counts) iter.Seq2[float64, study.Row] {
	type branch struct {
		length float64
		reads  study.Row
	}
	return func(yield func(float64, study.Row) bool) {
		// Each node waits for its children, so no read is held at two nodes at once.
		waiting, reached := map[int][]branch{}, make([]bool, len(t.nodes))
		for i, id := range counts.Features() {
			if tip, found := t.tip(id); found && len(counts.Rows()[i].Samples) > 0 {
				waiting[tip], reached[tip] = append(waiting[tip], branch{0, counts.Rows()[i]}), true
			}
		}
		sum := newRowSum(len(counts.Samples()))
		for k := len(t.nodes) - 1; k >= 0; k-- {
			if !reached[k] {
				continue
			}
			children := waiting[k]
			delete(waiting, k)
			own := children[0]
			if len(children) > 1 || k == 0 {
				for _, child := range children {
					if child.length > 0 && !yield(child.length, child.reads) {
						return
					}
					sum.add(child.reads)
				}
				own = branch{0, sum.take()}
			}
			if node := t.nodes[k]; k > 0 {
				reached[node.Parent] = true
				waiting[node.Parent] = append(waiting[node.Parent], branch{own.length + node.Length, own.reads})
			}
		}
	}
}

// rowSum adds sparse rows in a time that follows their cells.
type rowSum struct {
	values  []float64
	touched []uint64 // a bit per sample
}

func newRowSum(samples int) rowSum {
	return rowSum{make([]float64, samples), make([]uint64, (samples+63)/64)}
}

func (s rowSum) add(row study.Row) {
	for k, j := range row.Samples {
		s.values[j] += row.Values[k]
		s.touched[j/64] |= 1 << (j & 63)
	}
}

// take returns the sum, and starts a new one.
func (s rowSum) take() study.Row {
	cells := 0
	for _, word := range s.touched {
		cells += bits.OnesCount64(word)
	}
	row := study.Row{Samples: make([]int32, 0, cells), Values: make([]float64, 0, cells)}
	for w, word := range s.touched {
		for ; word != 0; word &= word - 1 {
			j := 64*w + bits.TrailingZeros64(word)
			row.Samples, row.Values = append(row.Samples, int32(j)), append(row.Values, s.values[j])
			s.values[j] = 0
		}
	}
	clear(s.touched)
	return row
}
