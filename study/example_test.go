package study_test

import (
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/study"
)

func ExampleJoin() {
	counts, err := study.FromDense([]string{"OTU1", "OTU2"}, []string{"s1", "s2", "s3"}, [][]float64{{10, 0, 4}, {1, 5, 0}}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	sheet := &study.Metadata{
		Samples: []string{"s2", "s1", "S03"},
		Columns: []study.Column{{Name: "group", Values: []string{"case", "control", "case"}}},
	}
	s, err := study.Join(counts, sheet)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Counts().Samples(), s.Metadata().Columns[0].Values, s.Counts().Depths())
	for _, e := range s.LeftOut() {
		fmt.Printf("%s is %s; near miss: %s\n", e.Sample, e.Reason, e.NearMiss)
	}
	// Output:
	// [s1 s2] [control case] [11 5]
	// s3 is not in the metadata; near miss: S03
	// S03 is not in the count table; near miss: s3
}
