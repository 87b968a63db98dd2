package design

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func studyOf(meta *study.Metadata, depths ...float64) *study.Study {
	if depths == nil {
		depths = slices.Repeat([]float64{100}, len(meta.Samples))
	}
	return studytest.Join(studytest.Reads([]string{"f"}, meta.Samples, [][]float64{depths}), meta)
}

func summarise(findings []Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprint(f.Kind, f.Columns))
	}
	return strings.Join(parts, " ")
}

func TestDepthThatFollowsTheGroups(t *testing.T) {
	for want, depths := range map[string][]float64{
		"":         {100, 110, 130, 120, 140, 150},
		"depth[g]": {100, 110, 115, 120, 125, 130},
	} {
		_, q, err := apply(studyOf(sheet("g: a a a b b b"), depths...), request{Formula: "g"})
		if err != nil || summarise(q.Findings) != want {
			t.Errorf("%v: %+v, %v", depths, q, err)
		}
	}
}

func TestProportionsAreNoSingleReads(t *testing.T) {
	meta := sheet("g: a a a b b b")
	s := studytest.Join(studytest.Proportions([]string{"f"}, meta.Samples, [][]float64{{1, 1, 0, 1, 1, 1}}), meta)
	if used, _, err := apply(s, request{Formula: "g"}); err != nil || fmt.Sprint(used.LeftOut()) != "[{s3 only zeros }]" {
		t.Errorf("%+v, %v", used, err)
	}
}

func TestApplyLeavesOutByName(t *testing.T) {
	s := studyOf(sheet("g: a a a _ b b b", "unused: _ _ _ _ _ _ _"), 9, 0, 8, 7, 1, 6, 2)
	used, q, err := apply(s, request{Formula: "g"})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(used.LeftOut()); got != "[{s2 no reads } {s4 no value for g } {s5 a single read }]" {
		t.Errorf("left out %s", got)
	}
	if got := fmt.Sprint(q.Samples, used.Counts().Depths()); got != "[s1 s3 s6 s7] [9 8 6 2]" {
		t.Errorf("kept %s", got)
	}
	if len(s.Counts().Samples()) != 7 || s.LeftOut() != nil {
		t.Error("Apply changed its argument")
	}
	if again, err := q.Select(s); err != nil || fmt.Sprint(again.Counts().Samples(), again.LeftOut()) != fmt.Sprint(q.Samples, used.LeftOut()) {
		t.Errorf("Select gives other samples, or %v", err)
	}
	if _, err := q.Select(s.KeepSamples(func(j int) bool { return j != 2 })); err == nil || !strings.Contains(err.Error(), "s3") {
		t.Errorf("without s3: %v", err)
	}
}

func TestMalformedArgumentsGiveNothing(t *testing.T) {
	ragged := sheet("g: a a b b", "h: x y")
	for _, meta := range []*study.Metadata{nil, ragged} {
		if _, err := build(meta, request{Formula: "h"}); err == nil || Groupings(meta) != nil || DescribeColumns(meta) != nil {
			t.Errorf("%+v is accepted", meta)
		}
	}
	if q := new(Question); q.Repeated() != q || q.Exchange().Arrangements() != 1 {
		t.Error("an empty question has something to compare")
	}
}
