package vec

import "math"

// These are the inner steps of fitting and scoring one feature. All slices have Padded length, and are not empty.

// Newton sets the slope of a gamma-Poisson log-likelihood in each log mean, and minus its curvature.
func Newton(residuals, weights, counts, means []float64, phi float64) {
	n := len(means)
	residuals, weights, counts = residuals[:Padded(n)], weights[:n], counts[:n]
	if accelerated {
		newtonAVX2(&residuals[0], &weights[0], &counts[0], &means[0], n&^(Lanes-1), phi)
		return
	}
	for j, m := range means {
		shrink := 1 / (1 + phi*m)
		residuals[j], weights[j] = (counts[j]-m)*shrink, m*shrink*shrink*(1+phi*counts[j])
	}
}

// Largest returns the largest absolute value.
func Largest(x []float64) (most float64) {
	if accelerated {
		return largestAVX2(&x[0], len(x)&^(Lanes-1))
	}
	for _, v := range x {
		if v = math.Abs(v); v > most {
			most = v
		}
	}
	return most
}

// MaxGrowth is the largest exponent that Grow takes.
const MaxGrowth = 2

// Grow multiplies each mean by exp(length·step), to within 4e-8, as the fourth power of a short series.
func Grow(means, steps []float64, length float64) {
	steps = steps[:len(means)]
	quarter := length / 4
	if accelerated {
		growAVX2(&means[0], &steps[0], len(means)&^(Lanes-1), quarter)
		return
	}
	for j, step := range steps {
		x := quarter * step
		s := x * x
		root := 1 + s*(1./2+s*(1./24+s*(1./720+s*(1./40320)))) + x*(1+s*(1./6+s*(1./120+s*(1./5040))))
		root *= root
		means[j] *= root * root
	}
}

// Saturate sets each rate to 1/(size + mean), and each weight to the mean times that.
func Saturate(weights, rates, means []float64, size float64) {
	weights, rates = weights[:len(means)], rates[:len(means)]
	if accelerated {
		saturateAVX2(&weights[0], &rates[0], &means[0], len(means)&^(Lanes-1), size)
		return
	}
	for j, m := range means {
		rates[j] = 1 / (size + m)
		weights[j] = m * rates[j]
	}
}

// Power sets dst[i] to (1 + scale·x[i])^exponent, or to e^-700 if that is larger. No
// scale·x[i] may be negative or near overflow, and the exponent may not be positive.
func Power(dst, x []float64, scale, exponent float64) {
	x = x[:len(dst)]
	if accelerated {
		powerAVX2(&dst[0], &x[0], len(dst)&^(Lanes-1), scale, exponent)
		return
	}
	for i, v := range x {
		dst[i] = exponent * logOfParts(nearLog(reduceLog(1, scale*v)))
	}
	for i, v := range dst {
		dst[i] = expOfParts(reduceExp(atLeast(v, -700)))
	}
}

// AddProduct sets dst[i] to a·x[i] + b·y[i]·z[i].
func AddProduct(dst []float64, a float64, x []float64, b float64, y, z []float64) {
	x, y, z = x[:len(dst)], y[:len(dst)], z[:len(dst)]
	if accelerated {
		addProductAVX2(&dst[0], &x[0], &y[0], &z[0], len(dst)&^(Lanes-1), a, b)
		return
	}
	for i, v := range x {
		dst[i] = a*v + b*y[i]*z[i]
	}
}
