package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func dot() {
	sumOver("dotAVX2", func(x, y Op, sum VecVirtual) { VFMADD231PD(y, x, sum) })
}

func sumMin() {
	sumOver("sumMinAVX2", func(x, y Op, sum VecVirtual) { VADDPD(apply(VMINPD, y, x), sum, sum) })
}

// sumOver emits a sum of terms of two slices. The term of two zeros must be zero.
func sumOver(name string, addTerm func(x, y Op, sum VecVirtual)) {
	begin(name, "func(x, y []float64) float64")
	x := Mem{Base: Load(Param("x").Base(), GP64())}
	y := Mem{Base: Load(Param("y").Base(), GP64())}
	left := Load(Param("x").Len(), GP64())

	// Four sums hide the latency of the fused multiply-add.
	sums := []VecVirtual{zero(), zero(), zero(), zero()}
	loop := func(label, next string, sums []VecVirtual) {
		step := lanes * len(sums)
		Label(label)
		CMPQ(left, U8(step))
		JL(LabelRef(next))
		for i, sum := range sums {
			addTerm(load(x.Offset(8*lanes*i)), y.Offset(8*lanes*i), sum)
		}
		ADDQ(U32(8*step), x.Base)
		ADDQ(U32(8*step), y.Base)
		SUBQ(U8(step), left)
		JMP(LabelRef(label))
	}
	loop("wide", "narrow", sums)
	loop("narrow", "tail", sums[:1])

	Label("tail")
	TESTQ(left, left)
	JZ(LabelRef("done"))
	mask := tailMask(left)
	last := loadMasked(y, mask)
	addTerm(loadMasked(x, mask), last, sums[1])

	Label("done")
	end(add(add(sums[0], sums[1]), add(sums[2], sums[3])))
}
