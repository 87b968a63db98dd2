package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/internal/phrase"
	"github.com/wastenot-bio/wastenot/note"
	"github.com/wastenot-bio/wastenot/study"
)

// Up to this many repeated whole numbers are labels: cages, batches, visits. A
// factor is a valid model of a dose too, whereas a line through cage numbers is not.
const maxIntegerLevels = 12

// parseNumber reads a finite decimal number.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !strings.ContainsAny(text, "_xXnN")
}

// census describes the values of a column that are not missing.
type census struct {
	counts   map[string]int // samples per value
	samples  int
	words    []int   // the samples whose value is no number
	numbers  int     // distinct values that are numbers
	repeated int     // samples that share their number with another
	whole    bool    // every number is an integer
	least    float64 // the smallest number
	padded   bool    // some number is written like 007
}

func takeCensus(values []string) census {
	c := census{counts: map[string]int{}, whole: true, least: math.Inf(1)}
	for j, value := range values {
		if value == "" {
			continue
		}
		c.samples++
		c.counts[value]++
		x, isNumber := parseNumber(value)
		if !isNumber {
			c.words = append(c.words, j)
			continue
		}
		switch c.counts[value] {
		case 1:
			c.numbers++
		case 2:
			c.repeated += 2
		default:
			c.repeated++
		}
		c.least = min(c.least, x)
		c.whole = c.whole && x == math.Trunc(x)
		c.padded = c.padded || len(value) > 1 && value[0] == '0' && strings.Trim(value, "0123456789") == ""
	}
	return c
}

// numbersAreLabels judges whether the numbers of the named column stand for groups.
func (c census) numbersAreLabels(name string) bool {
	mostRepeat := 2*c.repeated > c.samples-len(c.words)
	return c.numbers <= 2 || c.padded || c.whole && (namesLabel(name) || mostRepeat && c.numbers <= maxIntegerLevels)
}

// measured reports whether whole numbers that repeat still look like amounts: many values, with
// too few samples each to be planned groups, too large to count visits, and no two in a row as codes are.
func (c census) measured() bool {
	const fewGroups, replicates, leastAmount = 4, 3, 100
	for value := range c.counts {
		if x, _ := parseNumber(value); c.counts[strconv.FormatFloat(x+1, 'f', -1, 64)] > 0 {
			return false
		}
	}
	return c.numbers > fewGroups && c.samples < replicates*c.numbers && c.least >= leastAmount && !c.padded
}

// evenlyRepeated reports whether four in five values have the same number of
// samples, above one, as IDs do in a planned study and measurements do not.
func (c census) evenlyRepeated() bool {
	values := map[int]int{}
	for _, count := range c.counts {
		if values[count]++; count > 1 && 5*values[count] >= 4*len(c.counts) {
			return true
		}
	}
	return false
}

// readVariable decides whether a is a factor or a number, and reads it.
func readVariable(meta *study.Metadata, a atom, spec Spec, tested bool) (Variable, error) {
	column, err := meta.Column(a.column)
	if err != nil {
		return Variable{}, err
	}
	c := takeCensus(column.Values)
	if len(c.counts) == 1 {
		return Variable{}, fmt.Errorf("%s is %q in every sample used, so it cannot explain a difference: remove it from the formula, or choose more samples", a.column, column.Values[0])
	}
	_, hasReference := spec.References[a.column]
	guessed := false
	bare, percentages := withoutPercentSigns(column)
	switch {
	case a.reading == asNumber:
		return readNumber(meta, bare, a)
	case a.reading != "" || hasReference || spec.order(a.column) != nil || slices.Contains(spec.subjects(), a.column) || column.Declared == study.Categorical:
	case percentages && len(c.counts) > min(maxIntegerLevels, c.samples/2): // too many to be planned concentrations
		return readNumber(meta, bare, a)
	case len(c.words) > 0:
		// Words among measurements, or a single word among any numbers, are a slip.
		if 3*len(c.words) <= c.samples && c.numbers > 2 && (len(c.words) == 1 || !c.numbersAreLabels(a.column)) {
			return Variable{}, notANumber(meta, column, c.words[0])
		}
	case column.Declared == study.Numeric && (!c.whole || !namesLabel(a.column)): // QIIME 2 declares cage numbers numeric too
		return readNumber(meta, column, a)
	case tested && c.numbers <= maxIntegerLevels && !namesLabel(a.column) && c.measured(): // a covariate might be IDs, and loses little as a factor
		return readNumber(meta, column, a)
	case c.numbersAreLabels(a.column):
		guessed = true
	case c.whole && len(spec.subjects()) == 0 && c.evenlyRepeated():
		return Variable{}, fmt.Errorf("%s holds %d whole numbers that repeat evenly, so they may be labels or measurements: write factor(%s) or numeric(%[3]s) in the formula", a.column, c.numbers, quoteName(a.column))
	default:
		return readNumber(meta, column, a)
	}
	f, err := readFactor(column, a, spec, guessed)
	return Variable{Name: a.name(), Column: column.Name, Factor: f, guessed: guessed}, err
}

