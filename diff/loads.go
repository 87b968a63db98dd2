package diff

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/wastenot-bio/wastenot/design"
	"github.com/wastenot-bio/wastenot/normalize"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// LoadScale is the scale on which loads were recorded. The empty one is linear, but refuses values that may be logarithms.
type LoadScale string

// The scales.
const (
	LinearLoads LoadScale = "linear"
	Log10Loads  LoadScale = "log10"
	Log2Loads   LoadScale = "log2"
	LnLoads     LoadScale = "ln"
	CtLoads     LoadScale = "ct" // cycles of a qPCR that doubles its product in each
)

var loadScales = map[LoadScale]func(float64) float64{
	"":          func(x float64) float64 { return x },
	LinearLoads: func(x float64) float64 { return x },
	Log10Loads:  func(x float64) float64 { return math.Pow(10, x) },
	Log2Loads:   math.Exp2,
	LnLoads:     math.Exp,
	CtLoads:     func(x float64) float64 { return math.Exp2(-x) },
}

// Known reports whether the scale is one of the constants, or empty.
func (s LoadScale) Known() bool { return loadScales[s] != nil }

// maxLogLoad is more cycles than any qPCR runs, and 2^50 more cells than any sample holds.
const maxLogLoad = 50

// readLoads has no entry for a sample without a value.
func (b Baseline) readLoads(s *study.Study) (map[string]float64, error) {
	if b.Kind == LoadBaseline {
		return b.measuredLoads(s.Metadata())
	}
	loads := map[string]float64{}
	for j, total := range s.Counts().Depths() {
		loads[s.Counts().Samples()[j]] = total
	}
	if b.Kind == TotalBaseline {
		return loads, nil
	}
	factors, err := normalize.Given(s.Metadata(), b.Column)
	for id := range loads {
		if loads[id] /= factors[id]; factors[id] == 0 {
			delete(loads, id)
		}
	}
	return loads, err
}

func (b Baseline) measuredLoads(meta *study.Metadata) (map[string]float64, error) {
	if meta == nil {
		return nil, fmt.Errorf("the loads are to come from the column %q, but the study has no sample sheet", b.Column)
	} else if !b.Scale.Known() {
		return nil, fmt.Errorf("there is no scale %q for loads", b.Scale)
	}
	column, err := meta.Column(b.Column)
	if err != nil {
		return nil, err
	}
	on := func(scale LoadScale) note.Setting { return optBaseline.Is("load-" + string(scale) + "=" + column.Name) }
	loads, linear := map[string]float64{}, b.Scale == "" || b.Scale == LinearLoads
	var positive []float64
	for j, text := range column.Values {
		if text == "" {
			continue
		}
		x, err := strconv.ParseFloat(text, 64)
		load := loadScales[b.Scale](x)
		switch {
		case linear && x < 0:
			return nil, note.Errorf("%s: sample %s has the load %q in column %s: give a positive number, leave the cell empty, or for logarithms give %v",
				meta.Source, meta.Samples[j], text, column.Name, on(Log10Loads))
		case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
			return nil, fmt.Errorf("%s: sample %s has the load %q in column %s: give a number, or leave the cell empty", meta.Source, meta.Samples[j], text, column.Name)
		case !linear && math.Abs(x) > maxLogLoad || b.Scale == CtLoads && x <= 0:
			return nil, fmt.Errorf("%s: sample %s has the load %q in column %s, which no load has on the scale %s: correct it or the scale, or leave the cell empty",
				meta.Source, meta.Samples[j], text, column.Name, b.Scale)
		}
		if loads[meta.Samples[j]] = load; x > 0 {
			positive = append(positive, x)
		}
	}
	if slices.Sort(positive); b.Scale == "" && mayBeLogarithms(column.Name, positive) {
		return nil, note.Errorf("%s: column %s runs from %g to %g, as Ct values or logarithms do, and taking those for amounts would give wrong changes. Say what they are with %v, %v or %v",
			meta.Source, column.Name, positive[0], positive[len(positive)-1], on(CtLoads), on(Log10Loads), on(LinearLoads))
	}
	return loads, nil
}

var logName = regexp.MustCompile(`(?i)(^|[^a-z])(log|(lg|ln|d*c[tqp]|cycles?)($|[^a-z]))`)

// mayBeLogarithms judges rising values by their middle eight tenths. Logarithms of a hundred cells or more
// lie above 2, and differ by less than the factor between 7 and 35 cycles. A name is one more reason to ask.
func mayBeLogarithms(name string, values []float64) bool {
	if len(values) == 0 || values[0] == values[len(values)-1] {
		return false
	}
	low, high := values[len(values)/10], values[len(values)-1-len(values)/10]
	return high <= maxLogLoad && (low >= 2 && high < 5*low || logName.MatchString(name))
}

// checkTotals refuses to choose a baseline for a table whose totals may be what was measured.
func checkTotals(counts *study.Counts) error {
	if !counts.LooksAbsolute() {
		return nil
	}
	totals := counts.Depths()
	return note.Errorf("the values look like absolute amounts, such as cells per gram: the samples add up to between %.3g and %.3g. "+
		"Give %v to compare those amounts, or %v or %v if the totals mean nothing",
		slices.Min(totals), slices.Max(totals), optBaseline.Is(TotalBaseline), optBaseline.Is(TypicalBaseline), optBaseline.Is(ProportionBaseline))
}

// totalsNotes tells of totals that were divided out although they differ between the groups. In a large
// unit, absolute amounts cannot be told from percentages that lack some rows.
func totalsNotes(counts *study.Counts, q *design.Question) []note.Note {
	const change = 1.5 // the least that is commonly called one
	if counts.Kind() != study.Proportions || q.Groups == nil {
		return nil
	}
	medians := q.Groups.MedianBy(counts.Depths())
	if ratio := slices.Max(medians) / slices.Min(medians); ratio >= change {
		return []note.Note{note.Warningf("The samples' totals differ %.2g-fold between the groups, and were divided out. If the values are absolute amounts, give %v.",
			ratio, optBaseline.Is(TotalBaseline))}
	}
	return nil
}
