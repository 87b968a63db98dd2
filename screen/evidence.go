package screen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
	"github.com/wastenot-bio/wastenot/table"
)

// maxNamed is how many names a message lists.
const maxNamed = 10

// Evidence is what Clean found in the table as it was read.
type Evidence struct {
	Controls Controls
	Features []Feature // nil if no controls were given
	Samples  []Sample  // those that the conditions chose, and the blanks
	Summary  string    // what was removed, as the cleaned study's history says it
	Notes    []note.Note

	found      bool // the controls showed contamination
	lineages   []study.Lineage
	undeclared *undeclared
}

// Feature is the evidence on one feature.
type Feature struct {
	ID, Label           string // Label is as in study.Study.Labels
	Verdict             Verdict
	Probability         float64 // that it is a contaminant; 0 for all if the controls show no contamination
	LogFactor           float64 // the natural log of the Bayes factor for that; with kits, the largest. NaN if it was not weighed
	InSamples, InBlanks float64 // its mean share of the reads; InBlanks is NaN if no blank has reads
	Samples, Blanks     int     // how many have it
}

// Verdict says what was done with a feature.
type Verdict string

// The verdicts.
const (
	Resident    Verdict = "resident"    // kept
	Borderline  Verdict = "borderline"  // kept, but it may be a contaminant
	Contaminant Verdict = "contaminant" // removed
)

// Sample is the contamination of one sample or blank.
type Sample struct {
	ID    string
	Blank bool
	Total float64 // before cleaning
	Share float64 // of Total that was removed; NaN if that is 0
}

// describe fills in what needs no model.
func (l *lab) describe(controls Controls) *Evidence {
	e := &Evidence{Controls: controls, lineages: l.Lineages()}
	var samples, blanks float64 // that have reads
	for j, total := range l.Counts().Depths() {
		sample := Sample{ID: l.counts.Samples()[j], Blank: l.blank[j], Total: total}
		if e.Samples = append(e.Samples, sample); total > 0 && sample.Blank {
			blanks++
		} else if total > 0 {
			samples++
		}
	}
	labels := l.Labels()
	for i, row := range l.counts.Rows() {
		f := Feature{ID: l.counts.Features()[i], Label: labels[i], Verdict: Resident, LogFactor: math.NaN()}
		for k, j := range row.Samples {
			if share := row.Values[k] / l.depths[j]; l.blank[j] {
				f.InBlanks, f.Blanks = f.InBlanks+share, f.Blanks+1
			} else {
				f.InSamples, f.Samples = f.InSamples+share, f.Samples+1
			}
		}
		f.InSamples, f.InBlanks = f.InSamples/samples, f.InBlanks/blanks
		e.Features = append(e.Features, f)
	}
	return e
}

// decide turns the sums of probabilities into verdicts. A feature goes if it is more likely
// a contaminant than not, and the more reads are at stake, the surer that must be.
func (e *Evidence) decide(reads []float64) {
	const (
		maxStake = 0.001 // the share of all reads that one removal may be expected to take from residents
		doubt    = 0.05  // a chance that is worth telling, and below which even the largest feature goes
		// A feature that no blank has goes only at these odds, and not at the toss of a coin (Jeffreys 1961).
		substantial = 3
	)
	all := floats.Sum(reads)
	for i := range e.Features {
		f := &e.Features[i]
		if reads[i] > 0 {
			f.Probability = min(f.Probability/reads[i], 1)
		} else if e.found && f.Blanks > 0 {
			f.Probability = 1
		}
		switch risk := 1 - f.Probability; {
		case risk < doubt || risk < 0.5 && risk*reads[i] < maxStake*all && (f.Blanks > 0 || f.Probability > substantial*risk):
			f.Verdict = Contaminant
		case f.Probability > doubt || f.LogFactor > 0 && f.InBlanks > f.InSamples:
			f.Verdict = Borderline
		}
	}
}

func (e *Evidence) addUp(l *lab) {
	removed := make([]float64, len(e.Samples))
	for i, row := range l.counts.Rows() {
		if e.Features[i].Verdict == Contaminant {
			for k, j := range row.Samples {
				removed[j] += row.Values[k]
			}
		}
	}
	for j := range e.Samples {
		e.Samples[j].Share = removed[j] / l.depths[j]
	}
}

// Count returns how many of the samples' features have a verdict.
func (e *Evidence) Count(verdict Verdict) (n int) {
	for _, f := range e.Features {
		if f.Verdict == verdict && f.Samples > 0 {
			n++
		}
	}
	return n
}

// blanks counts the blanks, and those that have reads.
func (e *Evidence) blanks() (all, filled int) {
	for _, s := range e.Samples {
		if s.Blank && s.Total > 0 {
			filled++
		}
		if s.Blank {
			all++
		}
	}
	return all, filled
}

