package study_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func cohortOf(name, features, samples, column string) study.Cohort {
	ids := strings.Fields(samples)
	sheet := &study.Metadata{Samples: ids, Columns: []study.Column{{Name: column, Values: []string{name + "1", name + "2"}}}}
	return study.Cohort{Name: name, Study: studytest.Join(studytest.Reads(strings.Fields(features), ids, [][]float64{{1, 2}, {0, 4}}), sheet)}
}

func TestStackJoinsByIDAndName(t *testing.T) {
	s, _, err := study.Stack("study", []study.Cohort{cohortOf("A", "f g", "x y", "Status"), cohortOf("B", "h f", "y z", "status"), cohortOf("C", "g f", "v w", "age")})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(s.Counts().Samples(), s.Counts().Features(), s.Counts().Rows())
	for _, column := range s.Metadata().Columns {
		got += fmt.Sprintf(" %s=%s", column.Name, strings.Join(column.Values, ","))
	}
	const want = "[A.x A.y B.y B.z C.v C.w] [f g h] [{[0 1 3 5] [1 2 4 4]} {[1 4 5] [4 1 2]} {[2 3] [1 2]}] study=A,A,B,B,C,C Status=A1,A2,B1,B2,, age=,,,,C1,C2"
	if got != want {
		t.Error(got)
	}
}

func TestStackRefusesWhatCannotBeJoined(t *testing.T) {
	for want, second := range map[string]study.Cohort{
		"no feature is in two studies": cohortOf("B", "h i", "v w", "status"),
		"a name of its own":            cohortOf("a", "f g", "v w", "status"),
		"already has a column":         cohortOf("B", "f g", "v w", "Study"),
		"has no sample sheet":          {Name: "B", Study: study.New(studytest.Reads([]string{"f"}, []string{"v"}, [][]float64{{1}}))},
	} {
		if _, _, err := study.Stack("study", []study.Cohort{cohortOf("A", "f g", "x y", "status"), second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
