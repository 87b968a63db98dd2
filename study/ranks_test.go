package study_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/study"
)

func TestChoosingRanks(t *testing.T) {
	lineage := func(genus string) study.Lineage {
		return study.Lineage{{Rank: "domain", Name: "D"}, {Rank: "phylum", Name: "P"}, {Rank: "subphylum", Name: "S"}, {Rank: "family", Name: "F"}, {Rank: "genus", Name: genus}}
	}
	bare := study.New(studytest.Reads([]string{"a", "b", "c"}, []string{"x", "y"}, [][]float64{{10, 20}, {30, 40}, {50, 60}}))
	s := studytest.Must(bare.Annotated([]study.Lineage{lineage("G"), lineage("G"), lineage("H")}, nil))
	for ranks, want := range map[string]string{
		"genus":          `[] "genus" 2`,
		"All":            `[phylum family genus] "" 3`,
		"genus, phylum":  `[phylum] "genus" 2`,
		"feature,family": `[family] "" 3`,
		"all,family":     `[phylum] "family" 1`,
		"5,subphylum":    `[subphylum] "5" 2`,
		"all,phylum":     "only one rank",
		"phylum,genius":  `no rank "genius"`,
	} {
		prepared, err := s.Prepare(study.Selection{Rank: ranks})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%v %q %d", prepared.History().HigherRanks, prepared.History().Rank, len(prepared.Lineages()))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", ranks, got, want)
		}
	}
	if _, err := bare.Prepare(study.Selection{Rank: "all"}); err == nil {
		t.Error("a table without a taxonomy has ranks")
	}
}
