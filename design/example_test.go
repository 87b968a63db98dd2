package design_test

import (
	"fmt"
	"log"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/study"
)

func Example() {
	meta := &study.Metadata{
		Samples: []string{"s1", "s2", "s3", "s4", "s5", "s6"},
		Columns: []study.Column{
			{Name: "patient", Values: []string{"1", "1", "2", "2", "3", "3"}},
			{Name: "tissue", Values: []string{"tumour", "healthy", "tumour", "healthy", "tumour", "healthy"}},
		},
	}
	q, err := design.Build(meta, design.Spec{Formula: "~ tissue", Subject: "patient"}, design.Query{})
	if err != nil {
		log.Fatal(err)
	}
	exchange := q.Exchange()
	fmt.Printf("%s, %s, in %g arrangements\n", q.Contrasts[0].Label, exchange.Kind, exchange.Arrangements())
	// Output: tumour vs healthy, within subjects, in 8 arrangements
}
