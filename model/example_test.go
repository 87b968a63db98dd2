package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/model"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleFit() {
	counts, err := study.FromDense([]string{"Prevotella"}, []string{"A", "B", "C", "D"}, [][]float64{{10, 30, 100, 500}}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	diet := &design.Factor{Levels: []string{"meat", "plants"}, Index: []int{0, 0, 1, 1}}
	fitted, err := model.Fit(context.Background(), study.New(counts), []float64{1, 1, 2, 2}, model.Options{Conditions: diet, Sharing: model.Pooled})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range fitted.Conditions {
		fmt.Printf("%s: mean %.0f, dispersion %.1f\n", c.Name, c.Mean[0], c.Dispersions.Shrunken[0])
	}
	// Output:
	// meat: mean 20, dispersion 0.7
	// plants: mean 150, dispersion 0.7
}
