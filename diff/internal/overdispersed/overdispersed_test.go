package overdispersed

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// threeGroups has three samples in each group, and a covariate last.
func threeGroups(depth float64, covariate func(j float64) float64) *Regression {
	x, depths := mat.NewDense(9, 4, nil), make([]float64, 9)
	for j := range depths {
		x.SetRow(j, []float64{1, 0, 0, covariate(float64(j))})
		x.Set(j, j/3, 1)
		depths[j] = depth * float64(1+j%4)
	}
	return New(x, depths)
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	y := []float64{3, 0, 41, 17, 250, 1, 90, 0, 12}
	trend := &Trend{centre: -5, reach: 2, coefficients: [4]float64{-6, 1.5, 0.4, -0.3}}
	for _, depth := range []float64{300, 1e11} {
		r := threeGroups(depth, math.Sin)
		rate := math.Log(20 / depth)
		check := func(name string, f objective, at ...float64) {
			d := newDerivatives(len(at))
			f.derive(at, d)
			var hessian mat.SymDense
			fd.Hessian(&hessian, f.value, at, &fd.Settings{Formula: fd.Central, Step: 2e-4})
			hessian.ScaleSym(-1, &hessian)
			gradient := fd.Gradient(nil, f.value, at, &fd.Settings{Formula: fd.Central})
			if !floats.EqualApprox(d.gradient, gradient, 1e-6) || !mat.EqualApprox(d.information, &hessian, 1e-4) {
				t.Errorf("%s at depth %g, %v:\ngradient %v, want %v\ninformation\n%v, want\n%v",
					name, depth, at, d.gradient, gradient, mat.Formatted(d.information), mat.Formatted(&hessian))
			}
		}
		check("Poisson", r.negativeBinomial(y, 0), rate, 0.3, -0.2, 0.1)
		check("negative binomial", r.negativeBinomial(y, 0.7), rate, 0.3, -0.2, 0.1)
		check("tied", r.tiedObjective(y, trend.at), rate, 0.3, -0.2, 0.1)
		for _, logPhi := range []float64{2, -1, -9} {
			check("free", r.freeObjective(y), rate, 0.3, -0.2, 0.1, rate+logPhi)
		}
	}
}

func TestACovariatesUnitsDoNotMatter(t *testing.T) {
	y := []float64{3, 8, 41, 17, 250, 1, 90, 30, 12}
	days := threeGroups(1000, math.Sin)
	seconds := threeGroups(1000, func(j float64) float64 { return 1.7e9 + 86400*math.Sin(j) })
	for _, fits := range [][2]Fit{{days.LogLinear(y, 5), seconds.LogLinear(y, 5)}, {days.BetaBinomial(y), seconds.BetaBinomial(y)}} {
		a, b := fits[0], fits[1]
		got := []float64{b.Coefficients[1], b.Coefficients[3] * 86400, b.Covariance.At(1, 1), b.Spread}
		if want := []float64{a.Coefficients[1], a.Coefficients[3], a.Covariance.At(1, 1), a.Spread}; !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestZeros(t *testing.T) {
	r := threeGroups(1000, math.Sin)
	second, third, between := []float64{0, 1, 0, 0}, []float64{0, 0, 1, 0}, []float64{0, -1, 1, 0}
	for name, c := range map[string]struct {
		y        []float64
		df       float64
		infinite []bool
	}{
		"scattered":    {[]float64{0, 5, 1, 9, 0, 2, 1e12, 0, 4}, 5, []bool{false, false, false}},
		"third group":  {[]float64{3, 5, 1, 9, 0, 1e12, 0, 0, 0}, 3, []bool{false, true, true}},
		"in reference": {[]float64{0, 0, 0, 9, 4, 2, 7, 1, 3}, 3, []bool{true, true, false}},
	} {
		zeros := r.Zeros(c.y)
		var infinite []bool
		for _, weights := range [][]float64{second, third, between} {
			infinite = append(infinite, zeros.Infinite(mat.NewVecDense(4, weights)))
		}
		if zeros.DF != c.df || !slices.Equal(infinite, c.infinite) || zeros.AnyInfinite() != slices.Contains(c.infinite, true) {
			t.Errorf("%s: df %v and infinite %v, want %v and %v", name, zeros.DF, infinite, c.df, c.infinite)
		}
	}
}

func TestTrendRecoversACubicAndGoesOnStraight(t *testing.T) {
	cubic := func(x float64) float64 { return 1 + x*(2+x*(0.3+x*0.02)) }
	means := floats.Span(make([]float64, minTrendFeatures), -12, -2)
	var spreads []float64
	for _, mean := range means {
		spreads = append(spreads, cubic(mean))
	}
	trend, err := FitTrend(means, spreads)
	if err != nil {
		t.Fatal(err)
	}
	for mean, want := range map[float64]float64{-7.3: cubic(-7.3), 1: cubic(-2) + 3*fd.Derivative(cubic, -2, nil)} {
		if got, _, _ := trend.at(mean); math.Abs(got-want) > 1e-5 {
			t.Errorf("at %v: got %v, want %v", mean, got, want)
		}
	}
}

func TestAGroupOfZerosLeavesTheOthersAsTheyWere(t *testing.T) {
	between := mat.NewVecDense(4, []float64{0, -1, 1, 0})
	for _, y := range [][]float64{{9, 4, 2, 70, 1, 3}, {900, 40, 2, 7000, 1, 300}, {1e4, 2e4, 3e4, 4e4, 1e4, 2e4}} {
		all := threeGroups(1e5, math.Sin)
		x := mat.NewDense(6, 3, nil)
		for j := range 6 {
			x.SetRow(j, []float64{1, float64(j / 3), math.Sin(float64(j + 3))})
		}
		rest, padded := New(x, all.depths[3:]), append(make([]float64, 3), y...)
		for _, fits := range [][2]Fit{{all.LogLinear(padded, 3), rest.LogLinear(y, 3)}, {all.BetaBinomial(padded), rest.BetaBinomial(y)}} {
			with, without := fits[0], fits[1]
			got := []float64{with.Coefficients[2] - with.Coefficients[1], mat.Inner(between, with.Covariance, between) / without.Covariance.At(1, 1)}
			if want := []float64{without.Coefficients[1], 1}; !with.Converged || !floats.EqualApprox(got, want, 1e-4) {
				t.Errorf("%v: effect and variance ratio %v, want %v", y, got, want)
			}
		}
	}
}
