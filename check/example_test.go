package check_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleRun() {
	samples := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"}
	diets := []string{"lean", "lean", "lean", "lean", "lean", "lean", "rich", "rich", "rich", "rich", "rich", "rich"}
	sheet := &study.Metadata{Samples: samples, Columns: []study.Column{{Name: "diet", Values: diets}}}
	rng := rand.New(rand.NewPCG(1, 1))
	var table study.Builder
	for i := range 100 {
		for j := range samples {
			table.Add(j, dist.NegativeBinomial{Mu: 100, Phi: 0.1}.Rand(rng))
		}
		table.EndRow(fmt.Sprint("taxon", i))
	}
	counts, err := table.Values(samples).Counts()
	if err != nil {
		log.Fatal(err)
	}
	question, err := design.Build(sheet, design.Spec{Formula: "diet"}, design.Query{})
	if err != nil {
		log.Fatal(err)
	}

	result, err := check.Run(context.Background(), study.New(counts), question, check.Options{Runs: 10, Folds: []float64{1.2, 10}})
	if err != nil {
		log.Fatal(err)
	}
	method := result.Methods[0]
	fmt.Println("too many false hits:", method.Liberal())
	fmt.Println("smallest change found reliably:", method.SmallestFold())
	// Output:
	// too many false hits: false
	// smallest change found reliably: 10
}
