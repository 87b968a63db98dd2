package normalize_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/study"
)

// One taxon blooms in sample B. Totals are misled by that; the median of ratios is not.
func ExampleSizeFactors() {
	counts, err := study.FromDense([]string{"x", "y", "z"}, []string{"A", "B"}, [][]float64{{10, 10}, {40, 40}, {50, 350}}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	for _, method := range []normalize.Method{normalize.Total, normalize.MedianOfRatios} {
		factors, err := normalize.SizeFactors(context.Background(), counts, method, 0)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %.2f\n", method, factors)
	}
	// Output:
	// total [0.50 2.00]
	// median-of-ratios [1.00 1.00]
}
