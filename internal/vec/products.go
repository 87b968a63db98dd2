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
	for k := 0; k < ProductColumns; k += 2 {
		var a0, a1, b0, b1, c0, c1, d0, d1 float64
		for j := range matrix {
			x, y := matrix[j][k], matrix[j][k+1]
			a0, a1, b0, b1 = a0+a[j]*x, a1+a[j]*y, b0+b[j]*x, b1+b[j]*y
			c0, c1, d0, d1 = c0+c[j]*x, c1+c[j]*y, d0+d[j]*x, d1+d[j]*y
		}
		t[0][k], t[0][k+1], t[1][k], t[1][k+1], t[2][k], t[2][k+1], t[3][k], t[3][k+1] = a0, a1, b0, b1, c0, c1, d0, d1
	}
}
