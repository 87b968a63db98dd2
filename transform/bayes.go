package transform

import (
	"context"
	"slices"

	"github.com/wastenot-bio/wastenot/model"
)

// bayes takes each feature's abundance over samples as gamma with mean u and
// dispersion phi. Given k reads at size factor s, its posterior mean is
// u·(1 + phi·k)/(1 + phi·u·s): near k/s in a deep sample, and near u in a shallow one.
func (j *job) bayes(ctx context.Context) error {
	means, phis, err := j.priors(ctx)
	if err != nil {
		return err
	}
	j.table.row = func(i int, dst []float64) {
		j.counts.Rows()[i].Dense(dst)
		if u, phi := means[i], phis[i]; u > 0 {
			for sample, k := range dst {
				dst[sample] = u * (1 + phi*k) / (1 + phi*u*j.sizeFactors[sample])
			}
		}
	}
	return nil
}

func (j *job) priors(ctx context.Context) (means, phis []float64, err error) {
	if j.Phi != nil {
		j.table.Phi = *j.Phi
		phis = slices.Repeat([]float64{*j.Phi}, len(j.counts.Rows()))
		means, err = model.Means(ctx, j.counts, j.sizeFactors, phis, j.Threads)
		return means, phis, err
	}
	fitted, err := j.fit(ctx)
	if err != nil {
		return nil, nil, err
	}
	return fitted.Mean, fitted.Dispersions.Shrunken, nil
}
