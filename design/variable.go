package design

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// Up to this many repeated whole numbers are labels: cages, batches, visits. A
// factor is a valid model of a dose too, whereas a line through cage numbers is not.
const maxIntegerLevels = 12

var logarithms = map[string]func(float64) float64{"log": math.Log, "log2": math.Log2, "log10": math.Log10}

// parseNumber reads a finite decimal number.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !strings.ContainsAny(text, "_xXnN")
}

// census describes the values of a column that are not missing.
type census struct {
	counts   map[string]int // samples per value
	samples  int
	words    []int // the samples whose value is no number
	numbers  int   // distinct values that are numbers
	repeated int   // samples that share their number with another
	whole    bool  // every number is an integer
	padded   bool  // some number is written like 007
}

func takeCensus(values []string) census {
	c := census{counts: map[string]int{}, whole: true}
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
func readVariable(meta *study.Metadata, a atom, spec Spec) (Variable, error) {
	column, err := meta.Column(a.column)
	if err != nil {
		return Variable{}, err
	}
	c := takeCensus(column.Values)
	if len(c.counts) == 1 {
		return Variable{}, fmt.Errorf("%s is %q in every sample used, so it cannot explain a difference: remove it from the formula, or choose more samples", a.column, column.Values[0])
	}
	reference, hasReference := spec.References[a.column]
	v := Variable{Name: a.name(), Column: column.Name}
	switch {
	case a.function == "factor":
	case a.function != "":
		return readNumber(meta, column, a)
	case hasReference || a.column == spec.Subject || column.Declared == study.Categorical:
	case len(c.words) > 0:
		// Words among measurements, or a single word among any numbers, are a slip.
		if 3*len(c.words) <= c.samples && c.numbers > 2 && (len(c.words) == 1 || !c.numbersAreLabels(a.column)) {
			return Variable{}, notANumber(meta, column, c.words[0])
		}
	case column.Declared == study.Numeric && (!c.whole || !namesLabel(a.column)): // QIIME 2 declares cage numbers numeric too
		return readNumber(meta, column, a)
	case c.numbersAreLabels(a.column):
		v.guessed = true
	case c.whole && spec.Subject == "" && c.evenlyRepeated():
		return Variable{}, fmt.Errorf("%s holds %d whole numbers that repeat evenly, so they may be labels or measurements: write factor(%s) or numeric(%[3]s) in the formula", a.column, c.numbers, quoteName(a.column))
	default:
		return readNumber(meta, column, a)
	}
	v.Factor = newFactor(a.column, column.Values)
	if a.function != "factor" {
		if err := v.Factor.checkSpelling(v.guessed); err != nil {
			return Variable{}, fmt.Errorf("%w, or write factor(%s) if they do differ", err, quoteName(a.column))
		}
	}
	if hasReference {
		err = v.Factor.putFirst(reference)
	}
	return v, err
}

func readNumber(meta *study.Metadata, column *study.Column, a atom) (Variable, error) {
	v := Variable{Name: a.name(), Column: column.Name, Values: make([]float64, len(column.Values))}
	logarithm := logarithms[a.function]
	for j, text := range column.Values {
		x, isNumber := parseNumber(text)
		v.Recorded = append(v.Recorded, x)
		switch {
		case !isNumber:
			return v, notANumber(meta, column, j)
		case math.Abs(x) > 1e100: // its square must not overflow
			return v, fmt.Errorf("%s is %s for sample %s, which is too large to fit: use larger units", column.Name, text, meta.Samples[j])
		case logarithm != nil && x <= 0:
			return v, fmt.Errorf("%s needs values above zero, but sample %s has %s", v.Name, meta.Samples[j], text)
		case logarithm != nil:
			x = logarithm(x)
		}
		v.Values[j] = x
	}
	return v, nil
}

func notANumber(meta *study.Metadata, column *study.Column, sample int) error {
	return fmt.Errorf("%s: %s is %q for sample %s, which is not a number: correct it, empty the cell to leave the sample out, or write factor(%s) to treat the values as groups",
		cmp.Or(meta.Source, "the metadata"), column.Name, column.Values[sample], meta.Samples[sample], quoteName(column.Name))
}

// newFactor sorts numbers by value, before words, and words without regard to case.
func newFactor(name string, values []string) *Factor {
	position := map[string]int{}
	for _, value := range values {
		position[value] = 0
	}
	value := func(level string) float64 {
		if x, isNumber := parseNumber(level); isNumber {
			return x
		}
		return math.Inf(1)
	}
	f := &Factor{Name: name, Index: make([]int, len(values))}
	f.Levels = slices.SortedFunc(maps.Keys(position), func(a, b string) int {
		return cmp.Or(cmp.Compare(value(a), value(b)), cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})
	for k, level := range f.Levels {
		position[level] = k
	}
	for j, level := range values {
		f.Index[j] = position[level]
	}
	return f
}

// checkSpelling refuses levels that differ only in case or spacing or, in a column of numbers, as 1 and 1.0 do.
func (f *Factor) checkSpelling(numbers bool) error {
	seen := map[string]string{}
	for _, level := range f.Levels {
		key := foldLevel(level)
		if x, _ := parseNumber(level); numbers && strings.Contains(level, ".") {
			key = strconv.FormatFloat(x, 'f', -1, 64)
		}
		if other, found := seen[key]; found {
			return fmt.Errorf("%s has the values %q and %q, which look like one: spell them alike", f.Name, other, level)
		}
		seen[key] = level
	}
	return nil
}

func foldLevel(level string) string {
	return strings.ToLower(strings.Join(strings.Fields(level), ""))
}

// putFirst makes reference the first level.
func (f *Factor) putFirst(reference string) error {
	at := slices.Index(f.Levels, reference)
	if at < 0 {
		at = slices.IndexFunc(f.Levels, func(level string) bool { return foldLevel(level) == foldLevel(reference) })
	}
	if at < 0 {
		return fmt.Errorf("--reference: no sample used has %s=%s; its levels are %s", f.Name, reference, list(f.Levels))
	}
	f.Levels = slices.Concat(f.Levels[at:at+1], f.Levels[:at], f.Levels[at+1:])
	for j, k := range f.Index {
		if k == at {
			f.Index[j] = 0
		} else if k < at {
			f.Index[j]++
		}
	}
	return nil
}

// Sizes returns the number of samples of each level.
func (f *Factor) Sizes() []int {
	sizes := make([]int, len(f.Levels))
	for _, k := range f.Index {
		if k != NoGroup {
			sizes[k]++
		}
	}
	return sizes
}

// members returns the samples of each level.
func (f *Factor) members() [][]int {
	members := make([][]int, len(f.Levels))
	for j, k := range f.Index {
		if k != NoGroup {
			members[k] = append(members[k], j)
		}
	}
	return members
}

// cross returns the factor of the combinations that occur, or nil if no variable is a factor.
func cross(variables []Variable) (cells *Factor) {
	for _, v := range variables {
		switch f := v.Factor; {
		case f == nil:
		case cells == nil:
			cells = f
		default:
			codes := make([]int, len(f.Index))
			for j, k := range f.Index {
				codes[j] = cells.Index[j]*len(f.Levels) + k
			}
			occurring := slices.Compact(slices.Sorted(slices.Values(codes)))
			crossed := &Factor{Name: cells.Name + ":" + f.Name, Index: codes}
			for _, code := range occurring {
				crossed.Levels = append(crossed.Levels, cells.Levels[code/len(f.Levels)]+":"+f.Levels[code%len(f.Levels)])
			}
			for j, code := range codes {
				crossed.Index[j], _ = slices.BinarySearch(occurring, code)
			}
			cells = crossed
		}
	}
	return cells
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
	if v.Factor == nil {
		return fmt.Sprintf("%s is a number, from %.6g to %.6g.", v.Name, slices.Min(v.Values), slices.Max(v.Values))
	}
	levels := make([]string, len(v.Factor.Levels))
	for k, size := range v.Factor.Sizes() {
		levels[k] = fmt.Sprintf("%s (%d)", v.Factor.Levels[k], size)
	}
	note := fmt.Sprintf("%s is a factor with %d levels: %s. The reference is %s.", v.Name, len(levels), list(levels), v.Factor.Levels[0])
	if v.guessed && len(levels) > 2 {
		note += fmt.Sprintf(" To fit a trend in its numbers, write numeric(%s).", quoteName(v.Name))
	}
	return note
}

// quoteName writes a column's name as a formula needs it.
func quoteName(name string) string {
	if strings.TrimFunc(name, isNameRune) != "" {
		return "`" + name + "`"
	}
	return name
}

// list joins names for a message, and counts those past a line's worth.
func list(names []string) string {
	const limit = 10
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}
