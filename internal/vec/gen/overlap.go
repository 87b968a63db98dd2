package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func addBands() {
	const tile, tileShift = 32, 8 // vec.Tile, and the logarithm of its bytes
	begin("addBandsAVX2", "func(sums, table, weights *float64, bands *int32, n int)")
	sums, table, weights, band, left := word("sums"), word("table"), word("weights"), word("bands"), word("n")
	field := func(k int) Register {
		value := GP64()
		MOVLQSX(Mem{Base: band, Disp: 4 * k}, value)
		return value
	}
	row := func(k int, of Register) Mem {
		address := field(k)
		SHLQ(U8(tileShift), address)
		ADDQ(of, address)
		return Mem{Base: address}
	}

	Label("band")
	to, from, count := row(0, sums), row(1, table), field(2)
	var held []VecVirtual
	for k := range tile / lanes {
		held = append(held, load(to.Offset(8*lanes*k)))
	}
	Label("weight")
	weight := apply(VBROADCASTSD, Mem{Base: weights})
	for k, sum := range held {
		VFMADD231PD(from.Offset(8*lanes*k), weight, sum)
	}
	ADDQ(U8(8), weights)
	ADDQ(U32(8*tile), from.Base)
	DECQ(count)
	JG(LabelRef("weight"))
	for k, sum := range held {
		VMOVUPD(sum, to.Offset(8*lanes*k))
	}
	ADDQ(U8(12), band)
	DECQ(left)
	JG(LabelRef("band"))
	end()
}
