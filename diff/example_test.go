package diff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/study"
)

func Example() {
	samples := []string{"c1", "c2", "c3", "c4", "c5", "t1", "t2", "t3", "t4", "t5"}
	counts, err := study.FromDense([]string{"Akkermansia", "Bacteroides", "Blautia", "Dorea", "Prevotella", "Roseburia"}, samples, [][]float64{
		{12, 20, 9, 15, 11, 240, 310, 180, 275, 205},
		{510, 620, 450, 700, 480, 560, 590, 430, 680, 520},
		{88, 120, 70, 105, 96, 92, 131, 75, 99, 84},
		{41, 38, 29, 55, 47, 35, 52, 44, 40, 33},
		{300, 410, 260, 350, 390, 370, 330, 290, 420, 280},
		{150, 140, 110, 190, 125, 135, 175, 120, 160, 145},
	}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	meta := &study.Metadata{Samples: samples, Columns: []study.Column{
		{Name: "diet", Values: []string{"chow", "chow", "chow", "chow", "chow", "fibre", "fibre", "fibre", "fibre", "fibre"}},
	}}
	s, err := study.Join(counts, meta)
	if err != nil {
		log.Fatal(err)
	}
	_, q, err := design.Apply(s, design.Spec{Formula: "~ diet"}, design.Query{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := diff.Run(context.Background(), s, q, diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	comparison := result.Comparisons[0]
	for _, i := range comparison.Hits(0.05) {
		fmt.Printf("%s, %s: log2 fold change %.0f\n", result.Study.Counts().Features()[i], comparison.Label, comparison.Estimates[i].Log2FoldChange)
	}
	// Output: Akkermansia, fibre vs chow: log2 fold change 4
}
