package screen

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/screen/internal/reagent"
	"github.com/wastenot-bio/wastenot/study"
)

// A lab is a study with its controls read.
type lab struct {
	*study.Study
	counts        *study.Counts // at their resolution
	depths        []float64
	blank         []bool
	concentration []float64 // nil if none was named
}

// weigh judges each feature in each kit's libraries. Its probability is the mean over
// kits, weighted by its reads there: the share of those that should be reagent.
func weigh(ctx context.Context, s *study.Study, controls Controls, threads int) (*Evidence, error) {
	l := &lab{Study: s, counts: s.Counts().AtResolution()}
	l.depths = l.counts.Depths()
	var err error
	if l.blank, err = blanksOf(s, controls.Blanks); err != nil {
		return nil, err
	}
	if l.concentration, err = l.concentrations(controls.Concentration); err != nil {
		return nil, err
	}
	kits, notes, err := l.kits(controls.Kit)
	if err != nil {
		return nil, err
	}
	e := l.describe(controls)
	e.Notes = notes
	reads := make([]float64, len(e.Features))
	for _, inKit := range kits {
		data := l.data(inKit)
		found, err := reagent.Find(ctx, data, threads)
		if err != nil {
			return nil, err
		}
		e.found = e.found || found != nil
		for i, row := range data.Rows {
			here := 0.0
			for k, j := range row.Samples {
				if !data.Blank[j] {
					here += row.Values[k]
				}
			}
			if reads[i] += here; found != nil && here > 0 {
				f := &e.Features[i]
				f.Probability += here * found[i].Probability
				if !(f.LogFactor > found[i].LogFactor) {
					f.LogFactor = found[i].LogFactor
				}
			}
		}
	}
	e.decide(reads)
	e.addUp(l)
	return e, nil
}

func blanksOf(s *study.Study, choices []Blanks) ([]bool, error) {
	blank := make([]bool, len(s.Counts().Samples()))
	for _, choice := range choices {
		if choice == NoBlanks {
			continue
		}
		met, err := s.Meeting([]study.Condition{study.Condition(choice)})
		if n := len(s.LeftOut()); err != nil && n > 0 {
			return nil, note.Errorf("%v: %w. Blanks must be in both the table and the sample sheet, and only one of those has %s",
				optBlanks, err, phrase.Quoted(idsOf(s.LeftOut()), maxNamed))
		} else if err != nil {
			return nil, note.Errorf("%v: %w", optBlanks, err)
		}
		for j := range blank {
			blank[j] = blank[j] || met[j]
		}
	}
	if !slices.Contains(blank, false) {
		return nil, note.Errorf("%v chooses every sample; name the negative controls only", optBlanks)
	}
	return blank, nil
}

func idsOf(leftOut []study.Exclusion) (ids []string) {
	for _, e := range leftOut {
		ids = append(ids, e.Sample)
	}
	return ids
}

func (l *lab) column(option note.Option, name string) (*study.Column, error) {
	if l.Metadata() == nil {
		return nil, note.Errorf("%v names a column of the sample sheet; give %v", option, optMetadata)
	}
	return l.Metadata().Column(name)
}

// concentrations gives NaN for a missing value. A reading such as "<0.05" or "too low" is
// below the limit, as 0 is. A blank's reading is not used, so it may be anything.
func (l *lab) concentrations(name string) ([]float64, error) {
	if name == "" {
		return nil, nil
	}
	column, err := l.column(optConcentration, name)
	if err != nil {
		return nil, err
	}
	values, distinct := slices.Repeat([]float64{math.NaN()}, len(column.Values)), map[float64]bool{}
	for j, text := range column.Values {
		switch x, err := strconv.ParseFloat(text, 64); {
		case text == "" || l.blank[j]:
		case strings.HasPrefix(text, "<") || strings.EqualFold(text, "too low"):
			values[j] = 0
		case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
			return nil, fmt.Errorf("sample %.80q has %.40q in column %q, which is not a concentration; write a number without its unit, 0 if it was too low to measure, or nothing",
				l.counts.Samples()[j], text, column.Name)
		default:
			if values[j] = x; x > 0 {
				distinct[x] = true
			}
		}
	}
	if len(distinct) < 2 {
		return nil, note.Errorf("the samples' concentrations in column %q do not vary, so they cannot show contaminants; "+
			"give those measured before the libraries were evened out, or leave out %v", column.Name, optConcentration)
	}
	return values, nil
}

// kits says for each kit which libraries with reads belong to it. A blank without a kit belongs to all,
// and a kit without a blank of its own borrows the others'.
func (l *lab) kits(name string) (kits [][]bool, notes []note.Note, err error) {
	values := make([]string, len(l.blank))
	if name != "" {
		column, err := l.column(optKit, name)
		if err != nil {
			return nil, nil, err
		}
		values = column.Values
	}
	var levels, borrowing []string
	hasBlank := map[string]bool{}
	for j, kit := range values {
		switch {
		case l.depths[j] == 0:
		case l.blank[j]:
			hasBlank[kit] = true
		case kit == "" && name != "":
			return nil, nil, fmt.Errorf("sample %.80q has no value in column %q, which names the kits; fill it in", l.counts.Samples()[j], name)
		default:
			levels = append(levels, kit)
		}
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	for j, kit := range values {
		if _, used := slices.BinarySearch(levels, kit); l.blank[j] && l.depths[j] > 0 && kit != "" && !used {
			notes = append(notes, note.Caveatf("No sample has the kit %.60q of the blank %.80q.", kit, l.counts.Samples()[j]))
		}
	}
	for _, level := range levels {
		borrows := len(hasBlank) > 0 && !hasBlank[level] && !hasBlank[""]
		if borrows {
			borrowing = append(borrowing, level)
		}
		inKit := make([]bool, len(values))
		for j, kit := range values {
			inKit[j] = l.depths[j] > 0 && (kit == level || l.blank[j] && (kit == "" || borrows))
		}
		kits = append(kits, inKit)
	}
	if borrowing != nil {
		notes = append(notes, note.Caveatf("The other kits' blanks were used for %s, where no blank has reads.", phrase.Quoted(borrowing, maxNamed)))
	}
	return kits, notes, nil
}

func (l *lab) data(inKit []bool) reagent.Data {
	keep := func(j int) bool { return inKit[j] }
	data := reagent.Data{Rows: l.counts.KeepSamples(keep).Rows()}
	for j := range inKit {
		if inKit[j] {
			if data.Blank = append(data.Blank, l.blank[j]); l.concentration != nil {
				data.Concentration = append(data.Concentration, l.concentration[j])
			}
		}
	}
	if l.Metadata() == nil {
		return data
	}
	for _, f := range design.Groupings(l.Metadata().KeepSamples(func(j int) bool { return inKit[j] && !l.blank[j] })) {
		groups, next := make([]int, len(data.Blank)), 0
		for j, blank := range data.Blank {
			if !blank {
				if groups[j] = f.Index[next]; groups[j] == design.NoGroup {
					groups[j] = len(f.Levels)
				}
				next++
			}
		}
		data.Groupings = append(data.Groupings, groups)
	}
	return data
}
