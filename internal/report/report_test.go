package report

import (
	"math"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/diff"
)

func render(t *testing.T, page *Page) string {
	t.Helper()
	var html strings.Builder
	if err := Write(&html, page); err != nil {
		t.Fatal(err)
	}
	return html.String()
}

func TestNamesAreEscapedAndTheLicenceTravels(t *testing.T) {
	html := render(t, examplePage(40, 12))
	for _, name := range []string{hostileFeature, hostileGroup} {
		if strings.Contains(html, name) {
			t.Errorf("%s stands in the page as markup", name)
		}
	}
	for _, want := range []string{"&lt;/script&gt;&lt;b&gt;", "The Apache Software Foundation", "END OF TERMS AND CONDITIONS"} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestAMissingPValueIsNoResult(t *testing.T) {
	page := examplePage(40, 12)
	page.Community.Test.P, page.Community.SpreadP = math.NaN(), math.NaN()
	html := render(t, page)
	for _, claim := range []string{"&nbsp;" + noValue, "test of dispersion", "Pseudo-F", "by PERMANOVA"} {
		if strings.Contains(html, claim) {
			t.Errorf("the page says %q of a test that was not made", claim)
		}
	}
}

func TestFinding(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *Page, c *Comparison)
		want   string
	}{
		"counts": {func(*Page, *Comparison) {},
			"Of 40 taxa tested, 5 differ between treated and control at a false discovery rate of 5%: 3 higher in treated and 2 higher in control."},
		"a fall is told as a rise in the other group": {func(_ *Page, c *Comparison) { c.Rows = c.Rows[1:] },
			"The clearest is Fusobacterium, 8.0 times as abundant in control (95% interval 4.0 to 16; q = 3.0 × 10⁻¹⁴)."},
		"no size for an absent feature": {func(_ *Page, c *Comparison) { c.Rows[0].Status = "absent_in_group" },
			"found in treated and in no sample of control"},
		"a number": {func(_ *Page, c *Comparison) { c.High = -1 }, "5 differ with group at a false discovery rate of 5%: 3 rising and 2 falling."},
		"one falling hit": {func(p *Page, c *Comparison) { p.Numeric, c.High, c.Hits, c.Rows = true, -1, 1, c.Rows[1:] },
			"It is Fusobacterium, which falls with group (q"},
		"no hit":             {func(_ *Page, c *Comparison) { c.Hits = 0 }, "found reliably in a trial was 4-fold."},
		"like communities":   {func(p *Page, _ *Comparison) { p.Community.Test.P = 0.31 }, "no clear difference (PERMANOVA, p = 0.31)"},
		"few replicates":     {func(p *Page, _ *Comparison) { p.Community.Test.P, p.Community.SmallestP = 0.1, 0.1 }, "could give no less than 0.10"},
		"unlike communities": {func(*Page, *Comparison) {}, "group accounts for 12% of their variation"},
	} {
		page := examplePage(40, 12)
		page.Groups[1].Name = "treated"
		c.change(page, &page.Hits.Comparisons[0])
		if got := strings.Join(Finding(page), " "); !strings.Contains(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestMethodsCiteOnlyWhatWasDone(t *testing.T) {
	page := examplePage(40, 12)
	page.Run.Method, page.Community, page.Check = "deseq2", nil, nil
	p := methods(page)
	if len(p.References) != 2 || p.References[0] != benjamini1995 || p.References[1] != love2014 {
		t.Errorf("references: %v", p.References)
	}
	if text := strings.Join(p.Sentences, " "); !strings.Contains(text, "DESeq2 (Love et al. 2014)") || strings.Contains(text, "PERMANOVA") {
		t.Error(text)
	}
}

func TestEveryMethodIsDescribed(t *testing.T) {
	page := examplePage(40, 12)
	for _, page.Run.Method = range diff.Methods() {
		if text := strings.Join(methods(page).Sentences, " "); !strings.Contains(text, "Each feature was tested") {
			t.Errorf("the methods paragraph does not describe %s", page.Run.Method)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{whole(1234567), "1,234,567"},
		{decimal(0.0996), "0.10"}, {decimal(9.96), "10"}, {decimal(-0.5), "−0.50"}, {decimal(math.NaN()), "–"},
		{percent(0.05), "5%"}, {percent(0.9996), "99.9%"}, {percent(1.0), "100%"}, {percent(0.0), "0%"}, {percent(0.0034), "0.34%"},
		{probability(0.001), "0.0010"}, {probability(4.14e-7), "4.1 × 10⁻⁷"}, {probability(1e-100), "1.0 × 10⁻¹⁰⁰"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
