package community_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleRun() {
	samples := []string{"g1", "g2", "g3", "g4", "s1", "s2", "s3", "s4"}
	counts, err := study.FromDense([]string{"Bacteroides", "Prevotella", "Staphylococcus"}, samples, [][]float64{
		{310, 95, 1200, 480, 4, 0, 31, 9},
		{120, 60, 150, 700, 20, 35, 180, 2},
		{0, 2, 11, 3, 260, 410, 1500, 190},
	}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	meta := &study.Metadata{Samples: samples, Columns: []study.Column{
		{Name: "site", Values: []string{"gut", "gut", "gut", "gut", "skin", "skin", "skin", "skin"}},
	}}
	s, err := study.Join(counts, meta)
	if err != nil {
		log.Fatal(err)
	}
	_, q, err := design.Apply(s, design.Spec{Formula: "~ site"}, design.Query{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := community.Run(context.Background(), s, q, community.Options{})
	if err != nil {
		log.Fatal(err)
	}
	site := result.Permanova.Tested
	fmt.Printf("at %.0f reads: R2 = %.1f, p = %.3f over %d arrangements\n", result.Depth, site.R2, site.P, site.Arrangements)
	// Output: at 157 reads: R2 = 0.8, p = 0.029 over 70 arrangements
}
