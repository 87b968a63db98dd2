package transform_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/transform"
)

// One read of the rare taxon counts for less in B, which was read four times as deeply.
func ExampleApply() {
	counts, err := study.FromDense([]string{"rare", "common"}, []string{"A", "B", "failed"}, [][]float64{{1, 1, 0}, {999, 3999, 2}}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	table, err := transform.Apply(context.Background(), counts, transform.Options{Phi: new(1.0)})
	if err != nil {
		log.Fatal(err)
	}
	values := make([]float64, len(table.Samples))
	table.Row(0, values)
	fmt.Printf("%s at depth %.0f: %.3f\n", table.Samples, table.Depth, values)
	fmt.Println("left out:", table.LeftOut[0].Sample)
	// Output:
	// [A B] at depth 1000: [0.881 0.220]
	// left out: failed
}
