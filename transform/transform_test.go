package transform

import (
	"flag"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/internal/special"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// Property tests draw the same cases on every run, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func dense(table *Table) [][]float64 {
	rows := make([][]float64, len(table.Features))
	for i := range rows {
		rows[i] = make([]float64, len(table.Samples))
		table.Row(i, rows[i])
	}
	return rows
}

func apply(t *testing.T, rows [][]float64, opts Options) [][]float64 {
	t.Helper()
	table, err := Apply(t.Context(), reference.Counts(rows), opts)
	if err != nil {
		t.Fatal(err)
	}
	return dense(table)
}

// simulate draws a table whose abundances have means from 1 to 3,000 and the
// given dispersion, and whose samples have the given relative depths.
func simulate(features int, depths []float64, phi func(mean float64) float64) (counts, abundances [][]float64) {
	const fine = 1e9 // a count this large is its gamma variable, to five digits
	for i := range features {
		rng := random.Stream(1, i)
		mean := math.Exp(8 * float64(i) / float64(features))
		row, truth := make([]float64, len(depths)), make([]float64, len(depths))
		for j, depth := range depths {
			truth[j] = mean * dist.NegativeBinomial{Mu: fine, Phi: phi(mean)}.Rand(rng) / fine
			row[j] = dist.NegativeBinomial{Mu: truth[j] * depth}.Rand(rng)
		}
		counts, abundances = append(counts, row), append(abundances, truth)
	}
	return counts, abundances
}

// The variances are exact: sums over the negative binomial's probabilities.
func TestVarianceIsFlatWhereTheorySays(t *testing.T) {
	counts := floats.Span(make([]float64, 20001), 0, 20000)
	for _, c := range []struct {
		method               Method
		phi, want, tolerance float64
		means                []float64
	}{
		{Sqrt, 0, 1, 0.05, []float64{10, 100, 1000}},
		{Anscombe, 0, 0.25, 0.002, []float64{10, 100, 1000}},
		{Anscombe, 0.01, 0.25, 0.002, []float64{10, 100, 1000}},
		{Anscombe, 0.1, 0.25, 0.01, []float64{10, 100, 1000}},
		{Anscombe, 0.5, 0.25, 0.04, []float64{100, 1000}},
		{Log, 0.1, special.Trigamma(10), 0.01, []float64{100, 1000}},
		{Log, 1, special.Trigamma(1), 0.03, []float64{100, 1000}},
		{VST, 0.05, 0.05 / math.Ln2 / math.Ln2, 0.07, []float64{10, 100, 1000}},
	} {
		opts := Options{Method: c.method, SizeFactors: normalize.None}
		if c.method != Sqrt {
			opts.Phi = &c.phi
		}
		values := apply(t, [][]float64{counts, slices.Repeat([]float64{1}, len(counts))}, opts)[0]
		for _, mean := range c.means {
			weights := make([]float64, len(counts))
			for k := range weights {
				weights[k] = dist.NegativeBinomial{Mu: mean, Phi: c.phi}.Prob(counts[k])
			}
			reference.Check(t, string(c.method), stat.PopVariance(values, weights), c.want, c.tolerance)
		}
	}
}

func TestFittedVSTFlattensTheVariance(t *testing.T) {
	counts, _ := simulate(800, slices.Repeat([]float64{1}, 20), func(mean float64) float64 { return 0.05 + 1/mean })
	for _, kind := range []model.TrendKind{model.Parametric, model.Local} {
		rows := apply(t, counts, Options{Method: VST, Trend: kind})
		var variances []float64
		for band := range slices.Chunk(rows[300:], 100) { // means from 20 up, over which raw variances span 7,000-fold
			sum := 0.0
			for _, row := range band {
				sum += stat.Variance(row, nil)
			}
			variances = append(variances, sum)
		}
		if ratio := slices.Max(variances) / slices.Min(variances); ratio > 1.2 {
			t.Errorf("%s: variances span %.2f-fold", kind, ratio)
		}
		reference.Check(t, "near log2", stat.Mean(rows[799], nil), math.Log2(stat.Mean(counts[799], nil)), 0.01)
	}
}

func TestIntegralAgreesWithClosedForm(t *testing.T) {
	closed := closedFormVST(0.5, 2)
	// log2((1 + a1 + 2·a0·x + 2·sqrt(a0·x·(1 + a1 + a0·x))) / (4·a0)), as DESeq writes it
	reference.CheckAll(t, "closed form", []float64{closed(0), closed(1), closed(10), closed(1000)}, []float64{0.5849625, 1.7324323, 3.6808369, 9.9701027}, 1e-7)
	integral := integralVST(func(mean float64) float64 { return 0.5 + 2/mean }, 1e9)
	for _, x := range []float64{0.01, 1, 37, 1e5, 1e9} {
		reference.Check(t, "integral", closed(0)+integral(x)*math.Sqrt(0.5)/math.Ln2, closed(x), 1e-9)
	}
}

