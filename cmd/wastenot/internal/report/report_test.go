package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

func TestNamesAreEscapedAndTheLicenceTravels(t *testing.T) {
	html := render(t, reportOf(t, exampleStudy(), bySite, analysis.Options{}))
	for _, name := range []string{hostileFeature, hostileGroup} {
		if strings.Contains(html, name) {
			t.Errorf("%s stands in the page as markup", name)
		}
	}
	contains(t, html, "&lt;img src=x", "The Apache Software Foundation", "END OF TERMS AND CONDITIONS")
}

// withResult gives the last comparison one hit, which is 8 times as high across the comparison's whole span.
func withResult(r *Report, sign float64) string {
	c := r.Diff.Comparisons[len(r.Diff.Comparisons)-1]
	for i := range c.Estimates {
		c.Estimates[i].Q = 1
	}
	unit := sign / r.wordingOf(c).Span
	c.Estimates[1] = diff.Estimate{Log2FoldChange: 3 * unit, CILow: min(2*unit, 4*unit), CIHigh: max(2*unit, 4*unit), P: 1e-9, Q: 3e-8}
	r.Diff.Comparisons = []diff.Comparison{c}
	return strings.Join(r.Finding(), " ")
}

func TestAHitIsPutInWords(t *testing.T) {
	for formula, want := range map[string][2]string{
		"visit":               {"8.0 times as high in later (95% interval 4.0 to 16; q = 3.0 × 10⁻⁸)", "8.0 times as high in before (95% interval 4.0 to 16;"},
		"numeric(day)":        {"rises 8.0-fold from day 0 to 1350", "falls 8.0-fold from day 0 to 1350"},
		"cage * numeric(day)": {"the ratio of y to x grows 8.0-fold from day 0 to 1230", "the ratio of x to y grows 8.0-fold from day 0 to 1230"},
		"ordered(site)":       {"rises 8.0-fold from site b to a", "falls 8.0-fold"},
		"cage * visit":        {"the ratio of y to x grows 8.0-fold from visit before to later", "the ratio of x to y grows"},
	} {
		spec := design.Spec{Formula: formula}
		if formula == "ordered(site)" {
			spec.Levels = []design.LevelOrder{{Column: "site", Levels: []string{"b", hostileGroup, "a"}}}
		}
		r := reportOf(t, exampleStudy(), spec, analysis.Options{})
		contains(t, withResult(r, 1), "one differs", "It is Fusobacterium_nucleatum (f1): "+want[0])
		contains(t, withResult(r, -1), want[1])
		if formula == "visit" {
			r.Diff.Comparisons[0].Estimates[1].Status = diff.StatusAbsentInGroup
			contains(t, r.Finding()[1], "at least 4.0 times as high in before (q = 3.0 × 10⁻⁸; absent from one group)")
		}
	}
}

func TestFindingOnCommunities(t *testing.T) {
	r := reportOf(t, exampleStudy(), bySite, analysis.Options{})
	test := &r.Communities[0].Result.Permanova.Tested
	test.R2, test.P, test.SmallestP = 0.12, 0.001, 0.001
	contains(t, r.communityFinding(), "site accounts for 12% of their variation")
	test.P = 0.31
	contains(t, r.communityFinding(), "no clear difference (PERMANOVA, p = 0.31)")
	test.SmallestP = 0.1
	contains(t, r.communityFinding(), "could give no less than 0.10")
	test.P = math.NaN()
	if html := render(t, r); strings.Contains(html, "Pseudo-F") {
		t.Error("the page shows a test that was not made")
	}
}

func TestTheRecordTellsAllThatWasDone(t *testing.T) {
	s := exampleStudy()
	failed := s.Counts().Map(func(_, j int, x float64) float64 {
		if j == 4 {
			return 1
		}
		return x
	})
	s = studytest.Must(studytest.Join(failed, s.Metadata()).Annotated(s.Lineages(), nil))
	var where study.Condition
	if err := where.UnmarshalText([]byte("site!=b")); err != nil {
		t.Fatal(err)
	}
	s = studytest.Must(s.Prepare(study.Selection{Where: []study.Condition{where}, Rank: "genus"}))
	r := reportOf(t, s, design.Spec{Formula: "cage + visit"}, analysis.Options{FDR: 0.1, Compare: []string{"deseq2"}})
	var text strings.Builder
	if err := r.WriteMethods(&text); err != nil {
		t.Fatal(err)
	}
	html := render(t, r)
	summary := html[strings.Index(html, `<dl id="summary">`):strings.Index(html, "<noscript>")]
	for _, told := range []string{text.String(), summary} {
		contains(t, told, "24 of 36 samples by site!=b", "rank genus", "1 sample out of the comparison of communities only",
			"40 taxa", "the same mouse", "before (8 samples) and later (8 samples), with before as the reference", "0.1 were called significant")
	}
	contains(t, text.String(), "DESeq2’s Wald test (Love et al. 2014)", "Love MI, Huber W")
	contains(t, html, "visit (tested)", "<option selected>genus</option>")
	contains(t, html, ">s35</td>", ">s04</td>")
	if strings.Contains(text.String(), "s04") || strings.Contains(html, "No sample was left out") || strings.Contains(text.String(), "Gerard") || strings.Contains(text.String(), "%!") {
		t.Errorf("it tells what was not done: %s", &text)
	}
}

