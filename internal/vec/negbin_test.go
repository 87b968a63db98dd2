package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*(1+math.Abs(want))) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// checkCurve compares f with its definition, and its derivatives with differences.
func checkCurve(t *testing.T, f func(phi float64) Curve, definition func(phi float64) float64) {
	t.Helper()
	const h = 1e-4
	for _, phi := range []float64{1e-8, 1e-4, 0.05, 1, 30, 1000} {
		at, up, down := f(phi), f(phi*math.Exp(h)), f(phi*math.Exp(-h))
		near(t, "value", at.Value, definition(phi), 1e-8)
		near(t, "slope", at.Slope, (up.Value-down.Value)/(2*h), 1e-6)
		near(t, "curvature", at.Curvature, (up.Slope-down.Slope)/(2*h), 1e-6)
	}
}

func TestRising(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		var tally Tally
		for _, counts := range [][]float64{{7, 0, 1, 7, 255, 256, 256, 6, 5, 40000, 2}, {}, {1, 1, 5, 3}, {6}, {255, 7, 7, 9}} {
			tally.Set(counts)
			checkCurve(t, tally.Rising, func(phi float64) (sum float64) {
				for _, y := range counts {
					for k := 1.0; k < y; k++ {
						sum += math.Log1p(k * phi)
					}
				}
				return sum
			})
		}
	})
}

func TestMeanTerms(t *testing.T) {
	counts, means := []float64{0, 3, 900, 1, 12, 0, 0, 0}, []float64{0.5, 8, 700, 2, 11, 40, 0, 0}
	weights, decline := make([]float64, 8), make([]float64, 8)
	onBothPaths(t, func(t *testing.T) {
		checkCurve(t, func(phi float64) Curve { return MeanTerms(weights, decline, counts, means, phi) },
			func(phi float64) (sum float64) {
				for j, m := range means {
					sum -= (counts[j] + 1/phi) * math.Log1p(phi*m)
				}
				return sum
			})
		MeanTerms(weights, decline, counts, means, 0.5)
		near(t, "weight", weights[1], 8./5, 1e-15)
		near(t, "decline", decline[1], 32./25, 1e-15)
	})
}

// The means are many and large enough for the product of their terms to overflow.
func TestMeanSlopesAgreeWithMeanTerms(t *testing.T) {
	counts, means, weights, want := make([]float64, 400), make([]float64, 400), make([]float64, 400), make([]float64, 400)
	for j := range 398 {
		counts[j], means[j] = float64(j%3*j), math.Exp(float64(j%17-4))
	}
	onBothPaths(t, func(t *testing.T) {
		for _, phi := range []float64{1e-8, 0.05, 1, 1e6} {
			curve := MeanTerms(want, weights, counts, means, phi)
			slope, curvature, total, squares := MeanSlopes(weights, counts, means, phi)
			near(t, "slope", slope, curve.Slope, 1e-11)
			near(t, "curvature", curvature, curve.Curvature, 1e-9)
			near(t, "total", total, Dot(want, slices.Repeat([]float64{1}, len(want))), 1e-13)
			near(t, "squares", squares, Dot(want, weights), 1e-13)
		}
	})
}

func TestAddOuter(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		for size := 1; size < 11; size++ {
			for first := range size + 1 {
				stride := Padded(size)
				cells, v := slices.Repeat([]float64{1}, stride*stride), make([]float64, stride)
				for a := first; a < size; a++ {
					v[a] = float64(a + 2)
				}
				AddOuter(cells, v, first, size, -3)
				for a := range size {
					for b := range a + 1 {
						near(t, "cell", cells[a*stride+b], 1-3*v[a]*v[b], 0)
					}
				}
			}
		}
	})
}

func TestScoring(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		s := Scoring{
			Counts: []float64{6, 1, 0, 0}, Offsets: []float64{math.Ln2, 0, 0, 0}, Present: []float64{1, 1, 1, 0},
			Predictor: []float64{math.Ln2, -9, 1e6, 0}, Weights: make([]float64, 4), Response: make([]float64, 4),
		}
		// The means are 4, the floor of 1/2, and the ceiling.
		want := 6*math.Log(4) - 8*math.Log(3) - math.Ln2 - 3*math.Log(1.25) - 2*(maxLogMean-math.Ln2)
		near(t, "log-likelihood", s.Step(0.5, -math.Ln2), want, 1e-14)
		for j, weight := range []float64{4. / 3, 0.4, 2} {
			near(t, "weight", s.Weights[j], weight, 1e-14)
			near(t, "response", s.Response[j], weight*[]float64{math.Ln2 + 0.5, 1 - math.Ln2, maxLogMean - 1}[j], 1e-14)
		}
	})
}

func TestProductAtLeast(t *testing.T) {
	onBothPaths(t, func(t *testing.T) {
		got := []float64{1, -2, 0.25, math.NaN()}
		ProductAtLeast(got, got, []float64{3, 1, 1, 1}, 0.5)
		if [3]float64(got) != [3]float64{3, 0.5, 0.5} || !math.IsNaN(got[3]) {
			t.Errorf("got %v", got)
		}
	})
}

func TestColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	random := func(n int) []float64 {
		v := make([]float64, Padded(n))
		for i := range v {
			v[i] = rng.NormFloat64()
		}
		return v
	}
	onBothPaths(t, func(t *testing.T) {
		for cols := 1; cols < 11; cols++ {
			rows := 3 * cols
			x := NewColumns(rows, cols, func(_, _ int) float64 { return rng.NormFloat64() })
			v, coefficients := random(rows), random(cols)
			combined, projected, gram := random(rows), random(cols), random(Padded(cols)*Padded(cols))
			x.Combine(combined, coefficients)
			x.Project(projected, v)
			x.Gram(gram, v)
			for a := range cols {
				near(t, "projection", projected[a], Dot(x.Column(a), v), 1e-13)
				for b := range a + 1 {
					want := 0.0
					for j := range rows {
						want += x.Column(a)[j] * x.Column(b)[j] * v[j]
					}
					near(t, "Gram matrix", gram[a*Padded(cols)+b], want, 1e-13)
				}
			}
			near(t, "combination", Dot(combined, v), Dot(projected, coefficients), 1e-13)
		}
	})
}
