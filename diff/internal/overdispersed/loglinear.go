package overdispersed

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// pearsonTolerance is how near Pearson's statistic must come to its degrees of freedom.
const pearsonTolerance = 1e-9

// LogLinear fits log mu = log depth + x·beta with variance mu·(1 + phi·mu). Phi makes
// Pearson's statistic equal df (Breslow 1984), or is 0 if the Poisson fit stays below that.
func (r *Regression) LogLinear(y []float64, df float64) Fit {
	m := r.negativeBinomial(y, 0).maximise(r.commonRate(y))
	// Df over the statistic is nearly linear in phi, which suits false position.
	shortfall := func(phi float64) float64 {
		m = r.negativeBinomial(y, phi).maximise(m.parameters)
		pearson := 0.0
		for j, count := range y {
			if mu := r.mean(j, m.parameters); mu > 0 {
				pearson += (count - mu) * (count - mu) / (mu * (1 + phi*mu))
			}
		}
		return df/pearson - 1
	}
	phi := 0.0
	if atZero := shortfall(0); atZero < 0 {
		var found bool
		phi, found = risingRoot(shortfall, atZero, -atZero/(1+atZero)*df/floats.Sum(y))
		m.converged = m.converged && found
	}
	return r.logLinearResult(m, phi)
}

// Poisson is LogLinear with phi held at 0. The counts need not be whole.
func (r *Regression) Poisson(y []float64) Fit {
	return r.logLinearResult(r.negativeBinomial(y, 0).maximise(r.commonRate(y)), 0)
}

// logLinearResult takes the covariance from the expected information, as a GLM does.
func (r *Regression) logLinearResult(m maximum, phi float64) Fit {
	m.reset()
	for j := range r.depths {
		mu := r.mean(j, m.parameters)
		r.addSample(m.derivatives, j, 0, mu/(1+phi*mu))
	}
	return r.result(m, phi)
}

func (r *Regression) mean(j int, parameters []float64) float64 {
	return r.depths[j] * math.Exp(r.predictor(j, parameters))
}

func (r *Regression) commonRate(y []float64) []float64 {
	start := make([]float64, r.columns())
	start[0] = math.Log(floats.Sum(y) / floats.Sum(r.depths))
	return start
}

// negativeBinomial measures the log-likelihood from that of a perfect fit, which
// keeps it accurate for huge counts.
func (r *Regression) negativeBinomial(y []float64, phi float64) objective {
	value := func(parameters []float64) (total float64) {
		for j, count := range y {
			mu := r.mean(j, parameters)
			if count > 0 {
				total += count * logRatio(mu*(1+phi*count), count*(1+phi*mu), mu-count)
			}
			if phi == 0 {
				total -= mu - count
			} else {
				total -= logRatio(1+phi*mu, 1+phi*count, phi*(mu-count)) / phi
			}
		}
		return total
	}
	derive := func(parameters []float64, d *derivatives) {
		for j, count := range y {
			mu := r.mean(j, parameters)
			excess := 1 + phi*mu
			r.addSample(d, j, (count-mu)/excess, mu*(1+phi*count)/(excess*excess))
		}
	}
	return objective{value: value, derive: derive}
}

// logRatio is log(a/b), given a - b without cancellation.
func logRatio(a, b, difference float64) float64 {
	if math.Abs(difference) < b/2 {
		return math.Log1p(difference / b)
	}
	return math.Log(a / b)
}

// risingRoot finds where f, which is negative at 0, crosses zero, starting from a
// positive guess. Its last call of f is at the root. It brackets the root and then
// uses the Illinois form of false position (Dowell and Jarratt 1971).
func risingRoot(f func(float64) float64, atZero, guess float64) (root float64, found bool) {
	old, atOld, root, atRoot := 0.0, atZero, guess, f(guess)
	for range maxIterations {
		if math.Abs(atRoot) < pearsonTolerance || math.Abs(root-old) < pearsonTolerance*root {
			return root, true
		}
		bracketed := atOld*atRoot < 0
		next := 4 * root
		if bracketed {
			next = root - atRoot*(root-old)/(atRoot-atOld)
		}
		atNext := f(next)
		if bracketed && atNext*atRoot > 0 {
			atOld /= 2
		} else {
			old, atOld = root, atRoot
		}
		root, atRoot = next, atNext
	}
	return root, false
}
