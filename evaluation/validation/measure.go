package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/parallel"
)

const (
	level         = 0.05
	minPowerRatio = 0.85 // of the linear model's power
	minPowerKept  = 0.9  // when each group gains a sample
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

// add scores one comparison, in which features have the given true log fold changes.
func (r record) add(table int, weight float64, truth []float64, isHit func(feature int) bool) {
	var hits, right, changed float64
	for i, change := range truth {
		if change != 0 {
			changed++
		}
		if isHit(i) {
			if hits++; change != 0 {
				right++
			}
		}
	}
	r.falseShare[table] += weight * (hits - right) / max(hits, 1)
	r.power[table] += weight * right / max(changed, 1)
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
	null, ours record
	linear     [handlingCount]record
}

func newRow(c simulation, n noise, tables int) row {
	r := row{simulation: c, noise: n.name, null: newRecord(tables), ours: newRecord(tables)}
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

func (r row) String() string {
	nullRate, _ := r.null.rate()
	rate, _ := r.ours.rate()
	peer, _ := r.peer()
	peerRate, _ := peer.rate()
	coverage := fmt.Sprintf("%.2f", stat.Mean(r.ours.coverage, nil))
	if r.overall {
		coverage = ""
	}
	return fmt.Sprintf("| %s | %s | %.3f | %.3f | %.3f | %s | %.3f | %.3f |", r.name, r.noise, nullRate, rate, r.ours.meanPower(), coverage, peerRate, peer.meanPower())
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
	if c.spec.AllPairs {
		contrasts.name += ", all pairs"
		return []row{overall, contrasts}, nil
	}
	return []row{contrasts}, nil
}

// judge runs the methods on one table and enters their outcomes at index k.
func judge(ctx context.Context, t *table, null bool, k int, contrasts, overall *row) error {
	s, d, err := design.Apply(t.study, contrasts.spec)
	if err != nil {
		return err
	}
	result, err := diff.Run(ctx, s.Counts, d, diff.Options{Threads: 1})
	if err != nil {
		return err
	}
	var linear [handlingCount][][]float64
	for h := range handlingCount {
		if !null && (d.Subjects != nil || h == ignoreSubjects) {
			linear[h] = linearModel(s.Counts, d, h)
		}
	}
	for index, comparison := range result.Comparisons {
		r, weight, truth := overall, 1.0, t.changes
		if !comparison.Overall {
			r, weight = contrasts, 1/float64(len(d.Contrasts))
			truth = t.truth(d, d.Contrasts[index+len(d.Contrasts)-len(result.Comparisons)])
		}
		isHit := func(i int) bool {
			e := comparison.Estimates[i]
			return e.Q < level && (r.affected == 0 || truth[i] != 0 || e.Log2FoldChange > 0)
		}
		if null {
			r.null.add(k, weight, truth, isHit)
			continue
		}
		r.ours.add(k, weight, truth, isHit)
		r.ours.addCoverage(k, weight, truth, comparison.Estimates)
		for h, q := range linear {
			if q != nil {
				r.linear[h].add(k, weight, truth, func(i int) bool { return q[index][i] < level })
			}
		}
	}
	return nil
}

// truth is each feature's true log fold change in a contrast.
func (t *table) truth(d *design.Design, c design.Contrast) []float64 {
	exposure := 1.0
	if len(d.Tested.Variables) == 1 && d.Groups == nil {
		exposure = exposurePerUnit
	} else if len(d.Contrasts) > 1 {
		of := make([]float64, len(d.Groups.Levels))
		for j, group := range d.Groups.Index {
			of[group] = t.samples[d.Samples[j]].exposure
		}
		exposure = of[c.High] - of[c.Low]
	}
	truth := make([]float64, len(t.changes))
	for i, change := range t.changes {
		truth[i] = change * exposure
	}
	return truth
}
