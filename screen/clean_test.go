package screen_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wastenot-bio/wastenot/internal/studytest"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen"
	"github.com/wastenot-bio/wastenot/study"
)

var byBlanks = screen.Controls{Blanks: []screen.Blanks{{Column: "type", Value: "blank"}}}

func clean(t *testing.T, s *study.Study, controls screen.Controls, choice study.Selection) (*study.Study, *screen.Evidence) {
	t.Helper()
	cleaned, evidence, err := screen.Clean(t.Context(), s, controls, choice, 1)
	if err != nil {
		t.Fatal(err)
	}
	return cleaned, evidence
}

func TestContaminantsGoAndResidentsStay(t *testing.T) {
	withDNA, byKit := byBlanks, byBlanks
	withDNA.Concentration, byKit.Kit = "dna", "kit"
	for name, c := range map[string]struct {
		change   func(*plate)
		controls screen.Controls
	}{
		"two blanks":                {func(*plate) {}, byBlanks},
		"one blank":                 {func(p *plate) { p.blanks = 1 }, byBlanks},
		"shallow blanks":            {func(p *plate) { p.blankDepth = 50 }, byBlanks},
		"blanks that are half leak": {func(p *plate) { p.leak = 0.07 }, byBlanks},
		"slight contamination":      {func(p *plate) { p.reagent, p.leak = 0.003, 0.001 }, byBlanks},
		"residents that differ":     {func(p *plate) { p.fold = 10 }, byBlanks},
		"two kits":                  {func(p *plate) { p.samples, p.blanks, p.twoKits = 60, 4, true }, byKit},
		"concentrations alone":      {func(p *plate) { p.samples, p.blanks = 60, 0 }, screen.Controls{Concentration: "dna"}},
		"empty blanks, with DNA":    {func(p *plate) { p.samples, p.blankDepth = 60, 0 }, withDNA},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(3) {
				p := usualPlate(seed)
				c.change(&p)
				raw := p.build()
				cleaned, _ := clean(t, raw, c.controls, study.Selection{})
				removed, lost, ofDiffering := gone(raw, cleaned, "ck"), gone(raw, cleaned, "rd"), gone(raw, cleaned, "d")
				least := 0.9
				if p.blanks == 0 || p.blankDepth == 0 {
					least = 0.6 // with no blank to vouch for it, the largest contaminant may stay as borderline
				}
				if removed < least || lost > 0.005 || ofDiffering > 0.02 {
					t.Errorf("seed %d: removed %.3f of the contaminants, and lost %.4f of the residents, %.3f of those that differ", seed, removed, lost, ofDiffering)
				}
				if n := len(cleaned.Counts().Samples()); n != p.samples || len(cleaned.LeftOut()) != p.blanks {
					t.Errorf("%d samples are left, and %d left out", n, len(cleaned.LeftOut()))
				}
			}
		})
	}
}

func TestLeakageAloneRemovesNothing(t *testing.T) {
	controls := byBlanks
	controls.Concentration = "dna"
	for seed := range uint64(8) {
		p := usualPlate(seed)
		p.reagent, p.blanks, p.fold = 0, 1+int(seed)%3, 10
		raw := p.build()
		cleaned, evidence := clean(t, raw, controls, study.Selection{})
		if lost := gone(raw, cleaned, "rd"); lost != 0 || !strings.Contains(note.Text(evidence.Notes), "could have leaked") {
			t.Errorf("seed %d: lost %g, with the notes %q", seed, lost, note.Text(evidence.Notes))
		}
	}
}

