package vec

import (
	"math"
	"testing"
)

func TestStepsOfAFit(t *testing.T) {
	counts, means := []float64{0, 3, 900, 1, 12, 0, 5, 0}, []float64{0.5, 8, 700, 2, 11, 40, 1e-9, 0}
	steps := []float64{-4, 4, 0, 1e-3, -0.7, 2.5, -3.99, 1}
	onBothPaths(t, func(t *testing.T) {
		a, b, grown, powers, rest := make([]float64, 8), make([]float64, 8), append([]float64(nil), means...), make([]float64, 8), make([]float64, 8)
		Newton(a, b, counts, means, 0.5)
		Grow(grown, steps, MaxGrowth/Largest(steps))
		Power(powers, means, 3, -100)
		AddProduct(rest, 3, counts, -2, means, steps)
		for j, m := range means {
			y := counts[j]
			near(t, "slope", a[j], y-(y+2)*m/(2+m), 1e-12)
			near(t, "curvature", b[j], (y+2)*2*m/((2+m)*(2+m)), 1e-14)
			near(t, "grown", grown[j], m*math.Exp(steps[j]/2), 4e-8)
			near(t, "power", math.Log(powers[j]), max(-100*math.Log1p(3*m), -700), 1e-14)
			near(t, "rest", rest[j], 3*y-2*m*steps[j], 1e-14)
		}
		Saturate(a, b, means, 2)
		near(t, "weight", a[1], 0.8, 1e-15)
		near(t, "rate", b[1], 0.1, 1e-15)
		for k := range steps {
			one := make([]float64, 8)
			one[k] = -3
			near(t, "largest", Largest(one), 3, 0)
		}
	})
}

func TestProducts(t *testing.T) {
	var vectors [ProductVectors][]float64
	matrix := make([][ProductColumns]float64, 7)
	for j := range matrix {
		for k := range ProductColumns {
			matrix[j][k] = math.Sin(float64(j*ProductColumns + k))
		}
		for v := range vectors {
			vectors[v] = append(vectors[v], math.Cos(float64(j*j+v)))
		}
	}
	onBothPaths(t, func(t *testing.T) {
		var tile Products
		tile.Multiply(&vectors, matrix)
		for v, products := range tile {
			for k, got := range products {
				want := 0.0
				for j := range matrix {
					want += vectors[v][j] * matrix[j][k]
				}
				near(t, "product", got, want, 1e-14)
			}
		}
	})
}
