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
		onPoints, onSamples, seen, differing := pooled.observer(), exact.observer(), pooled.newObservation(false), 0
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
