package vec

// So many vectors and columns give as many products as a processor's registers hold.
const (
	ProductVectors = 4
	ProductColumns = 12
)

// Products is indexed by vector, and then by column.
type Products [ProductVectors][ProductColumns]float64

// Multiply sets t to the product of each vector with each column of a matrix that is stored by row, and is not empty.
func (t *Products) Multiply(vectors *[ProductVectors][]float64, matrix [][ProductColumns]float64) {
	a, b, c, d := vectors[0][:len(matrix)], vectors[1][:len(matrix)], vectors[2][:len(matrix)], vectors[3][:len(matrix)]
	if accelerated {
		tileAVX2(&t[0][0], &matrix[0][0], &a[0], &b[0], &c[0], &d[0], len(matrix))
		return
	}
	for k := range ProductColumns / 3 {
		t[0][3*k], t[0][3*k+1], t[0][3*k+2], t[1][3*k], t[1][3*k+1], t[1][3*k+2] = twoByThree(a, b, matrix, k)
		t[2][3*k], t[2][3*k+1], t[2][3*k+2], t[3][3*k], t[3][3*k+1], t[3][3*k+2] = twoByThree(c, d, matrix, k)
	}
}

// twoByThree multiplies two vectors by the kth three columns. With more sums than these, the compiler runs out of registers.
func twoByThree(a, b []float64, matrix [][ProductColumns]float64, k int) (a0, a1, a2, b0, b1, b2 float64) {
	a, b, k = a[:len(matrix)], b[:len(matrix)], 3*(k&3)
	for j := range matrix {
		row, x, y := (*[3]float64)(matrix[j][k:]), a[j], b[j]
		a0, a1, a2, b0, b1, b2 = a0+x*row[0], a1+x*row[1], a2+x*row[2], b0+y*row[0], b1+y*row[1], b2+y*row[2]
	}
	return a0, a1, a2, b0, b1, b2
}
