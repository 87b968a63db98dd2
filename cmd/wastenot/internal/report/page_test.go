package report

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"image/png"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

func TestInChromium(t *testing.T) {
	browser := startBrowser(t)
	t.Run("three groups", func(t *testing.T) {
		r := reportOf(t, exampleStudy(), bySite, analysis.Options{CheckRuns: 2, Compare: []string{"loglinear"}})
		b := open(browser, t, r)
		for _, step := range []func(tab){testSaving, testMarkup, testResults, testShared, testSamples, testPaper} {
			step(b)
		}
	})
	t.Run("every term", func(t *testing.T) { testEveryTerm(browser, t) })
	t.Run("going back", func(t *testing.T) { testGoingBack(browser, t) })
	t.Run("groups over time, on a phone", func(t *testing.T) { testPhone(browser, t) })
	t.Run("long names", func(t *testing.T) { testLongNames(browser, t) })
	t.Run("a trend in proportions", func(t *testing.T) { testTrend(browser, t) })
}

func testSaving(b tab) {
	checkSVGs(b.T, b.saved(".saving button:first-child"), evaluate[int](b, `document.querySelectorAll("figure").length`))
	checkPNG(b.T, b.saved("#depth .saving button:last-child"), evaluate[float64](b, `document.querySelector("#depth .chart").clientWidth`))
}

func checkSVGs(t *testing.T, files map[string][]byte, figures int) {
	for name, svg := range files {
		var parsed struct {
			XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		}
		if err := xml.Unmarshal(svg, &parsed); err != nil || bytes.Contains(svg, []byte("NaN")) {
			t.Errorf("%s is not a sound SVG file: %v", name, err)
		}
	}
	if len(files) != figures || figures < 15 {
		t.Errorf("%d figures gave the files %q", figures, slices.Sorted(maps.Keys(files)))
	}
	contains(t, strings.Join(slices.Collect(maps.Keys(files)), " "), "volcano_", "-vs-a.svg", "Richness_by-site.svg", "composition_phylum_by-group.svg")
}

// checkPNG takes the figure of depths, and its width on screen.
func checkPNG(t *testing.T, files map[string][]byte, width float64) {
	file := files["sequencing-depth_by-site.png"]
	image, err := png.Decode(bytes.NewReader(file)) // which checks each chunk's sum
	if err != nil {
		t.Fatal(err)
	}
	// 300 dots to the inch are 11,811, or 0x2e23, to the metre.
	if image.Bounds().Dx() != int(math.Round(width*300/96)) || !bytes.Contains(file, []byte("pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01")) {
		t.Errorf("a figure of %v px gave a PNG of %v, or one without its resolution", width, image.Bounds())
	}
}

func testMarkup(b tab) {
	b.pick("select.comparison", hostileGroup+" vs a")
	for _, selector := range []string{"#results tbody", "#forest svg", "#heatmap svg"} {
		b.shows(selector, hostileFeature)
	}
	b.shows("#ordination svg", hostileGroup)
	points := b.series("volcano", "scatter")
	left, top := b.pointOf("volcano", points[1][0])
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, left, top))
	b.shows("#volcano .tip", hostileFeature)
	if n := evaluate[int](b, `document.querySelectorAll("img, .chart b, td.text b, .finding b, dd b").length`); n > 0 {
		b.Errorf("names became %d elements", n)
	}
}

