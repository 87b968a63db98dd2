package study

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/wastenot-bio/wastenot/note"
)

// Recognise tells from the values alone what kind they are, and for Proportions
// gives the sign of it. Values that no analysis can use, such
// as logarithms, distances or counts with a pseudocount, are an error.
func (v *Values) Recognise() (kind Kind, sign string, err error) {
	if err := v.checkRows(false); err != nil {
		return 0, "", err
	}
	s := v.survey()
	if len(s.totals) == 0 {
		return Reads, "", nil
	}
	if fault := s.whyNoAmounts(); fault != "" {
		return 0, "", note.Errorf("%s; if the values are what you mean to analyse, say what they are with %v", fault, optValues)
	}
	if sign = s.whyScaled(); sign != "" {
		return Proportions, sign, nil
	}
	if s.fractions > 0 {
		return EstimatedCounts, "", nil
	}
	return Reads, "", nil
}

// survey sums up the values of a table that are not zero.
type survey struct {
	*Values
	totals                  []float64 // of the samples that have any, rising
	values, fractions, tiny int       // tiny ones round to zero
	least, largest          float64
}

func (v *Values) survey() survey {
	s := survey{Values: v, totals: make([]float64, len(v.Samples)), least: math.Inf(1)}
	for _, row := range v.All() {
		least, largest, totals := s.least, s.largest, s.totals // in registers
		for k, x := range row.Values {
			totals[row.Samples[k]] += x
			if x > largest {
				largest = x
			}
			if x < least {
				least = x
			}
			if x != float64(int64(x)) {
				if s.fractions++; x < 0.5 {
					s.tiny++
				}
			}
		}
		s.values, s.least, s.largest = s.values+len(row.Values), least, largest
	}
	s.totals = slices.DeleteFunc(s.totals, func(v float64) bool { return v == 0 })
	slices.Sort(s.totals)
	return s
}

func (s survey) low() float64  { return s.totals[0] }
func (s survey) high() float64 { return s.totals[len(s.totals)-1] }

// near reports whether every sample adds up to total, within a share of it.
func (s survey) near(total, tolerance float64) bool {
	return s.low() >= total*(1-tolerance) && s.high() <= total*(1+tolerance)
}

// mostPercent is the most that percentages add up to. Printed with one decimal, each may have gained 0.05.
func (s survey) mostPercent() float64 {
	if s.least > 0.1 { // as it is in the logarithms of counts
		return 102
	}
	return min(max(100+s.least/2*float64(len(s.Features)), 102), 110)
}

func (s survey) hasZeros() bool { return s.values < len(s.Features)*len(s.Samples) }

func (s survey) whyNoAmounts() string {
	switch {
	case s.areDistances():
		return "it is a matrix of distances between samples; give the table of features that they were computed from"
	case s.largest == 1 && s.fractions == 0 && s.values >= 100:
		return "every value is 0 or 1, so it only says what is present; give the counts"
	// 2^32 reads of one feature would be a whole run, and percentages add up to 100 at most.
	case s.values >= 100 && s.largest > 1 && s.largest < 32 && 2*s.fractions > s.values && s.high() > s.mostPercent() && !s.near(s.high(), 1e-4):
		return "most of its values are fractions and all are small, as logarithms are; give the values from before that step"
	case s.areLengths():
		return "no value is 0 and each row is nearly constant, as in a matrix of gene lengths; give the counts that belong to it"
	case s.hasPseudocount():
		return fmt.Sprintf("no value is 0 and the lowest, %g, is the commonest, so a pseudocount was added or replaced the zeros, "+
			"which turns differences in depth into false hits; take it off, or give the table from before that step", s.least)
	}
	return ""
}

func (s survey) areDistances() bool {
	if len(s.Samples) < 3 || !slices.Equal(s.Features, s.Samples) {
		return false
	}
	for i, row := range s.All() {
		if _, onDiagonal := slices.BinarySearch(row.Samples, int32(i)); onDiagonal {
			return false
		}
	}
	return true
}

// hasPseudocount looks for what zeros become. Where counts come down to a common lowest value they
// come down to 0 as well. A few features can miss 0 by chance, or were chosen because they do; but
// that takes more of the lowest value than of the next, and leaves it rare in each of them.
func (s survey) hasPseudocount() bool {
	// A file of one sample lists only what it saw, and the next two make a lowest value common.
	const minSamples, common = 3, 10
	if s.hasZeros() || len(s.Samples) < minSamples {
		return false
	}
	var lowest lowValues
	for _, row := range s.All() {
		for _, v := range row.Values {
			lowest.add(v)
		}
	}
	if len(lowest) < keptValues || lowest[0].times < common {
		return false
	}
	first, second := float64(lowest[0].times), float64(lowest[1].times)
	// Of features that are 0 as often as 1, one in 30,000 shows this many ones and no zero. Few are chosen from so many.
	const often = 15
	isCommonInARow := func() bool {
		for _, row := range s.All() {
			if len(kept(row.Values, func(k int) bool { return row.Values[k] == s.least })) >= often {
				return true
			}
		}
		return false
	}
	// The next value alone is no rival: where both mates are counted, odd ones are rare.
	rival := float64(slices.MaxFunc(lowest[1:], func(a, b tally) int { return a.times - b.times }).times)
	return s.least <= 1 && first >= second && isCommonInARow() || first-rival > 3*math.Sqrt(first+rival)
}

