package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lanes = 4

// Predicates of VCMPPD. All are false for NaN except the last.
const (
	equal   = U8(0x00)
	less    = U8(0x11)
	atLeast = U8(0x1d)
	notLess = U8(0x15)
)

var constants = map[uint64]Mem{}

// bits is a constant with the same 64 bits in each lane.
func bits(pattern uint64) Mem {
	if _, known := constants[pattern]; !known {
		constants[pattern] = GLOBL(fmt.Sprintf("c%016x", pattern), RODATA|NOPTR)
		for lane := range lanes {
			DATA(8*lane, U64(pattern))
		}
	}
	return constants[pattern]
}

func number(v float64) Mem { return bits(math.Float64bits(v)) }

// apply emits an instruction whose last operand is a fresh register, and returns that.
func apply(instruction func(...Op), operands ...Op) VecVirtual {
	result := YMM()
	instruction(append(operands, result)...)
	return result
}

func load(from Op) VecVirtual { return apply(VMOVUPD, from) }

func add(a, b Op) VecVirtual { return apply(VADDPD, b, a) }
func sub(a, b Op) VecVirtual { return apply(VSUBPD, b, a) }
func mul(a, b Op) VecVirtual { return apply(VMULPD, b, a) }
func div(a, b Op) VecVirtual { return apply(VDIVPD, b, a) }
func and(a, b Op) VecVirtual { return apply(VANDPD, b, a) }

// clamp lets NaN through, which depends on this order of operands.
func clamp(x, low, high Op) VecVirtual { return apply(VMINPD, apply(VMAXPD, x, low), high) }

func compare(a Op, predicate U8, b Op) VecVirtual { return apply(VCMPPD, predicate, b, a) }

// choose is yes in the lanes where mask is set, and no in the others.
func choose(mask, yes, no Op) VecVirtual {
	result := YMM()
	VBLENDVPD(mask, yes, no, result)
	return result
}

// polynomial evaluates the sum of c[i]·x^i as two interleaved Horner chains in
// x², which halves the latency that short slices pay in full.
func polynomial(x, square VecVirtual, c []float64) VecVirtual {
	var chains [2]VecVirtual
	for i := len(c) - 1; i >= 0; i-- {
		if chains[i%2] == nil {
			chains[i%2] = load(number(c[i]))
		} else {
			VFMADD213PD(number(c[i]), square, chains[i%2])
		}
	}
	VFMADD231PD(x, chains[1], chains[0])
	return chains[0]
}

var maskTable *Mem

// tailMask selects the first n lanes, for n below 4.
func tailMask(n Register) VecVirtual {
	if maskTable == nil {
		table := GLOBL("tailMasks", RODATA|NOPTR)
		for i := range lanes * lanes {
			pattern := uint64(0)
			if i%lanes < i/lanes {
				pattern = math.MaxUint64
			}
			DATA(8*i, U64(pattern))
		}
		maskTable = &table
	}
	table, offset := GP64(), GP64()
	LEAQ(*maskTable, table)
	MOVQ(n, offset)
	SHLQ(U8(5), offset)
	return load(Mem{Base: table, Index: offset, Scale: 1})
}

func loadMasked(from Mem, mask VecVirtual) VecVirtual {
	result := YMM()
	VMASKMOVPD(from, mask, result)
	return result
}

// elementwise emits func name(dst, x []float64). general handles any input. The
// optional ordinary is a shortcut that either gives the same bits or jumps to its label.
func elementwise(name string, ordinary func(VecVirtual, LabelRef) VecVirtual, general func(VecVirtual) VecVirtual) {
	begin(name, "func(dst, x []float64)")
	dst := Mem{Base: Load(Param("dst").Base(), GP64())}
	src := Mem{Base: Load(Param("x").Base(), GP64())}
	left := Load(Param("dst").Len(), GP64())
	storeAndContinue := func(result VecVirtual) {
		VMOVUPD(result, dst)
		ADDQ(U8(8*lanes), dst.Base)
		ADDQ(U8(8*lanes), src.Base)
		SUBQ(U8(lanes), left)
		JMP(LabelRef("loop"))
	}

	Label("loop")
	CMPQ(left, U8(lanes))
	JL(LabelRef("tail"))
	if ordinary != nil {
		storeAndContinue(ordinary(load(src), LabelRef("general")))
		Label("general")
	}
	storeAndContinue(general(load(src)))

	Label("tail")
	TESTQ(left, left)
	JZ(LabelRef("done"))
	mask := tailMask(left)
	VMASKMOVPD(general(loadMasked(src, mask)), mask, dst)

	Label("done")
	end()
}

// sumLanes adds up the four lanes of v.
func sumLanes(v VecVirtual) VecVirtual {
	sum := XMM()
	VEXTRACTF128(U8(1), v, sum)
	VADDPD(v.AsX(), sum, sum)
	VHADDPD(sum, sum, sum)
	return sum
}

func zero() VecVirtual { return load(number(0)) }

func begin(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

// end returns the sum over the lanes of each result.
func end(results ...VecVirtual) {
	for i, result := range results {
		Store(sumLanes(result), ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

func word(param string) Register { return Load(Param(param), GP64()) }

// bytesOf loads a parameter that counts elements, as a number of bytes.
func bytesOf(param string) Register {
	size := word(param)
	SHLQ(U8(3), size)
	return size
}

func copyOf(r Register) Register {
	duplicate := GP64()
	MOVQ(r, duplicate)
	return duplicate
}

// sweep emits a loop over size bytes, a positive number that is rounded up to whole vectors. at
// addresses the current vector of an array.
func sweep(label string, size Register, body func(at func(array Register) Mem)) {
	offset := GP64()
	XORQ(offset, offset)
	Label(label)
	body(func(array Register) Mem { return Mem{Base: array, Index: offset, Scale: 1} })
	ADDQ(U8(8*lanes), offset)
	CMPQ(offset, size)
	JL(LabelRef(label))
}
