package design

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/internal/random"
	"github.com/wastenot-bio/wastenot/study"
)

func TestExchange(t *testing.T) {
	trial := sheet("id: p p q q r r s s", "arm: a a a a b b b b", "time: x y x y x y x y")
	for name, c := range map[string]struct {
		meta         *study.Metadata
		spec         request
		kind         Kind
		moved        string
		arrangements int
	}{
		"two groups":       {sheet("g: a a a b b b"), request{Formula: "g"}, Independent, "g", 20},
		"three groups":     {sheet("g: a a b b c c"), request{Formula: "g"}, Independent, "g", 90},
		"a number":         {sheet("x: 1.5 2 3 4"), request{Formula: "x"}, Independent, "x", 24},
		"batches":          {sheet("g: a a b a b b", "run: x x x y y y"), request{Formula: "run + g"}, Independent, "g", 9},
		"pairs":            {trial, request{Formula: "time", Subject: "id"}, WithinSubjects, "time", 16},
		"pairs as a term":  {trial, request{Formula: "id + time"}, Independent, "time", 16},
		"arms":             {trial, request{Formula: "time + arm", Subject: "id"}, BetweenSubjects, "arm", 6},
		"arm by time":      {trial, request{Formula: "time*arm", Subject: "id"}, BetweenSubjects, "arm", 6},
		"and a subject":    {trial, request{Formula: "id + time*arm", Subject: "id"}, BetweenSubjects, "arm", 6},
		"only as a term":   {trial, request{Formula: "id + arm*time"}, Independent, "time", 16},
		"unequal subjects": {sheet("g: a a a a b b b", "id: p p p q r r s"), request{Formula: "g", Subject: "id"}, BetweenSubjects, "g", 6},
		"incomplete pairs": {sheet("g: a b a b a a b", "id: p p q q r s t"), request{Formula: "g", Subject: "id"}, Mixed, "g", 12},
		"repeated runs":    {sheet("g: a a b b a b b", "id: p p p p q q q"), request{Formula: "g", Subject: "id"}, WithinSubjects, "g", 4},
		"crossover": {
			sheet("g: a b b a a b b a a b", "id: p p q q r r s s t t", "period: x y x y x y x y x y"),
			request{Formula: "period + g", Subject: "id"}, WithinSubjects, "g", 32,
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := mustBuild(t, c.meta, c.spec)
			e := q.Exchange()
			if e.Kind != c.kind || e.Moved.Name != c.moved || e.Arrangements() != float64(c.arrangements) {
				t.Fatalf("%s moves %s in %g ways", e.Moved.Name, e.Kind, e.Arrangements())
			}
			checkDrawsAreUniform(t, e, c.arrangements)
		})
	}
}

// checkDrawsAreUniform wants Draw to give what All lists, each equally often.
func checkDrawsAreUniform(t *testing.T, e *Exchange, arrangements int) {
	t.Helper()
	key := func(source []int) string {
		values := make([]float64, len(source))
		for j, from := range source {
			values[j] = e.Moved.at(from)
		}
		return fmt.Sprint(values)
	}
	seen, listed := map[string]float64{}, 0
	for source := range e.All() {
		seen[key(source)] = 0
		listed++
	}
	source := index.All(len(e.Strata))
	if _, observed := seen[key(source)]; !observed || listed != arrangements || len(seen) != arrangements {
		t.Fatalf("All lists %d arrangements, %d distinct; the observed among them: %t", listed, len(seen), observed)
	}
	const each = 200
	rng := random.Stream(1, 0)
	for range each * arrangements {
		e.Draw(rng, source)
		seen[key(source)]++
	}
	for arrangement, count := range seen {
		if math.Abs(count-each) > 5*math.Sqrt(each) {
			t.Errorf("%s drawn %g times, want about %d", arrangement, count, each)
		}
	}
}

func TestRearrangedDesign(t *testing.T) {
	q := mustBuild(t, factorial(t), request{Formula: "x + a*b"})
	original := mat.DenseCopyOf(q.Matrix)
	e := q.Exchange()
	source := make([]int, len(q.Samples))
	e.Draw(random.Stream(1, 0), source)
	got, err := e.Question(source)
	if err != nil {
		t.Fatal(err)
	}
	meta := factorial(t)
	meta.Columns[0].Values = index.Pick(meta.Columns[0].Values, source)
	want := mustBuild(t, meta, request{Formula: q.Formula()})
	quick := mat.DenseCopyOf(q.Matrix)
	e.Matrix(source, quick)
	if !mat.Equal(got.Matrix, want.Matrix) || !mat.Equal(quick, want.Matrix) || fmt.Sprint(got.Groups) != fmt.Sprint(want.Groups) {
		t.Error("the rearranged design is not that of the rearranged sheet")
	}
	if mat.Equal(got.Matrix, original) || !mat.Equal(q.Matrix, original) {
		t.Error("the copy, and only the copy, should change")
	}
}
