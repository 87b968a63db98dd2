package format_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/wastenot-bio/wastenot/format"
	"github.com/wastenot-bio/wastenot/study"
)

func ExampleLoad() {
	ctx := context.Background()
	loaded, err := format.Load(ctx, format.Request{
		Tables:    []string{"testdata/study/table.qza"},
		Taxonomy:  "testdata/taxonomy.qza",
		Selection: study.Selection{Rank: "phylum"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Description.Files[0].Format)
	if err := format.WriteCounts(ctx, os.Stdout, "phyla.csv", loaded.Study.Counts(), nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// BIOM 2.1 (QIIME 2 artifact)
	// feature,001,1E5,100143.518580,S4
	// Firmicutes,1512,2,3000000000,48
	// Cyanobacteria,0,9,100000,1
	// unclassified,3,0,0,250
}
