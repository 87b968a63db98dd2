package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/analysis"
	"github.com/wastenot-bio/wastenot/community"
	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/internal/index"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// page is a report arranged for showing. The templates see all of it, and the scripts
// the fields with a JSON name. Whatever is per sample follows the study's samples.
type page struct {
	*Report `json:"-"`

	Term           string                 `json:"term"`
	Noun           string                 `json:"noun"` // for a feature, as a heading
	Nouns          string                 `json:"nouns"`
	Effect         diff.Effect            `json:"effect"`
	Level          float64                `json:"level"`
	Counted        bool                   `json:"counted"` // the values are reads
	MeanName       string                 `json:"meanName"`
	NormalisedName string                 `json:"normalisedName"`
	Remarks        map[diff.Status]string `json:"remarks"`

	Samples     samples      `json:"samples"`
	Layout      layout       `json:"layout"`
	Colourings  []*variable  `json:"colourings"`
	Ranks       []rank       `json:"composition"`
	Diversity   []diversity  `json:"diversity"`
	Ordinations []ordination `json:"ordinations"`
	Fit         *fit         `json:"model"`
	Screening   *screening   `json:"screening"`

	Answers     []*answer    `json:"answers"`
	Features    []feature    `json:"features"`
	Values      values       `json:"values"`
	Comparisons []comparison `json:"comparisons"`
	Opening     int          `json:"-"`       // the comparison that is shown first
	Methods     []string     `json:"methods"` // that were compared
}

type samples struct {
	IDs      []string  `json:"ids"`
	Reads    []float64 `json:"reads"`  // nil if they are not known
	Totals   []number  `json:"totals"` // of the features' values
	Subjects *variable `json:"subjects"`
}

type rank struct {
	Name string  `json:"name"`
	Taxa []taxon `json:"taxa"`
}

type taxon struct {
	Name   string   `json:"name"`
	Other  bool     `json:"other"` // stands for all the rarer taxa
	Shares []number `json:"shares"`
}

type diversity struct {
	*community.Index `json:"-"`
	Name             string   `json:"name"`
	Values           []number `json:"values"`
	measure
}

type ordination struct {
	*community.Result `json:"-"`
	Name              string `json:"name"`
	Shown             []axis `json:"axes"`

	Explained []axis                      `json:"explained"` // the first two of the constrained ordination, or nil
	Drawn     []community.ConstrainedAxis `json:"-"`         // the same two
	Followers []follower                  `json:"-"`
}

type axis struct {
	Title  string   `json:"title"`
	Values []number `json:"values"`
}

const shownAxes = 3

var remarks = map[diff.Status]string{
	analysis.StatusContaminant: "may be a contaminant",
	diff.StatusTooRare:         "too rare",
	diff.StatusAbsentInGroup:   "absent from one group",
	diff.StatusNoReplicates:    "no replicates",
	diff.StatusEverywhere:      "found in every sample",
	diff.StatusBaseline:        "taken as unchanged",
	diff.StatusOutlier:         "one sample dominates",
	diff.StatusNotConverged:    "the fit did not settle",
	diff.StatusPartlyAbsent:    "some cohorts lack it in one group, so the size is unsure",
	diff.StatusOneCohort:       "tested in one cohort only",
}

// measure explains an index of diversity.
type measure struct {
	Short   string `json:"short"` // as the heading of a column
	Meaning string `json:"-"`
}

var measures = map[string]measure{
	"richness": {"Richness", "The number of features found."},
	"shannon":  {"Shannon", "Higher where there are more features, and where their shares are more equal."},
	"simpson":  {"Simpson", "The chance that two reads belong to different features."},
	"evenness": {"Evenness", "How equal the features’ shares are, from 0 to 1."},
	"faith_pd": {"Faith", "The length of the tree’s branches that a sample covers."},
}

func newPage(r *Report) *page {
	counts := r.Study.Counts().AtResolution()
	noun, nouns := r.nouns()
	p := &page{
		Report: r, Term: r.Question.Term.Name, Noun: capital(noun), Nouns: nouns, Effect: r.method().Effect, Level: r.Options.FDR,
		Counted: counts.Kind() != study.Proportions, MeanName: "Mean count", NormalisedName: "Normalised count", Remarks: remarks,
		Samples: samples{IDs: counts.Samples(), Reads: r.Study.SequencingDepths(), Totals: numbers(counts.Depths())},
		Layout:  layoutOf(r.Question), Ranks: []rank{}, Diversity: []diversity{}, Ordinations: []ordination{},
	}
	if !p.Counted {
		p.MeanName, p.NormalisedName = "Mean amount", "Normalised amount (arbitrary unit)"
	}
	if r.Options.Baseline.Kind.Absolute() {
		p.NormalisedName = "Absolute amount (arbitrary unit)"
	}
	if subjects := r.Question.Repeated().Subjects; subjects != nil {
		p.Samples.Subjects = ofFactor(subjects)
	}
	p.Colourings = colourings(p.Layout, p.Samples, r.Study.Metadata())
	p.Screening = screeningOf(r.Evidence)
	p.addComposition()
	p.addCommunities()
	p.addHits()
	if r.Model.Result != nil {
		p.Fit = fitOf(r.Model.Result, r.Spread)
	}
	return p
}

// sizeFactors returns the test's, for the values in counts: proportions were tested on a scale of their own.
func sizeFactors(r *Report, counts *study.Counts) []float64 {
	if counts.Kind() != study.Proportions {
		return r.Diff.SizeFactors
	}
	tested, _ := diff.AsTested(r.Study.Counts(), r.Question)
	factors := counts.Depths()
	floats.Div(factors, tested.Depths())
	floats.Mul(factors, r.Diff.SizeFactors)
	return factors
}

