package diff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

var citedMethods = []string{"betabinomial", "betabinomial-constrained", "deseq", "loglinear", "metastats", "rarefy", "sseq"}

// twoGroupCase puts the first half of the samples in group a and the rest in b.
// The sheet also has a factor "trio", a number "dose", and "pair", which links the halves.
func twoGroupCase(rows ...[]float64) methodCase {
	n := len(rows[0])
	sheet := &study.Metadata{Columns: []study.Column{{Name: "group"}, {Name: "trio"}, {Name: "dose"}, {Name: "pair"}}}
	for j := range n {
		sheet.Samples = append(sheet.Samples, fmt.Sprint("s", j))
		for k, value := range []string{string("ab"[2*j/n]), string("uvw"[j%3]), fmt.Sprint(float64(j) + 0.5), fmt.Sprint("p", j%(n/2))} {
			sheet.Columns[k].Values = append(sheet.Columns[k].Values, value)
		}
	}
	features := make([]string, len(rows))
	for i := range features {
		features[i] = fmt.Sprint("f", i)
	}
	return methodCase{studytest.Reads(features, sheet.Samples, rows), sheet}
}

// nullRows draws features that differ nowhere, with means from scale to 100 times that.
func nullRows(rng *rand.Rand, features, samples int, scale float64) [][]float64 {
	rows := make([][]float64, features)
	for i := range rows {
		feature := dist.NegativeBinomial{Mu: scale * math.Pow(100, rng.Float64()), Phi: 0.3}
		for range samples {
			rows[i] = append(rows[i], feature.Rand(rng))
		}
	}
	return rows
}

// checkEstimates wants every value in range, and a status wherever one is missing.
func checkEstimates(t *testing.T, result *Result) {
	t.Helper()
	for _, c := range result.Comparisons {
		for i, e := range c.Estimates {
			valid := e.P >= 0 && e.P <= 1 && e.Q >= 0 && e.Q <= 1 && e.Status != StatusNotConverged &&
				c.Overall == math.IsNaN(e.Log2FoldChange) && !math.IsInf(e.Log2FoldChange, 0) &&
				!(e.CILow > e.Log2FoldChange) && !(e.CIHigh < e.Log2FoldChange) && !math.IsInf(e.CIHigh, 0) &&
				!(e.Dispersion < 0) && !math.IsInf(e.Dispersion, 0)
			if e.Status == StatusTooRare {
				valid = math.IsNaN(e.P) && math.IsNaN(e.Q)
			}
			if !valid {
				t.Errorf("%s, %s, feature %d: %+v", result.Method, c.Label, i, e)
			}
		}
	}
}

func TestCitedMethodsOnAwkwardFeatures(t *testing.T) {
	for _, scale := range []float64{1, 1e9} {
		rows := [][]float64{
			{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
			{0, 0, 0, 0, 0, 0, 310, 280, 450, 390, 260, 330},
			{0, 0, 0, 0, 0, 0, 50, 80, 120, 0, 0, 0},
			{20, 31, 12, 25, 40, 18, 22, 30, 15, 1e4, 27, 19},
			{100, 130, 80, 110, 95, 120, 1610, 1280, 1450, 1900, 1760, 1330},
			{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7},
		}
		for _, row := range rows {
			for j := range row {
				row[j] *= scale
			}
		}
		rows = append(rows, []float64{0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0})
		c := twoGroupCase(append(rows, nullRows(rand.New(rand.NewPCG(1, 1)), 100, 12, 20*scale)...)...)
		for _, method := range citedMethods {
			result := c.run(t, method, byGroup)
			checkEstimates(t, result)
			e := result.Comparisons[0].Estimates
			for i, want := range []Status{StatusTooRare, StatusAbsentInGroup, StatusAbsentInGroup, StatusOutlier, StatusOK} {
				if e[i].Status != want {
					t.Errorf("%s, scale %g, feature %d: %+v, want status %s", method, scale, i, e[i], want)
				}
			}
			if !(e[1].P < 0.01 && e[1].Log2FoldChange > 5 && e[4].P < 0.01 && math.Abs(e[4].Log2FoldChange-3.8) < 0.7) {
				t.Errorf("%s, scale %g: plain differences give %+v and %+v", method, scale, e[1], e[4])
			}
			// The exact tests, as published, trust the model to say how likely a zero is.
			if method != "deseq" && method != "sseq" && e[2].P < 0.02 {
				t.Errorf("%s, scale %g: 3 of 6 against 0 of 6 gives %+v", method, scale, e[2])
			}
		}
	}
}

func TestCitedMethodsOnRandomTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 4 {
		samples, scale := 6+2*rng.IntN(8), math.Pow(1e10, rng.Float64())
		rows := nullRows(rng, 70, samples, scale)
		for _, row := range rows[30:] {
			wild := dist.NegativeBinomial{Mu: math.Pow(scale*100, rng.Float64()), Phi: math.Pow(1e4, rng.Float64()) / 100}
			for j := range row {
				row[j] = wild.Rand(rng)
			}
		}
		c := twoGroupCase(rows...)
		for _, spec := range []design.Spec{byGroup, {Formula: "trio"}, {Formula: "trio + dose"}, {Formula: "group", Subject: "pair"}} {
			for _, method := range citedMethods {
				if Accepts(method, c.design(t, spec)) == nil {
					checkEstimates(t, c.ask(t, method, spec, design.Query{AllPairs: true}))
				}
			}
		}
	}
}

