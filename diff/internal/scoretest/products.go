package scoretest

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/vec"
)

// Scores do not depend on the labels, so a rearrangement needs no new fit, only a product.

// batch is some rearranged columns, by unit.
type batch = [][vec.ProductColumns]float64

// arrangements are the rearranged tested columns, and the same in batches for vec.Products.
type arrangements struct {
	columns [][]float64
	batches []batch
}

// arrange draws as many as a panel of that size needs.
func (u *units) arrange(panel int) (a arrangements) {
	a.columns = u.rearrangements(min(max(int(nullBudget*u.effort())/panel/len(u.x), minArrangements), maxArrangements))
	for some := range slices.Chunk(a.columns, vec.ProductColumns) {
		rows := make(batch, len(some[0]))
		for c, column := range some {
			for row, v := range column {
				rows[row][c] = v
			}
		}
		a.batches = append(a.batches, rows)
	}
	return a
}

// width is the number of columns, with those that fill the last batch.
func (a arrangements) width() int { return len(a.batches) * vec.ProductColumns }

// multiply sets each of dst to the products of a vector with every column. rowsOf gives each batch in the vectors' terms.
func (a arrangements) multiply(dst, vectors [][]float64, rowsOf func(b int) batch) {
	var tile vec.Products
	var some [vec.ProductVectors][]float64
	for b := range a.batches {
		rows := rowsOf(b)
		for first := 0; first < len(vectors); first += len(some) {
			for v := range some {
				some[v] = vectors[min(first+v, len(vectors)-1)]
			}
			tile.Multiply(&some, rows)
			for v, products := range dst[first:min(first+len(some), len(vectors))] {
				*(*[vec.ProductColumns]float64)(products[b*vec.ProductColumns:]) = tile[v]
			}
		}
	}
}

// multiplier returns one worker's function that replaces the values of an observation on points by their products. A sample's
// value is that of its set, plus a difference if it has the feature. So only those samples' rows are needed, and each set's sum.
func (a arrangements) multiplier(sets []batch) func(*points, *observation) {
	var rows batch
	return func(on *points, o *observation) {
		var vectors, products [][]float64
		for _, by := range o.by {
			for k := range by {
				e := &by[k]
				for i, set := range on.sets[:len(on.samples)] {
					e.values[i] -= e.values[on.room+int(set)]
				}
				vectors, products = append(vectors, append(e.values[:len(on.samples)], e.values[on.room:]...)), append(products, make([]float64, a.width()))
				e.values, e.products = nil, products[len(products)-1]
			}
		}
		a.multiply(products, vectors, func(b int) batch {
			rows = rows[:0]
			for _, j := range on.samples {
				rows = append(rows, a.batches[b][j])
			}
			rows = append(rows, sets[b]...)
			return rows
		})
	}
}

// bySet adds up each batch over the sets of like samples.
func (a arrangements) bySet(l *likes) (sums []batch) {
	for _, rows := range a.batches {
		own := make(batch, len(l.sizes))
		for j, set := range l.setOf {
			floats.Add(own[set][:], rows[j][:])
		}
		sums = append(sums, own)
	}
	return sums
}
