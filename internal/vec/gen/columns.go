package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// combine takes up to four columns in a pass: first what four leaves over, and then the rest.
func combine() {
	begin("combineAVX2", "func(dst, matrix, coefficients *float64, rows, cols int)")
	dst, matrix, coefficients, height, cols := word("dst"), word("matrix"), word("coefficients"), bytesOf("rows"), word("cols")
	pass := func(label string, count int, start func(at Mem) VecVirtual) {
		columns := nextColumns(matrix, height, count)
		var factors []VecVirtual
		for k := range count {
			factors = append(factors, apply(VBROADCASTSD, Mem{Base: coefficients, Disp: 8 * k}))
		}
		sweep(label, height, func(at func(Register) Mem) {
			sum := start(at(dst))
			for k, column := range columns {
				VFMADD231PD(at(column), factors[k], sum)
			}
			VMOVUPD(sum, at(dst))
		})
		ADDQ(U8(8*count), coefficients)
		SUBQ(U8(count), cols)
		JG(LabelRef("further"))
		JMP(LabelRef("done"))
	}
	over := copyOf(cols)
	ANDQ(U8(lanes-1), over)
	byCount(over, lanes, func(label string, count int) { pass(label, count, func(Mem) VecVirtual { return zero() }) })
	Label("further")
	pass("rows", lanes, func(at Mem) VecVirtual { return load(at) })
	Label("done")
	end()
}

// byCount emits a case for each count from 1, of which the last takes all other values. A case must end in a jump.
func byCount(count Register, cases int, emit func(label string, count int)) {
	for k := 1; k < cases; k++ {
		other := fmt.Sprint("not", k)
		CMPQ(count, U8(k))
		JNE(LabelRef(other))
		emit(fmt.Sprint("rows", k), k)
		Label(other)
	}
	emit(fmt.Sprint("rows", cases), cases)
}

// nextColumns returns so many columns from matrix on, and moves matrix past them.
func nextColumns(matrix, height Register, count int) (columns []Register) {
	for range count {
		columns = append(columns, copyOf(matrix))
		ADDQ(height, matrix)
	}
	return columns
}

// project takes four columns in a pass, or all if there are fewer. Each has two sums that take turns, since an addition waits for the last.
func project() {
	begin("projectAVX2", "func(dst, matrix, v *float64, rows, cols int)")
	dst, matrix, v, height, cols := word("dst"), word("matrix"), word("v"), bytesOf("rows"), word("cols")
	Label("pass")
	byCount(cols, lanes, func(label string, count int) {
		columns := nextColumns(matrix, height, count)
		sums, resting := zeros(count), zeros(count)
		sweep(label, height, func(at func(Register) Mem) {
			x := load(at(v))
			for k, column := range columns {
				next := load(resting[k])
				VFMADD231PD(at(column), x, next)
				VMOVUPD(sums[k], resting[k])
				VMOVUPD(next, sums[k])
			}
		})
		for k := range sums {
			sums[k] = add(sums[k], resting[k])
		}
		VMOVUPD(sumEach(append(sums, zeros(lanes-count)...)), Mem{Base: dst})
		ADDQ(U8(8*lanes), dst)
		SUBQ(U8(lanes), cols)
		JG(LabelRef("pass"))
		JMP(LabelRef("done"))
	})
	Label("done")
	end()
}

func zeros(count int) (sums []VecVirtual) {
	for range count {
		sums = append(sums, zero())
	}
	return sums
}

// narrowGram does up to three columns in one pass.
func narrowGram() {
	begin("narrowGramAVX2", "func(dst, matrix, weights *float64, rows, cols int)")
	dst, matrix, weights, height := word("dst"), word("matrix"), word("weights"), bytesOf("rows")
	byCount(word("cols"), lanes-1, func(label string, count int) {
		columns := nextColumns(matrix, height, count)
		var sums [][]VecVirtual
		for a := range count {
			sums = append(sums, zeros(a+1))
		}
		sweep(label, height, func(at func(Register) Mem) {
			weight := load(at(weights))
			var x []VecVirtual
			for a, column := range columns {
				x = append(x, load(at(column)))
				weighted := mul(weight, x[a])
				for b, sum := range sums[a] {
					VFMADD231PD(x[b], weighted, sum)
				}
			}
		})
		for a, row := range sums {
			VMOVUPD(sumEach([]VecVirtual{row[0], row[min(1, a)], row[a], row[a]}), Mem{Base: dst, Disp: 8 * lanes * a})
		}
		JMP(LabelRef("done"))
	})
	Label("done")
	end()
}

// sumEach returns the sum over the lanes of each of four vectors.
func sumEach(v []VecVirtual) VecVirtual {
	front, back, crossed, straight := YMM(), YMM(), YMM(), YMM()
	VHADDPD(v[1], v[0], front)
	VHADDPD(v[3], v[2], back)
	VPERM2F128(U8(0x21), back, front, crossed)
	VBLENDPD(U8(0b1100), back, front, straight)
	return add(crossed, straight)
}

func product() {
	begin("productAVX2", "func(dst, x, y *float64, n int, floor float64)")
	dst, x, y, floor := word("dst"), word("x"), word("y"), broadcast("floor")
	sweep("elements", bytesOf("n"), func(at func(Register) Mem) {
		VMOVUPD(apply(VMAXPD, mul(load(at(x)), at(y)), floor), at(dst))
	})
	end()
}

// gram takes two rows of the result by four columns in a pass, with columns of padding if need be.
func gram() {
	begin("gramAVX2", "func(dst, matrix, weights *float64, rows, cols, stride int)")
	row, column, weights, height, done := word("dst"), word("matrix"), word("weights"), bytesOf("rows"), GP64()
	XORQ(done, done)
	Label("pair")
	pair := nextColumns(column, height, 2)
	ADDQ(U8(2), done)
	dst, matrix := copyOf(row), word("matrix")
	Label("block")
	columns, sums := nextColumns(matrix, height, lanes), [2][]VecVirtual{zeros(lanes), zeros(lanes)}
	sweep("rows", height, func(at func(Register) Mem) {
		weight := load(at(weights))
		first, second := mul(weight, at(pair[0])), mul(weight, at(pair[1]))
		for k, column := range columns {
			x := load(at(column))
			VFMADD231PD(x, first, sums[0][k])
			VFMADD231PD(x, second, sums[1][k])
		}
	})
	VMOVUPD(sumEach(sums[0]), Mem{Base: dst})
	VMOVUPD(sumEach(sums[1]), Mem{Base: dst, Index: word("stride"), Scale: 8})
	ADDQ(U8(8*lanes), dst)
	CMPQ(matrix, column)
	JCS(LabelRef("block"))
	step := bytesOf("stride")
	LEAQ(Mem{Base: row, Index: step, Scale: 2}, row)
	CMPQ(done, word("cols"))
	JL(LabelRef("pair"))
	end()
}

func addOuter() {
	begin("addOuterAVX2", "func(cells, v *float64, first, size, stride int, scale float64)")
	cells, v, row, size, stride, scale := word("cells"), word("v"), bytesOf("first"), bytesOf("size"), bytesOf("stride"), broadcast("scale")
	Label("row")
	factor := mul(scale, apply(VBROADCASTSD, Mem{Base: v, Index: row, Scale: 1}))
	ADDQ(U8(8), row)
	sweep("cells", row, func(at func(Register) Mem) {
		sum := load(at(cells))
		VFMADD231PD(at(v), factor, sum)
		VMOVUPD(sum, at(cells))
	})
	ADDQ(stride, cells)
	CMPQ(row, size)
	JL(LabelRef("row"))
	end()
}
