package diff

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/reference"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

// pooledOf pools one feature. Each cohort is its change, standard error, p-value and weight.
func pooledOf(overall bool, least float64, cohorts ...[4]float64) (Estimate, Replication) {
	c := Comparison{Overall: overall}
	for _, own := range cohorts {
		c.Cohorts = append(c.Cohorts, Cohort{Estimates: []Estimate{{Log2FoldChange: own[0], StandardError: own[1], P: own[2]}}, weights: []float64{own[3]}, skews: []float64{0}})
	}
	c.pool(1, least)
	return c.Estimates[0], c.Replication[0]
}

// The reference values come from testdata/pool.R.
func TestPoolingAgreesWithMetafor(t *testing.T) {
	cohorts := [][4]float64{{1.9, 0.5, 0.0004, 4}, {0.4, 0.45, 0.35, 6}, {2.6, 0.9, 0.002, 1.5}}
	e, r := pooledOf(false, 0, cohorts...)
	overall, _ := pooledOf(true, 0, cohorts...)
	reference.CheckAll(t, "pooled", []float64{e.Log2FoldChange, e.StandardError, e.CILow, e.CIHigh, r.I2, r.PHeterogeneity, e.P, r.P, overall.P},
		[]float64{1.2086956522, 0.31487987928, 0.59154242933, 1.825848875, 0.73359729861, 0.023430523354, 1.0490561695e-4, 0.026560562071, 3.6377469453e-5}, 1e-8)
	if r.Tested != 3 || r.Agreeing != 3 || r.Strongest != 0 {
		t.Errorf("%+v", r)
	}
}

func TestAPooledEstimateIsOneAnswer(t *testing.T) {
	cohort := rapid.Custom(func(t *rapid.T) [4]float64 {
		draw := func(low, high float64) float64 { return rapid.Float64Range(low, high).Draw(t, "") }
		return [4]float64{draw(-5, 5), draw(0.05, 4), math.Exp(draw(-12, 0)), draw(0.1, 20)}
	})
	rapid.Check(t, func(t *rapid.T) {
		least := rapid.SampledFrom([]float64{0, 1}).Draw(t, "least")
		e, r := pooledOf(false, least, rapid.SliceOfN(cohort, 2, 6).Draw(t, "cohorts")...)
		if excludes := e.CILow > least || e.CIHigh < -least; excludes != (e.P < 0.05) || e.CILow > e.Log2FoldChange || e.CIHigh < e.Log2FoldChange || !(r.Q >= e.Q) {
			t.Fatalf("%+v %+v", e, r)
		}
	})
}

func TestCohortsThatContradictEachOtherDoNotReplicate(t *testing.T) {
	e, r := pooledOf(false, 0, [4]float64{4, 0.3, 1e-30, 5}, [4]float64{-1, 0.3, 1e-4, 5})
	if e.P > 1e-6 || r.P != 1 || r.Agreeing != 1 || r.Strongest != 0 {
		t.Errorf("%+v %+v", e, r)
	}
}

// threeCohorts has 24 samples in each, from 12 mice that each cohort numbers afresh. The feature f0 is 8 times as high in the cases
// of all, f1 in those of the first only, and f2 in all but the last, which never measured it. The first cohort is all male.
func threeCohorts() *study.Study {
	meta := &study.Metadata{Columns: []study.Column{{Name: "study"}, {Name: "group"}, {Name: "mouse"}, {Name: "sex"}, {Name: "stage"}, {Name: "site"}}}
	for j := range 72 {
		cohort, mouse := j/24, j%24/2
		meta.Samples = append(meta.Samples, fmt.Sprint("s", j))
		for c, value := range []string{
			fmt.Sprint("c", cohort), []string{"a", "case"}[mouse%2], fmt.Sprint("m", mouse), []string{"male", "female"}[min(cohort, mouse/6)],
			[]string{"a", "b", "c"}[mouse%min(2+cohort, 3)], []string{"gut", "skin"}[min(cohort, mouse%2)],
		} {
			meta.Columns[c].Values = append(meta.Columns[c].Values, value)
		}
	}
	var b study.Builder
	for i := range 60 {
		rng := random.Stream(3, i)
		for j := range meta.Samples {
			mean := 50 * float64(1+j/24*(i%3))
			if j/2%2 == 1 && (i == 0 || i == 2 || i == 1 && j < 24) {
				mean *= 8
			}
			if i != 2 || j < 48 {
				b.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.2}.Rand(rng))
			}
		}
		b.EndRow(fmt.Sprint("f", i))
	}
	return studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta)
}

