package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/linalg"
	"github.com/wastenot-bio/wastenot/internal/parallel"
)

const (
	level         = 0.05
	minPowerRatio = 0.85 // of the linear model's power
	minCoverage   = 0.9
	minPowerKept  = 0.9 // when each group gains a sample
)

// record holds a method's outcome on each table, averaged over comparisons of one kind.
type record struct{ falseShare, power, coverage []float64 }

func newRecord(tables int) record {
	return record{make([]float64, tables), make([]float64, tables), make([]float64, tables)}
}

// rate is the false discovery rate, which holds if it exceeds level by three standard errors at most.
func (r record) rate() (rate float64, holds bool) {
	rate, deviation := stat.MeanStdDev(r.falseShare, nil)
	return rate, rate <= level+3*min(deviation, math.Sqrt(level*(1-level)))/math.Sqrt(float64(len(r.falseShare)))
}

func (r record) meanPower() float64 { return stat.Mean(r.power, nil) }

// add scores one comparison. verdict says whether a feature is a hit, and if so whether it is a false one.
func (r record) add(table int, weight float64, truth []float64, verdict func(feature int) (hit, wrong bool)) {
	var hits, mistakes, found, changed float64
	for i, change := range truth {
		if change != 0 {
			changed++
		}
		if hit, wrong := verdict(i); hit {
			if hits++; wrong {
				mistakes++
			} else if change != 0 {
				found++
			}
		}
	}
	r.falseShare[table] += weight * mistakes / max(hits, 1)
	r.power[table] += weight * found / max(changed, 1)
}

// addCoverage scores the intervals of the changed features.
func (r record) addCoverage(table int, weight float64, truth []float64, estimates []diff.Estimate) {
	var covered, changed float64
	for i, e := range estimates {
		if change := truth[i] / math.Ln2; change != 0 && !math.IsNaN(e.CILow) {
			if changed++; e.CILow <= change && change <= e.CIHigh {
				covered++
			}
		}
	}
	if changed == 0 { // nothing to miss
		covered, changed = 1, 1
	}
	r.coverage[table] += weight * covered / changed
}

// row is one line of the report.
type row struct {
	simulation
	noise      string
	overall    bool
	used       *atomic.Bool // of an overall row: the design has such a test
	null, ours record
	linear     [handlingCount]record
}

func newRow(c simulation, n noise, tables int) row {
	r := row{simulation: c, noise: n.name, used: new(atomic.Bool), null: newRecord(tables), ours: newRecord(tables)}
	for h := range r.linear {
		r.linear[h] = newRecord(tables)
	}
	return r
}

// peer is the most powerful linear model that holds its rate or, failing that, the one with the lowest rate that finds anything.
func (r row) peer() (best record, holds bool) {
	best = r.linear[ignoreSubjects]
	bestRate, holds := best.rate()
	for _, other := range r.linear[1:] {
		rate, held := other.rate()
		if other.meanPower() > 0 && (held && (!holds || other.meanPower() > best.meanPower()) || !holds && rate < bestRate) {
			best, bestRate, holds = other, rate, held
		}
	}
	return best, holds
}

// hasIntervals reports whether the row has fold changes whose true value is known.
func (r row) hasIntervals() bool { return !r.overall && r.opts.Method == "" && r.affected == 0 }

func (r row) String() string {
	nullRate, _ := r.null.rate()
	rate, _ := r.ours.rate()
	coverage, linear := "", " | "
	if r.hasIntervals() {
		coverage = fmt.Sprintf("%.2f", stat.Mean(r.ours.coverage, nil))
	}
	if r.hasPeer() {
		peer, _ := r.peer()
		peerRate, _ := peer.rate()
		linear = fmt.Sprintf("%.3f | %.3f", peerRate, peer.meanPower())
	}
	return fmt.Sprintf("| %s | %s | %.3f | %.3f | %.3f | %s | %s |", r.name, r.noise, nullRate, rate, r.ours.meanPower(), coverage, linear)
}

// shortfalls lists the targets that r misses. before is the preceding row with the same noise.
func (r row) shortfalls(before row) (missed []string) {
	miss := func(what string, value float64) {
		missed = append(missed, fmt.Sprintf("%s, %s: %s %.3f", r.name, r.noise, what, value))
	}
	if rate, holds := r.null.rate(); !holds {
		miss("null tables with a hit", rate)
	}
	if rate, holds := r.ours.rate(); !holds {
		miss("FDR", rate)
	}
	if coverage := stat.Mean(r.ours.coverage, nil); r.hasIntervals() && coverage < minCoverage {
		miss("coverage", coverage)
	}
	if peer, holds := r.peer(); holds && r.ours.meanPower() < minPowerRatio*peer.meanPower() {
		miss("power over the linear model's", r.ours.meanPower()/peer.meanPower())
	}
	if before.perGroup > 0 && r.perGroup == before.perGroup+1 && r.ours.meanPower() < minPowerKept*before.ours.meanPower() {
		miss("power over that with one sample fewer", r.ours.meanPower()/before.ours.meanPower())
	}
	return missed
}

