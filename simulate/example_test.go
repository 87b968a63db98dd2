package simulate_test

import (
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/simulate"
	"github.com/wastenot-bio/wastenot/study"
)

func ExamplePlant() {
	counts, err := study.FromDense(
		[]string{"Bacteroides", "Akkermansia"},
		[]string{"s1", "s2", "s3", "s4"},
		[][]float64{{900, 1200, 800, 1000}, {0, 7, 0, 0}},
	).Counts()
	if err != nil {
		log.Fatal(err)
	}
	groups, err := simulate.RandomGroups(len(counts.Samples()), 2, 1)
	if err != nil {
		log.Fatal(err)
	}
	plan := simulate.Plan{Share: 0.5, Folds: []float64{4}, MinPrevalence: 0.5, OneWay: true}
	planted, truth, err := simulate.Plant(counts, groups, plan)
	if err != nil {
		log.Fatal(err)
	}
	for i, feature := range planted.Features() {
		fmt.Println(feature, truth.Between(i, 1, 0))
	}
	// Output:
	// Bacteroides -2
	// Akkermansia 0
}

func ExampleModel_Draw() {
	const samples, seed = 12, 1
	groups, err := simulate.RandomGroups(samples, 2, seed)
	if err != nil {
		log.Fatal(err)
	}
	community := simulate.LogNormal(200, 2, 0.5, seed)
	depths := simulate.LogNormalDepths(samples, 10000, 0.5, seed)
	counts, truth, err := community.Draw(depths, groups, simulate.Plan{Share: 0.1, Folds: []float64{4}, Seed: seed})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(counts.Features()), "features,", len(counts.Samples()), "samples,", truth.Changed(), "changes")
	// Output: 200 features, 12 samples, 20 changes
}
