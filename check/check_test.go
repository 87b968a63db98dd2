package check

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// layout describes a simulated study whose mice alternate between two groups.
type layout struct {
	mice, perMouse int
	mouseSpread    float64 // standard deviation of a feature's log abundance between mice
	realFold       float64 // by which the first quarter of the features differ between the groups; 0 for none
	query          design.Query
	shallower      float64 // by which the first group has fewer reads; 0 for none
}

const features = 80

func (l layout) study() *study.Study {
	meta := &study.Metadata{Columns: []study.Column{{Name: "group"}, {Name: "mouse"}, {Name: "visit"}, {Name: "year"}}}
	for j := range l.mice * l.perMouse {
		meta.Samples = append(meta.Samples, fmt.Sprint("s", j))
		mouse := j / l.perMouse
		for c, value := range []string{fmt.Sprint("g", mouse%2), fmt.Sprint("m", mouse), fmt.Sprint("v", j%l.perMouse), fmt.Sprint(2000.5 + float64(j%l.perMouse))} {
			meta.Columns[c].Values = append(meta.Columns[c].Values, value)
		}
	}
	var b study.Builder
	for i := range features {
		rng := random.Stream(7, i)
		for mouse := range l.mice {
			mean := 200 * math.Exp(l.mouseSpread*rng.NormFloat64())
			if l.realFold > 0 && i < features/4 && mouse%2 == i%2 {
				mean *= l.realFold
			}
			if l.shallower > 0 && mouse%2 == 0 {
				mean /= l.shallower
			}
			for visit := range l.perMouse {
				b.Add(mouse*l.perMouse+visit, dist.NegativeBinomial{Mu: mean, Phi: 0.1}.Rand(rng))
			}
		}
		b.EndRow(fmt.Sprint("f", i))
	}
	return studytest.Join(studytest.Must(b.Values(meta.Samples).As(study.Reads)), meta)
}

func (l layout) build(t *testing.T, spec design.Spec) (*study.Study, *design.Question) {
	t.Helper()
	s := l.study()
	q, err := design.Build(s.Metadata(), spec, l.query)
	if err != nil {
		t.Fatal(err)
	}
	return s, q
}