func TestBayesBeatsProportionsWhichBeatRarefying(t *testing.T) {
	counts, truth := simulate(300, slices.Repeat([]float64{0.01, 0.03, 0.1}, 10), func(float64) float64 { return 0.2 })
	shares := func(rows [][]float64) []float64 {
		totals, cells := make([]float64, len(rows[0])), []float64(nil)
		for _, row := range rows {
			floats.Add(totals, row)
		}
		for _, row := range rows {
			cells = append(cells, floats.DivTo(make([]float64, len(row)), row, totals)...)
		}
		return cells
	}
	var losses []float64
	for _, method := range []Method{Bayes, Proportion, Rarefy} {
		losses = append(losses, math.Pow(floats.Distance(shares(apply(t, counts, Options{Method: method})), shares(truth), 2), 2))
	}
	t.Logf("squared error relative to rarefying: bayes %.2f, proportion %.2f", losses[0]/losses[2], losses[1]/losses[2])
	if !(losses[0] < 0.8*losses[1] && losses[1] < 0.8*losses[2]) {
		t.Errorf("squared errors of bayes, proportion and rarefy: %g", losses)
	}
}

func TestBayesIsThePosteriorMean(t *testing.T) {
	// The prior has shape 2 and rate 2/5, so the posterior has shape 2 + k and rate 7/5.
	got := apply(t, [][]float64{{0, 10}, {0, 0}, {1, 1}}, Options{Method: Bayes, Phi: new(0.5), SizeFactors: normalize.None})
	reference.CheckAll(t, "posterior", slices.Concat(got...), []float64{2 / 1.4, 12 / 1.4, 0, 0, 1, 1}, 1e-12)
}

func TestExpectedVSTDoesNotCarryDepth(t *testing.T) {
	counts, _ := simulate(300, slices.Repeat([]float64{0.02, 0.1}, 100), func(float64) float64 { return 1 })
	shift := func(opts Options) float64 { // of deep samples against shallow ones, in standard deviations
		sum := 0.0
		for _, row := range apply(t, counts, opts) {
			for pair := range slices.Chunk(row, 2) {
				sum += (pair[1] - pair[0]) / stat.StdDev(row, nil)
			}
		}
		return sum / (300 * 100)
	}
	if expected, plain := shift(Options{}), shift(Options{Method: VST}); math.Abs(expected) > 0.03 || plain < 0.1 {
		t.Errorf("depth shifts expected-vst by %.3f and vst by %.3f", expected, plain)
	}
}

func TestConditionsFollowTheSamplesThatAreKept(t *testing.T) {
	counts := reference.Counts([][]float64{{1, 100, 100, 900, 900}, {0, 900, 900, 100, 100}})
	table, err := Apply(t.Context(), counts, Options{Conditions: &design.Factor{Levels: []string{"a", "b"}, Index: []int{1, 0, 0, 1, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	if table.Phi != 0 || table.Depth != 1000 || len(table.LeftOut) != 1 || table.LeftOut[0].Sample != "s0" {
		t.Errorf("phi %v, depth %v, left out %v", table.Phi, table.Depth, table.LeftOut)
	}
	reference.CheckAll(t, "square roots", dense(table)[0], []float64{10, 10, 30, 30}, 1e-14)
}

func TestErrorsNameTheCure(t *testing.T) {
	for want, opts := range map[string]Options{
		"below 4/3, and phi is 1.333: use expected-vst": {Method: Anscombe, Phi: new(4. / 3)},
		"below 4/3, and phi is 5":                       {Method: Anscombe, Phi: new(5.0)},
		"log needs a dispersion above 0":                {Method: Log, Phi: new(0.0)},
		"vst needs a dispersion above 0":                {Method: VST, Phi: new(0.0)},
		"phi must be":                                   {Phi: new(math.NaN())},
		"at most 7":                                     {Depth: 8},
		"sqrt has no common depth":                      {Method: Sqrt, Depth: 5},
		"rarefy uses no dispersion":                     {Method: Rarefy, Phi: new(1.0)},
		"expected-vst uses no size factors":             {SizeFactors: normalize.GMPR},
		`or give the option "phi" yourself`:             {},
	} {
		if _, err := Apply(t.Context(), reference.Counts([][]float64{{7}}), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestValuesAreAlwaysFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 6).Draw(t, "samples")
		count := rapid.Map(rapid.Float64Range(-5, 10), func(x float64) float64 { return math.Floor(math.Exp(x)) })
		rows := append(rapid.SliceOfN(rapid.SliceOfN(count, n, n), 0, 40).Draw(t, "rows"), slices.Repeat([]float64{9000}, n))
		for method := range recipes {
			table, err := Apply(t.Context(), reference.Counts(rows), Options{Method: method})
			if err != nil {
				if method != Anscombe && method != Log { // which do not exist at every dispersion
					t.Fatalf("%s: %v", method, err)
				}
				continue
			}
			if sum := floats.Sum(slices.Concat(dense(table)...)); math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("%s gave %v", method, dense(table))
			}
		}
	})
}

func BenchmarkExpectedVST(b *testing.B) {
	for _, c := range []struct {
		name              string
		features, samples int
		mean, spread, phi float64
	}{
		{"small-16S", 500, 80, 0.5, 2, 4},
		{"large-16S", 5000, 5000, 0.2, 2.5, 8},
		{"RNA-seq", 20000, 12, 200, 2.2, 0.05},
	} {
		b.Run(c.name, func(b *testing.B) {
			var builder study.Builder
			for i := range c.features {
				rng := random.Stream(1, i)
				mean := c.mean * math.Exp(c.spread*rng.NormFloat64())
				for j := range c.samples {
					builder.Add(j, dist.NegativeBinomial{Mu: mean * (1 + float64(j%4)/2), Phi: c.phi}.Rand(rng))
				}
				builder.EndRow("")
			}
			counts := studytest.Must(builder.Values(make([]string, c.samples)).As(study.Reads))
			for b.Loop() {
				if _, err := Apply(b.Context(), counts, Options{Threads: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
