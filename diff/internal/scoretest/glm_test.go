package scoretest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
)

// The reference values come from testdata/glm.R.
func TestFitAgreesWithR(t *testing.T) {
	f := sheet{"age": "31 45 52 28 60 39 47 33 58 41 36 50", "group": "a a a a a a b b b b b b"}.frame(t, design.Spec{Formula: "age + group"})
	sizes := padded([]float64{0.5, 1.2, 0.8, 2, 1, 0.6, 0.9, 1.5, 0.7, 2.2, 0.4, 1.1})
	y := &feature{counts: padded([]float64{0, 14, 3, 41, 7, 0, 22, 95, 30, 260, 0, 71})}
	y.summarise(sizes)

	e := newEstimator(f)
	fit := newFit(e.full, sizes)
	fit.run(y, normalPrior{math.Log(0.8), 1e-12})
	fit.weigh(fit.mean)
	found := e.effect(fit, y, &e.contrasts[0])
	near(t, "coefficient", found.value, 1.97110401, 1e-4)
	near(t, "variance", floats.Sum(found.model[:]), 0.29898761, 1e-4)

	// The adjustment is approximated, and the search stops within phiTolerance.
	fit = newFit(newRegression(f.columns, tracePenalty), sizes)
	fit.run(y, vagueDispersion)
	near(t, "log phi", math.Log(fit.phi), 0.484511, 0.05)
}

func TestAGroupOfZerosGetsHalfARead(t *testing.T) {
	f := sheet{"group": "a a a b b b"}.frame(t, design.Spec{Formula: "group"})
	sizes := padded([]float64{1, 1, 1, 1, 1, 1})
	y := &feature{counts: padded([]float64{0, 0, 0, 4e9, 5e9, 6e9})}
	y.summarise(sizes)
	fit := newFit(newEstimator(f).full, sizes)
	fit.run(y, vagueDispersion)
	near(t, "reads expected in the empty group", floats.Sum(fit.mean[:3]), 0.5, 1e-4)
	near(t, "mean of the other", fit.mean[3]/5e9, 1, 1e-4)
}