func TestAFailedLibraryMakesNoHits(t *testing.T) {
	rows := nullRows(rand.New(rand.NewPCG(7, 7)), 200, 20, 5)
	for _, row := range rows {
		row[3] = 0
	}
	rows[0][3], rows[1][3] = 1, 1
	for _, method := range citedMethods {
		result := twoGroupCase(rows...).run(t, method, byGroup)
		checkEstimates(t, result)
		if hits := result.Comparisons[0].Hits(0.01); len(hits) > 0 {
			t.Errorf("%s: features %v are hits", method, hits)
		}
		named := strings.Contains(note.Text(result.Notes), "s3 is left out")
		if named != slices.Contains([]string{"deseq", "sseq", "rarefy"}, method) {
			t.Errorf("%s: notes %q", method, result.Notes)
		}
	}
}

func TestCitedMethodsOnOneFeature(t *testing.T) {
	c := twoGroupCase([]float64{5, 9, 7, 30, 22, 41})
	for _, method := range citedMethods {
		result, err := Run(t.Context(), study.New(c.counts), c.design(t, byGroup), Options{Method: method})
		if method == "betabinomial-constrained" {
			if err == nil || !strings.Contains(err.Error(), "use the free model") {
				t.Errorf("a trend through one feature gives %v", err)
			}
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", method, err)
		}
		if e := result.Comparisons[0].Estimates[0]; !(e.P > 0.9) {
			t.Errorf("%s: a feature that is all of every sample gives %+v", method, e)
		}
	}
}

func TestCitedMethodsRefuseWhatTheyCannotHonour(t *testing.T) {
	c := twoGroupCase(make([]float64, 12))
	regressions := []string{"betabinomial", "betabinomial-constrained", "loglinear"}
	for _, test := range []struct {
		spec     design.Spec
		accepted []string
		named    string
	}{
		{design.Spec{Formula: "trio"}, citedMethods, ""},
		{design.Spec{Formula: "trio + group"}, regressions, "adjust for trio"},
		{design.Spec{Formula: "dose"}, regressions, "test dose"},
		{design.Spec{Formula: "trio * group"}, regressions, "test trio:group"},
		{design.Spec{Formula: "group", Subject: "pair"}, []string{"rarefy"}, "= pair"},
		{design.Spec{Formula: "group", Subject: "trio"}, nil, "= trio"},
	} {
		for _, method := range citedMethods {
			err := Accepts(method, c.design(t, test.spec))
			if (err == nil) != slices.Contains(test.accepted, method) ||
				err != nil && (!strings.Contains(err.Error(), test.named) || !strings.Contains(err.Error(), "use the default")) {
				t.Errorf("%s on %+v: %v", method, test.spec, err)
			}
		}
	}
}

func TestCitedMethodsIgnoreTheThreadCount(t *testing.T) {
	c := twoGroupCase(nullRows(rand.New(rand.NewPCG(3, 3)), 80, 12, 1)...)
	q := c.design(t, design.Spec{Formula: "trio"})
	for _, method := range citedMethods {
		one, errOne := Run(t.Context(), study.New(c.counts), q, Options{Method: method, Threads: 1})
		many, errMany := Run(t.Context(), study.New(c.counts), q, Options{Method: method, Threads: 4})
		if errOne != nil || errMany != nil || fmt.Sprint(one.Comparisons, one.SizeFactors, one.Notes) != fmt.Sprint(many.Comparisons, many.SizeFactors, many.Notes) {
			t.Errorf("%s depends on the threads, or fails: %v, %v", method, errOne, errMany)
		}
		if len(one.Comparisons) != 3 || !one.Comparisons[0].Overall {
			t.Errorf("%s: three levels should give an overall test and two contrasts", method)
		}
	}
}

func TestCitedMethodsHoldTheirLevelUnderTheModel(t *testing.T) {
	c := twoGroupCase(nullRows(rand.New(rand.NewPCG(4, 4)), 1000, 30, 5)...)
	for _, method := range citedMethods {
		for _, comparison := range c.run(t, method, design.Spec{Formula: "trio"}).Comparisons {
			rejected := 0
			for _, e := range comparison.Estimates {
				if e.P < 0.05 {
					rejected++
				}
			}
			if rejected < 10 || rejected > 80 {
				t.Errorf("%s, %s: %d of 1000 null features have p < 0.05", method, comparison.Label, rejected)
			}
		}
	}
}