func testResults(b tab) {
	const firstRow = "#results tbody tr"
	b.click("#results .paging button:nth-child(2)")
	b.shows("#results [role=status]", "11 to 20 of 40")
	b.pick("select.comparison", "b vs a")
	b.shows("#power svg", "b vs a")
	b.shows("#results [role=status]", "1 to 10 of 40")
	b.pick("#direction", "Higher in b")
	b.shows(firstRow, "times as high in b")
	for name, file := range b.saved("#results .paging button:last-child") {
		if rows := strings.Split(string(file), "\n"); name != "results_b-vs-a_Higher-in-b.tsv" || !strings.HasPrefix(rows[1], "f0\t'"+hostileFeature+"\tb vs a\t") || bytes.Contains(file, []byte("\nf1\t")) {
			b.Errorf("%s:\n%s", name, file)
		}
	}
	b.pick("#direction", "All")

	// By keyboard alone; the choice, the search and the place on the page then outlast a change of comparison.
	b.do(chromedp.SendKeys(chromedp.CSS("#results input"), "g__FUSOBACTERIUM nucleatum"))
	b.shows("#results [role=status]", "1 to 1 of 1")
	b.do(chromedp.SendKeys(chromedp.CSS(firstRow+" button"), "\r"))
	b.shows("#feature svg", "Fusobacterium_nucleatum")
	b.shows("#facts", "times as high in a")
	place := evaluate[float64](b, "scrollY")
	b.pick("select.comparison", "b vs "+hostileGroup) // a pair that the design did not ask for
	b.shows("#facts", "times as high in "+hostileGroup)
	b.shows(firstRow+"[aria-current]", "Fusobacterium")
	b.shows("#shared tbody", "Fusobacterium")
	if now := evaluate[float64](b, "scrollY"); math.Abs(now-place) > 60 {
		b.Errorf("the page moved from %v to %v", place, now)
	}

	b.do(chromedp.MouseClickXY(b.pointOf("volcano", b.series("volcano", "scatter")[0][0])))
	b.shows("#facts", "no clear difference")
	b.pick("select.comparison", "") // the first is the overall test
	b.shows("#volcano svg", "Mean count")
	b.shows("#forest", "(hidden)")
	if evaluate[bool](b, `document.querySelector("#results thead").textContent.includes("log₂")`) {
		b.Error("an overall test has a column of fold changes")
	}
}

func testShared(b tab) {
	b.pick("select.comparison", "b vs a")
	for row, method := range []string{"default", "loglinear"} {
		for column, option := range []string{"of " + method, "of " + method + " alone"} {
			b.pick("#found-by", option)
			want := " of " + evaluate[string](b, fmt.Sprintf(`[...document.querySelectorAll(".agreement")].find(t => t.checkVisibility()).tBodies[0].rows[%d].cells[%d].textContent`, row, column+1))
			if want == " of 0" {
				want = "Nothing matches"
			}
			b.shows("#shared [role=status]", want)
		}
	}
}

// testPaper lays the page out for A4, with a table that is too wide for it.
func testPaper(b tab) {
	evaluate[bool](b, `document.querySelector("#counted tbody tr").lastChild.append("0".repeat(150)), dispatchEvent(new Event("beforeprint"))`)
	b.emulate(emulation.SetDeviceMetricsOverrideParams{Width: 680, Height: 1000, DeviceScaleFactor: 1}, "print")
	if cut := evaluate[[]string](b, `[...document.querySelectorAll("td, th")].filter(c => c.getBoundingClientRect().right > 681).map(c => c.textContent)`); len(cut) > 0 {
		b.Errorf("the paper cuts %q", cut)
	}
}

func testGoingBack(browser context.Context, t *testing.T) {
	b := open(browser, t, reportOf(t, exampleStudy(), bySite, analysis.Options{Distances: []community.Distance{community.ExpectedVST, community.Aitchison}}))
	b.pick("#distance", "Aitchison")
	b.shows("#ordination svg", "Aitchison distance")
	// A listener for unload keeps the browser from holding the whole page in memory.
	evaluate[bool](b, `addEventListener("unload", () => {}), true`)
	b.do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
	if !b.until("document.body.dataset.ready === 'true'") {
		t.Fatal("the page did not come back")
	}
	chosen := evaluate[string](b, `document.querySelector("#distance").value`)
	b.shows("#ordination svg", chosen)
	b.shows(".permanova caption", chosen)
}

func testPhone(browser context.Context, t *testing.T) {
	b := open(browser, t, reportOf(t, exampleStudy(), design.Spec{Formula: "cage * numeric(day)"}, analysis.Options{}))
	b.resize(390)
	b.legible()
	point := b.series("ordination", "scatter")[0][0]
	left, top := b.pointOf("ordination", point)
	b.do(chromedp.MouseClickXY(left+1, top))
	b.shows("#ordination .tapped", "s00 · x, day")

	evaluate[bool](b, `document.querySelector("#results").scrollIntoView({block: "end"}), true`)
	b.click("#results tbody tr")
	if !b.until(`(box => box.top >= 0 && box.bottom <= innerHeight + 1)(document.querySelector("#feature").getBoundingClientRect())`) {
		t.Error("the figure of a tapped row is off screen")
	}

	// The first of the thick lines is that of the first cage, which starts at the median of its first three samples.
	var heights []float64
	for _, p := range b.series("feature", "scatter")[0][:6] {
		if *p[0] < 1000 {
			heights = append(heights, *p[1])
		}
	}
	slices.Sort(heights)
	if lines := b.series("feature", "line"); *lines[len(lines)-6][0][1] != heights[1] || *lines[len(lines)-4][1][0] != 40 {
		t.Errorf("the line starts at %v for the values %v, or no bar spans their days", *lines[len(lines)-6][0][1], heights)
	}
}

