package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/check"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/study"
)

// Limits that keep the page small and quick. No hit is left out, and the tables on disk are complete.
const (
	maxFeatures   = 65_000  // in one comparison; a whole human annotation fits
	maxRows       = 220_000 // in all comparisons together
	histogramBins = 20
)

type feature struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Label   string `json:"label"` // unlike any other
	Lineage string `json:"lineage,omitempty"`
	Mean    number `json:"mean"`
	Least   number `json:"least,omitempty"` // see values
}

// comparison is one contrast, or an overall test.
type comparison struct {
	wording
	Answer    int      `json:"answer"` // into page.Answers
	Label     string   `json:"label"`
	Overall   bool     `json:"overall"`
	Histogram []int    `json:"histogram"` // of p-values, in equal bins
	Changes   []change `json:"changes"`   // nil without a check
	Outlook   *outlook `json:"outlook"`

	Of        *answer       `json:"-"`
	Count     diff.Tally    `json:"-"`
	Baseline  string        `json:"-"` // a sentence
	Checked   *check.Method `json:"-"`
	Agreement []agreement   `json:"-"`
	Rows      rows          `json:"-"`
	Taxa      []clade       `json:"-"` // with several ranks
	ByRank    []string      `json:"-"` // sentences
}

// change is the power at one fold change.
type change struct {
	Fold   float64 `json:"fold"`
	Power  share   `json:"power"`
	Common share   `json:"common"`
}

