package transform

import (
	"context"
	"fmt"
	"math"

	"github.com/wastenot-bio/wastenot/note"
)

// The three transforms of Anscombe (1948, Biometrika 35:246) that the supplement
// to McMurdie and Holmes (2014) gives.

// Above this dispersion Anscombe's variance falls more than 4% short of 1/4.
const anscombeAccurate = 0.5

func (j *job) sqrt(context.Context) error {
	j.cellwise(func(x float64) float64 { return 2 * math.Sqrt(x) })
	return nil
}

// anscombe keeps sqrt(r - 1/2) outside the asinh. The supplement prints it inside,
// which does not give a variance of 1/4.
func (j *job) anscombe(ctx context.Context) error {
	phi, err := j.dispersion(ctx, j.sizeFactors)
	switch {
	case err != nil:
		return err
	case phi >= 4./3:
		return fmt.Errorf("%s exists only for a dispersion below 4/3, and phi is %.4g: use %s, %s or %s", Anscombe, phi, ExpectedVST, VST, Log)
	case phi > anscombeAccurate:
		j.table.Notes = append(j.table.Notes, note.Caveatf("With phi above %g, the variance after this transform is less than 1/4.", anscombeAccurate))
	}
	r := 1 / max(phi, poissonDispersion)
	j.cellwise(func(x float64) float64 { return math.Sqrt(r-0.5) * math.Asinh(math.Sqrt((x+0.375)/(r-0.75))) })
	return nil
}

func (j *job) log(ctx context.Context) error {
	phi, err := j.dispersion(ctx, j.sizeFactors)
	if err == nil {
		err = j.needOverdispersion(phi)
	}
	if err != nil {
		return err
	}
	j.cellwise(func(x float64) float64 { return math.Log(x + 1/(2*phi)) })
	return nil
}

// No count that a float64 holds can tell a dispersion this small from 0.
const poissonDispersion = 1e-40

func (j *job) needOverdispersion(phi float64) error {
	if phi < poissonDispersion {
		return fmt.Errorf("%s needs a dispersion above 0, but these counts are Poisson: use %s or %s", j.Method, Sqrt, Anscombe)
	}
	return nil
}