// measure returns a row for the case's contrasts and, if it has one, a row for its overall test.
func measure(ctx context.Context, c simulation, n noise, opts options) ([]row, error) {
	contrasts, overall := newRow(c, n, opts.tables), newRow(c, n, opts.tables)
	overall.overall, overall.name = true, c.name+", overall"
	failures := make([]error, opts.tables)
	err := parallel.For(ctx, opts.tables, 0, func() func(int) {
		return func(k int) {
			seed := opts.seed<<32 + 2*uint64(k)
			failures[k] = errors.Join(
				judge(ctx, simulate(c, n, false, seed), false, k, &contrasts, &overall),
				judge(ctx, simulate(c, n, true, seed+1), true, k, &contrasts, &overall))
		}
	})
	if err = errors.Join(err, errors.Join(failures...)); err != nil {
		return nil, err
	}
	if overall.used.Load() {
		return []row{overall, contrasts}, nil
	}
	return []row{contrasts}, nil
}

// judge runs the methods on one table and enters their outcomes at index k.
func judge(ctx context.Context, t *table, null bool, k int, contrasts, overall *row) error {
	opts := contrasts.opts
	s, err := t.study()
	if err != nil {
		return err
	}
	s, baseline, err := opts.Baseline.Resolve(s)
	if err != nil {
		return err
	}
	s, asked, err := contrasts.ask(s)
	if err != nil {
		return err
	}
	opts.Baseline, opts.Threads, opts.PValuesOnly = baseline, 1, true
	result, err := diff.Run(ctx, s, asked, opts)
	if err != nil {
		return err
	}
	var linear [handlingCount][][]float64
	for h := range handlingCount {
		if !null && contrasts.hasPeer() && (asked.Subjects != nil || h == ignoreSubjects) {
			linear[h] = linearModel(s.Counts(), asked, h)
		}
	}
	for index, comparison := range result.Comparisons {
		r, weight, truth := overall, 1.0, t.changes
		if comparison.Overall {
			overall.used.Store(true)
		} else {
			r, weight = contrasts, 1/float64(len(asked.Contrasts))
			if truth, err = t.truth(asked, asked.Contrasts[comparison.Contrast]); err != nil {
				return err
			}
		}
		verdict := func(i int) (hit, wrong bool) {
			e := comparison.Estimates[i]
			if comparison.Overall {
				return e.Q < level, truth[i] == 0
			}
			return e.Q < level, !t.supports(i, truth[i], e.Log2FoldChange, result.MinFold)
		}
		if null {
			r.null.add(k, weight, truth, verdict)
			continue
		}
		r.ours.add(k, weight, truth, verdict)
		r.ours.addCoverage(k, weight, truth, comparison.Estimates)
		for h, q := range linear {
			if q != nil { // its hits have no sign here, so none is counted against it
				r.linear[h].add(k, weight, truth, func(i int) (bool, bool) { return q[index][i] < level, truth[i] == 0 })
			}
		}
	}
	return nil
}

// supports reports whether a hit on feature i, with the given estimate, is true. Of two groups
// with the same mean, the more dispersed one has less in most samples, and so is the lower.
func (t *table) supports(i int, change, estimate, minFold float64) bool {
	if change == 0 {
		return t.dispersed[i]*estimate < 0
	}
	return change*estimate > 0 && math.Abs(change) > math.Log(minFold)*(1+linalg.RankTolerance)
}

// truth is each feature's true log fold change in a contrast: its change times the contrast of the exposures.
func (t *table) truth(q *design.Question, c design.Contrast) ([]float64, error) {
	exposures := mat.NewVecDense(len(q.Samples), nil)
	for j, id := range q.Samples {
		exposures.SetVec(j, t.samples[id].exposure)
	}
	var coefficients mat.VecDense
	if err := coefficients.SolveVec(q.Matrix, exposures); err != nil {
		return nil, err
	}
	exposure := math.Round(1e9*floats.Dot(c.Weights, coefficients.RawVector().Data)) / 1e9
	return floats.ScaleTo(make([]float64, len(t.changes)), exposure, t.changes), nil
}