func TestCleaningIgnoresOrderUnitAndThreads(t *testing.T) {
	raw := usualPlate(1).build()
	_, want := clean(t, raw, byBlanks, study.Selection{})
	reversed := rebuilt(raw, study.Reads, func(features []string, rows [][]float64, sheet *study.Metadata) {
		slices.Reverse(features)
		slices.Reverse(rows)
		slices.Reverse(sheet.Samples)
		for _, row := range rows {
			slices.Reverse(row)
		}
		for _, column := range sheet.Columns {
			slices.Reverse(column.Values)
		}
	})
	depths := raw.Counts().Depths()
	percentages := rebuilt(raw, study.Proportions, func(_ []string, rows [][]float64, _ *study.Metadata) {
		for _, row := range rows {
			for j := range row {
				row[j] *= 100 / depths[j]
			}
		}
	})
	for name, s := range map[string]*study.Study{"reversed": reversed, "percentages": percentages} {
		_, got, err := screen.Clean(t.Context(), s, byBlanks, study.Selection{}, 3)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range got.Features {
			w := want.Features[slices.Index(raw.Counts().Features(), f.ID)]
			if f.Verdict != w.Verdict || name == "reversed" && math.Abs(f.Probability-w.Probability) > 1e-6 {
				t.Errorf("%s: %+v, want %+v", name, f, w)
			}
		}
	}
}

func TestConditionsDoNotHideBlanks(t *testing.T) {
	raw := usualPlate(2).build()
	whole, _ := clean(t, raw, byBlanks, study.Selection{})
	for _, where := range []study.Condition{{Column: "group", Value: "a"}, {Column: "type", Value: "blank", Not: true}} {
		part, evidence := clean(t, raw, byBlanks, study.Selection{Where: []study.Condition{where}, MinReads: 3000})
		if got, want := len(evidence.Samples), len(part.Counts().Samples())+2; got != want {
			t.Errorf("with %v, the evidence names %d samples and blanks, want %d", where, got, want)
		}
		if !slices.Equal(part.Counts().Features(), whole.Counts().Features()) {
			t.Errorf("with %v, other features are left", where)
		}
	}
}

func TestSampleThatIsMostlyReagentIsNamed(t *testing.T) {
	raw := rebuilt(usualPlate(3).build(), study.Reads, func(_ []string, _ [][]float64, sheet *study.Metadata) {
		sheet.Columns[0].Values[41] = "stool"
	})
	_, evidence := clean(t, raw, byBlanks, study.Selection{})
	var reagent float64
	for i, row := range raw.Counts().Rows() {
		if k := slices.Index(row.Samples, 41); k >= 0 && evidence.Features[i].Verdict == screen.Contaminant {
			reagent += row.Values[k]
		}
	}
	if got, want := evidence.Samples[41].Share, reagent/raw.Counts().Depths()[41]; got != want || !strings.Contains(note.Text(evidence.Notes), "s41 (") {
		t.Errorf("share %g, want %g; notes %q", got, want, note.Text(evidence.Notes))
	}
}

func TestBadControlsAreRefused(t *testing.T) {
	raw := usualPlate(0).build()
	blanks := func(column, value string) []screen.Blanks { return []screen.Blanks{{Column: column, Value: value}} }
	for want, controls := range map[string]screen.Controls{
		`its values are "blank", "stool"`: {Blanks: blanks("type", "ntc")},
		"chooses every sample":            {Blanks: blanks("kit", "kit0")},
		"contradicts":                     {Blanks: append(blanks("type", "blank"), screen.NoBlanks)},
		"which is not a concentration":    {Concentration: "type"},
		`has no column "ng"`:              {Concentration: "ng"},
		"name the blanks":                 {Kit: "kit"},
	} {
		if _, _, err := screen.Clean(t.Context(), raw, controls, study.Selection{}, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", controls, err, want)
		}
	}
}

