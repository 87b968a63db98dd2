package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The formulas are those of the plain twins in ../negbin.go, with the same names.

const (
	maxLogMean = 300
	maxPending = 1e100
)

func broadcast(param string) VecVirtual { return apply(VBROADCASTSD, Load(Param(param), XMM())) }

func dispersion() (phi, size VecVirtual) {
	phi = broadcast("phi")
	return phi, div(load(number(1)), phi)
}

// saturation returns log(1+x), 1/(1+x) and x/(1+x) for a moderate x >= 0.
func saturation(x VecVirtual) (logarithm, t, u VecVirtual) {
	sum := add(x, number(1))
	t = div(load(number(1)), sum)
	return logOfParts(reduceLog1p(x, sum)), t, mul(x, t)
}

func meanTerms() {
	begin("meanTermsAVX2", "func(weights, decline, counts, means *float64, n int, phi float64) (value, slope, curvature float64)")
	weights, decline, counts, means := word("weights"), word("decline"), word("counts"), word("means")
	phi, size := dispersion()
	value, slope, curvature := zero(), zero(), zero()
	sweep("samples", bytesOf("n"), func(at func(Register) Mem) {
		logarithm, t, u := saturation(mul(phi, at(means)))
		weight := mul(t, at(means))
		VMOVUPD(weight, at(weights))
		VMOVUPD(mul(weight, u), at(decline))
		exponent := add(size, at(counts))
		VFNMADD231PD(exponent, logarithm, value)
		pull := mul(exponent, u)
		VADDPD(sub(mul(size, logarithm), pull), slope, slope)
		VFMADD231PD(size, sub(add(u, u), logarithm), curvature)
		VFNMADD231PD(pull, t, curvature)
	})
	end(value, slope, curvature)
}

func meanSlopes() {
	begin("meanSlopesAVX2", "func(weights, counts, means *float64, n int, phi float64) (slope, curvature, total, squares float64)")
	weights, counts, means := word("weights"), word("counts"), word("means")
	phi, size := dispersion()
	logs, pending, pulls, bends, total, squares := zero(), zero(), zero(), zero(), zero(), zero()
	flush := func() {
		VADDPD(logOfParts(reduceLog1p(pending, add(pending, number(1)))), logs, logs)
		VMOVUPD(number(0), pending)
	}
	sweep("samples", bytesOf("n"), func(at func(Register) Mem) {
		x := mul(phi, at(means))
		sum := add(x, number(1))
		VFMADD213PD(x, sum, pending)
		t := div(load(number(1)), sum)
		weight := mul(t, at(means))
		VMOVUPD(weight, at(weights))
		VADDPD(weight, total, total)
		VFMADD231PD(weight, weight, squares)
		pull := mul(add(size, at(counts)), mul(x, t))
		VADDPD(pull, pulls, pulls)
		VFMADD231PD(pull, t, bends)
		full := GP32()
		VMOVMSKPD(compare(pending, notLess, number(maxPending)), full)
		TESTL(full, full)
		JZ(LabelRef("next"))
		flush()
		Label("next")
	})
	flush()
	logs = mul(size, logs)
	end(sub(logs, pulls), sub(sub(add(total, total), logs), bends), total, squares)
}

// scoring makes two passes, since the processor overlaps short chains of
// dependent instructions better than one long one.
func scoring() {
	begin("scoringAVX2", "func(weights, response, counts, offsets, present, predictor *float64, n int, phi, logFloor float64) float64")
	weights, response, counts := word("weights"), word("response"), word("counts")
	offsets, present, predictor, length := word("offsets"), word("present"), word("predictor"), bytesOf("n")
	phi, size := dispersion()
	floor := apply(VMAXPD, number(-maxLogMean), broadcast("logFloor"))
	sum := zero()
	sweep("means", length, func(at func(Register) Mem) {
		logMean := clamp(add(load(at(predictor)), at(offsets)), floor, load(number(maxLogMean)))
		VFMADD231PD(at(counts), logMean, sum)
		VMOVUPD(sub(logMean, at(offsets)), at(response))
		VMOVUPD(expOfModerate(logMean), at(weights))
	})
	sweep("weights", length, func(at func(Register) Mem) {
		m, y := load(at(weights)), load(at(counts))
		logarithm, t, _ := saturation(mul(phi, m))
		VMOVUPD(mul(m, t), at(weights))
		working := sub(y, m)
		VFMADD231PD(at(response), m, working)
		VMOVUPD(mul(working, t), at(response))
		VFMADD231PD(at(present), size, y)
		VFNMADD231PD(y, logarithm, sum)
	})
	end(sum)
}

func rising() {
	begin("risingAVX2", "func(points, times *float64, n int, phi float64) (value, slope, curvature float64)")
	points, times, length := word("points"), word("times"), bytesOf("n")
	phi, size := dispersion()
	logarithm, s, u := saturation(mul(phi, Mem{Base: points}))
	value, slope := mul(logarithm, Mem{Base: times}), mul(u, Mem{Base: times})
	curvature := mul(slope, s)
	ADDQ(U8(8*lanes), points)
	ADDQ(U8(8*lanes), times)
	SUBQ(U8(8*lanes), length)
	JZ(LabelRef("done"))
	sweep("series", length, func(at func(Register) Mem) {
		logarithm, s, u := saturation(mul(phi, at(points)))
		v := mul(phi, s)
		z := mul(v, v)
		series := func(third, fifth float64) VecVirtual {
			sum := load(number(fifth))
			VFMADD213PD(number(third), z, sum)
			VFMADD213PD(number(1./12), z, sum)
			return mul(sum, v)
		}
		term := sub(series(-1./360, 1./1260), at(points))
		VFMADD231PD(sub(add(size, at(points)), number(0.5)), logarithm, term)
		VFMADD231PD(at(times), term, value)

		first := mul(series(-1./120, 1./252), s)
		term = load(at(points))
		VFNMADD231PD(size, logarithm, term)
		VFNMADD231PD(number(0.5), u, term)
		VFMADD231PD(at(times), add(term, first), slope)

		term = mul(mul(s, s), series(-1./40, 5./252))
		VFMADD231PD(size, sub(logarithm, u), term)
		VFMADD231PD(number(0.5), s, first)
		VFNMADD231PD(u, first, term)
		VFMADD231PD(at(times), term, curvature)
	})
	Label("done")
	end(value, slope, curvature)
}