func (l layout) check(t *testing.T, spec design.Spec, opts Options) *Result {
	t.Helper()
	s, q := l.build(t, spec)
	result, err := Run(t.Context(), s, q, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestShufflingBySubjectExposesIndependence(t *testing.T) {
	result := layout{mice: 12, perMouse: 6, mouseSpread: 1}.check(t,
		design.Spec{Formula: "group", Subject: "mouse"}, Options{Methods: []string{"default", "loglinear"}, Runs: 10, Folds: []float64{8}})
	honest, naive := result.Methods[0], result.Methods[1]
	if honest.Liberal() || honest.RunAs.IgnoresSubjects {
		t.Errorf("default: %+v", honest)
	}
	if !naive.Liberal() || naive.NullHits.Value < 0.9 || naive.FDR.Value < 0.5 {
		t.Errorf("loglinear was not exposed: %+v", naive)
	}
	if !strings.Contains(note.Text(result.Notes), "treating samples as independent") {
		t.Errorf("notes: %q", result.Notes)
	}
}

func TestRealDifferencesDoNotLeak(t *testing.T) {
	// A third of all plain shuffles of two against two repeat the real labels, and a tenth of three against three.
	for _, mice := range []int{4, 6, 16} {
		opts := Options{Methods: []string{"default"}, Runs: 12, Folds: []float64{8}}
		plain := layout{mice: mice, perMouse: 1}.check(t, design.Spec{Formula: "group"}, opts).Methods[0]
		changed := layout{mice: mice, perMouse: 1, realFold: 30}.check(t, design.Spec{Formula: "group"}, opts).Methods[0]
		if changed.Liberal() || changed.NullHits.Value > 0.2 || changed.FDR.Value > 0.15 {
			t.Errorf("%d samples: real differences count as false hits: %+v", mice, changed)
		}
		if with, without := changed.Changes[0].Power.Value, plain.Changes[0].Power.Value; mice > 4 && with < without-0.2 {
			t.Errorf("%d samples: power is %v with real differences and %v without", mice, with, without)
		}
	}
}

func TestShufflesKeepTheDesignAndCutAcrossTheLabels(t *testing.T) {
	for _, spec := range []design.Spec{{Formula: "group", Subject: "mouse"}, {Formula: "visit", Subject: "mouse"}, {Formula: "visit + group"}} {
		_, q := layout{mice: 8, perMouse: 2}.build(t, spec)
		s, err := newShuffler(q)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[uint64]bool{}
		for run := range 50 {
			shuffled, err := s.draw(random.Stream(1, run))
			if err != nil {
				t.Fatal(err)
			}
			labels, agree := shuffled.repeated.Groups.Index, 0
			for j, label := range labels {
				if label == q.Groups.Index[j] {
					agree++
				}
				if spec.Subject != "" && j%2 == 1 && (label == labels[j-1]) != (spec.Formula == "group") {
					t.Fatalf("%+v: %v breaks up a mouse", spec, labels)
				}
			}
			if agree != len(labels)/2 {
				t.Fatalf("%+v: %v agrees with the real labels in %d samples", spec, labels, agree)
			}
			seen[fingerprint(shuffled.repeated, index.Order(q.Samples))] = true
		}
		if len(seen) < 12 {
			t.Errorf("%+v: only %d labellings", spec, len(seen))
		}
	}
}

func TestPowerRisesWithTheChange(t *testing.T) {
	// With 10 against 10 and phi = 0.1, a log fold change has a standard error of 0.145:
	// 1.1-fold is 0.7 of those, and 4-fold 9.6.
	method := layout{mice: 20, perMouse: 1}.check(t, design.Spec{Formula: "group"}, Options{Runs: 12, Folds: []float64{4, 1.1, 8}}).Methods[0]
	if weak, strong := method.Changes[0].Power, method.Changes[1].Power; weak.Value > 0.1 || strong.Value < 0.95 || strong.Runs != 4 {
		t.Errorf("power: %+v at 1.1-fold, %+v at 4-fold", weak, strong)
	}
	if fold := method.SmallestFold(); fold != 4 {
		t.Errorf("smallest fold change: %v", fold)
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	var results []string
	for _, opts := range []Options{{Runs: 6, Threads: 1}, {Runs: 6, Threads: 3}, {Runs: 6, Seed: 2}} {
		results = append(results, fmt.Sprintf("%+v", layout{mice: 10, perMouse: 1}.check(t, design.Spec{Formula: "group"}, opts)))
	}
	if results[0] != results[1] || results[0] == results[2] {
		t.Errorf("want two equal results and a third that differs:\n%s", strings.Join(results, "\n"))
	}
}

func TestTheOrderOfSamplesAndFeaturesDoesNotChangeTheResult(t *testing.T) {
	spec, opts := design.Spec{Formula: "group", Subject: "mouse"}, Options{Runs: 6, Folds: []float64{1.5}, MaxFeatures: 60}
	s := layout{mice: 10, perMouse: 2, shallower: 3, realFold: 9}.study()
	var results []string
	for range 2 {
		q, err := design.Build(s.Metadata(), spec, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		result, err := Run(t.Context(), s, q, opts)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, fmt.Sprintf("%+v", result))

		rows := make([][]float64, features)
		for i := range rows {
			rows[i] = make([]float64, len(q.Samples))
			s.Counts().Rows()[features-1-i].Dense(rows[i])
			slices.Reverse(rows[i])
		}
		samples, ids := slices.Clone(q.Samples), slices.Clone(s.Counts().Features())
		slices.Reverse(samples)
		slices.Reverse(ids)
		s = studytest.Join(studytest.Reads(ids, samples, rows), s.Metadata())
	}
	if results[0] != results[1] {
		t.Error(strings.Join(results, "\n"))
	}
}

func TestEveryComparisonSeesTheWholeChange(t *testing.T) {
	// Year is far from zero, and its range is not 1.
	for _, c := range []struct {
		formula string
		design.Query
	}{{"visit", design.Query{AllPairs: true}}, {"visit", design.Query{Contrasts: []string{"(v0 + v1)/2 - v2"}}}, {formula: "group * year"}, {formula: "ns(year, 2)"}} {
		result := layout{mice: 20, perMouse: 3, query: c.Query}.check(t, design.Spec{Formula: c.formula, Subject: "mouse"}, Options{Runs: 4, Folds: []float64{1.05, 8}})
		for _, m := range result.Methods {
			if m.Changes[0].Power.Value > 0.3 || m.Changes[1].Power.Value < 0.8 || m.Changes[1].FDR.Value > 0.25 {
				t.Errorf("%s, %s: %+v", c.formula, m.Comparison, m.Changes)
			}
		}
		if c.AllPairs && (len(result.Methods) != 4 || result.Methods[2].Comparison != "v2 vs v1" || result.Methods[2].Contrast != 2 || result.Methods[3].Contrast != design.Overall) {
			t.Errorf("%+v", result.Methods)
		}
	}
}

func TestShuffledLabelsKeepTheGapInDepth(t *testing.T) {
	s, q := layout{mice: 20, perMouse: 1, shallower: 10}.build(t, design.Spec{Formula: "group"})
	trial, err := newTrial(t.Context(), s, q, Options{})
	if err != nil {
		t.Fatal(err)
	}
	rng := random.Stream(1, 1)
	shuffled, err := trial.shuffler.draw(rng)
	if err != nil {
		t.Fatal(err)
	}
	trial.tieDepth(trial.Values, shuffled.repeated, rng)
	logRatio := 0.0
	for j, depth := range trial.Depths() {
		logRatio += math.Log(depth) * float64(2*shuffled.repeated.Groups.Index[j]-1) / 10
	}
	if ratio := math.Exp(logRatio); ratio < 2.8 || ratio > 3.6 {
		t.Errorf("the shuffled groups differ %.1f times in depth, want the root of 10", ratio)
	}
	if before, after := slices.Min(s.Counts().Depths()), slices.Min(trial.Depths()); after < 0.8*before {
		t.Errorf("a sample was left %v reads, and no real one has under %v", after, before)
	}
}

func TestARealFallInEverythingDoesNotHidePlantedChanges(t *testing.T) {
	s, q := layout{mice: 16, perMouse: 1}.build(t, design.Spec{Formula: "group"})
	loads, spike := map[string]float64{}, study.Row{}
	for j, id := range q.Samples {
		loads[id] = math.Pow(30, float64(j%2))
		spike.Samples, spike.Values = append(spike.Samples, int32(j)), append(spike.Values, 6000/loads[id])
	}
	c := s.Counts()
	s = study.New(studytest.Must(c.WithRows(slices.Concat(c.Features(), []string{"spike"}), slices.Concat(c.Rows(), []study.Row{spike}))))
	for _, baseline := range []diff.Baseline{{Kind: diff.LoadBaseline, Loads: loads}, {Kind: diff.FeatureBaseline, Features: []string{"spike"}}} {
		result, err := Run(t.Context(), s, q, Options{Baseline: baseline, Runs: 3, Folds: []float64{4}})
		if err != nil {
			t.Fatal(err)
		}
		if change := result.Methods[0].Changes[0]; change.Power.Value < 0.8 || change.FDR.Value > 0.3 {
			t.Errorf("%s: %+v", baseline.Kind, change)
		}
	}
	for _, baseline := range []diff.Baseline{{Kind: diff.LoadBaseline}, {Kind: diff.FeatureBaseline, Features: []string{"none"}}} {
		if _, err := Run(t.Context(), s, q, Options{Baseline: baseline}); err == nil {
			t.Errorf("%+v was accepted", baseline)
		}
	}
}

func TestCuttingATableKeepsItsDepthsAndEnoughCommonFeatures(t *testing.T) {
	for rareIn10, want := range map[int]int{0: 100, 8: 300} {
		var b study.Builder
		for i := range 1000 {
			for j := 0; j < 4 && (j == 0 || i%10 >= rareIn10); j++ {
				b.Add(j, 0.5*float64(1+i))
			}
			b.EndRow(fmt.Sprint("f", i))
		}
		counts := studytest.Must(b.Values([]string{"a", "b", "c", "d"}).As(study.Proportions))
		f := newField(counts, Options{MaxFeatures: 100, Baseline: diff.Baseline{Kind: diff.FeatureBaseline, Features: []string{"f9"}}})
		if f.scored < want || f.scored > want+1 || f.Features[f.scored] != "f9" || !slices.Equal(f.Depths(), counts.Depths()) || study.CheckIDs(f.Features, "feature") != nil {
			t.Errorf("%d features are scored, want %d; then comes %s; depths %v", f.scored, want, f.Features[f.scored], f.Depths())
		}
	}
}

func TestMethodsThatRefuseTheDesign(t *testing.T) {
	l := layout{mice: 8, perMouse: 2}
	_, q := l.build(t, design.Spec{Formula: "visit + group", Subject: "mouse"})
	if use, err := UseOf("rarefy", q); err != nil || use.String() != "ignoring subjects and covariates" {
		t.Errorf("rarefy: %v, %v", use, err)
	}
	interaction := design.Spec{Formula: "visit * group", Subject: "mouse"}
	result := l.check(t, interaction, Options{Methods: []string{"rarefy", "default"}, Runs: 2, Folds: []float64{4}})
	if len(result.Methods) != 1 || !strings.HasPrefix(result.Notes[len(result.Notes)-1].String(), "Not checked: method rarefy") {
		t.Errorf("%+v", result)
	}
	s, q := l.build(t, interaction)
	if _, err := Run(t.Context(), s, q, Options{Methods: []string{"rarefy"}}); err == nil {
		t.Error("no error, though no method could run")
	}
}

func TestBadOptionsAndCancelling(t *testing.T) {
	s, q := layout{mice: 8, perMouse: 1}.build(t, design.Spec{Formula: "group"})
	for _, opts := range []Options{{Runs: -1}, {Runs: MaxRuns + 1}, {Folds: []float64{1}}, {Folds: []float64{math.NaN()}}, {Methods: []string{"none"}}} {
		if _, err := Run(t.Context(), s, q, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Run(ctx, s, q, Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIntervals(t *testing.T) {
	near := func(r Rate, low, high float64) bool {
		return math.Abs(r.Low-low) < 1e-6 && math.Abs(r.High-high) < 1e-6
	}
	hitsIn := func(hits, runs int) []tally {
		return append(slices.Repeat([]tally{{1, 1}}, hits), slices.Repeat([]tally{{0, 1}}, runs-hits)...)
	}
	// R: binom.test(5, 100)$conf.int and binom.test(0, 20)$conf.int
	if r := estimate(hitsIn(5, 100), 100); !near(r, 0.01643188, 0.11283491) {
		t.Errorf("5 of 100: %+v", r)
	}
	if r := estimate(hitsIn(0, 20), 20); !near(r, 0, 0.1684335) {
		t.Errorf("0 of 20: %+v", r)
	}
	// Runs that repeat nine labellings, or whose features all share one fate, are worth
	// nine trials. R: binom.test(1, 9)$conf.int
	if r := estimate(hitsIn(10, 90), 9); !near(r, 0.002809137, 0.482496515) {
		t.Errorf("repeated labellings: %+v", r)
	}
	if r := estimate(append(slices.Repeat([]tally{{0, 50}}, 8), tally{50, 50}), 450); !near(r, 0.002809137, 0.482496515) {
		t.Errorf("clustered features: %+v", r)
	}
	// Five runs estimate their variance poorly. R: n <- 0.25/(var(3:7/10)/5) * (qnorm(0.975)/qt(0.975, 4))^2; qbeta(0.025, n/2, n/2+1)
	if r := estimate([]tally{{30, 100}, {40, 100}, {50, 100}, {60, 100}, {70, 100}}, 500); !near(r, 0.29503495, 0.70496505) {
		t.Errorf("few uneven runs: %+v", r)
	}
	if r := estimate(nil, 0); !math.IsNaN(r.Value) {
		t.Errorf("no runs: %+v", r)
	}
}
