// Command gen writes the AVX2 kernels of package vec. Run `go generate` there.
//
// Operands are in Go's order, the reverse of Intel's: VSUBPD(b, a, d) is d = a - b.
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	elementwise("expAVX2", nil, exp)
	elementwise("logAVX2", logOfOrdinary, logOfAny)
	elementwise("log1pAVX2", log1pOfOrdinary, log1pOfAny)
	dot()
	combine()
	project()
	gram()
	narrowGram()
	addOuter()
	product()
	meanTerms()
	meanSlopes()
	scoring()
	rising()
	newton()
	largest()
	grow()
	saturate()
	power()
	addProduct()
	tile()
	sumMin()
	addBands()
	Generate()
}
