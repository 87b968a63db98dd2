package deseq2

// Agreement with DESeq2 itself is tested in package diff.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/studytest"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// simulated has an intercept, two alternating groups, and covariates in its other columns.
func simulated(features, samples, columns int, phi float64) Problem {
	rng := rand.New(rand.NewPCG(1, 2))
	matrix, sizes := mat.NewDense(samples, columns, nil), make([]float64, samples)
	matrix.Apply(func(j, k int, _ float64) float64 { return []float64{1, float64(j % 2), rng.NormFloat64()}[min(k, 2)] }, matrix)
	for j := range sizes {
		sizes[j] = math.Exp(0.3 * rng.NormFloat64())
	}
	rows := make([][]float64, features)
	for i := range rows {
		mean := math.Exp(3 + 2*rng.NormFloat64())
		for _, size := range sizes {
			rows[i] = append(rows[i], dist.NegativeBinomial{Mu: mean * size, Phi: phi + 1/mean}.Rand(rng))
		}
	}
	contrast := make([]float64, columns)
	contrast[1] = 1
	return Problem{
		Counts: studytest.Reads(ids(features), ids(samples), rows), SizeFactors: sizes,
		Matrix: matrix, Contrasts: [][]float64{contrast}, Tests: []Test{{}}, Threads: 1,
	}
}

func TestClimbFindsTheMaximum(t *testing.T) {
	for columns := 2; columns <= 5; columns++ {
		r := newRun(simulated(40, 13, columns, 0.3))
		w := newWorker(r)
		for i, row := range r.Counts.Rows() {
			row.Dense(w.counts)
			w.prepare(row.Values)
			w.explore(i)
			posterior := func(x float64) float64 { return w.pointAt(x, math.Exp(x)).Value - x*x/2 }
			for _, start := range []float64{1e-6, 0.2, 10} {
				top := w.climb(w.pointAt(math.Log(start), start), 0, 1).x
				if posterior(top) < max(posterior(top-0.002), posterior(top+0.002)) {
					t.Errorf("%d columns, feature %d, from %v: %v is no maximum", columns, i, start, top)
				}
			}
		}
	}
}

func TestPriorVarianceIsRecoveredFromFewReplicates(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for df := 1; df <= 3; df++ {
		for _, variance := range []float64{0, 0.7, 2} {
			residuals := make([]float64, 50_000)
			for k := range residuals {
				residuals[k] = math.Log(distuv.ChiSquared{K: float64(df), Src: rng}.Rand()/float64(df)) + math.Sqrt(variance)*rng.NormFloat64()
			}
			near(t, fmt.Sprint(df, " degrees of freedom"), matchPriorVariance(residuals, df), max(variance, minPriorVariance), 0.06)
		}
	}
}

func TestTrendsReproduceTheirOwnForm(t *testing.T) {
	means := floats.LogSpan(make([]float64, 200), 0.5, 5000)
	check := func(fit func(means, dispersions []float64) func(float64) float64, truth func(float64) float64) {
		dispersions := make([]float64, len(means))
		for k, mean := range means {
			dispersions[k] = truth(mean)
		}
		trend := fit(means, dispersions)
		for _, mean := range []float64{0.1, 0.5, 33, 5000, 9000} {
			near(t, fmt.Sprint("at ", mean), trend(mean)/truth(mean), 1, 1e-6)
		}
	}
	check(parametricTrend, func(m float64) float64 { return 0.04 + 3/m })
	check(localTrend, func(m float64) float64 { return math.Pow(m, 0.3-0.05*math.Log(m)) })

	tied := []float64{2, 2, 2}
	if parametricTrend(tied, []float64{1, 2, 4}) != nil {
		t.Error("a parametric trend was fitted to a single mean")
	}
	near(t, "local trend of a single mean", localTrend(tied, []float64{1, 2, 4})(7), 2, 1e-12)
}

func TestTrimmedMeanCountsItsTies(t *testing.T) {
	near(t, "ties in the middle", trimmedMean([]float64{100, 1, 5, 2}, 3, 4, 0.25), 3, 0)
	near(t, "ties partly trimmed", trimmedMean([]float64{100, 8, 4, 50}, 0, 4, 0.25), 3, 0)
	near(t, "only ties", trimmedMean(nil, 2, 3, 1./3), 2, 0)
}

func TestFilterKeepsTiedMeansTogether(t *testing.T) {
	means := make([]float64, 1000)
	for i := range means {
		means[i] = float64(1+i/100) * (1 + float64(i%3)*0x1p-52)
	}
	for _, threshold := range candidateThresholds(means, 50) {
		if below := floats.Count(func(m float64) bool { return m < threshold }, means); below%100 != 0 {
			t.Errorf("%v parts a tie: %d means lie below it", threshold, below)
		}
	}
}

func TestNoAllocationPerFeature(t *testing.T) {
	allocations := func(features int) float64 {
		problem := simulated(features, 16, 2, 1)
		return testing.AllocsPerRun(1, func() {
			if _, err := Run(t.Context(), problem); err != nil {
				t.Fatal(err)
			}
		})
	}
	if few, many := allocations(200), allocations(2000); many > few+50 {
		t.Errorf("%v allocations for 200 features, but %v for 2000", few, many)
	}
}

func TestRunNeedsReplicates(t *testing.T) {
	if _, err := Run(t.Context(), simulated(10, 3, 3, 1)); err == nil {
		t.Error("three samples were accepted for three coefficients")
	}
}

func BenchmarkRun(b *testing.B) {
	for _, size := range [][3]int{{5000, 12, 2}, {5000, 12, 3}, {5000, 12, 4}, {200, 1000, 3}, {200, 60, 31}} {
		problem := simulated(size[0], size[1], size[2], 0.2)
		b.Run(fmt.Sprintf("features=%d/samples=%d/columns=%d", size[0], size[1], size[2]), func(b *testing.B) {
			for b.Loop() {
				if _, err := Run(b.Context(), problem); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ids(n int) (all []string) {
	for k := range n {
		all = append(all, strconv.Itoa(k))
	}
	return all
}
