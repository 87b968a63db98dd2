package screen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleClean() {
	samples := []string{"s1", "s2", "s3", "s4", "s5", "s6", "water"}
	counts, err := study.FromDense([]string{"Bacteroides", "Blautia", "Prevotella", "Ralstonia", "Bradyrhizobium"}, samples, [][]float64{
		{5200, 4100, 6100, 3900, 4400, 2900, 31},
		{2100, 3300, 1500, 2800, 1900, 2200, 12},
		{2600, 2300, 2200, 2500, 2400, 2100, 9},
		{12, 160, 41, 420, 830, 1900, 640},
		{5, 71, 26, 230, 390, 870, 350},
	}).Counts()
	if err != nil {
		log.Fatal(err)
	}
	controls := screen.Controls{Blanks: []screen.Blanks{{Column: "sample", Value: "water"}}}
	cleaned, _, err := screen.Clean(context.Background(), study.New(counts), controls, study.Selection{}, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cleaned.Counts().Features(), cleaned.Counts().Samples())
	// Output: [Bacteroides Blautia Prevotella] [s1 s2 s3 s4 s5 s6]
}
