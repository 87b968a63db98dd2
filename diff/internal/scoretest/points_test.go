package scoretest

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// largeStudy has common features and then rare ones, of which every fifth is seen only at the highest ages. One group is deeper.
func largeStudy() (*study.Counts, *study.Metadata) {
	const samples, features, common = 900, 160, 40
	rng := random.Stream(1, 0)
	sheet := &study.Metadata{Columns: []study.Column{{Name: "group"}, {Name: "age"}, {Name: "mouse"}, {Name: "arm"}}}
	ages, depths := make([]float64, samples), make([]float64, samples)
	for j := range samples {
		ages[j], depths[j] = rng.Float64(), math.Exp(0.2*rng.NormFloat64()+0.4*float64(j/3%2))
		sheet.Samples = append(sheet.Samples, "s"+strconv.Itoa(j))
		for k, value := range []any{"ab"[j/3%2:][:1], ages[j], "m" + strconv.Itoa(j/3), "xyz"[j/3%3:][:1]} {
			sheet.Columns[k].Values = append(sheet.Columns[k].Values, fmt.Sprint(value))
		}
	}
	var b study.Builder
	for i := range features {
		for j, depth := range depths {
			law := dist.NegativeBinomial{Mu: 0.3 * depth * float64(1+i%2*(j/3%2)), Phi: []float64{40, 10, 100}[i%3]}
			if i < common {
				law = dist.NegativeBinomial{Mu: 300 * depth, Phi: 0.1}
			} else if i%5 == 0 {
				law = dist.NegativeBinomial{Mu: 20 * depth * math.Exp(100*(ages[j]-1)), Phi: 1}
			}
			b.Add(j, law.Rand(rng))
		}
		b.EndRow("f" + strconv.Itoa(i))
	}
	return studytest.Must(b.Values(sheet.Samples).As(study.Reads)), sheet
}

func TestPointsGiveWhatTheSamplesDo(t *testing.T) {
	counts, sheet := largeStudy()
	for _, spec := range []design.Spec{
		{Formula: "group"}, {Formula: "age + group"}, {Formula: "age"}, {Formula: "age + group", Subject: "mouse"}, {Formula: "group + arm"},
	} {
		asked := studytest.Must(design.Build(sheet, spec, design.Query{}))
		plan := studytest.Must(Prepare(t.Context(), counts, counts.Depths(), asked, Options{}))
		c := &plan.Comparisons[0]
		pooled := c.newJudge(plan, newUnits(newLayout(asked, false).question(0), c.Correlation))
		pooled.ready()
		exact := *pooled
		exact.likes = nil
		onPoints, onSamples, seen, differing := pooled.observer(), exact.observer(), pooled.newObservation(), 0
		for i, row := range counts.All() {
			if !onSamples(row, &seen) {
				continue
			}
			want, score := exact.conclude(&seen), math.Sqrt(seen.by[0][0].squares/seen.by[0][0].total)
			onPoints(row, &seen)
			got := pooled.conclude(&seen)
			if math.Abs(math.Sqrt(seen.by[0][0].squares/seen.by[0][0].total)-score) > 0.03 || math.Abs(got.Change-want.Change) > 0.02*want.Error ||
				math.Abs(got.Error/want.Error-1) > 0.02 || math.Abs(got.Dispersion/want.Dispersion-1) > 0.04 || math.Abs(math.Log(got.P/want.P)) > 0.1*(1+score) || got.Support != want.Support {
				t.Errorf("%v, feature %d: %+v on points, and %+v on samples", spec, i, got, want)
			}
			if got.P != want.P {
				differing++
			}
		}
		if differing < len(counts.Features())/4 {
			t.Errorf("%v: only %d features were fitted on points", spec, differing)
		}
	}
}

func TestProductsOnPointsAreThoseOfTheSamples(t *testing.T) {
	counts, sheet := largeStudy()
	asked := studytest.Must(design.Build(sheet, design.Spec{Formula: "age + group"}, design.Query{}))
	plan := studytest.Must(Prepare(t.Context(), counts, counts.Depths(), asked, Options{}))
	j := plan.Comparisons[0].newJudge(plan, newUnits(newLayout(asked, false).question(0), 0))
	drawn, rows := j.arrange(1000), []study.Row{counts.Row(101), counts.Row(101)}
	seen := studytest.Must(j.observePanel(t.Context(), panel{rows, 1}, drawn, 1))
	for b, by := range seen[1].by {
		for score, e := range by {
			for a, column := range drawn.columns {
				if want := vec.Dot(column, seen[0].by[b][score].values); math.Abs(e.products[a]-want) > 1e-9*math.Sqrt(e.total) {
					t.Fatalf("baseline %d, score %d, column %d: %g, want %g", b, score, a, e.products[a], want)
				}
			}
		}
	}
}
