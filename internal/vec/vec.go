// Package vec holds arithmetic on whole slices. On amd64 with AVX2 and FMA it
// runs kernels generated from ./gen, and elsewhere their plain Go twins.
//
// An element's result never depends on its position or its neighbours. The two
// implementations agree within the stated error, not bit for bit. The first
// slice argument sets the length; a shorter one after it is a bug, and panics.
// dst may be one of the inputs, but may not overlap one otherwise.
package vec

import "math"

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vec

// Exp sets dst[i] to e^x[i], within 2 units in the last place. Infinities, NaN,
// overflow and underflow are as in math.Exp.
func Exp(dst, x []float64) {
	x = x[:len(dst):len(x)]
	if accelerated {
		expAVX2(dst, x)
		return
	}
	for i, v := range x {
		if math.Abs(v) < maxExponent {
			dst[i] = expOfParts(reduceExp(v))
		} else {
			dst[i] = math.Exp(v)
		}
	}
}

// Log sets dst[i] to the natural logarithm of x[i], within 2 units in the last
// place. Zero, negative numbers, infinity and NaN are as in math.Log.
func Log(dst, x []float64) {
	x = x[:len(dst):len(x)]
	if accelerated {
		logAVX2(dst, x)
		return
	}
	for i, v := range x {
		if hasOrdinaryLog(v) {
			dst[i] = logOfParts(nearLog(reduceLog(0, v)))
		} else {
			dst[i] = math.Log(v)
		}
	}
}

// Log1p sets dst[i] to log(1 + x[i]), within 2 units in the last place however
// small x[i] is. Values up to -1, infinity and NaN are as in math.Log1p.
func Log1p(dst, x []float64) {
	x = x[:len(dst):len(x)]
	if accelerated {
		log1pAVX2(dst, x)
		return
	}
	for i, v := range x {
		if hasOrdinaryLog1p(v) {
			dst[i] = logOfParts(nearLog(reduceLog(1, v)))
		} else {
			dst[i] = math.Log1p(v)
		}
	}
}

// Dot returns the sum of x[i]·y[i]. The order of addition depends only on the length.
func Dot(x, y []float64) float64 {
	y = y[:len(x):len(y)]
	if accelerated {
		return dotAVX2(x, y)
	}
	var a, b, c, d float64 // four sums, since each addition waits for the one before it
	for ; len(x) >= Lanes && len(y) >= Lanes; x, y = x[Lanes:], y[Lanes:] {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}

// SumAt returns the sum of the elements of x at the given places.
func SumAt(x []float64, places []int) (sum float64) {
	for _, i := range places {
		sum += x[i]
	}
	return sum
}
