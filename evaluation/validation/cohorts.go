package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/internal/fdr"
	"github.com/wastenot-bio/wastenot/internal/parallel"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

const (
	minPooledRatio = 1.15 // of the random-effects model's power
	// Each cohort's laboratory shows a feature up to this many times less, and a sample's reads likewise.
	laboratoryBias, depthBias = 3, 2
	// A change in all cohorts is one that few could show alone. One in a single cohort is the hardest to dismiss if it is large.
	sharedFold, loneFold = 4, 20
)

// cohortCase is a set of cohorts, with the sizes of each one's two groups.
type cohortCase struct {
	name  string
	sizes [][2]int
}

var cohortCases = []cohortCase{
	{"five cohorts of 12 v 12", [][2]int{{12, 12}, {12, 12}, {12, 12}, {12, 12}, {12, 12}}},
	{"three cohorts of 30 v 30, 20 v 10 and 15 v 15", [][2]int{{30, 30}, {20, 10}, {15, 15}}},
	{"five cohorts of 18 v 6", [][2]int{{18, 6}, {18, 6}, {18, 6}, {18, 6}, {18, 6}}},
}

// cohortRow holds each table's outcome in one case.
type cohortRow struct {
	null, lone, pooled, replicated, peer record
	heterogeneous                        []float64 // the share of equal changes that are called unequal
}

// runCohorts measures the pooled test and q_replicated on cohorts that are drawn from each source.
func runCohorts(ctx context.Context, all []source, opts options) (text string, missed []string, err error) {
	heading := "\n| Cohorts | Counts | Null tables with a hit | Changes in one cohort: tables where any replicates | Changes in all: FDR | Power | Coverage | " +
		"Called heterogeneous | Replicated | Random effects: FDR | Power |\n|---|---|---|---|---|---|---|---|---|---|---|\n"
	for _, c := range cohortCases {
		if !opts.only.MatchString(c.name) {
			continue
		}
		name := all[0].name
		if len(all) > 1 {
			name = fmt.Sprintf("%d sources", len(all))
		}
		r, err := c.measure(ctx, all, opts)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", c.name, err)
		}
		rate := func(r record) float64 { return stat.Mean(r.falseShare, nil) }
		text += fmt.Sprintf("| %s | %s | %.3f | %.3f | %.3f | %.3f | %.2f | %.3f | %.3f | %.3f | %.3f |\n", c.name, name, rate(r.null), rate(r.lone), rate(r.pooled),
			r.pooled.meanPower(), stat.Mean(r.pooled.coverage, nil), stat.Mean(r.heterogeneous, nil), r.replicated.meanPower(), rate(r.peer), r.peer.meanPower())
		missed = append(missed, r.shortfalls(c.name)...)
	}
	if text == "" {
		return "", nil, nil
	}
	return heading + text, missed, nil
}

func (r cohortRow) shortfalls(name string) (missed []string) {
	for k, rec := range []record{r.null, r.lone, r.pooled, r.replicated} {
		if rate, holds := rec.rate(); !holds {
			what := []string{"null tables with a hit", "tables in which one cohort's change replicates", "FDR", "FDR of q_replicated"}[k]
			missed = append(missed, fmt.Sprintf("%s: %s %.3f", name, what, rate))
		}
	}
	if ratio := r.pooled.meanPower() / r.peer.meanPower(); !(ratio >= minPooledRatio) {
		missed = append(missed, fmt.Sprintf("%s: power over the random-effects model's %.3f", name, ratio))
	}
	return missed
}

// measure takes the sources in turn.
func (c cohortCase) measure(ctx context.Context, all []source, opts options) (cohortRow, error) {
	n := opts.tables
	r := cohortRow{newRecord(n), newRecord(n), newRecord(n), newRecord(n), newRecord(n), make([]float64, n)}
	failures := make([]error, n)
	err := parallel.For(ctx, n, 0, func() func(int) {
		return func(k int) {
			for changed := range 3 {
				failures[k] = errors.Join(failures[k], c.judge(ctx, all[k%len(all)], []int{0, 1, len(c.sizes)}[changed], k, r, random.Stream(opts.seed, 3*k+changed)))
			}
		}
	})
	return r, errors.Join(err, errors.Join(failures...))
}

// judge tests one table in which so many cohorts have changes, and enters the outcome at index k.
func (c cohortCase) judge(ctx context.Context, from source, changed, k int, r cohortRow, rng *rand.Rand) error {
	s, truth, err := c.table(from, changed, rng)
	if err != nil {
		return err
	}
	s, q, err := design.Apply(s, design.Spec{Formula: "group", Cohort: "cohort", Subject: design.NoSubject}, design.Query{})
	if err != nil {
		return err
	}
	result, err := diff.Run(ctx, s, q, diff.Options{PValuesOnly: true, Threads: 1})
	if err != nil {
		return err
	}
	found := result.Comparisons[0]
	wrong := func(i int) bool { return found.Estimates[i].Log2FoldChange*truth[i] <= 0 }
	pooled := func(i int) (bool, bool) { return found.Estimates[i].Q < level, wrong(i) }
	switch changed {
	case 0:
		r.null.add(k, 1, truth, pooled)
	case 1:
		r.lone.add(k, 1, truth, func(i int) (bool, bool) { return found.Replication[i].Q < level, true })
	default:
		r.pooled.add(k, 1, truth, pooled)
		r.pooled.addCoverage(k, 1, truth, found.Estimates)
		r.replicated.add(k, 1, truth, func(i int) (bool, bool) { return found.Replication[i].Q < level, wrong(i) })
		changes, peerQ := randomEffects(s.Counts(), q)
		r.peer.add(k, 1, truth, func(i int) (bool, bool) { return peerQ[i] < level, changes[i]*truth[i] <= 0 })
		for i, change := range truth {
			if change != 0 && found.Replication[i].PHeterogeneity < level {
				r.heterogeneous[k] += math.Log(sharedFold) / floats.Norm(truth, 1)
			}
		}
	}
	return nil
}

