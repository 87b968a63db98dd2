package design

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/study"
)

func studyOf(meta *study.Metadata, depths ...float64) *study.Study {
	if depths == nil {
		depths = slices.Repeat([]float64{100}, len(meta.Samples))
	}
	return &study.Study{Metadata: meta, Counts: study.FromDense([]string{"f"}, meta.Samples, [][]float64{depths})}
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
		_, d, err := Apply(studyOf(sheet("g: a a a b b b"), depths...), Spec{Formula: "g"})
		if err != nil || summarise(d.Findings) != want {
			t.Errorf("%v: %+v, %v", depths, d, err)
		}
	}
}

func TestProportionsAreNoSingleReads(t *testing.T) {
	s := studyOf(sheet("g: a a a b b b"), 1, 1, 0, 1, 1, 1)
	s.Counts.Kind = study.Proportions
	if used, _, err := Apply(s, Spec{Formula: "g"}); err != nil || fmt.Sprint(used.LeftOut) != "[{s3 only zeros }]" {
		t.Errorf("%+v, %v", used, err)
	}
}

func TestApplyLeavesOutByName(t *testing.T) {
	s := studyOf(sheet("g: a a a _ b b b", "unused: _ _ _ _ _ _ _"), 9, 0, 8, 7, 1, 6, 2)
	used, d, err := Apply(s, Spec{Formula: "g"})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(used.LeftOut); got != "[{s2 no reads } {s4 no value for g } {s5 a single read }]" {
		t.Errorf("left out %s", got)
	}
	if got := fmt.Sprint(d.Samples, used.Counts.Depths()); got != "[s1 s3 s6 s7] [9 8 6 2]" {
		t.Errorf("kept %s", got)
	}
	if len(s.Counts.Samples) != 7 || s.LeftOut != nil {
		t.Error("Apply changed its argument")
	}
}

func TestMalformedArgumentsGiveNothing(t *testing.T) {
	ragged := sheet("g: a a b b", "h: x y")
	for _, s := range []*study.Study{nil, {}, studyOf(ragged)} {
		if _, _, err := Apply(s, Spec{Formula: "g"}); err == nil || Survey(s) != nil {
			t.Errorf("%+v is accepted", s)
		}
	}
	for _, meta := range []*study.Metadata{nil, ragged} {
		if _, err := Build(meta, Spec{Formula: "h"}); err == nil || Groupings(meta) != nil || DescribeColumns(meta) != nil {
			t.Errorf("%+v is accepted", meta)
		}
	}
	if d := new(Design); d.AllPairs() != d || d.Repeated() != d || d.Exchange(d.Tested).Arrangements() != 1 {
		t.Error("an empty design has something to compare")
	}
}
