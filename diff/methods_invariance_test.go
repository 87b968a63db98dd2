package diff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

var otherMethods = append([]string{"deseq2", "deseq2-lrt"}, citedMethods...)

// changedCase has features that follow "trio" and "dose", some of them down to zero.
func changedCase(seed uint64) methodCase {
	rows := nullRows(rand.New(rand.NewPCG(seed, 9)), 50, 18, 2)
	for i, row := range rows[:12] {
		for j := range row {
			row[j] = math.Floor(row[j] * []float64{float64(1 + 9*(j%3/2)), math.Exp(0.25 * float64(j)), float64(j % 3)}[i%3])
		}
	}
	return twoGroupCase(rows...)
}

// withDose returns the case with each value of the column "dose" changed.
func (c methodCase) withDose(change func(float64) float64) methodCase {
	sheet := c.sheet.KeepSamples(func(int) bool { return true })
	sheet.Columns = slices.Clone(sheet.Columns)
	dose := &sheet.Columns[2]
	dose.Values = slices.Clone(dose.Values)
	for j, text := range dose.Values {
		x, _ := strconv.ParseFloat(text, 64)
		dose.Values[j] = fmt.Sprint(change(x))
	}
	return methodCase{c.counts, sheet}
}

// reordered returns the case with its samples shuffled and its features reversed.
func (c methodCase) reordered(rng *rand.Rand) methodCase {
	order := rng.Perm(len(c.sheet.Samples))
	permute := func(values []string) (permuted []string) {
		for _, j := range order {
			permuted = append(permuted, values[j])
		}
		return permuted
	}
	sheet := &study.Metadata{Samples: permute(c.sheet.Samples)}
	for _, column := range c.sheet.Columns {
		sheet.Columns = append(sheet.Columns, study.Column{Name: column.Name, Values: permute(column.Values)})
	}
	features, y := slices.Clone(c.counts.Features()), make([]float64, len(order))
	slices.Reverse(features)
	var rows [][]float64
	for _, row := range slices.Backward(c.counts.Rows()) {
		row.Dense(y)
		rows = append(rows, sampleSet(order).of(y))
	}
	return methodCase{studytest.Reads(features, sheet.Samples, rows), sheet}
}

// sameEvidence wants the same strength of evidence for each feature, and the same hits.
func sameEvidence(t *testing.T, what string, got, want []Estimate, tolerance float64) {
	t.Helper()
	for i, w := range want {
		g := got[i]
		if math.Abs(math.Abs(g.Statistic)-math.Abs(w.Statistic)) > tolerance || math.IsNaN(g.P) != math.IsNaN(w.P) || (g.Q < 0.05) != (w.Q < 0.05) {
			t.Errorf("%s, feature %d: %+v, want %+v", what, i, g, w)
		}
	}
}

func TestOtherMethodsIgnoreUnitAndOrigin(t *testing.T) {
	for seed := range uint64(2) {
		c := changedCase(seed)
		for _, formula := range []string{"dose", "dose + trio", "group * dose", "ns(dose, 2)"} {
			spec := design.Spec{Formula: formula}
			for _, method := range []string{"deseq2", "deseq2-lrt", "loglinear", "betabinomial", "betabinomial-constrained"} {
				want := c.run(t, method, spec)
				for _, change := range [][2]float64{{1e-9, 0}, {1e6, 0}, {-1.8, 2e4}} {
					got := c.withDose(func(x float64) float64 { return change[0]*x + change[1] }).run(t, method, spec)
					for k, w := range want.Comparisons {
						sameEvidence(t, fmt.Sprint(method, " ", formula, change), got.Comparisons[k].Estimates, w.Estimates, 1e-3)
					}
					if g, w := got.Comparisons[0].Estimates[1], want.Comparisons[0].Estimates[1]; formula == "dose" && !(math.Abs(g.Log2FoldChange*change[0]/w.Log2FoldChange-1) < 1e-6) {
						t.Errorf("%s %v: slope %g, for %g in the first unit", method, change, g.Log2FoldChange, w.Log2FoldChange)
					}
				}
			}
		}
	}
}

func TestOtherMethodsIgnoreOrderAndReference(t *testing.T) {
	for seed := range uint64(2) {
		c := changedCase(seed)
		for _, method := range otherMethods {
			spec := design.Spec{Formula: "trio"}
			want := c.run(t, method, spec)
			for k, got := range c.reordered(rand.New(rand.NewPCG(seed, 1))).run(t, method, spec).Comparisons {
				slices.Reverse(got.Estimates)
				sameEvidence(t, method+", reordered", got.Estimates, want.Comparisons[k].Estimates, 1e-3)
			}
			spec.References = map[string]string{"trio": "w"}
			got := c.run(t, method, spec)
			sameEvidence(t, method+", overall", got.Comparisons[0].Estimates, want.Comparisons[0].Estimates, 0.01)
			sameEvidence(t, method+", u vs w", got.Comparisons[1].Estimates, want.Comparisons[2].Estimates, 0.01)
		}
	}
}

func TestWrittenContrastsInOtherMethods(t *testing.T) {
	c := changedCase(0)
	spec, query := design.Spec{Formula: "trio"}, design.Query{Contrasts: []string{"w - v", "w - u", "w - (u + v)/2"}}
	for _, method := range otherMethods {
		if regression := Accepts(method, c.design(t, design.Spec{Formula: "dose"})) == nil; !regression {
			if Accepts(method, c.question(t, spec, query)) == nil {
				t.Errorf("%s takes a contrast of three groups", method)
			}
			got := c.ask(t, method, design.Spec{Formula: "trio"}, design.Query{Contrasts: query.Contrasts[:1]})
			sameEvidence(t, method, got.Comparisons[1].Estimates, c.ask(t, method, design.Spec{Formula: "trio"}, design.Query{AllPairs: true}).Comparisons[3].Estimates, 1e-9)
			continue
		}
		r := c.ask(t, method, spec, query).Comparisons
		if e, mean := r[3].Estimates[0], (r[1].Estimates[0].Log2FoldChange+r[2].Estimates[0].Log2FoldChange)/2; !(math.Abs(e.Log2FoldChange-mean) < 1e-6 && e.Statistic > 2) {
			t.Errorf("%s: %+v, want a change of %g", method, e, mean)
		}
	}
}

func TestStatisticRanksBeyondTheSmallestP(t *testing.T) {
	rows := nullRows(rand.New(rand.NewPCG(1, 9)), 40, 600, 1000)
	for j := range 300 {
		rows[0][j], rows[1][j] = rows[0][j]*100, rows[1][j]*1000
	}
	for _, method := range []string{"deseq2", "deseq2-lrt"} {
		e := twoGroupCase(rows...).run(t, method, byGroup).Comparisons[0].Estimates
		if e[0].P != 0 || !(e[1].Statistic < e[0].Statistic && e[0].Statistic < -38) || math.IsInf(e[1].Statistic, 0) {
			t.Errorf("%s: %+v and %+v", method, e[0], e[1])
		}
	}
}
