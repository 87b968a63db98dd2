package scoretest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/vec"
	"github.com/wastenot-bio/wastenot/study"
)

// Plan is everything that features share. It is small, and all its values are finite.
type Plan struct {
	Sizes       []float64 // by observation: effective depth, relative to the typical feature
	ScoreSizes  []float64 // the same, but blind to the labels as far as chance explains the difference
	Correlation float64   // within subjects
	Dispersion  DispersionPrior
	Sandwich    []VariancePrior // by contrast
	// Calibrations has one entry for each hypothesis, contrasts first. An entry
	// without tails marks one that has no replicates.
	Calibrations []Calibration

	// TypicalChanges is, for each contrast with the reference level, the log fold change
	// in the typical feature's share of the reads, which the sizes absorb.
	TypicalChanges    []float64
	BaselineVariances []float64 // by contrast: of the error in that change
	Observations      int       // samples, or subjects where their samples were summed
	Testable          int       // features seen in MinPresent observations or more
	MinPresent        int
	Reference         int // features that set the baseline
}

// Prepare learns a plan from counts, whose samples are those of d.
func Prepare(ctx context.Context, counts *study.Counts, d *design.Design, threads int) (*Plan, error) {
	f := newFrame(d)
	p := newPanel(f, counts)
	if p.testable < 2 {
		return nil, fmt.Errorf("%d of the %d features are present in %d or more of the %d independent samples, and counts can be compared only "+
			"against other features: give the whole table, or collapse it to a higher rank", p.testable, len(counts.Rows), f.minPresent(), f.size())
	}
	depths := counts.Depths()
	for j, depth := range depths {
		if depth == 0 {
			return nil, fmt.Errorf("sample %s has no reads: leave it out, as design.Apply does", counts.Samples[j])
		}
	}
	library := f.librarySizes(depths)
	blind, err := fitSizes(ctx, p, library, threads)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Observations: f.size(), Testable: p.testable, MinPresent: f.minPresent(), Reference: p.reference}
	if err := plan.learnFromFullModel(ctx, p, blind, library, threads); err != nil {
		return nil, err
	}

	supported := false
	for k, h := range f.hypotheses() {
		calibration := &Calibration{}
		if q := newQuestion(f, h, plan.Correlation); q != nil {
			if calibration, err = calibrate(ctx, q, p, padded(plan.Sizes), padded(plan.ScoreSizes), threads); err != nil {
				return nil, err
			}
			supported = supported || k < len(d.Contrasts)
		}
		plan.Calibrations = append(plan.Calibrations, *calibration)
	}
	if !supported {
		return nil, errors.New("this design cannot support a test of " + d.Tested.Name + ": once the other terms are fitted, no independent " +
			"replicates are left to judge it by. Add subjects, or drop terms from the formula")
	}
	return plan, nil
}

// learnFromFullModel fits the panel with the tested term. It sets the priors and
// the correlation, and moves the typical feature's fold change into sizes.
func (plan *Plan) learnFromFullModel(ctx context.Context, p *panel, blind, library []float64, threads int) error {
	f, e := p.frame, newEstimator(p.frame)
	// Between groups, sizes start from the library sizes: the blind ones follow the
	// average feature, which means nothing when the groups have few in common.
	sizes, corrections := slices.Clone(library), logRatios(blind, library, f.size())
	e.full.axes.remove(corrections)
	shiftSizes(sizes, corrections, 1)

	column := func() []float64 { return make([]float64, len(p.members)) }
	abundance, logPhi, information, correlation := column(), column(), column(), column()
	effects := make([][]effect, len(e.contrasts))
	for k := range effects {
		effects[k] = make([]effect, len(p.members))
	}
	err := p.each(ctx, len(p.members), sizes, threads, func() func(int, *feature) {
		fit := newFit(e.full, sizes)
		return func(i int, y *feature) {
			fit.run(y, vagueDispersion)
			fit.weigh(fit.mean)
			abundance[i], logPhi[i], information[i] = y.abundance(), math.Log(fit.phi), fit.curvature
			for k := range effects {
				effects[k][i] = e.effect(fit, y, &e.contrasts[k])
			}
			if f.subjects != nil {
				correlation[i] = e.correlation(fit, y)
			}
		}
	})
	if err != nil {
		return err
	}
	plan.Dispersion = fitDispersionPrior(abundance, logPhi, information)

	plan.Correlation = vec.Median(correlation[:p.reference])
	plan.TypicalChanges = make([]float64, len(e.contrasts))
	gaps, chance := logRatios(blind, sizes, f.size()), slices.Repeat([]float64{1}, f.size())
	for k, c := range f.design.Contrasts {
		sandwich := column()
		for i := range sandwich {
			sandwich[i] = effects[k][i].totalSandwich()
		}
		plan.Sandwich = append(plan.Sandwich, fitVariancePrior(abundance, sandwich, e.contrasts[k].df))
		var changes, variances []float64
		for i, found := range effects[k][:p.reference] {
			if found.measured {
				changes, variances = append(changes, found.value), append(variances, plan.variance(e, k, found, abundance[i]))
			}
		}
		change, variance := typicalChange(changes, variances)
		plan.BaselineVariances = append(plan.BaselineVariances, centerVariance(variance, max(len(changes), 1)))
		if c.Minus != design.NoColumn { // the contrasts with the reference level have moved the sizes for it
			continue
		}
		plan.TypicalChanges[k] = change
		shiftSizes(sizes, f.columns[c.Plus], change)
		shiftSizes(chance, f.columns[c.Plus], chanceGap(vec.Dot(gaps, e.contrasts[k].direction)-change, variance))
	}
	plan.Sizes = sizes[:f.size()]
	plan.ScoreSizes = floats.MulTo(chance, chance, plan.Sizes)
	return nil
}

// SizeFactors gives each sample its share of its observation's size, with a geometric mean of 1.
func (plan *Plan) SizeFactors(d *design.Design, depths []float64) []float64 {
	f := newFrame(d)
	totals, factors := make([]float64, f.size()), make([]float64, len(depths))
	for j, depth := range depths {
		totals[f.ofSample[j]] += depth
	}
	for j, o := range f.ofSample {
		factors[j] = plan.Sizes[o] * depths[j] / totals[o]
	}
	centerSizes(factors)
	return factors
}
