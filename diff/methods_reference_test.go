package diff

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// methodCase is a table with its sample sheet.
type methodCase struct {
	counts *study.Counts
	sheet  *study.Metadata
}

func (c methodCase) design(t testing.TB, spec design.Spec) *design.Question {
	t.Helper()
	return c.question(t, spec, design.Query{})
}

func (c methodCase) question(t testing.TB, spec design.Spec, query design.Query) *design.Question {
	t.Helper()
	q, err := design.Build(c.sheet, spec, query)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func (c methodCase) run(t testing.TB, method string, spec design.Spec) *Result {
	t.Helper()
	return c.ask(t, method, spec, design.Query{})
}

func (c methodCase) ask(t testing.TB, method string, spec design.Spec, query design.Query) *Result {
	t.Helper()
	result, err := Run(t.Context(), study.New(c.counts), c.question(t, spec, query), Options{Method: method, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// rValues holds, by name, a value per feature from testdata/methods/reference.R.
type rValues map[string][]float64

// rStudy reads the study of testdata/methods and R's results on it.
func rStudy(t *testing.T) (methodCase, rValues) {
	t.Helper()
	columns := func(name string) (header []string, cells [][]string) {
		file, err := os.Open("testdata/methods/" + name)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		reader := csv.NewReader(file)
		reader.Comma = '\t'
		rows, err := reader.ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		cells = make([][]string, len(rows[0]))
		for _, row := range rows[1:] {
			for k, cell := range row {
				cells[k] = append(cells[k], cell)
			}
		}
		return rows[0], cells
	}
	number := func(cell string) float64 {
		x, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
	header, cells := columns("samples.tsv")
	sheet := &study.Metadata{Samples: cells[0]}
	for k, name := range header[1:] {
		sheet.Columns = append(sheet.Columns, study.Column{Name: name, Values: cells[k+1]})
	}
	_, cells = columns("counts.tsv")
	rows := make([][]float64, len(cells[0]))
	for _, sample := range cells[1:] {
		for i, cell := range sample {
			rows[i] = append(rows[i], number(cell))
		}
	}
	counts, want := studytest.Reads(cells[0], sheet.Samples, rows), rValues{}
	header, cells = columns("reference.tsv")
	for k, name := range header {
		for _, cell := range cells[k] {
			want[name] = append(want[name], number(cell))
		}
	}
	return methodCase{counts, sheet}, want
}

// agree compares one field with R's column. It passes over the few features that
// are absent from a group, whose infinite estimates R reports as arbitrary numbers.
func (r rValues) agree(t *testing.T, column string, c Comparison, field func(Estimate) float64, absolute, relative float64) {
	t.Helper()
	compared := 0
	for i, e := range c.Estimates {
		if e.Status == StatusAbsentInGroup {
			continue
		}
		if compared++; !scalar.EqualWithinAbsOrRel(field(e), r[column][i], absolute, relative) {
			t.Errorf("%s of feature %d: got %v, R has %v", column, i+1, field(e), r[column][i])
		}
	}
	if compared < len(r[column])-3 {
		t.Errorf("%s: only %d features were compared", column, compared)
	}
}

func (r rValues) agreeOnWald(t *testing.T, prefix string, c Comparison, tolerance float64) {
	t.Helper()
	r.agree(t, prefix+".lfc", c, func(e Estimate) float64 { return e.Log2FoldChange }, tolerance, 0)
	r.agree(t, prefix+".high", c, func(e Estimate) float64 { return e.CIHigh }, tolerance, 0)
	r.agree(t, prefix+".p", c, estimateP, 0, 10*tolerance)
}

func estimateP(e Estimate) float64   { return e.P }
func estimatePhi(e Estimate) float64 { return e.Dispersion }

var byGroup = design.Spec{Formula: "group"}

func TestDESeqExactTestAgreesWithR(t *testing.T) {
	c, want := rStudy(t)
	want.agree(t, "pointwise_phi", c.run(t, "deseq", byGroup).Comparisons[0], estimatePhi, 0.02, 0)

	test, err := newDESeqTest(t.Context(), c.counts, c.design(t, byGroup), Options{})
	if err != nil {
		t.Fatal(err)
	}
	test.dispersions = want["deseq_phi"]
	given, err := test.run(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	want.agree(t, "deseq_p", given.Comparisons[0], estimateP, 0, 1e-7)
}

func TestSSeqAgreesWithItsDefinition(t *testing.T) {
	c, want := rStudy(t)
	got := c.run(t, "sseq", byGroup).Comparisons[0]
	want.agree(t, "sseq_phi", got, estimatePhi, 0, 1e-8)
	want.agree(t, "sseq_p", got, estimateP, 0, 1e-7)
}

func TestLogLinearAgreesWithGLM(t *testing.T) {
	c, want := rStudy(t)
	got := c.run(t, "loglinear", design.Spec{Formula: "batch + age + group"}).Comparisons[0]
	want.agree(t, "loglinear.phi", got, estimatePhi, 1e-6, 0)
	want.agreeOnWald(t, "loglinear", got, 1e-6)

	three := c.ask(t, "loglinear", design.Spec{Formula: "trio"}, design.Query{AllPairs: true}).Comparisons
	want.agree(t, "trio.p", three[0], estimateP, 0, 1e-6)
	want.agreeOnWald(t, "wv", three[3], 1e-6)
}

func TestLogLinearOnASmallTable(t *testing.T) {
	reads := []float64{2, 60, 7, 155, 90, 11}
	others := floats.SubTo(make([]float64, 6), []float64{1000, 2000, 800, 1500, 2500, 900}, reads)
	e := twoGroupCase(reads, others).run(t, "loglinear", byGroup).Comparisons[0].Estimates[0]
	if got, want := []float64{e.Dispersion, e.P}, []float64{0.9609242, 0.1870641}; !floats.EqualApprox(got, want, 1e-6) || math.Abs(e.Log2FoldChange*math.Ln2-1.2988) > 1e-4 {
		t.Errorf("got %+v, want phi and p of %v and a coefficient of 1.2988", e, want)
	}
}

func TestBetaBinomialAgreesWithVGAM(t *testing.T) {
	c, want := rStudy(t)
	got := c.run(t, "betabinomial", design.Spec{Formula: "batch + group"}).Comparisons[0]
	want.agree(t, "bb.phi", got, estimatePhi, 1e-5, 0)
	want.agree(t, "bb.lfc", got, func(e Estimate) float64 { return e.Log2FoldChange }, 1e-5, 0)
	want.agreeOnWald(t, "bb", got, 1e-4) // R's Hessian is numerical
}

func TestMetastatsAgreesWithR(t *testing.T) {
	c, want := rStudy(t)
	levels, depths := levelSets(c.design(t, byGroup).Groups), c.counts.Depths()
	pair := groupPair{levels[1], levels[0]}
	labellings, err := pair.labellings(c.design(t, byGroup), 0)
	if err != nil {
		t.Fatal(err)
	}
	observed := newShuffledT(pair, depths, labellings[:1])
	y, statistic := make([]float64, len(depths)), observed.workspace()
	var p, q []float64
	sparse := 0
	for i, e := range c.run(t, "metastats", byGroup).Comparisons[0].Estimates {
		p, q = append(p, e.P), append(q, e.Q)
		c.counts.Rows()[i].Dense(y)
		observed.absolute(y, statistic, observed.workspace())
		_, yates := pair.pooledReads(y, depths).Yates()
		for name, got := range map[string]float64{"t": statistic[0], "fisher_p": pair.pooledReads(y, depths).Fisher(), "yates_p": yates} {
			if !scalar.EqualWithinAbsOrRel(got, want[name][i], 1e-300, 1e-8) {
				t.Errorf("%s of feature %d: got %v, R has %v", name, i+1, got, want[name][i])
			}
		}
		wantP := want["shuffled_p"][i]
		tolerance := 4*math.Sqrt(wantP*(1-wantP)/metastatsShuffles) + 2.0/metastatsShuffles
		if max(pair.high.sum(y), pair.low.sum(y)) < 9 {
			wantP, tolerance, sparse = want["fisher_p"][i], 1e-8, sparse+1
		}
		if !(math.Abs(e.P-wantP) <= tolerance) {
			t.Errorf("feature %d: p = %v, R has %v", i+1, e.P, wantP)
		}
	}
	if storey, _ := fdr.Storey(p); sparse == 0 || !slices.Equal(q, storey) {
		t.Errorf("%d sparse features; q-values %v, want Storey's %v", sparse, q, storey)
	}
}

func TestRankTestsAgreeWithR(t *testing.T) {
	c, want := rStudy(t)
	unrarefied := func(spec design.Spec) []Comparison {
		q := c.design(t, spec)
		levels, _ := rarefiedLevels(q, c.counts.Depths(), 1)
		comparisons, err := rankTests(t.Context(), c.counts, q, levels, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return comparisons
	}
	want.agree(t, "rank_sum_p", unrarefied(byGroup)[0], estimateP, 0, 1e-8)
	want.agree(t, "signed_rank_p", unrarefied(design.Spec{Formula: "group", Subject: "pair"})[0], estimateP, 0, 1e-8)
	three := unrarefied(design.Spec{Formula: "trio"})
	want.agree(t, "kruskal_p", three[0], estimateP, 0, 1e-8)
	want.agree(t, "vu_rank_sum_p", three[1], estimateP, 0, 1e-8)
}

func TestRarefyTestsTheRarefiedTable(t *testing.T) {
	c, _ := rStudy(t)
	got := c.run(t, "rarefy", byGroup).Comparisons[0].Estimates
	var err error
	if c.counts, _, err = normalize.Rarefy(c.counts, slices.Min(c.counts.Depths()), 1); err != nil {
		t.Fatal(err)
	}
	q := c.design(t, byGroup)
	want, err := rankTests(t.Context(), c.counts, q, levelSets(q.Groups), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range want[0].Estimates {
		if !scalar.Same(got[i].P, e.P) || !scalar.Same(got[i].Log2FoldChange, e.Log2FoldChange) {
			t.Errorf("feature %d: got %+v, want %+v", i+1, got[i], e)
		}
	}
}
