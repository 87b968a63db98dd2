package encode

import (
	"math"
	"strconv"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/table"
)

func TestNumberEqualsStrconv(t *testing.T) {
	rng := random.Stream(1, 0)
	var values []float64
	for exponent := -6; exponent <= 9; exponent++ {
		for _, mantissa := range []float64{1, 1.5, 9.999995, 9.99999995, 9.9999999999} {
			values = append(values, mantissa*math.Pow10(exponent))
		}
		for range 1000 {
			tieOf6, tieOf8 := float64(1e5+rng.IntN(9e5))+0.5, float64(1e7+rng.IntN(9e7))+0.5
			values = append(values, (1+9*rng.Float64())*math.Pow10(exponent), tieOf6*math.Pow10(exponent-5), tieOf8*math.Pow10(exponent-7))
		}
	}
	for _, value := range values {
		for _, x := range []float64{value, -value, math.Nextafter(value, 0), math.Nextafter(value, 1e300)} {
			for _, kind := range []table.Kind{table.Estimate, table.Precise} {
				if got, want := string(Number(nil, x, kind)), strconv.FormatFloat(x, 'g', digits[kind], 64); got != want {
					t.Fatalf("%v with %d digits: got %s, want %s", x, digits[kind], got, want)
				}
			}
		}
	}
}
