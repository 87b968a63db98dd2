package design

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// atom is a column as a formula names it: bare, or inside functions.
type atom struct {
	column    string
	reading   reading
	logarithm string  // empty, or a key of logarithms
	offset    float64 // added before the logarithm
	curve     string  // empty, or a key of curves
	width     int     // the curve's columns
}

// reading is how a formula says to read a column. It is empty if it does not say.
type reading string

const (
	asFactor  reading = "factor"
	asNumber  reading = "numeric"
	asOrdered reading = "ordered"
)

var logarithms = map[string]func(float64) float64{"log": math.Log, "log2": math.Log2, "log10": math.Log10}

// name is the variable's name. A reading does not show in it.
func (a atom) name() string {
	name := a.column
	if a.offset > 0 {
		name += " + " + formatNumber(a.offset)
	} else if a.offset < 0 {
		name += " - " + formatNumber(-a.offset)
	}
	if a.logarithm != "" {
		name = a.logarithm + "(" + name + ")"
	}
	if a.curve != "" {
		name = fmt.Sprintf("%s(%s, %d)", a.curve, name, a.width)
	}
	return name
}

func formatNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// call reads the arguments of a function, up to its closing bracket:
//
//	call = ("factor" | "numeric" | "ordered") "(" name ")"
//	     | logarithm
//	     | ("ns" | "poly") "(" (name | logarithm) "," width ")"
//	logarithm = ("log" | "log2" | "log10") "(" name [("+" | "-") number] ")" | "log1p(" name ")"
func (p *parser) call(function string) (a atom) {
	switch as := reading(strings.TrimPrefix(function, "as.")); {
	case as == asFactor || as == asNumber || as == asOrdered:
		a = atom{column: p.name(), reading: as}
	case function == "log1p":
		a = atom{column: p.name(), reading: asNumber, logarithm: "log", offset: 1}
	case logarithms[function] != nil:
		a = atom{column: p.name(), reading: asNumber, logarithm: function}
		if p.accept("+") {
			a.offset = p.number()
		} else if p.accept("-") {
			a.offset = -p.number()
		}
	case curves[function] != nil:
		a = p.curve(function)
	default:
		p.fail(fmt.Errorf("%s() is not one of factor(), numeric(), ordered(), log(), log2(), log10(), ns() and poly(); put an odd column name in back-quotes", function))
	}
	p.expect(")")
	return a
}

func (p *parser) curve(function string) atom {
	a := atom{column: p.name(), reading: asNumber}
	if strings.HasPrefix(a.column, "log") && p.accept("(") {
		a = p.call(a.column)
	}
	width := 0
	if p.accept(",") {
		if p.accept("df") || p.accept("degree") {
			p.expect("=")
		}
		width, _ = strconv.Atoi(p.word()) // 0 if it is no number
	}
	if width < 1 || width > maxCurveWidth {
		p.fail(fmt.Errorf("%s() takes a column and a whole number from 1 to %d, as in %[1]s(%[3]s, 3)", function, maxCurveWidth, quoteName(cmp.Or(a.column, "x"))))
	}
	a.curve, a.width = function, width
	return a
}

func (p *parser) number() float64 {
	text := p.word()
	if (strings.HasSuffix(text, "e") || strings.HasSuffix(text, "E")) && p.accept("-") {
		text += "-" + p.word()
	}
	x, isNumber := parseNumber(text)
	if !isNumber {
		p.fail(fmt.Errorf("%q stands where a number should", text))
	}
	return x
}