func testSamples(b tab) {
	b.pick("#colouring", "cage")
	b.shows("#ordination svg", "no value")
	b.pick("#axes", "1 and 3")
	b.shows("#ordination svg", "PCoA axis 3")
	b.click("#join")
	if lines := b.series("ordination", "line"); len(lines) == 0 {
		b.Error("no line joins a mouse’s samples")
	}
	// The third colour is that of samples 24 to 35.
	b.do(chromedp.MouseClickXY(b.pointOf("ordination", b.series("ordination", "scatter")[2][0])))
	b.shows("#sample-table tr[aria-current]", "s24")
	b.click("#sample-table tbody tr")
	b.shows("#subject option:checked, #sample-table tr[aria-current]", "m10")
	b.pick("#bars", "sample")
	b.shows("#composition svg", "s35")
	b.legible()
}

func testLongNames(browser context.Context, t *testing.T) {
	b := open(browser, t, reportOf(t, exampleStudy(), design.Spec{Formula: "long * visit"}, analysis.Options{}))
	b.shows(".no-hits", "No feature is shown to differ")
	b.shows("#check", "Not available")
	for _, width := range []int64{1200, 390} {
		b.resize(width)
		b.legible()
		for site := range 3 {
			b.shows("#depth svg", fmt.Sprint(longStem, site))
		}
	}
	evaluate[bool](b, `dispatchEvent(new Event("beforeprint"))`)
	b.shows("#results [role=status]", "1 to 25 of 40")
}

func testTrend(browser context.Context, t *testing.T) {
	s := exampleStudy()
	depths := s.Counts().Depths()
	values := s.Counts().Values()
	values.Map(func(_, j int, x float64) float64 { return x * 100 / depths[j] })
	s = studytest.Must(studytest.Join(studytest.Must(values.As(study.Proportions)), s.Metadata()).Annotated(s.Lineages(), nil))
	b := open(browser, t, reportOf(t, s, design.Spec{Formula: "numeric(day)"}, analysis.Options{}))
	b.shows("#results tbody tr", "-fold from day 0 to 1350")
	b.shows("#results tbody tr", "0.00") // the slope per day keeps its digits
	b.shows("#depth", "(hidden)")
	b.pick("#unit", "Share")
	want := make([]float64, 36)
	s.Counts().Rows()[2].Dense(want)
	for j, point := range b.series("feature", "scatter")[0] {
		if day, share := float64(1000*(j%2)+10*j), math.Pow(10, *point[1]); *point[0] != day || want[j] > 0 && math.Abs(share/want[j]-1) > fineStep {
			t.Errorf("sample %d is drawn at day %v and %v%%, not at %v and %v%%", j, *point[0], share, day, want[j])
		}
	}
	b.resize(390)
	b.legible()
}

// Each term is drawn against its own variable, and the grid says which features follow which.
func testEveryTerm(browser context.Context, t *testing.T) {
	d := studytest.Must(design.New(exampleStudy(), design.Spec{Formula: "numeric(day) + site", Subject: "mouse", References: bySite.References}))
	questions, _, err := d.AskEach([]string{design.AllTerms}, design.Query{})
	if err != nil {
		t.Fatal(err)
	}
	result := studytest.Must(analysis.Run(t.Context(), d.Study(), questions[0], analysis.Options{Also: questions[1:], CheckRuns: 1}))
	b := open(browser, t, &Report{Result: result, Spell: note.Setting.String})
	b.shows(".finding", "For day: of 40 features tested")
	kinds := evaluate[string](b, `[...document.querySelectorAll("#grid tbody tr")].filter((row) => row.textContent.includes("Atacama")).flatMap((row) => [...row.cells].map((cell) => cell.className)).join()`)
	if kinds != "text,,,,up" {
		t.Errorf("the feature that rises with the day has the cells %q", kinds)
	}
	b.shows("#feature", "from 6")
	b.pick("select.comparison", "day: per unit")
	b.shows("#results tbody tr", "-fold from day 0 to 1350")
	b.shows("#feature figcaption", "join the medians at each day")
	if points := b.series("feature", "scatter")[0]; len(points) != 36 || *points[1][0] != 1010 {
		t.Errorf("%d points, not drawn along the day", len(points))
	}
	b.shows(".followers", "Fusobacterium")
	b.legible()
}
