package encode

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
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

// appendPlain gives strconv's text for a number that needs no exponent, in a fraction of its time.
// Formatting is most of the cost of writing a result or a distance matrix.
func appendPlain(dst []byte, x float64, digits int) []byte {
	size := math.Abs(x)
	whole := (int(math.Float64bits(size)>>52)-1023)*1233>>12 + 1 // digits before the point, or one fewer: 1233/4096 is log10 2
	if size >= math.Pow10(whole) {
		whole++
	}
	// The product is below 1e8 and rounded once, so it is off by under 1e-8: only a near tie could go the wrong way.
	scaled := size * math.Pow10(digits-whole)
	n := int64(scaled + 0.5)
	if math.Abs(scaled-float64(n)) > 0.5-1e-6 || float64(n) == math.Pow10(digits) {
		return strconv.AppendFloat(dst, x, 'g', digits, 64)
	}
	const zeros = 0x3030303030303030
	figures := eightDigits(uint64(n)) >> (8 * (8 - digits))
	length := 8 - bits.LeadingZeros64(figures)/8 // without the zeros at the end
	at := len(dst)
	dst = slices.Grow(dst, 24)[:at+24]
	if dst[at] = '-'; x < 0 {
		at++
	}
	if whole <= 0 {
		copy(dst[at:], "0.000")
		at += 2 - whole
		binary.LittleEndian.PutUint64(dst[at:], figures|zeros)
		return dst[:at+length]
	}
	binary.LittleEndian.PutUint64(dst[at:], figures|zeros)
	if length <= whole {
		return dst[:at+whole]
	}
	dst[at+whole] = '.'
	binary.LittleEndian.PutUint64(dst[at+whole+1:], figures>>(8*whole)|zeros)
	return dst[:at+length+1]
}

// eightDigits has a decimal digit of n in each byte, the first in the lowest. It halves all groups of digits at once,
// and divides by multiplying: 10486/2^20 stands for 1/100 below 10,000, and 103/2^10 for 1/10 below 100.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8
}