func runOn(t *testing.T, s *study.Study, spec design.Spec, opts Options) *Result {
	t.Helper()
	s, q, err := design.Apply(s, spec, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	return studytest.Must(Run(t.Context(), s, q, opts))
}

func TestEachCohortIsTestedAsItWouldBeAlone(t *testing.T) {
	s := threeCohorts()
	result := runOn(t, s, design.Spec{Formula: "sex + group", Subject: "mouse", Cohort: "study"}, Options{})
	c := result.Comparisons[0]
	for k, formula := range []string{"group", "sex + group"} {
		alone := runOn(t, s.KeepSamples(func(j int) bool { return j/24 == k }), design.Spec{Formula: formula, Subject: "mouse"}, Options{})
		for i, want := range alone.Comparisons[0].Estimates {
			got := c.Cohorts[k].Estimates[i]
			reference.CheckAll(t, fmt.Sprint("cohort ", k, ", feature ", i), []float64{got.Log2FoldChange, got.P}, []float64{want.Log2FoldChange, want.P}, 1e-9)
		}
	}
	if e := c.Estimates[0]; e.CILow > 3 || e.CIHigh < 3 || c.Replication[0].Q > 0.01 || c.Replication[0].PHeterogeneity < 0.01 {
		t.Errorf("a change in all: %+v %+v", e, c.Replication[0])
	}
	if r := c.Replication[1]; r.Q < 0.05 || r.Strongest != 0 || r.PHeterogeneity > 0.01 {
		t.Errorf("a change in one: %+v", r)
	}
	if r := c.Replication[2]; r.Tested != 2 || r.Q > 0.05 || c.Cohorts[2].Estimates[2].Status != StatusNotSeen {
		t.Errorf("a change in all that measured it: %+v", r)
	}
	for _, column := range result.Table().Columns {
		if strings.HasPrefix(column.Name, "prevalence") && column.Number(2) != 1 {
			t.Errorf("%s is %v for a feature that is in every sample where it was measured", column.Name, column.Number(2))
		}
	}
	if !slices.ContainsFunc(result.Question.Findings, func(f design.Finding) bool { return strings.Contains(f.Message, "occur in several cohorts") }) {
		t.Errorf("findings: %v", result.Question.Findings)
	}
}

func TestACohortCountsInTheComparisonsThatItHas(t *testing.T) {
	result := runOn(t, threeCohorts(), design.Spec{Formula: "stage", Subject: "mouse", Cohort: "study"}, Options{})
	for k, want := range []int{3, 3, 2} {
		if c := result.Comparisons[k]; c.Replication[5].Tested != want {
			t.Errorf("%s pools %d cohorts", c.Label, c.Replication[5].Tested)
		}
	}
	result = runOn(t, threeCohorts(), design.Spec{Formula: "site", Subject: "mouse", Cohort: "study"}, Options{})
	if left := result.Study.LeftOut(); len(left) != 24 || left[0].Reason != "cohort c0 has only site=gut" || len(result.Comparisons[0].Cohorts) != 2 {
		t.Errorf("left out %v", left)
	}
}

func TestCohortsOnAnyThreads(t *testing.T) {
	spec := design.Spec{Formula: "group", Subject: "mouse", Cohort: "study"}
	one, many := runOn(t, threeCohorts(), spec, Options{Threads: 1}), runOn(t, threeCohorts(), spec, Options{Threads: 4})
	if fmt.Sprint(one.Comparisons) != fmt.Sprint(many.Comparisons) {
		t.Error("the threads changed the result")
	}
}

// Twenty cohorts of 18 against 6, in which nothing differs. The cohorts' plain scores lean, and the pooled ones must not.
func TestUnequalGroupsLeanNoWay(t *testing.T) {
	meta := &study.Metadata{Columns: []study.Column{{Name: "study"}, {Name: "group"}}}
	for j := range 20 * 24 {
		meta.Samples = append(meta.Samples, fmt.Sprint("s", j))
		meta.Columns[0].Values, meta.Columns[1].Values = append(meta.Columns[0].Values, fmt.Sprint("c", j/24)), append(meta.Columns[1].Values, fmt.Sprint("g", j%24/18))
	}
	var b study.Builder
	for i := range 150 {
		rng := random.Stream(4, i)
		for j := range meta.Samples {
			b.Add(j, dist.NegativeBinomial{Mu: 30, Phi: 5}.Rand(rng))
		}
		b.EndRow(fmt.Sprint("f", i))
	}
	s := studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta)
	c := runOn(t, s, design.Spec{Formula: "group", Cohort: "study"}, Options{Baseline: Baseline{Kind: TypicalBaseline}, PValuesOnly: true}).Comparisons[0]
	var plain, pooled []float64
	for i := range c.Estimates {
		all, _ := c.witnesses(nil, i)
		for _, w := range all {
			plain, pooled = append(plain, w.Statistic), append(pooled, w.score)
		}
	}
	for name, of := range map[string]func(x, weights []float64) float64{"mean": stat.Mean, "skewness": stat.Skew} {
		if before, after := of(plain, nil), of(pooled, nil); math.Abs(after) > before/2 {
			t.Errorf("the %s of the scores goes from %.2f to %.2f", name, before, after)
		}
	}
}
