package format

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wastenot-bio/wastenot/study"
)

// survey sums up the values of a table that are not zero.
type survey struct {
	totals                  []float64 // by sample
	values, fractions, tiny int       // tiny ones round to zero
	largest                 float64
}

// makeCounts refuses a table that does not hold read counts, and rounds the
// fractions of one that holds estimated counts.
func (t *rawTable) makeCounts() error {
	c := t.counts
	s := survey{totals: make([]float64, len(c.Samples))}
	for i, row := range c.Rows {
		s.values += len(row.Values)
		for k, v := range row.Values {
			if !(v >= 0 && v < maxCount) {
				return fmt.Errorf("feature %.80q, sample %.80q: %v is no count; %s", c.Features[i], c.Samples[row.Samples[k]], v, needCounts)
			}
			s.totals[row.Samples[k]] += v
			if v > s.largest {
				s.largest = v
			}
			if v != float64(int64(v)) {
				s.fractions++
				s.tiny += btoi(v < 0.5)
			}
		}
	}
	if reason := s.whyNotCounts(t); reason != "" {
		return fmt.Errorf("it does not hold read counts: %s; %s", reason, needCounts)
	}
	if stacksRanks(c) {
		return errors.New("it lists each read at every rank of its lineage, so reads would count many times over; keep the rows of one rank")
	}
	if s.fractions > 0 {
		round(c)
		t.tell("rounded fractional counts, such as salmon and RSEM estimate, to the nearest whole number")
		t.decide("%d of the %d values above zero were fractions", s.fractions, s.values)
	}
	return nil
}

func (s survey) whyNotCounts(t *rawTable) string {
	totals := slices.DeleteFunc(slices.Clone(s.totals), func(v float64) bool { return v == 0 })
	if len(totals) == 0 {
		return ""
	}
	low, high := slices.Min(totals), slices.Max(totals)
	near := func(total, tolerance float64) bool { return low >= total*(1-tolerance) && high <= total*(1+tolerance) }
	if s.fractions == 0 {
		// Equal totals are rarefying. Totals that miss a round number by no more
		// than rounding would, in every one of several samples, are not chance.
		rounding := 2 * math.Sqrt(float64(len(t.counts.Rows)))
		power := math.Pow(10, math.Round(math.Log10(high)))
		switch {
		case s.largest == 1 && s.values >= 100:
			return "every value is 0 or 1, so it only says what is present"
		case isStretched(t.counts):
			return "each sample skips some low values between common ones, as counts do that were normalised and then rounded"
		case low == high || len(totals) < 6:
		case high <= 110 && 10*countFunc(totals, func(v float64) bool { return math.Abs(v-100) <= 3 }) > 9*len(totals):
			return "every sample adds up to about 100, so these are rounded percentages"
		case near(1e6, 0.002) && high < 1e6+rounding:
			return "every sample adds up to about a million, so these are rounded TPM or CPM"
		case power >= 1e4 && high > power && high < power+rounding && low > power-rounding: // rarefying and then filtering never exceeds it
			return fmt.Sprintf("every sample adds up to about %.0f, so it was scaled to one total and rounded", power)
		}
		return ""
	}
	// Estimated counts are whole wherever all reads of a feature map to it alone.
	fewWhole := 10*s.fractions > 9*s.values
	name := strings.ToLower(filepath.Base(t.Name))
	switch {
	case s.largest <= 100.01 && slices.ContainsFunc(t.counts.Features, isClade):
		return "it holds MetaPhlAn's percentages"
	case near(1, 0.02) || s.largest <= 1:
		return "its values are proportions, which add up to 1 or less in a sample"
	case near(100, 0.02) || high <= 101 && 2*s.fractions > s.values:
		return "its values are percentages, which add up to 100 or less in a sample"
	case near(1e6, 0.001) || fewWhole && near(0.96e6, 0.045):
		return "every sample adds up to about a million, as TPM and CPM do"
	case len(totals) > 2 && near(high, 1e-4):
		return fmt.Sprintf("it has fractions and every sample adds up to %.6g, so it was scaled to one total", high)
	case s.values >= 100 && s.largest < 32 && 2*s.fractions > s.values: // 2^32 reads of one feature would be a whole run
		return "most of its values are fractions and all are small, as logarithms are"
	case !fewWhole:
	case slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }), isRate):
		return "nearly all its values are fractions, and its name speaks of rates"
	case s.values >= 100 && 10*s.tiny > s.values:
		return "nearly all its values are fractions, many of them far below one read, as in FPKM and TPM"
	case len(t.counts.Rows) >= 1000 && low > 1e5 && high < min(2e6, 1.5*low): // FPKM add up to 10^9 over the mean length of a gene
		return "nearly all its values are fractions, and every sample adds up to about the same small total, as in FPKM"
	case isScaled(t.counts):
		return "each sample's values are whole multiples of one fraction, so they were normalised"
	}
	return ""
}

func isClade(id string) bool { return strings.HasPrefix(id, "k__") && strings.Contains(id, "|") }

// isScaled reports whether the samples are counts divided by a size factor. The
// gaps between a sample's low values are then multiples of the smallest gap.
func isScaled(c *study.Counts) bool {
	const (
		sampled = 20
		lowest  = 100
	)
	// Tiny gaps, and whole tenths, only show how many digits were printed.
	isPrinted := func(gap float64) bool { return gap < 0.045 || math.Abs(math.Remainder(gap, 0.1)) < 1e-6 }
	columns := make([][]float64, min(len(c.Samples), sampled))
	for _, row := range c.Rows {
		for k := 0; k < len(row.Samples) && row.Samples[k] < sampled; k++ {
			columns[row.Samples[k]] = append(columns[row.Samples[k]], row.Values[k])
		}
	}
	tried, whole := 0, 0
	for _, values := range columns {
		slices.Sort(values)
		values = slices.Compact(values)
		var gaps []float64
		for k := 1; k < min(len(values), lowest); k++ {
			gaps = append(gaps, values[k]-values[k-1])
		}
		slices.Sort(gaps)
		for k := 1; k < len(gaps) && !isPrinted(gaps[0]) && gaps[k] < 10*gaps[0]; k++ {
			reads := gaps[k] / gaps[0]
			tried++
			whole += btoi(math.Abs(reads-math.Round(reads)) < 0.05)
		}
	}
	return tried >= 20 && 10*whole > 9*tried // chance gives one in ten
}

// stacksRanks reports whether rows such as "k__Bacteria" include the reads of
// rows such as "k__Bacteria|p__Firmicutes", as in Kraken's mpa-style reports.
func stacksRanks(c *study.Counts) bool {
	below := map[string]float64{}
	for i, id := range c.Features {
		if at := strings.LastIndexByte(id, '|'); at > 0 {
			below[id[:at]] += c.Rows[i].Total()
		}
	}
	parents := 0
	for i := 0; i < len(c.Features) && len(below) > 0; i++ {
		if reads, isParent := below[c.Features[i]]; isParent {
			if c.Rows[i].Total() < 0.999*reads {
				return false
			}
			parents++
		}
	}
	return parents >= 3 && 2*parents > len(below)
}

// round rounds halves to even, as R does for tximport's counts.
func round(c *study.Counts) {
	for i, row := range c.Rows {
		n := 0
		for k, v := range row.Values {
			if v = math.RoundToEven(v); v != 0 {
				row.Samples[n], row.Values[n] = row.Samples[k], v
				n++
			}
		}
		c.Rows[i] = study.Row{Samples: row.Samples[:n:n], Values: row.Values[:n:n]}
	}
}