type share struct {
	Value number `json:"value"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

func shareOf(r check.Rate) share { return share{number(r.Value), number(r.Low), number(r.High)} }

// agreement is one method's row in the table of shared hits.
type agreement struct {
	Method      string
	Hits, Alone int
	Shared      []int // with each method
	Checked     *check.Method
}

// firstContrast is the first comparison with fold changes.
func (r *Report) firstContrast() int {
	return max(0, slices.IndexFunc(r.Diff.Comparisons, func(c diff.Comparison) bool { return !c.Overall }))
}

// clearest returns the comparison to show first and its first hit, or -1 if there is none. It is the contrast with
// the clearest first hit. Where an overall test has hits, that must be one of them, or else the overall test is shown.
func (r *Report) clearest() (comparison, feature int) {
	all, level := r.Diff.Comparisons, r.Options.FDR
	comparison, feature = r.firstContrast(), -1
	overall := all[0].Hits(level)
	if !all[0].Overall {
		overall = nil
	}
	for k, c := range all {
		hits := c.Hits(level)
		if c.Overall || hits == nil || overall != nil && !slices.Contains(overall, hits[0]) {
			continue
		}
		e := c.Estimates[hits[0]]
		if best := all[comparison].Estimates[max(feature, 0)]; feature < 0 || cmp.Or(cmp.Compare(e.Q, best.Q), cmp.Compare(e.P, best.P)) < 0 {
			comparison, feature = k, hits[0]
		}
	}
	if feature < 0 && overall != nil {
		return 0, overall[0]
	}
	return comparison, feature
}

// opening is the comparison that the page opens on: the clearest of the first result that has a hit.
func (p *page) opening() int {
	before := 0
	for _, a := range p.Answers {
		if k, feature := a.report.clearest(); feature >= 0 {
			return before + k
		}
		before += len(a.report.Diff.Comparisons)
	}
	return p.firstContrast()
}

// comparisonOf arranges comparison k of answer n.
func (p *page) comparisonOf(n, k int) comparison {
	of := p.Answers[n]
	r := of.report
	c := r.Diff.Comparisons[k]
	shown := comparison{
		wording: r.wordingOf(c), Answer: n, Of: of, Label: p.Report.Answers[n].Title(c), Overall: c.Overall, Histogram: histogram(c), Count: c.Tally(p.Level),
		Baseline: strings.Join(append([]string{r.baselineOf(c)}, r.bothStories(c)...), " "), Checked: r.Checked(p.Options.Method, c.Contrast),
		Rows: rows{estimates: c.Estimates, level: p.Level, features: of.features, shared: map[int][]float64{}},
	}
	for _, direction := range []*direction{&shown.Up, &shown.Down} {
		if len(of.Layout.variables) > 1 { // the figures' colours are not those of the design's groups
			direction.Group = -1
		}
	}
	if shown.Checked != nil {
		shown.Changes, shown.Outlook = changesOf(shown.Checked.Changes), outlookOf(shown.Checked)
	}
	if c := r.Diff.Clades; c != nil {
		shown.Taxa, shown.ByRank = cladesOf(c, k), c.DescribeFindings(k)
	}
	if a := r.Agreement; a != nil {
		p.Methods, shown.Agreement = a.Methods, p.agreementIn(c.Contrast, a.Found[k])
		for _, found := range a.Found[k] {
			shown.Rows.shared[found.Feature] = found.Q
		}
	}
	return shown
}

func (p *page) addHits() {
	sources, position := p.addAnswers(), map[int]int{}
	for n, a := range p.Answers {
		for k := range a.report.Diff.Comparisons {
			p.Comparisons = append(p.Comparisons, p.comparisonOf(n, k))
		}
	}
	p.Opening = p.opening()
	longest := 0
	for k := range p.Comparisons {
		rows := &p.Comparisons[k].Rows
		rows.choose(min(maxFeatures, maxRows/len(p.Comparisons)))
		rows.position, longest = position, max(longest, rows.Len())
	}

	// The hits of any comparison enter first, since the first features are those that get their values.
	var entered []source
	var hits int
	for _, hitsOnly := range []bool{true, false} {
		hits = len(entered)
		for place := range longest {
			for _, c := range p.Comparisons {
				if place >= len(c.Rows.order) {
					continue
				}
				i := c.Rows.order[place]
				if _, known := position[c.Rows.features[i]]; !known && (!hitsOnly || c.Rows.found(i)) {
					position[c.Rows.features[i]], entered = len(entered), append(entered, sources[c.Rows.features[i]])
				}
			}
		}
	}
	p.Values = valuesOf(p.Answers[0].counts, len(entered), hits, func(k int) study.Row { return entered[k].values() })
	p.addFeatures(entered)
}

func (p *page) addFeatures(entered []source) {
	for k, from := range entered {
		r, i := from.answer.report, from.row
		f := feature{ID: r.Study.Counts().Features()[i], Name: r.Study.DisplayName(i), Label: from.answer.labels[i], Mean: number(r.Diff.MeanAbundance(i))}
		if f.Name == f.ID {
			f.Name = f.Label
		}
		if r.Study.Lineages() != nil {
			f.Lineage = r.Study.Lineages()[i].String()
		}
		if p.Values.Step > 0 && k < p.Values.Features && len(p.Values.rows[k].Values) > 0 {
			f.Least = number(slices.Min(p.Values.rows[k].Values))
		}
		p.Features = append(p.Features, f)
	}
}

func histogram(c diff.Comparison) []int {
	bins := make([]int, histogramBins)
	for _, e := range c.Estimates {
		if !math.IsNaN(e.P) {
			bins[min(int(e.P*histogramBins), histogramBins-1)]++
		}
	}
	return bins
}

func (p *page) agreementIn(contrast int, found []analysis.Shared) (table []agreement) {
	for m, method := range p.Agreement.Methods {
		row := agreement{Method: method, Shared: make([]int, len(p.Agreement.Methods)), Checked: p.Checked(method, contrast)}
		for _, feature := range found {
			finders := 0
			for other, hit := range feature.Hit {
				if hit && feature.Hit[m] {
					row.Shared[other]++
					finders++
				}
			}
			if finders == 1 {
				row.Alone++
			}
		}
		row.Hits = row.Shared[m]
		table = append(table, row)
	}
	return table
}

// rows are the results of one comparison that the page holds.
type rows struct {
	order     []int // of features in the study, the clearest first
	estimates []diff.Estimate
	level     float64
	features  []int             // as in answer
	position  map[int]int       // of each of those in page.Features
	shared    map[int][]float64 // the q-values of all compared methods, where any finds the feature
}

// found reports whether any method calls the feature a hit.
func (r rows) found(i int) bool { return r.estimates[i].Q < r.level || r.shared[i] != nil }

// choose takes the first limit features, and any other that a method found.
func (r *rows) choose(limit int) {
	all := index.All(len(r.estimates))
	// cmp.Compare puts NaN first, so comparing the negatives in reverse puts it last.
	slices.SortFunc(all, func(i, k int) int {
		a, b := &r.estimates[i], &r.estimates[k]
		return cmp.Or(cmp.Compare(-b.Q, -a.Q), cmp.Compare(-b.P, -a.P), cmp.Compare(math.Abs(b.Log2FoldChange), math.Abs(a.Log2FoldChange)), i-k)
	})
	for place, i := range all {
		if place < limit || r.found(i) {
			r.order = append(r.order, i)
		}
	}
}

// Total is the number of features in the result.
func (r rows) Total() int { return len(r.estimates) }

// Len is the number of rows.
func (r rows) Len() int { return len(r.order) }

// MarshalJSON writes each row as an array, in the order in which scripts/page.js reads it.
func (r rows) MarshalJSON() ([]byte, error) {
	text := []byte("[")
	for k, i := range r.order {
		if k > 0 {
			text = append(text, ',')
		}
		e := r.estimates[i]
		text = strconv.AppendInt(append(text, '['), int64(r.position[r.features[i]]), 10)
		for _, x := range []float64{e.Log2FoldChange, e.CILow, e.CIHigh, e.Shrunken, e.P, e.Q, e.FromPrevalence, e.WherePresent()} {
			text = appendNumber(append(text, ','), x)
		}
		text = strconv.AppendBool(append(text, ','), e.Q < r.level)
		text = strconv.AppendQuote(append(text, ','), string(e.Status))
		text = strconv.AppendQuote(append(text, ','), e.In.String())
		for m, q := range r.shared[i] {
			if text = append(text, ','); m == 0 {
				text = append(text, '[')
			}
			text = appendNumber(text, q)
		}
		if r.shared[i] != nil {
			text = append(text, ']')
		}
		text = append(text, ']')
	}
	return append(text, ']'), nil
}
