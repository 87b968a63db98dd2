package screen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

// cohort simulates people who each give a sample at two visits. The sizes of the effects are standard deviations on the log scale.
func cohort(seed uint64, people int, ofVisit, ofPerson float64) *study.Study {
	rng := rand.New(rand.NewPCG(seed, 1))
	sheet := &study.Metadata{Columns: []study.Column{{Name: "arm"}, {Name: "person"}}}
	for j := range 2 * people {
		sheet.Samples = append(sheet.Samples, fmt.Sprintf("s%03d", j))
		sheet.Columns[0].Values = append(sheet.Columns[0].Values, []string{"before", "after"}[j%2])
		sheet.Columns[1].Values = append(sheet.Columns[1].Values, fmt.Sprint("p", j/2))
	}
	var features []string
	var rows [][]float64
	for i := range 150 {
		level, visit, person := 4+rng.NormFloat64(), ofVisit*rng.NormFloat64(), 0.0
		var row []float64
		for j := range 2 * people {
			if j%2 == 0 {
				person = ofPerson * rng.NormFloat64()
			}
			row = append(row, poisson(rng, math.Exp(level+visit*float64(j%2)+person+0.5*rng.NormFloat64())))
		}
		features, rows = append(features, fmt.Sprint("f", i)), append(rows, row)
	}
	return studytest.Join(studytest.Reads(features, sheet.Samples, rows), sheet)
}

func question(s *study.Study) *design.Question {
	return studytest.Must(design.Build(s.Metadata(), design.Spec{Formula: "arm", Subject: "person"}, design.Query{}))
}

func swapped(s *study.Study, column, a, b int) *study.Study {
	return rebuilt(s, study.Reads, func(_ []string, _ [][]float64, sheet *study.Metadata) {
		values := sheet.Columns[column].Values
		values[a], values[b] = values[b], values[a]
	})
}

func TestSwappedGroupsAreFound(t *testing.T) {
	for _, people := range []int{4, 10, 100} {
		for seed := range uint64(5) {
			s := swapped(cohort(seed, people, 0.9, 0.3), 0, 2, 3)
			want := []screen.Suspect{
				{Sample: "s002", Kind: screen.Mislabelled, Like: "before", Column: "arm", Label: "after"},
				{Sample: "s003", Kind: screen.Mislabelled, Like: "after", Column: "arm", Label: "before"},
			}
			for _, q := range []*design.Question{question(s), nil} {
				if got := screen.Suspects(s, q); !slices.Equal(got, want) {
					t.Errorf("%d people, seed %d, with a design %t: %v", people, seed, q != nil, got)
				}
			}
		}
	}
}

func TestSwappedSubjectsAreFound(t *testing.T) {
	for _, people := range []int{8, 150} {
		s := swapped(cohort(1, people, 0.1, 1), 1, 0, 4)
		got := screen.Suspects(s, question(s))
		// Of two samples that disagree, nothing shows which has the wrong label.
		if len(got) != 4 || got[0] != (screen.Suspect{Sample: "s000", Kind: screen.Mislabelled, Like: "p0", Column: "person", Label: "p2"}) {
			t.Errorf("%d people: %v", people, got)
		}
	}
}

func TestCopiesAndStrangersAreFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s := rebuilt(cohort(1, 15, 0.2, 0.3), study.Reads, func(_ []string, rows [][]float64, _ *study.Metadata) {
		for _, row := range rows {
			row[7] = 3 * row[0]
			row[10], row[21] = poisson(rng, row[10]), poisson(rng, row[10])
			row[12], row[13] = poisson(rng, row[12]), poisson(rng, row[12]) // one person's, which may be two runs
			row[25] = poisson(rng, math.Exp(4+rng.NormFloat64()))
		}
	})
	got := screen.Suspects(s, question(s))
	if len(got) != 3 || got[0].String() != "s007 is a copy of s000." || got[1] != (screen.Suspect{Sample: "s021", Kind: screen.Repeat, Like: "s010"}) ||
		got[2].Sample != "s025" || got[2].Kind != screen.Alone {
		t.Errorf("got %v", got)
	}
	if findings := screen.Findings(s, question(s)); len(findings) != 1 || !strings.Contains(findings[0].Message, "sample!=s007,s021,s025") {
		t.Errorf("got %v", findings)
	}
}

func TestSoundStudiesSeldomHaveSuspects(t *testing.T) {
	var studies, warned int
	for _, people := range []int{3, 5, 20} {
		for _, ofVisit := range []float64{0, 0.15, 0.3, 1} {
			for seed := range uint64(10) {
				s := cohort(seed, people, ofVisit, 0.1*float64(seed))
				if studies++; screen.Suspects(s, question(s)) != nil {
					warned++
				}
			}
		}
	}
	if 20*warned > studies {
		t.Errorf("%d of %d", warned, studies)
	}
}

func BenchmarkSuspects(b *testing.B) {
	s := cohort(1, 1000, 0.3, 0.5)
	q := question(s)
	for b.Loop() {
		screen.Suspects(s, q)
	}
}
