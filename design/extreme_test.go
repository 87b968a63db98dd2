package design

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
)

func TestExtremeNumbers(t *testing.T) {
	const ages = "33 55.9 44.5 40.7 51 53.5 51.2 61 53.6 55.3 45.9 49.5 70.4 60.3 67.3 50.6 45.5 52.6 70.2 73.1 "
	for name, c := range map[string]struct{ bulk, extreme string }{
		"a code":                   {ages, "999"},
		"a shared code":            {ages, "999 999 999 999 999 999"},
		"a lost decimal point":     {ages, "559"},
		"both ends":                {ages, "-9 999 9999"},
		"metres among centimetres": {"160 172 181 175 168 190 177 165 170 183", "1.75"},
		"a code in a small study":  {"8 12 10 9 14", "99"},
		"a code among skewed":      {"0.2 0.4 0.5 0.9 1.3 2 3.1 5 9 22 80", "999"},
		"a code among scores":      {"1 1 2 2 3 3 4 4 5 5", "99 99"},
		"tenfold doses":            {"0 0 0 1 1 1 10 10 10 100 100 100 1000 1000 1000", ""},
		"doses once each":          {"0 0.1 1 10 100 1000 10000", ""},
		"a late visit":             {"0 0 1 1 2 2 3 3 4 4 5 5 7 7 365 365", ""},
		"mostly none":              {"0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 2 5 12 60", ""},
		"mothers and infants":      {"0.1 0.2 0.3 0.35 0.4 0.5 0.6 0.7 0.8 0.9 1 1.1 25 28 31 36", ""},
	} {
		bulk := numbers(c.bulk)
		if low, high := plausibleRange(numbers(c.bulk + " " + c.extreme)); low != slices.Min(bulk) || high != slices.Max(bulk) {
			t.Errorf("%s: the range is %g to %g", name, low, high)
		}
	}
}

func TestSkewedNumbersAreSeldomExtreme(t *testing.T) {
	for _, n := range []int{8, 12, 20, 40, 200} {
		rng, found := random.Stream(3, n), 0
		for range 1000 {
			values := make([]float64, n)
			for j := range values {
				values[j] = math.Exp(1.5 * rng.NormFloat64())
			}
			if low, high := plausibleRange(values); low > slices.Min(values) || high < slices.Max(values) {
				found++
			}
		}
		if t.Log(n, found); found > 20 {
			t.Errorf("of 1,000 log-normal columns of %d, %d have an extreme value", n, found)
		}
	}
}

func TestAskLeavesOutAnExtremeSample(t *testing.T) {
	s := sequence(random.Stream(1, 0), sheet("age: 999 33 55 44 40 51 53 61", layout("g", 8, 1, 2)), nil)
	for _, formula := range []string{"age + g", "g + log(age)", "poly(age, 2) + g"} {
		used, q, err := Apply(s, Spec{Formula: formula}, Query{})
		if err != nil || len(q.Samples) != 7 || used.LeftOut()[0].Sample != "s1" || !strings.Contains(used.LeftOut()[0].Reason, "age is 999") {
			t.Errorf("%s: %v, %v", formula, used, err)
		}
	}
	if _, q, err := Apply(s, Spec{Formula: "age + g", KeepExtremes: true}, Query{}); err != nil || len(q.Samples) != 8 {
		t.Errorf("it was not kept: %v", err)
	}
}
