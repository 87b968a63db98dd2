package vec

import "math"

// The standard library's functions take three to five times as long as these, which
// look up most of the answer. Arguments near the ends of the range still go to it.

// ln2High is short enough that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

const expSteps = 128

var powersOfTwo = func() (table [expSteps]float64) {
	for k := range table {
		table[k] = math.Exp2(float64(k) / expSteps)
	}
	return table
}()

// ExpOf is Exp for one number. It writes x as k·ln 2/expSteps + r, where r is so small that five terms of the series give e^r.
func ExpOf(x float64) float64 {
	if !(math.Abs(x) < 705) {
		return math.Exp(x)
	}
	const rounder = 0x1.8p52 // adding it rounds to a whole number, and leaves that in the low bits
	shifted := x*(expSteps/math.Ln2) + rounder
	k, whole := int64(int32(math.Float64bits(shifted))), shifted-rounder
	r := x - whole*(ln2High/expSteps) - whole*(ln2Low/expSteps)
	base, square := math.Float64frombits(math.Float64bits(powersOfTwo[k&(expSteps-1)])+uint64(k>>7)<<52), r*r
	return base + base*(r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
}

// logOfParts returns the logarithm of 1 + x, given that sum rounded. With the sum as 2^k·(1 + f), and f
// taken from x itself, log(1 + f) is 2·atanh(s) for s = f/(2 + f), whose series is short since |s| < 0.172.
func logOfParts(x, sum, one float64) float64 {
	k := int64(math.Float64bits(sum)+0x3ff0000000000000-0x3fe6a09e667f3bcd)>>52 - 1023
	scale := math.Float64frombits(uint64(1023-k) << 52)
	f := x*scale + (one*scale - 1)
	s := f / (2 + f)
	z := s * s
	w := z * z
	series := 2./3 + w*(2./7+w*(2./11+w*(2./15+w*(2./19)))) + z*(2./5+w*(2./9+w*(2./13+w*(2./17))))
	return float64(k)*ln2High + (f + (s*(z*series-f) + float64(k)*ln2Low))
}

// LogOf is Log for one number.
func LogOf(x float64) float64 {
	if !(x > 0x1p-1000 && x < 0x1p1000) {
		return math.Log(x)
	}
	return logOfParts(x, x, 0)
}

// Log1pOf is Log1p for one number.
func Log1pOf(x float64) float64 {
	if !(x > -1 && x < 0x1p1000) || x == 0 {
		return math.Log1p(x)
	}
	return logOfParts(x, 1+x, 1)
}
