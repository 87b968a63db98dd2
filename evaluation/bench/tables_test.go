package main

import (
	"math"
	"testing"

	"github.com/wastenot-bio/wastenot/format"
)

func TestSimulatedTablesHaveTheStatedShape(t *testing.T) {
	for _, want := range []table{{"dense", 300, 12, 0, ""}, {"sparse", 1000, 100, 0.9, ""}} {
		counts, samples, err := want.files(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := format.Load(t.Context(), format.Request{Tables: []string{counts}, Metadata: samples})
		if err != nil {
			t.Fatal(err)
		}
		got, zeros := loaded.Study.Counts(), 1.0
		for _, row := range got.Rows() {
			zeros -= float64(len(row.Values)) / float64(want.features*want.samples)
		}
		tolerance := map[string]float64{"dense": 0.1, "sparse": 0.01}[want.name]
		if len(got.Rows()) != want.features || len(got.Samples()) != want.samples || math.Abs(zeros-want.zeros) > tolerance {
			t.Errorf("%v: got %d by %d with %.3f zeros", want, len(got.Rows()), len(got.Samples()), zeros)
		}
	}
}
