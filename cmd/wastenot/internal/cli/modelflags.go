package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// modelFlags say how fit and transform estimate the gamma-Poisson model.
type modelFlags struct {
	Design      string           `group:"Model" placeholder:"FORMULA" help:"The metadata column whose values are the conditions, a combination such as 'site:diet', or for fit and log2 a formula with covariates (default: all samples are one condition)."`
	SizeFactors normalize.Method `group:"Model" placeholder:"NAME" help:"total, median-of-ratios, positive-counts, gmpr, none, or the metadata column of your own (default: median-of-ratios, or total if the table has too many zeros for that)."`
	Trend       model.TrendKind  `group:"Model" placeholder:"NAME" enum:",parametric,local,constant" default:"" help:"How dispersion depends on the mean: local (the default), parametric or constant."`
}

// givenSizeFactors returns nil unless the flag names a column.
func (f *modelFlags) givenSizeFactors(s *study.Study) (map[string]float64, error) {
	if f.SizeFactors == "" || slices.Contains(normalize.Methods(), f.SizeFactors) {
		return nil, nil //nolint:nilnil // they are to be estimated
	}
	given, err := normalize.Given(s.Metadata(), string(f.SizeFactors))
	if _, unknown := cmp.Or(s.Metadata(), new(study.Metadata)).Column(string(f.SizeFactors)); unknown != nil {
		err = usageErrorf("--size-factors must be one of %v, or a column: %w", normalize.Methods(), err)
	}
	return given, err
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
