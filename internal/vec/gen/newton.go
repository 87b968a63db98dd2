package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The formulas are those of the plain twins in ../newton.go, with the same names.

func newton() {
	begin("newtonAVX2", "func(residuals, weights, counts, means *float64, n int, phi float64)")
	residuals, weights, counts, means, phi := word("residuals"), word("weights"), word("counts"), word("means"), broadcast("phi")
	one := load(number(1))
	sweep("samples", bytesOf("n"), func(at func(Register) Mem) {
		m, y := load(at(means)), load(at(counts))
		shrink := div(one, add(mul(phi, m), one))
		VMOVUPD(mul(sub(y, m), shrink), at(residuals))
		VMOVUPD(mul(mul(mul(m, shrink), shrink), add(mul(phi, y), one)), at(weights))
	})
	end()
}

func largest() {
	begin("largestAVX2", "func(x *float64, n int) float64")
	x, most := word("x"), zero()
	sweep("elements", bytesOf("n"), func(at func(Register) Mem) {
		VMAXPD(and(load(at(x)), bits(math.MaxInt64)), most, most)
	})
	half, swapped := XMM(), XMM()
	VEXTRACTF128(U8(1), most, half)
	VMAXPD(most.AsX(), half, half)
	VPERMILPD(U8(1), half, swapped)
	VMAXPD(swapped, half, half)
	Store(half, ReturnIndex(0))
	end()
}

func grow() {
	begin("growAVX2", "func(means, steps *float64, n int, quarter float64)")
	means, steps, quarter := word("means"), word("steps"), broadcast("quarter")
	sweep("samples", bytesOf("n"), func(at func(Register) Mem) {
		x := mul(quarter, at(steps))
		root := polynomial(x, mul(x, x), []float64{1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320})
		root = mul(root, root)
		VMOVUPD(mul(mul(root, root), at(means)), at(means))
	})
	end()
}

func saturate() {
	begin("saturateAVX2", "func(weights, rates, means *float64, n int, size float64)")
	weights, rates, means, size := word("weights"), word("rates"), word("means"), broadcast("size")
	one := load(number(1))
	sweep("samples", bytesOf("n"), func(at func(Register) Mem) {
		rate := div(one, add(size, at(means)))
		VMOVUPD(mul(rate, at(means)), at(weights))
		VMOVUPD(rate, at(rates))
	})
	end()
}

// power makes two passes, since the processor overlaps short chains of dependent instructions better than one long one.
func power() {
	begin("powerAVX2", "func(dst, x *float64, n int, scale, exponent float64)")
	dst, x, length, scale, exponent := word("dst"), word("x"), bytesOf("n"), broadcast("scale"), broadcast("exponent")
	sweep("logarithms", length, func(at func(Register) Mem) {
		v := mul(scale, at(x))
		VMOVUPD(mul(exponent, logOfParts(reduceLog1p(v, add(v, number(1))))), at(dst))
	})
	sweep("powers", length, func(at func(Register) Mem) {
		VMOVUPD(expOfModerate(apply(VMAXPD, at(dst), load(number(-700)))), at(dst))
	})
	end()
}

func addProduct() {
	begin("addProductAVX2", "func(dst, x, y, z *float64, n int, a, b float64)")
	dst, x, y, z, a, b := word("dst"), word("x"), word("y"), word("z"), broadcast("a"), broadcast("b")
	sweep("elements", bytesOf("n"), func(at func(Register) Mem) {
		sum := mul(a, at(x))
		VFMADD231PD(at(z), mul(b, at(y)), sum)
		VMOVUPD(sum, at(dst))
	})
	end()
}

// tile multiplies four vectors by a matrix of twelve columns that is stored by row. Its twelve sums stay in registers.
func tile() {
	const vectors, width = 4, 3
	begin("tileAVX2", "func(dst, matrix, a, b, c, d *float64, rows int)")
	dst, matrix, rows, row := word("dst"), word("matrix"), word("rows"), GP64()
	sources := []Register{word("a"), word("b"), word("c"), word("d")}
	var sums [vectors * width]VecVirtual
	for k := range sums {
		sums[k] = zero()
	}
	XORQ(row, row)
	Label("row")
	var cells [width]VecVirtual
	for k := range cells {
		cells[k] = load(Mem{Base: matrix, Disp: 8 * lanes * k})
	}
	for v, source := range sources {
		value := apply(VBROADCASTSD, Mem{Base: source, Index: row, Scale: 8})
		for k, cell := range cells {
			VFMADD231PD(cell, value, sums[v*width+k])
		}
	}
	ADDQ(U8(8*lanes*width), matrix)
	INCQ(row)
	CMPQ(row, rows)
	JL(LabelRef("row"))
	for k, sum := range sums {
		VMOVUPD(sum, Mem{Base: dst, Disp: 8 * lanes * k})
	}
	end()
}
