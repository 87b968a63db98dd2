package cli

import (
	"context"
	"errors"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// modelFlags say how fit and transform estimate the gamma-Poisson model.
type modelFlags struct {
	Design      string           `group:"Model" placeholder:"FORMULA" help:"The metadata column whose values are the conditions, a combination such as 'site:diet', or for fit and log2 a formula with covariates (default: all samples are one condition)."`
	SizeFactors normalize.Method `group:"Model" placeholder:"NAME" enum:",total,median-of-ratios,positive-counts,gmpr,none" default:"" help:"total, median-of-ratios, positive-counts, gmpr or none (default: median-of-ratios, or total if the table has too many zeros for that)."`
	Trend       model.TrendKind  `group:"Model" placeholder:"NAME" enum:",parametric,local,constant" default:"" help:"How dispersion depends on the mean: local (the default), parametric or constant."`
}

// loadConditions reads a study, and the conditions that formula names, if it is not empty.
func (c *console) loadConditions(ctx context.Context, input *inputFlags, formula string) (*study.Study, *design.Factor, error) {
	loaded, err := c.loadStudy(ctx, input)
	if err != nil {
		return nil, nil, err
	} else if formula == "" {
		return loaded.Study, nil, nil
	}
	d, err := fitDesign(loaded, design.Spec{Formula: formula})
	if err != nil {
		return nil, nil, err
	}
	conditions, err := d.Groups()
	if errors.As(err, new(design.CovariateError)) {
		return nil, nil, usageError{err}
	} else if err != nil {
		return nil, nil, err
	}
	c.tellLeftOut(d.Study())
	return d.Study(), conditions, nil
}