// No package fits the constrained model, so it is checked on data drawn from it.
func TestConstrainedBetaBinomialRecoversItsModel(t *testing.T) {
	const features, samples, depth, effect, batchEffect = 600, 24, 1e7, 0.5, -0.4
	rng := rand.New(rand.NewPCG(5, 5))
	rest := slices.Repeat([]float64{depth}, samples)
	rows := make([][]float64, features)
	for i := range rows {
		mean := -13 + 5*rng.Float64()
		rho := 1 / (1 + math.Exp(3.5-0.8*mean))
		for j := range samples {
			logit := mean + effect*(float64(2*j/samples)-0.5) + batchEffect*float64(j%3-1)
			rows[i] = append(rows[i], dist.BetaBinomial{N: depth, Pi: 1 / (1 + math.Exp(-logit)), Rho: rho}.Rand(rng))
			rest[j] -= rows[i][j]
		}
	}
	c, spec := twoGroupCase(slices.Concat(rows, [][]float64{rest})...), design.Spec{Formula: "trio + group"}
	meanWidth := map[string]float64{}
	for _, method := range []string{"betabinomial", "betabinomial-constrained"} {
		var estimates, widths []float64
		covered := 0.0
		for _, e := range c.run(t, method, spec).Comparisons[0].Estimates[:features] {
			estimates, widths = append(estimates, e.Log2FoldChange*math.Ln2), append(widths, e.CIHigh-e.CILow)
			if e.CILow < effect/math.Ln2 && effect/math.Ln2 < e.CIHigh {
				covered += 1.0 / features
			}
		}
		if mean := stat.Mean(estimates, nil); math.Abs(mean-effect) > 0.03 || covered < 0.89 || covered > 0.97 {
			t.Errorf("%s: mean effect %.3f, want %v; intervals cover %.3f", method, mean, effect, covered)
		}
		meanWidth[method] = stat.Mean(widths, nil)
	}
	if meanWidth["betabinomial-constrained"] >= meanWidth["betabinomial"] {
		t.Errorf("sharing the dispersion does not narrow the intervals: %v", meanWidth)
	}
}

func TestMetastatsSharesItsNullInSmallGroups(t *testing.T) {
	c := twoGroupCase(nullRows(rand.New(rand.NewPCG(6, 6)), 25, 10, 20)...)
	levels := levelSets(c.design(t, byGroup).Groups)
	pair := groupPair{levels[1], levels[0]}
	labellings, err := pair.labellings(c.design(t, byGroup), 1)
	if err != nil {
		t.Fatal(err)
	}
	shuffles := newShuffledT(pair, c.counts.Depths(), labellings)
	var observed, null []float64
	y, statistics := make([]float64, 10), shuffles.workspace()
	for _, row := range c.counts.Rows() {
		row.Dense(y)
		shuffles.absolute(y, statistics, shuffles.workspace())
		observed, null = append(observed, statistics[0]), append(null, statistics[1:]...)
	}
	for i, e := range c.run(t, "metastats", byGroup).Comparisons[0].Estimates {
		asLarge := slices.DeleteFunc(slices.Clone(null), func(t float64) bool { return t < observed[i]-1e-10 })
		if want := float64(1+len(asLarge)) / float64(1+len(null)); e.P != want {
			t.Errorf("feature %d: p = %v, want %v", i, e.P, want)
		}
	}
}

func TestRarefyNamesTheSamplesItDrops(t *testing.T) {
	c := twoGroupCase([]float64{3, 500, 600, 400, 900, 800, 950, 700}, []float64{2, 500, 450, 610, 200, 300, 150, 400})
	q := c.design(t, design.Spec{Formula: "group", Subject: "pair"})
	result, err := Run(t.Context(), study.New(c.counts), q, Options{Method: "rarefy"})
	if err != nil {
		t.Fatal(err)
	}
	notes := note.Text(result.Notes)
	for _, want := range []string{"Rarefied to 1000 reads", "s0 is left out: fewer reads", "s4 is left out: it has no partner"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
	if p := result.Comparisons[0].Estimates[0].P; p != 0.25 {
		t.Errorf("three pairs that all rise give p = %v, want 2/8", p)
	}
	if _, err := Run(t.Context(), study.New(c.counts), c.design(t, byGroup), Options{Method: "rarefy", Depth: 1100}); err == nil || !strings.Contains(err.Error(), "no sample in group a") {
		t.Errorf("a depth that empties a group gives %v", err)
	}
	if _, err := Run(t.Context(), study.New(c.counts), c.design(t, byGroup), Options{Method: "deseq", Depth: 1000}); err == nil {
		t.Error("deseq ignored a depth")
	}
}

// The minimal example of McMurdie and Holmes (2014), before and after rarefying.
func ExampleTwoByTwo() {
	for _, table := range []TwoByTwo{{{62, 500}, {38, 500}}, {{62, 50}, {38, 50}}} {
		statistic, p := table.Yates()
		fmt.Printf("chi-squared %.4f, p %.4f; Fisher p %.4f\n", statistic, p, table.Fisher())
	}
	// Output:
	// chi-squared 4.7696, p 0.0290; Fisher p 0.0272
	// chi-squared 2.4554, p 0.1171; Fisher p 0.1169
}
