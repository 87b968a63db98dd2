package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/internal/phrase"
)

// Numbers in the page's text are written as a journal would print them.

const noValue = "–"

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// unbroken keeps a statement such as "q = 4.1 × 10⁻⁷" on one line.
var unbroken = strings.NewReplacer(" = ", "\u00a0=\u00a0", " < ", "\u00a0<\u00a0", " × ", "\u00a0×\u00a0")

func whole[T int | float64](x T) string {
	return message.NewPrinter(language.English).Sprintf("%.0f", float64(x))
}

// plural is phrase.Count with the thousands marked.
func plural(n int, noun string) string { return whole(n) + " " + phrase.Noun(n, noun) }

// decimal rounds to two significant digits, or to a whole number.
func decimal(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return noValue
	case x < 0:
		return "−" + decimal(size)
	case size >= 9.95 || size == 0:
		return whole(size)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64)
	return strconv.FormatFloat(x, 'f', 1-int(math.Floor(math.Log10(rounded))), 64)
}

// times writes a ratio with the digits that tell it from 1.
func times(ratio float64) string {
	if ratio > 1 && ratio < 1.2 {
		return strconv.FormatFloat(ratio, 'f', min(1-int(math.Floor(math.Log10(ratio-1))), 4), 64)
	}
	return decimal(ratio)
}

func percent(share float64) string {
	switch x := 100 * share; {
	case math.IsNaN(x):
		return noValue
	case x > 99 && x < 100:
		return fmt.Sprintf("%.1f%%", min(x, 99.9)) // never rounded up to all
	default:
		return strings.TrimSuffix(decimal(x), ".0") + "%"
	}
}

func rate(r check.Rate) string {
	if math.IsNaN(r.Value) {
		return noValue
	}
	return fmt.Sprintf("%s (%s to %s)", percent(r.Value), percent(math.Floor(1000*r.Low)/1000), percent(r.High))
}

// probability writes a p- or q-value, as in "0.032" and "4.1 × 10⁻⁷".
func probability(x float64) string {
	switch {
	case !(x < 0.001):
		return decimal(x)
	case x < 1e-300:
		return "10⁻³⁰⁰ or less"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 1, 64), "e-")
	return mantissa + " × 10" + superscripts.Replace("-"+strings.TrimLeft(exponent, "0"))
}