// areLengths knows genes' lengths: around a few thousand bases, and all but equal in
// every sample. Whole numbers must also vary less than counting alone would make them.
func (s survey) areLengths() bool {
	if s.hasZeros() || len(s.Features) < 20 || len(s.Samples) < 2 || s.largest > 5e5 || !s.near(s.high(), 0.15) || s.near(1e6, 0.002) {
		return false
	}
	means, steady := make([]float64, len(s.Features)), 0
	for i, row := range s.All() {
		mean, variance := stat.MeanVariance(row.Values, nil)
		if means[i] = mean; variance < 0.1*mean || 2*s.fractions > s.values && math.Sqrt(variance) < 0.1*mean {
			steady++
		}
	}
	slices.Sort(means)
	return 2*steady > len(means) && means[len(means)/2] > 200 && means[len(means)/2] < 1e4
}

// functionID matches the IDs of KEGG, EC, MetaCyc, COG, Pfam, TIGRFAM and UniRef.
var functionID = regexp.MustCompile(`^(ko:)?K\d{5}\b|^EC:\d|PWY|RXN|^(COG|PF|TIGR)\d{4}|^UniRef\d`)

// whyScaled returns the sign that the values are not numbers of reads, or "".
func (s survey) whyScaled() string {
	switch {
	case s.totals[len(s.totals)/2] > 5e9:
		return "most samples add up to more than any has reads, as cells per gram do"
	case s.near(1e8, 1e-4):
		return "every sample adds up to 100 million, as taxpasta's percentages times a million do"
	case s.fractions == 0:
		return s.whyRounded()
	}
	// Estimated counts are whole wherever all reads of a feature map to it alone.
	fewWhole := 10*s.fractions > 9*s.values
	switch {
	case s.near(1, 0.02) || s.largest <= 1:
		return "each sample adds up to 1 or less"
	case s.near(100, 0.02) || s.high() <= s.mostPercent() && 2*s.fractions > s.values:
		return "each sample adds up to 100 or less, as percentages do"
	case s.near(1e6, 0.001) || fewWhole && s.near(0.96e6, 0.045):
		return "every sample adds up to about a million, as TPM and CPM do"
	case len(s.totals) > 2 && s.near(s.high(), 1e-4):
		return fmt.Sprintf("it has fractions and every sample adds up to %.6g", s.high())
	case 2*len(kept(s.Features, func(i int) bool { return functionID.MatchString(s.Features[i]) })) > len(s.Features):
		return "it has fractions of gene families or pathways, as PICRUSt2 and HUMAnN give them"
	case !fewWhole:
	case s.values >= 100 && 10*s.tiny > s.values:
		return "nearly all are fractions, many of them far below one read, as in FPKM and TPM"
	case len(s.Features) >= 1000 && s.low() > 1e5 && s.high() < min(2e6, 1.5*s.low()): // FPKM add up to 10^9 over the mean length of a gene
		return "nearly all are fractions, and every sample adds up to about the same small total, as in FPKM"
	case s.values >= 100 && s.least > 50 && 10*s.values < 9*len(s.Features)*len(s.Samples):
		return "zeros are common, but no other value comes near one read"
	case s.wereDivided():
		return "each sample's values are whole multiples of one fraction, so they were normalised"
	}
	return ""
}

// wereDivided reports whether the first samples are counts divided by a size factor each.
func (s survey) wereDivided() bool {
	const sampled = 20
	first := s.shared()
	first.KeepSamples(func(j int) bool { return j < sampled })
	_, stepped := newCounts(first, Proportions, nil).estimateResolution()
	return stepped
}

// whyRounded is whyScaled for whole numbers. Equal totals are rarefying. Totals that miss
// a round number by no more than rounding would, in every one of several samples, are not chance.
func (s survey) whyRounded() string {
	low, high, n := s.low(), s.high(), len(s.totals)
	rounding := 2 * math.Sqrt(float64(len(s.Features)))
	power := math.Pow(10, math.Round(math.Log10(high)))
	switch {
	case isStretched(s.Values):
		return "each sample skips some low values between common ones, as counts do that were normalised and then rounded"
	case low == high || n < 6:
	// Among many features, the rare ones round to 0 and take their share with them.
	case high <= 110 && (s.totals[n/10] >= 97 || len(s.Features) >= 20 && s.totals[n/10] >= 60 && high >= 90):
		return "every sample adds up to about 100, as rounded percentages do"
	case s.near(1e6, 0.002) && high < 1e6+rounding:
		return "every sample adds up to about a million, as rounded TPM and CPM do"
	case power >= 1e4 && high > power && high < power+rounding && low > power-rounding: // rarefying and then filtering never exceeds it
		return fmt.Sprintf("every sample adds up to about %.0f, so it was scaled to one total and rounded", power)
	}
	return ""
}
