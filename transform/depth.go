package transform

import (
	"context"
	"math"

	"github.com/wastenot-bio/wastenot/normalize"
)

// The transforms here remove depth through the number of reads, without size factors.

// Stabilize is the function of a count k whose expectation ExpectedVST takes.
func Stabilize(k, phi float64) float64 {
	if phi == 0 { // the limit of its shape; the function itself would vanish
		return math.Sqrt(k)
	}
	return math.Asinh(math.Sqrt(phi) * math.Sqrt(k))
}

func (j *job) expectedVST(ctx context.Context) error {
	phi, err := j.dispersion(ctx, j.counts.Depths())
	if err != nil {
		return err
	}
	expectation := normalize.NewExpectation(j.table.Depth, func(k float64) float64 { return Stabilize(k, phi) })
	j.table.Sparse, err = expectation.Table(ctx, j.counts, j.Threads)
	return err
}

func (j *job) rarefy(context.Context) error {
	rarefied, _, err := normalize.Rarefy(j.counts, j.table.Depth, j.Seed)
	if err == nil {
		j.table.Sparse = rarefied.Rows()
	}
	return err
}

func (j *job) proportion(context.Context) error {
	j.sizeFactors = j.counts.Depths()
	j.cellwise(func(x float64) float64 { return x })
	return nil
}
