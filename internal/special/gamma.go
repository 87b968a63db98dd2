// Package special holds the relatives of the gamma function that count models need.
package special

import "math"

// From here up, the asymptotic series below (Abramowitz and Stegun 6.1.40,
// 6.3.18, 6.4.12 and 6.4.13) are exact to rounding. Smaller arguments are carried
// up by recurrence.
const asymptotic = 12

// Digamma is the derivative of log Γ(x), for x > 0. It is NaN elsewhere.
// gonum's is no faster, and its error of 5e-11 would show in the beta distribution's tails.
func Digamma(x float64) float64 {
	if !(x > 0) {
		return math.NaN()
	}
	shift := 0.0
	for ; x < asymptotic; x += 2 {
		shift += (2*x + 1) / (x * (x + 1))
	}
	r := 1 / x
	s := r * r
	series := s * (1./12 - s*(1./120-s*(1./252-s*(1./240-s*(1./132-s*(691./32760-s/12))))))
	return math.Log(x) - r/2 - series - shift
}

// Trigamma is the second derivative of log Γ(x), for x > 0. It is NaN elsewhere.
func Trigamma(x float64) float64 {
	if !(x > 0) {
		return math.NaN()
	}
	shift := 0.0
	for ; x < asymptotic; x++ {
		shift += 1 / (x * x)
	}
	r := 1 / x
	s := r * r
	series := s * (1./6 - s*(1./30-s*(1./42-s*(1./30-s*(5./66-s*(691./2730-s*7/6))))))
	return shift + r*(1+r/2+series)
}

// tetragamma is the third derivative of log Γ(x), to the ten digits that a Newton step needs.
func tetragamma(x float64) float64 {
	shift := 0.0
	for ; x < asymptotic; x++ {
		shift += 2 / (x * x * x)
	}
	r := 1 / x
	s := r * r
	return -shift - s*(1+r+s*(1./2-s*(1./6-s*(1./6-s*3/10))))
}

// TrigammaInverse returns the x for which Trigamma(x) = y. It is +Inf at 0 and
// NaN below. The method is Newton's on 1/Trigamma, which is nearly linear
// (Smyth 2004, Stat Appl Genet Mol Biol 3:3, appendix).
func TrigammaInverse(y float64) float64 {
	switch {
	case !(y >= 0):
		return math.NaN()
	case y < 1e-8:
		return 0.5 + 1/y
	case y > 1e16:
		return 1 / math.Sqrt(y)
	}
	x := 0.5 + 1/y
	if y > 4 {
		x = 1 / math.Sqrt(y-math.Pi*math.Pi/6)
	}
	for range 50 {
		value := Trigamma(x)
		step := value * (1 - value/y) / tetragamma(x)
		x += step
		if math.Abs(step) <= 1e-10*x {
			break
		}
	}
	return x
}

// LogGamma is log |Γ(x)|.
func LogGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// StirlingError is what Stirling's formula leaves out of log Γ(x), for x > 0:
// log Γ(x) - (x-½)·log x + x - ½·log 2π.
func StirlingError(x float64) float64 {
	if x < asymptotic {
		return LogGamma(x) - (x-0.5)*math.Log(x) + x - LogSqrt2Pi
	}
	r := 1 / x
	s := r * r
	return r * (1./12 - s*(1./360-s*(1./1260-s*(1./1680-s*(1./1188-s*691/360360)))))
}

// LogSqrt2Pi is ½·log 2π.
const LogSqrt2Pi = 0.918938533204672741780329736406

// LogGammaRatio is log Γ(x+d) - log Γ(x), for x > 0 and x+d > 0. It keeps its
// accuracy where x is far larger than d and the two logarithms would cancel.
func LogGammaRatio(x, d float64) float64 {
	y := x + d
	if x < asymptotic || y < asymptotic {
		return LogGamma(y) - LogGamma(x)
	}
	return (x-0.5)*math.Log1p(d/x) + d*(math.Log(y)-1) + StirlingError(y) - StirlingError(x)
}
