package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

const (
	pilotSize, plannedSize = 15, 60
	maxPowerError          = 0.1
	// A pilot costs about as much as so many tables of the other cases.
	tablesPerPilot = 40
	runsPerFold    = 6
	depthRatio     = 5
)

var pilotFolds = []float64{2, 4, 8}

// powers has the power among all changed features and then among the common ones, for each of pilotFolds.
type powers [2][3]float64

func (p *powers) add(weight float64, changes []check.Change) {
	for k, c := range changes {
		p[0][k] += weight * c.Power.Value
		p[1][k] += weight * c.CommonPower.Value
	}
}

// runPilots holds the power that pilots predict for a larger study against that measured on so many real samples.
func runPilots(ctx context.Context, all []source, opts options) (text string, missed []string, err error) {
	heading := "\n| Pilots | Counts | 4-fold, predicted | Measured | Common, predicted | Measured | Mean error | Mean size of the error |\n|---|---|---|---|---|---|---|---|\n"
	pilots := max(opts.tables/tablesPerPilot, 1)
	for _, s := range all {
		var measured *powers
		for _, thinning := range []float64{1, depthRatio} {
			name := fmt.Sprintf("%d a group for %d", pilotSize, plannedSize)
			if thinning > 1 {
				name += fmt.Sprintf(" with %g times the reads", thinning)
			}
			if !opts.only.MatchString("pilots of " + name + ", " + s.name) {
				continue
			}
			if measured == nil {
				if measured, err = s.measuredPower(ctx, pilots, opts.seed); err != nil {
					return "", nil, err
				}
			}
			var mean powers
			var bias, size float64
			for k := range pilots {
				method, err := s.check(ctx, pilotSize, thinning, check.NextStudy{Samples: []int{plannedSize}, SizesOnly: true}, random.Stream(opts.seed, k))
				if err != nil {
					return "", nil, err
				}
				var predicted powers
				predicted.add(1, method.Outlook.Sizes[0].Changes)
				mean.add(1/float64(pilots), method.Outlook.Sizes[0].Changes)
				for kind := range predicted {
					for f, power := range predicted[kind] {
						part := (power - measured[kind][f]) / float64(pilots*len(predicted)*len(pilotFolds))
						bias, size = bias+part, size+math.Abs(part)
					}
				}
			}
			text += fmt.Sprintf("| %s | %s | %.2f | %.2f | %.2f | %.2f | %+.3f | %.3f |\n", name, s.name, mean[0][1], measured[0][1], mean[1][1], measured[1][1], bias, size)
			if !(size <= maxPowerError) {
				missed = append(missed, fmt.Sprintf("pilots of %s, %s: error of power %.3f", name, s.name, size))
			}
		}
	}
	if text == "" {
		return "", nil, nil
	}
	return heading + text, missed, nil
}

// measuredPower is the mean over several studies of the planned size.
func (s source) measuredPower(ctx context.Context, studies int, seed uint64) (*powers, error) {
	measured := new(powers)
	for k := range studies {
		method, err := s.check(ctx, plannedSize, 1, check.NextStudy{}, random.Stream(seed, -1-k))
		if err != nil {
			return nil, err
		}
		measured.add(1/float64(studies), method.Changes)
	}
	return measured, nil
}

// check checks two groups drawn from the source. If it first divides their reads, the next study is to have them all.
func (s source) check(ctx context.Context, perGroup int, thinning float64, next check.NextStudy, rng *rand.Rand) (*check.Method, error) {
	drawn, err := s.draw(groups(perGroup, perGroup), rng)
	if err != nil {
		return nil, err
	}
	if thinning > 1 {
		next.Depth = vec.Median(drawn.Counts().Depths())
		if drawn, err = thinned(drawn, func(int, int) float64 { return 1 / thinning }, rng.Uint64()); err != nil {
			return nil, err
		}
	}
	drawn, q, err := design.Apply(drawn, design.Spec{Formula: "group", Subject: design.NoSubject}, design.Query{})
	if err != nil {
		return nil, err
	}
	result, err := check.Run(ctx, drawn, q, check.Options{Runs: runsPerFold * len(pilotFolds), Folds: pilotFolds, Next: next, Seed: rng.Uint64()})
	if err != nil {
		return nil, err
	}
	return &result.Methods[0], nil
}