func TestTinyStudiesGiveNumbers(t *testing.T) {
	for _, rows := range [][][]float64{
		{{5, 3}}, {{5, 0}}, {{5, 0}, {0, 9}}, {{50, 1}, {1, 90}, {0, 0}}, {{0, 4}, {0, 9}},
		{{70, 80, 0, 1}, {1, 30, 0, 90}}, {{9, 9, 9, 9}, {9, 9, 9, 9}}, {{1e12, 1, 5, 0}, {1, 1e12, 5, 1e12}},
	} {
		n := len(rows[0])
		sheet := &study.Metadata{Samples: []string{"a", "b", "c", "d"}[:n], Columns: []study.Column{
			{Name: "type", Values: []string{"x", "x", "x", "blank"}[4-n:]}, {Name: "dna", Values: []string{"9", "1", "<0.1", ""}[4-n:]},
		}}
		controls := byBlanks
		if n == 4 {
			controls.Concentration = "dna"
		}
		s := studytest.Join(studytest.Reads([]string{"f", "g", "h"}[:len(rows)], sheet.Samples, rows), sheet)
		if _, evidence, err := screen.Clean(t.Context(), s, controls, study.Selection{}, 1); err == nil {
			for _, f := range evidence.Features {
				if !(f.Probability >= 0 && f.Probability <= 1) {
					t.Errorf("%v: %+v", rows, f)
				}
			}
		} else if s.Counts().Depths()[0] > 0 {
			t.Errorf("%v: %v", rows, err)
		}
	}
}

func TestUndeclaredBlanksAreNoticed(t *testing.T) {
	for _, c := range []struct {
		column, blank, other string
		depth                float64
		want                 string
	}{
		{"type", "Extraction_Blank", "stool", 20000, "type=Extraction_Blank"},
		{"type", "NegativeControl", "stool", 20000, "type=NegativeControl"},
		{"is_blank", "TRUE", "FALSE", 20000, "is_blank=TRUE"},
		{"type", "Control Sample", "True Sample", 500, "type=Control Sample"},
		{"arm", "control", "treated", 20000, ""},
		{"site", "Blankenberge", "Ostend", 500, ""},
		{"type", "positive", "stool", 500, ""},
	} {
		p := usualPlate(0)
		p.blankDepth = c.depth
		s := rebuilt(p.build(), study.Reads, func(_ []string, _ [][]float64, sheet *study.Metadata) {
			sheet.Columns[0] = study.Column{Name: c.column, Values: append(slices.Repeat([]string{c.other}, p.samples), c.blank, c.blank)}
		})
		_, evidence := clean(t, s, screen.Controls{}, study.Selection{})
		if text := note.Text(evidence.Notes); !strings.Contains(text, c.want) || (c.want == "") != (text == "") {
			t.Errorf("%+v: %q", c, text)
		}
		if _, evidence = clean(t, s, screen.Controls{Blanks: []screen.Blanks{screen.NoBlanks}}, study.Selection{}); evidence.Notes != nil {
			t.Errorf("%+v: with no blanks declared, %q", c, note.Text(evidence.Notes))
		}
	}
}

func TestHitsThatLookLikeUndeclaredBlanksAreRefused(t *testing.T) {
	raw := usualPlate(0).build()
	var lineages []study.Lineage
	for _, id := range raw.Counts().Features() {
		lineages = append(lineages, study.Lineage{{Rank: "genus", Name: strings.ToUpper(id[:1])}})
	}
	raw = studytest.Must(raw.Annotated(lineages, nil))
	for rank, hits := range map[string][]string{"": {"c120", "r50"}, "genus": {"C", "R"}} {
		s, evidence := clean(t, raw, screen.Controls{}, study.Selection{Rank: rank})
		doubts := studytest.Must(evidence.Doubts(t.Context(), s, 1))
		if _, err := doubts.Review(hits, 0.05); err == nil || !strings.Contains(err.Error(), "type=blank") {
			t.Errorf("%v: got %v", hits, err)
		}
		doubts.Share = 0 // too few to set the baseline
		if notes, err := doubts.Review(hits[1:], 0.05); notes != nil || err != nil {
			t.Errorf("%v: got %v and %v", hits[1:], notes, err)
		}
		if notes, err := doubts.Review(append(slices.Repeat(hits[1:], 30), hits[0]), 0.05); len(notes) != 1 || err != nil {
			t.Errorf("one contaminant among 31 hits: got %v and %v", notes, err)
		}
	}
}