func TestSamplesThatOnlyTheTestLeavesOutAreTold(t *testing.T) {
	r := reportOf(t, exampleStudy(), design.Spec{Formula: "visit"}, analysis.Options{})
	contains(t, r.Record().String(), "No sample was left out.")
	r.Diff.Notes = append(r.Diff.Notes, note.Caveatf("Sample s03 is left out: it failed.").LeavingOut("s03"))
	if text := r.Record().String(); strings.Contains(text, "No sample") || r.Losses()[0].Sample != "s03" {
		t.Error(text)
	}
}

func TestFiguresFollowTheTestedTerm(t *testing.T) {
	for formula, want := range map[string]string{
		"visit":               "visit by visit",
		"numeric(day)":        "day by ",
		"cage * ns(day, 2)":   "day by cage",
		"visit * cage":        "visit by cage",
		"numeric(day) + cage": "cage by cage",
	} {
		_, q, err := design.Apply(exampleStudy(), design.Spec{Formula: formula, Subject: "mouse"}, design.Query{})
		if err != nil {
			t.Fatal(err)
		}
		if l := layoutOf(q); l.X.Name+" by "+l.Colour.Name != want {
			t.Errorf("%s is drawn as %s by %s", formula, l.X.Name, l.Colour.Name)
		}
	}
}

func TestEveryHitHasItsValues(t *testing.T) {
	ids := make([]string, 20_000)
	for k := range ids {
		ids[k] = fmt.Sprint(k)
	}
	counts := studytest.Must((&study.Values{Features: ids, Samples: ids[:1000], Rows: make([]study.Row, len(ids))}).As(study.Reads))
	row := table.Of(counts.Rows())
	if v := valuesOf(counts, len(ids), 700, row); v.Features != roomyCells/1000 || v.Step != 0 {
		t.Errorf("few hits: %d features, step %v", v.Features, v.Step)
	}
	if v := valuesOf(counts, len(ids), 20_000, row); v.Features != 20_000 || v.Step != coarseStep {
		t.Errorf("many hits: %d features, step %v", v.Features, v.Step)
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{whole(1234567), "1,234,567"}, {times(1.034), "1.034"}, {times(2.46), "2.5"},
		{decimal(0.0996), "0.10"}, {decimal(9.96), "10"}, {decimal(-0.5), "−0.50"}, {decimal(math.NaN()), "–"},
		{percent(0.05), "5%"}, {percent(0.9996), "99.9%"}, {percent(1.0), "100%"}, {percent(0.0), "0%"}, {percent(0.0034), "0.34%"},
		{probability(0.001), "0.0010"}, {probability(4.14e-7), "4.1 × 10⁻⁷"}, {probability(1e-100), "1.0 × 10⁻¹⁰⁰"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestEachQuestionHasOneVerdict(t *testing.T) {
	const trust, power = "Can I trust", "Were there enough samples?"
	html := render(t, reportOf(t, exampleStudy(), bySite, analysis.Options{CheckRuns: 2}))
	if strings.Count(html, trust) != 1 || strings.Count(html, power) != 1 {
		t.Error("a page with hits does not answer each question once")
	}
	r := reportOf(t, exampleStudy(), design.Spec{Formula: "numeric(day)"}, analysis.Options{CheckRuns: 2})
	for i := range r.Diff.Comparisons[0].Estimates {
		r.Diff.Comparisons[0].Estimates[i].Q = 1
	}
	html = render(t, r)
	if contains(t, html, power, "No feature is shown to differ with day."); strings.Contains(html, trust) {
		t.Error("a page without hits says whether to trust them")
	}
	if planted := newPage(r).Comparisons[0].Planted; planted != "from day 0 to 1350" {
		t.Errorf("changes were planted %s", planted)
	}
}

func TestTheClearestHitIsTheTablesFirst(t *testing.T) {
	r := reportOf(t, exampleStudy(), bySite, analysis.Options{})
	for k := range r.Diff.Comparisons[1:] {
		e := &r.Diff.Comparisons[k+1].Estimates[k%2]
		e.Q, e.P = math.Pow(10, -100-float64(k)), 0
		p := newPage(r)
		shown := p.Comparisons[p.Opening]
		if contains(t, r.Finding()[1], r.Study.Labels()[shown.Rows.order[0]]+", in "+shown.Label); p.Opening != k+1 {
			t.Errorf("the page opens on comparison %d, not %d", p.Opening, k+1)
		}
	}
}

func TestAGroupKeepsItsHueOverTime(t *testing.T) {
	groups := newPage(reportOf(t, exampleStudy(), design.Spec{Formula: "cage * visit"}, analysis.Options{})).Layout.Groups
	if got := fmt.Sprint(groups.Levels, groups.Hues, groups.Shades); got != "[x, before x, later y, before y, later] [0 0 1 1] [0 1 0 1]" {
		t.Error(got)
	}
}