func (e *Evidence) summarise() string {
	var by []string
	blanks, filled := e.blanks()
	if blanks > 0 {
		by = append(by, phrase.Count(blanks, "blank"))
		if filled < blanks {
			by[0] += fmt.Sprintf(" (%d without reads)", blanks-filled)
		}
	}
	if e.Controls.Concentration != "" {
		by = append(by, "the DNA concentrations in the column "+e.Controls.Concentration)
	}
	how := "by " + strings.Join(by, " and ")
	if e.Controls.Kit != "" {
		how += ", for each value of " + e.Controls.Kit
	}
	var removed, all, most float64
	for _, s := range e.Samples {
		if !s.Blank && s.Total > 0 {
			removed, all, most = removed+s.Share*s.Total, all+s.Total, max(most, s.Share)
		}
	}
	how += ", with an empirical Bayes mixture model that allows for leakage between wells"
	text := fmt.Sprintf("Found no reagent contaminants in the samples, %s.", how)
	if n := e.Count(Contaminant); n > 0 {
		text = fmt.Sprintf("Removed %s, found %s. This took away %.3g%% of the samples' total, and at most %.3g%% of one sample.",
			phrase.Count(n, "reagent contaminant"), how, 100*removed/all, 100*most)
	}
	onlyInBlanks := 0
	for _, f := range e.Features {
		if f.Verdict == Contaminant && f.Samples == 0 {
			onlyInBlanks++
		}
	}
	if onlyInBlanks > 0 {
		text += fmt.Sprintf(" Features found only in the blanks (%d) were also removed.", onlyInBlanks)
	}
	return text
}

// warnOfReagent adds what the user of the cleaned study s must know.
func (e *Evidence) warnOfReagent(s *study.Study) {
	if _, filled := e.blanks(); filled > 0 && !e.found {
		e.Notes = append(e.Notes, note.Caveatf("Nothing was removed, since what the blanks share with the samples could have leaked in from them. "+
			"But if the samples have hardly more DNA than the blanks, they may be mostly reagent themselves."))
	}
	inUse := setOf(s.Counts().Samples())
	var ids, named []string
	for _, sample := range e.Samples {
		if sample.Share > 0.5 && inUse[sample.ID] {
			ids, named = append(ids, sample.ID), append(named, fmt.Sprintf("%s (%.0f%%)", sample.ID, 100*sample.Share))
		}
	}
	if ids != nil {
		e.Notes = append(e.Notes, note.Warningf("Mostly reagent, so that what is left may mislead: %s. %v", phrase.List(named, maxNamed), howToLeaveOut(s, ids)))
	}
}

// Contamination is the kind of the findings that Evidence.Findings returns.
const Contamination design.FindingKind = "contamination"

// Findings returns the warnings among Notes, to be listed with a design's.
func (e *Evidence) Findings() (findings []design.Finding) {
	for _, n := range e.Notes {
		if n.Weight == note.Warning {
			findings = append(findings, design.Finding{Kind: Contamination, Columns: []string{}, Note: n, Message: n.String()})
		}
	}
	return findings
}

func howToLeaveOut(s *study.Study, ids []string) note.Message {
	them := "them"
	if len(ids) == 1 {
		them = "it"
	}
	return note.Messagef("To leave %s out, add %v.", them, optWhere.Is(idColumn(s)+"!="+strings.Join(ids, ",")))
}

// idColumn is a name by which a condition means the samples' IDs, and no column of the sheet.
func idColumn(s *study.Study) string {
	for _, name := range []string{"sample", "sample-id", "id"} {
		if s.Metadata() == nil || !slices.ContainsFunc(s.Metadata().Columns, func(c study.Column) bool { return strings.EqualFold(c.Name, name) }) {
			return name
		}
	}
	return "#sample"
}

// FeatureTable has a row for each feature that was read. docs/screening.md defines the columns.
func (e *Evidence) FeatureTable() *table.Table {
	at := func(i int) *Feature { return &e.Features[i] }
	t := &table.Table{Rows: len(e.Features), Columns: []table.Column{
		table.Texts("feature", func(i int) string { return at(i).ID }),
		table.Texts("verdict", func(i int) string { return string(at(i).Verdict) }),
		table.Numbers("probability", table.Estimate, func(i int) float64 { return at(i).Probability }),
		table.Numbers("log10_bayes_factor", table.Estimate, func(i int) float64 { return at(i).LogFactor / math.Ln10 }),
		table.Numbers("share_of_samples", table.Estimate, func(i int) float64 { return at(i).InSamples }),
		table.Numbers("share_of_blanks", table.Estimate, func(i int) float64 { return at(i).InBlanks }),
		table.Numbers("samples", table.Integer, func(i int) float64 { return float64(at(i).Samples) }),
		table.Numbers("blanks", table.Integer, func(i int) float64 { return float64(at(i).Blanks) }),
	}}
	if e.lineages != nil {
		t.Columns = append(t.Columns, table.Texts("taxonomy", func(i int) string { return e.lineages[i].String() }))
	}
	return t
}

// SampleTable has a row for each sample and blank.
func (e *Evidence) SampleTable() *table.Table {
	return &table.Table{Rows: len(e.Samples), Columns: []table.Column{
		table.Texts("sample", func(j int) string { return e.Samples[j].ID }),
		table.Texts("role", func(j int) string {
			if e.Samples[j].Blank {
				return "blank"
			}
			return "sample"
		}),
		table.Numbers("total", table.Exact, func(j int) float64 { return e.Samples[j].Total }),
		table.Numbers("contaminant_share", table.Estimate, func(j int) float64 { return e.Samples[j].Share }),
	}}
}