func (p *page) addComposition() {
	for _, r := range p.Composition {
		shown, rest := rank{Name: r.Name}, slices.Repeat([]float64{1}, len(p.Samples.IDs))
		for _, t := range r.Taxa {
			shown.Taxa = append(shown.Taxa, taxon{Name: t.Name, Shares: numbers(t.Shares)})
			floats.Sub(rest, t.Shares)
		}
		if floats.Max(rest) > 1e-9 {
			for j := range rest {
				rest[j] = max(rest[j], 0) // rounding may have left less
			}
			shown.Taxa = append(shown.Taxa, taxon{Name: "All others", Other: true, Shares: numbers(rest)})
		}
		p.Ranks = append(p.Ranks, shown)
	}
}

// OpeningRank is the rank that was analysed, or else phylum, or else the highest with more than one taxon.
func (p *page) OpeningRank() int {
	for _, name := range []string{p.Study.History().Rank, "level " + p.Study.History().Rank, "phylum"} {
		if k := slices.IndexFunc(p.Ranks, func(r rank) bool { return strings.EqualFold(r.Name, name) }); k >= 0 {
			return k
		}
	}
	return max(0, slices.IndexFunc(p.Ranks, func(r rank) bool { return len(r.Taxa) > 2 }))
}

func (p *page) addCommunities() {
	for _, c := range p.Communities {
		if c.Err != nil {
			continue
		}
		for _, index := range c.Result.Indices() {
			p.Diversity = append(p.Diversity, diversity{index, capital(index.Title), p.perSample(c.Result, index.Values), measures[index.Name]})
		}
		shown := ordination{Result: c.Result, Name: c.Distance.Title(), Shown: []axis{}}
		for k, a := range c.Result.Axes[:min(len(c.Result.Axes), shownAxes)] {
			shown.Shown = append(shown.Shown, axis{"PCoA axis " + strconv.Itoa(k+1) + " (" + percent(a.Share) + " of variation)", p.perSample(c.Result, a.Coordinates)})
		}
		p.addConstrained(&shown)
		p.Ordinations = append(p.Ordinations, shown)
	}
}

// perSample spreads values over all samples, of which those of c are some.
func (p *page) perSample(c *community.Result, values []float64) []number {
	all, place := slices.Repeat([]number{number(math.NaN())}, len(p.Samples.IDs)), index.Of(p.Samples.IDs)
	for k, id := range c.Samples {
		all[place[id]] = number(values[k])
	}
	return all
}

// group is one row of the table of groups.
type group struct {
	Name                      string
	Samples, Subjects         int
	Fewest, Median, MostReads float64
}

// Groups describes each of the layout's groups.
func (p *page) Groups() []group {
	by := p.Layout.Groups
	groups := make([]group, len(by.Levels))
	for g, name := range by.Levels {
		var reads []float64
		subjects := map[int]bool{}
		for j, level := range by.Index {
			if level != g {
				continue
			}
			groups[g].Samples++
			if p.Samples.Reads != nil {
				reads = append(reads, p.Samples.Reads[j])
			}
			if p.Samples.Subjects != nil {
				subjects[p.Samples.Subjects.Index[j]] = true
			}
		}
		groups[g].Name, groups[g].Subjects = name, len(subjects)
		if n := len(reads); n > 0 {
			slices.Sort(reads)
			groups[g].Fewest, groups[g].Median, groups[g].MostReads = reads[0], (reads[n/2]+reads[(n-1)/2])/2, reads[n-1]
		}
	}
	return groups
}

// Warnings lists what may mislead a reader of the finding.
func (p *page) Warnings() []string {
	var notes []note.Note
	for _, a := range p.Report.Answers {
		for _, finding := range a.Question.Findings {
			notes = append(notes, finding.Note)
		}
	}
	for _, n := range slices.Concat(p.Reading, p.DesignNotes(), p.notes()) {
		if n.Weight == note.Warning {
			notes = append(notes, n)
		}
	}
	return note.Words(note.Distinct(notes), p.Spell)
}

// Lower is the noun for a feature within a sentence.
func (p *page) Lower() string { return strings.ToLower(p.Noun) }

// CommonDepth says in a clause how deep the samples were taken to be for their diversity.
func (p *page) CommonDepth() string {
	c := p.Ordinations[0].Result
	if c.Kind == study.Proportions {
		return "the common detection limit was " + percent(1/c.Depth)
	}
	return "the common depth was " + whole(c.Depth) + " reads"
}

// Normalises reports whether the first comparison tests normalised values rather than shares.
func (p *page) Normalises() bool {
	baseline := p.Diff.Comparisons[p.firstContrast()].Baseline
	return baseline != diff.ProportionBaseline && p.Effect == diff.FoldChange || p.Expression
}

// Unavailable lists the distances that could not be measured.
func (p *page) Unavailable() []analysis.Community {
	return slices.DeleteFunc(slices.Clone(p.Communities), func(c analysis.Community) bool { return c.Err == nil })
}

// number is a value that is only drawn. Unless it is whole it is sent with six
// significant digits, and as null if it is not finite.
type number float64

func (n number) MarshalJSON() ([]byte, error) { return appendNumber(nil, float64(n)), nil }

func appendNumber(text []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(text, "null"...)
	}
	if x == math.Trunc(x) { // such as a date written as 20240131
		return strconv.AppendFloat(text, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'g', 6, 64)
}

func numbers(values []float64) []number {
	converted := make([]number, len(values))
	for k, x := range values {
		converted[k] = number(x)
	}
	return converted
}
