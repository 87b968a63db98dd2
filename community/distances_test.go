package community

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

func measureDense(t rapid.TB, m metric, samples []string, rows [][]float64) *Distances {
	d, err := m.measure(context.Background(), samples, study.FromDense(make([]string, len(rows)), samples, rows).Rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestDistancesFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, features := rapid.IntRange(1, 40).Draw(t, "samples"), rapid.IntRange(0, 400).Draw(t, "features")
		rng := random.Stream(rapid.Uint64().Draw(t, "seed"), 0)
		rows := newVectors(features, n)
		for _, row := range rows {
			prevalence := rng.Float64()
			for j := range row {
				if rng.Float64() < prevalence {
					row[j] = rng.ExpFloat64()
				}
			}
		}
		straight, bray := measureDense(t, euclidean, make([]string, n), rows), measureDense(t, brayCurtis, make([]string, n), rows)
		for i := range n {
			for j := range n {
				var squares, differences, sums float64
				for _, row := range rows {
					squares += (row[i] - row[j]) * (row[i] - row[j])
					differences += math.Abs(row[i] - row[j])
					sums += row[i] + row[j]
				}
				if d := straight.At(i, j); !near(d*d, squares, 1e-12) || !near(bray.At(i, j)*sums, differences, 1e-12) {
					t.Fatalf("samples %d and %d: %v and %v, want %v and %v", i, j, d, bray.At(i, j), math.Sqrt(squares), differences/sums)
				}
			}
		}
	})
}

func TestWhatIsNoDistanceIsRefused(t *testing.T) {
	for want, rows := range map[string][][]float64{
		`from "q" to "p" is negative`: {{0, -1}, {-1, 0}},
		"needs a finite one":          {{0, math.NaN()}, {1, 0}},
		"not a square":                {{0, 1}, {1}},
		"not similarities":            {{1, 0.5}, {0.5, 1}},
		"but 0 the other way":         {{0, 0}, {0.5, 0}},
	} {
		if _, err := NewDistances([]string{"p", "q"}, rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %q", rows, err, want)
		}
	}
	if _, err := NewDistances(make([]string, MaxSamples+1), nil); err == nil || !strings.Contains(err.Error(), "too many") {
		t.Errorf("too many samples: %v", err)
	}
}

func TestTruncatedSolverAgreesWithTheFullOne(t *testing.T) {
	const n, count = 250, 10
	rng := random.Stream(9, 0)
	for name, element := range map[string]func(i, j int) float64{
		"noise, half of it negative": func(int, int) float64 { return rng.NormFloat64() },
		"eigenvalues in pairs":       func(i, j int) float64 { return math.Exp(3 * math.Cos(2*math.Pi*float64(i-j)/n)) },
		"rank one":                   func(i, j int) float64 { return float64(i * j) },
		"all equal":                  func(i, j int) float64 { return float64(1 - min(i-j, 1)) },
	} {
		a := newSquare(n)
		for i := range n {
			for j := range i + 1 {
				a.row(i)[j] = element(i, j)
			}
		}
		a.mirror()
		var full mat.EigenSym
		full.Factorize(mat.NewSymDense(n, a.values), false)
		want := full.Values(nil)
		slices.Reverse(want)
		got, err := leadingEigenpairs(t.Context(), a, count, 0)
		if err != nil || !got.converged {
			t.Fatalf("%s: converged %v, %v", name, got.converged, err)
		}
		for k := range count {
			if math.Abs(got.values[k]-want[k]) > 1e-10*want[0] {
				t.Errorf("%s: eigenvalue %d is %v, want %v", name, k, got.values[k], want[k])
			}
		}
	}
}

func TestProductSpansTiles(t *testing.T) {
	const n = tileColumns + 7
	a, vectors := newSquare(n), newVectors(2, n)
	for i := range n {
		for j := range n {
			a.row(i)[j] = float64((i*j + i + j) % 11)
		}
		vectors[0][i] = float64(i % 3)
	}
	vectors[1][2], vectors[1][n-1] = 2, -1
	got := newVectors(2, n)
	a.multiply(got, vectors)
	want, err := a.times(t.Context(), vectors, 1)
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the products differ (error: %v)", err)
	}
}
