package analysis_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/dist"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleRun() {
	// Twelve mice on two diets. The first of 50 taxa falls twentyfold on the rich one.
	sheet := &study.Metadata{Columns: []study.Column{{Name: "diet"}}}
	for j := range 12 {
		sheet.Samples = append(sheet.Samples, fmt.Sprint("mouse", j))
		sheet.Columns[0].Values = append(sheet.Columns[0].Values, []string{"lean", "rich"}[j%2])
	}
	rng := rand.New(rand.NewPCG(1, 1))
	var table study.Builder
	for i := range 50 {
		for j := range sheet.Samples {
			mean := 200.0
			if i == 0 && j%2 == 1 {
				mean = 10
			}
			table.Add(j, dist.NegativeBinomial{Mu: mean, Phi: 0.05}.Rand(rng))
		}
		table.EndRow(fmt.Sprint("taxon", i))
	}
	counts, err := table.Values(sheet.Samples).Counts()
	if err != nil {
		log.Fatal(err)
	}
	s, err := study.Join(counts, sheet)
	if err != nil {
		log.Fatal(err)
	}
	_, q, err := design.Apply(s, design.Spec{Formula: "diet"}, design.Query{})
	if err != nil {
		log.Fatal(err)
	}

	result, err := analysis.Run(context.Background(), s, q, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	comparison := result.Diff.Comparisons[0]
	fmt.Println(comparison.Label, "has the clearest hit", s.Counts().Features()[comparison.Hits(0.05)[0]])
	fmt.Println("communities differ:", result.Communities[0].Result.Permanova.Tested.P < 0.05)
	// Output:
	// rich vs lean has the clearest hit taxon0
	// communities differ: true
}
