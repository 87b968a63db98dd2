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

// Each function is made of steps that are small enough to be inlined, so that a loop over a slice calls nothing.

// ExpOf is Exp for one number.
func ExpOf(x float64) float64 {
	if !(math.Abs(x) < maxExponent) {
		return math.Exp(x)
	}
	return expOfParts(reduceExp(x))
}

const maxExponent = 705

// reduceExp writes x as k·ln 2/expSteps + r, where r is so small that five terms of the series give e^r.
func reduceExp(x float64) (k int32, r float64) {
	const rounder = 0x1.8p52 // adding it rounds to a whole number, and leaves that in the low bits
	shifted := x*(expSteps/math.Ln2) + rounder
	whole := shifted - rounder
	return int32(math.Float64bits(shifted)), x - whole*(ln2High/expSteps) - whole*(ln2Low/expSteps)
}

func expOfParts(k int32, r float64) float64 {
	base, square := math.Float64frombits(math.Float64bits(powersOfTwo[k&(expSteps-1)])+uint64(k>>7)<<52), r*r
	return base + base*(r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
}

const logSteps = 256

// nearLogs has the logarithm and the inverse of 1 + i/logSteps, at i modulo logSteps, from √½ to √2.
var nearLogs = func() (table [logSteps]struct{ log, inverse float64 }) {
	for i := -logSteps / 3; i < logSteps/2; i++ {
		f := float64(i) / logSteps
		table[i&(logSteps-1)].log, table[i&(logSteps-1)].inverse = math.Log1p(f), 1/(1+f)
	}
	return table
}()

// reduceLog writes one + x as 2^k·(1 + f), and takes f from x itself and not from the rounded sum.
func reduceLog(one, x float64) (k, f float64) {
	exponent := int64(math.Float64bits(one+x)+0x3ff0000000000000-0x3fe6a09e667f3bcd)>>52 - 1023
	scale := math.Float64frombits(uint64(1023-exponent) << 52)
	return float64(exponent), x*scale + (one*scale - 1)
}

// nearLog writes 1 + f as an entry of nearLogs times 1 + r, where r is so small that six terms of the series give its logarithm.
func nearLog(k, f float64) (_, log, r float64) {
	const rounder = 0x1.8p52 / logSteps
	shifted := f + rounder
	near := &nearLogs[math.Float64bits(shifted)&(logSteps-1)]
	return k, near.log, (f - (shifted - rounder)) * near.inverse
}

func logOfParts(k, log, r float64) float64 {
	square := r * r
	return (k*ln2High + log) + (r + (k*ln2Low + square*(r*(1./3)-1./2+square*(r*(1./5)-1./4-square*(1./6)))))
}

func hasOrdinaryLog(x float64) bool   { return x > 0x1p-1000 && x < 0x1p1000 }
func hasOrdinaryLog1p(x float64) bool { return x > -1 && x < 0x1p1000 && x != 0 }

// LogOf is Log for one number.
func LogOf(x float64) float64 {
	if !hasOrdinaryLog(x) {
		return math.Log(x)
	}
	return logOfParts(nearLog(reduceLog(0, x)))
}

// Log1pOf is Log1p for one number.
func Log1pOf(x float64) float64 {
	if !hasOrdinaryLog1p(x) {
		return math.Log1p(x)
	}
	return logOfParts(nearLog(reduceLog(1, x)))
}
