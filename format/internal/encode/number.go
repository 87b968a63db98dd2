package encode

import (
	"math"
	"strconv"

	"github.com/wastenot-bio/wastenot/table"
)

var digits = [...]int{table.Integer: -1, table.Estimate: 6, table.Precise: 8, table.Exact: -1}

// Number appends x with the digits that its kind deserves. It is the one number formatter of all output files.
func Number(dst []byte, x float64, kind table.Kind) []byte {
	switch size := math.Abs(x); {
	case x == 0: // and not -0
		return append(dst, '0')
	case x == math.Trunc(x) && (size < 1e6 || digits[kind] < 0 && size <= 1<<53):
		return strconv.AppendInt(dst, int64(x), 10)
	case digits[kind] > 0 && size >= 1e-4 && size < 1e5:
		return appendPlain(dst, x, digits[kind])
	case math.IsInf(x, 1):
		return append(dst, "Inf"...)
	}
	return strconv.AppendFloat(dst, x, 'g', digits[kind], 64)
}

// appendPlain gives strconv's text for a number that needs no exponent, in three quarters of its time.
// Formatting is most of the cost of writing a result or a distance matrix.
func appendPlain(dst []byte, x float64, digits int) []byte {
	decimals := digits + 3
	for _, limit := range [...]float64{1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4} {
		if math.Abs(x) >= limit {
			decimals--
		}
	}
	// The product is below 1e8 and rounded once, so it is off by under 1e-8: only a near tie could go the wrong way.
	scaled := math.Abs(x) * math.Pow10(decimals)
	n := uint32(scaled + 0.5)
	if math.Abs(scaled-float64(n)) > 0.5-1e-6 {
		return strconv.AppendFloat(dst, x, 'g', digits, 64)
	}
	for ; decimals > 0 && n%10 == 0; decimals-- {
		n /= 10
	}
	var text [16]byte
	at := len(text)
	for place := 0; n > 0 || place <= decimals; place++ {
		if place == decimals && place > 0 {
			at--
			text[at] = '.'
		}
		at--
		text[at], n = '0'+byte(n%10), n/10
	}
	if x < 0 {
		dst = append(dst, '-')
	}
	return append(dst, text[at:]...)
}