// withoutPercentSigns returns the numbers of a column whose every value is like 73.1%, and any other column as it is.
func withoutPercentSigns(column *study.Column) (bare *study.Column, percentages bool) {
	bare = &study.Column{Name: column.Name}
	for _, value := range column.Values {
		number, signed := strings.CutSuffix(value, "%")
		number = strings.TrimSpace(number)
		if _, isNumber := parseNumber(number); !signed || !isNumber {
			return column, false
		}
		bare.Values = append(bare.Values, number)
	}
	return bare, true
}

func readFactor(column *study.Column, a atom, spec Spec, numbers bool) (f *Factor, err error) {
	f = newFactor(column.Name, column.Values)
	if a.reading != asFactor {
		if err := f.checkSpelling(numbers); err != nil {
			return nil, fmt.Errorf("%w, or write factor(%s) if they do differ", err, quoteName(a.column))
		}
	}
	if listed := spec.order(a.column); listed != nil {
		f, err = f.inOrder(listed)
	} else if a.reading == asOrdered {
		f, err = f.inNumberedOrder()
	}
	reference, hasReference := spec.References[a.column]
	if err != nil || !hasReference {
		return f, err
	}
	if a.reading == asOrdered && f.find(reference) > 0 {
		return nil, note.Errorf("ordered(%s) starts at %s, so it takes no other %v: change the order with %v", quoteName(a.column), f.Levels[0], optReference, optLevels)
	}
	return f.withReference(reference)
}

func readNumber(meta *study.Metadata, column *study.Column, a atom) (v Variable, err error) {
	v = Variable{Name: a.name(), Column: column.Name, atom: a}
	logarithm := logarithms[a.logarithm]
	for j, text := range column.Values {
		x, isNumber := parseNumber(text)
		v.Recorded = append(v.Recorded, x)
		switch {
		case !isNumber:
			return v, notANumber(meta, column, j)
		case math.Abs(x) > 1e100: // its square must not overflow
			return v, fmt.Errorf("%s is %s for sample %s, which is too large to fit: use larger units", column.Name, text, meta.Samples[j])
		case logarithm != nil && x+a.offset <= 0:
			return v, fmt.Errorf("%s needs values above zero, but sample %s has %s: add a constant, as in %s(%s + %s)",
				v.Name, meta.Samples[j], text, a.logarithm, quoteName(column.Name), formatNumber(1-math.Floor(x)))
		case logarithm != nil:
			x = logarithm(x + a.offset)
		}
		v.Values = append(v.Values, x)
	}
	if a.curve != "" {
		v.curve, err = newCurve(v, a)
	}
	return v, err
}

func notANumber(meta *study.Metadata, column *study.Column, sample int) error {
	return fmt.Errorf("%s: %s is %q for sample %s, which is not a number: correct it, empty the cell to leave the sample out, or write factor(%s) to treat the values as groups",
		cmp.Or(meta.Source, "the metadata"), column.Name, column.Values[sample], meta.Samples[sample], quoteName(column.Name))
}

// at is sample j's value, or the index of its level.
func (v Variable) at(j int) float64 {
	if v.Factor != nil {
		return float64(v.Factor.Index[j])
	}
	return v.Values[j]
}

func (v Variable) constantOver(samples []int) bool {
	return !slices.ContainsFunc(samples, func(j int) bool { return v.at(j) != v.at(samples[0]) })
}

func (v Variable) constantWithin(groups [][]int) bool {
	return !slices.ContainsFunc(groups, func(samples []int) bool { return !v.constantOver(samples) })
}

// describe says how the variable was read.
func (v Variable) describe() string {
	switch {
	case v.curve != nil && v.curve.moved:
		return fmt.Sprintf("%s is a curve in %s, from %.6g to %.6g. Ties would merge its knots, so they lie at quantiles of the distinct values, unlike R's.",
			v.Name, v.Column, v.curve.from, v.curve.to)
	case v.curve != nil:
		return fmt.Sprintf("%s is a curve in %s, from %.6g to %.6g.", v.Name, v.Column, v.curve.from, v.curve.to)
	case v.Steps != nil:
		return fmt.Sprintf("%s is a trend in equal steps: %s.", v.Name, list(v.Steps.Levels))
	case v.Factor == nil:
		return fmt.Sprintf("%s is a number, from %.6g to %.6g.", v.Name, slices.Min(v.Values), slices.Max(v.Values))
	}
	levels := make([]string, len(v.Factor.Levels))
	for k, size := range v.Factor.Sizes() {
		levels[k] = fmt.Sprintf("%s (%d)", v.Factor.Levels[k], size)
	}
	text := fmt.Sprintf("%s is a factor with %d levels: %s. The reference is %s.", v.Name, len(levels), list(levels), v.Factor.Levels[0])
	if v.guessed && len(levels) > 2 {
		text += fmt.Sprintf(" To fit a trend in its numbers, write numeric(%s).", quoteName(v.Name))
	}
	return text
}

// quoteName writes a column's name as a formula needs it.
func quoteName(name string) string {
	if strings.TrimFunc(name, isNameRune) != "" {
		return "`" + name + "`"
	}
	return name
}

// list joins names for a message, and counts those past a line's worth.
func list(names []string) string { return phrase.List(names, 10) }