// table draws the cohorts, and changes a tenth of the features in the first few. As in the trial, it keeps
// the features that a tenth of the samples have, and changes those that a quarter have.
func (c cohortCase) table(from source, changed int, rng *rand.Rand) (s *study.Study, truth []float64, err error) {
	var samples []sample
	var cohortOf []int
	for k, sizes := range c.sizes {
		for _, one := range groups(sizes[:]...) {
			one.values["cohort"] = label("c", k)
			samples, cohortOf = append(samples, one), append(cohortOf, k)
		}
	}
	if s, err = from.draw(samples, rng); err != nil {
		return nil, nil, err
	}
	prevalence := func(i int) float64 { return float64(len(s.Counts().Rows()[i].Samples)) / float64(len(samples)) }
	s = s.KeepFeatures(func(i int) bool { return prevalence(i) >= 0.1 })
	features, fold := len(s.Counts().Features()), float64(sharedFold)
	if changed == 1 {
		fold = loneFold
	}
	truth = make([]float64, features)
	left := min(changed, 1) * features / changedEvery
	for _, i := range rng.Perm(features) {
		if left > 0 && prevalence(i) >= 0.25 {
			truth[i], left = math.Copysign(math.Log(fold), rng.NormFloat64()), left-1
		}
	}
	shown := make([][]float64, len(c.sizes))
	for k := range shown {
		depth := logUniform(rng, 1./depthBias, 1)
		for range features {
			shown[k] = append(shown[k], depth*logUniform(rng, 1./laboratoryBias, 1))
		}
	}
	s, err = thinned(s, func(i, j int) float64 {
		if cohortOf[j] >= changed {
			return shown[cohortOf[j]][i]
		}
		return shown[cohortOf[j]][i] * math.Exp(truth[i]*samples[j].exposure-max(truth[i], 0))
	}, rng.Uint64())
	return s, truth, err
}

// randomEffects returns each feature's difference in mean log proportion, pooled over the cohorts, and its q-value.
func randomEffects(counts *study.Counts, q *design.Question) (changes, qValues []float64) {
	features := len(counts.Rows())
	differences, variances := make([][]float64, features), make([][]float64, features)
	for k := range q.Cohorts().Levels {
		var group []int
		for j, cohort := range q.Cohorts().Index {
			if cohort == k {
				group = append(group, q.Groups.Index[j])
			}
		}
		own := counts.KeepSamples(func(j int) bool { return q.Cohorts().Index[j] == k })
		depths := own.Depths()
		for i, row := range own.Rows() {
			if difference, variance := twoGroups(logProportions(row, depths), group); len(row.Samples) > 0 && variance > 0 {
				differences[i], variances[i] = append(differences[i], difference), append(variances[i], variance)
			}
		}
	}
	changes, p := make([]float64, features), make([]float64, features)
	for i := range p {
		changes[i], p[i] = derSimonianLaird(differences[i], variances[i])
	}
	return changes, fdr.BenjaminiHochberg(p)
}

// twoGroups returns the difference of two means and its variance, as a linear model gives them.
func twoGroups(values []float64, group []int) (difference, variance float64) {
	var parts [2][]float64
	for j, x := range values {
		parts[group[j]] = append(parts[group[j]], x)
	}
	var squares, spread float64
	for g, part := range parts {
		mean, v := stat.MeanVariance(part, nil)
		difference, squares, spread = difference+float64(2*g-1)*mean, squares+v*float64(len(part)-1), spread+1/float64(len(part))
	}
	return difference, squares / float64(len(values)-2) * spread
}

// derSimonianLaird is the random-effects model of DerSimonian and Laird (1986), with a normal p-value.
func derSimonianLaird(changes, variances []float64) (change, p float64) {
	if len(changes) == 0 {
		return math.NaN(), math.NaN()
	}
	weights := make([]float64, len(changes))
	weigh := func(between float64) (mean, total float64) {
		for k, v := range variances {
			weights[k] = 1 / (v + between)
		}
		return stat.Mean(changes, weights), floats.Sum(weights)
	}
	mean, total := weigh(0)
	excess := float64(1 - len(changes))
	for k, x := range changes {
		excess += weights[k] * (x - mean) * (x - mean)
	}
	if len(changes) > 1 && excess > 0 {
		mean, total = weigh(excess / (total - floats.Dot(weights, weights)/total))
	}
	return mean, 2 * dist.NormalSurvival(math.Abs(mean)*math.Sqrt(total))
}
