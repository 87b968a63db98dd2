package vec

// Lanes is the number of elements that a kernel handles at once.
const Lanes = 4

// Padded rounds n up to a multiple of Lanes.
func Padded(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// ProductAtLeast sets dst[i] to x[i]·y[i], or to floor if that is larger. The
// slices have Padded length and are not empty.
func ProductAtLeast(dst, x, y []float64, floor float64) {
	n := Padded(len(dst))
	_, _, _ = dst[n-1], x[n-1], y[n-1]
	if accelerated {
		productAVX2(&dst[0], &x[0], &y[0], n, floor)
		return
	}
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = atLeast(x[i]*y[i], floor)
	}
}

// atLeast is max, in less time where x is seldom below the floor.
func atLeast(x, floor float64) float64 {
	if x < floor {
		return floor
	}
	return x
}

// Columns is a tall matrix laid out for the products that regression needs.
// Vectors along its rows or columns have Padded length.
type Columns struct {
	data       []float64 // column by column, zero in the padding
	rows, cols int       // rows is padded, cols is not
}

// NewColumns copies the matrix whose elements at returns. It may not be empty.
func NewColumns(rows, cols int, at func(row, col int) float64) *Columns {
	c := &Columns{data: make([]float64, Padded(rows)*Padded(cols)), rows: Padded(rows), cols: cols}
	for k := range cols {
		for j := range rows {
			c.Column(k)[j] = at(j, k)
		}
	}
	return c
}

// Column returns column k, not a copy.
func (c *Columns) Column(k int) []float64 { return c.data[k*c.rows : (k+1)*c.rows] }

// Combine sets dst to X·coefficients.
func (c *Columns) Combine(dst, coefficients []float64) {
	_, _ = dst[c.rows-1], coefficients[c.cols-1]
	if accelerated {
		combineAVX2(&dst[0], &c.data[0], &coefficients[0], c.rows, c.cols)
		return
	}
	dst = dst[:c.rows]
	last := c.cols - 1
	for k := 0; k <= last; k += 2 { // an odd column is paired with one of padding
		x, y, a, b := c.Column(k)[:len(dst)], c.Column(k + 1)[:len(dst)], coefficients[k], coefficients[min(k+1, last)]
		if k == 0 {
			for j := range dst {
				dst[j] = a*x[j] + b*y[j]
			}
			continue
		}
		for j := range dst {
			dst[j] += a*x[j] + b*y[j]
		}
	}
}

// Project sets dst to X'·v.
func (c *Columns) Project(dst, v []float64) {
	_, _ = dst[Padded(c.cols)-1], v[c.rows-1]
	if accelerated {
		projectAVX2(&dst[0], &c.data[0], &v[0], c.rows, c.cols)
		return
	}
	clear(dst[:Padded(c.cols)])
	for k := range c.cols {
		dst[k] = Dot(c.Column(k), v)
	}
}

// Gram sets the lower triangle of dst, a square with sides of Padded length, to
// X'·diag(weights)·X. It may overwrite the rest.
func (c *Columns) Gram(dst, weights []float64) {
	stride := Padded(c.cols)
	_, _ = dst[stride*stride-1], weights[c.rows-1]
	if accelerated && c.cols < Lanes {
		narrowGramAVX2(&dst[0], &c.data[0], &weights[0], c.rows, c.cols)
		return
	}
	if accelerated {
		gramAVX2(&dst[0], &c.data[0], &weights[0], c.rows, c.cols, stride)
		return
	}
	weights = weights[:c.rows]
	if c.cols < Lanes {
		x, y, z := c.Column(0)[:len(weights)], c.Column(1)[:len(weights)], c.Column(2)[:len(weights)]
		var xx, yx, yy, zx, zy, zz float64
		for j, w := range weights {
			u, v, t := w*x[j], w*y[j], w*z[j]
			xx, yx, yy, zx, zy, zz = xx+u*x[j], yx+v*x[j], yy+v*y[j], zx+t*x[j], zy+t*y[j], zz+t*z[j]
		}
		dst[0], dst[Lanes], dst[Lanes+1], dst[2*Lanes], dst[2*Lanes+1], dst[2*Lanes+2] = xx, yx, yy, zx, zy, zz
		return
	}
	for a := 0; a < c.cols; a += 2 { // two by two, with a column of padding if need be
		for b := 0; b <= a; b += 2 {
			x0, x1, y0, y1 := c.Column(a)[:len(weights)], c.Column(a + 1)[:len(weights)], c.Column(b)[:len(weights)], c.Column(b + 1)[:len(weights)]
			var s00, s01, s10, s11 float64
			for j, w := range weights {
				u, v := w*x0[j], w*x1[j]
				s00, s01, s10, s11 = s00+u*y0[j], s01+u*y1[j], s10+v*y0[j], s11+v*y1[j]
			}
			dst[a*stride+b], dst[a*stride+b+1], dst[(a+1)*stride+b], dst[(a+1)*stride+b+1] = s00, s01, s10, s11
		}
	}
}

// AddOuter adds scale·v·v' to the lower triangle of a square like Gram's, of that size. It
// may overwrite the rest. v has Padded length, and is zero before first.
func AddOuter(cells, v []float64, first, size int, scale float64) {
	if first == size {
		return
	}
	stride, from := Padded(size), first&^(Lanes-1)
	_, _ = cells[stride*stride-1], v[stride-1]
	if accelerated {
		addOuterAVX2(&cells[first*stride+from], &v[from], first-from, size-from, stride, scale)
		return
	}
	for a := first; a < size; a++ {
		row, factor := cells[a*stride+first:a*stride+a+1], scale*v[a]
		for b, x := range v[first:][:len(row)] {
			row[b] += factor * x
		}
	}
}
