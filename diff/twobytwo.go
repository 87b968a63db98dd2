package diff

import (
	"math"

	"github.com/wastenot-bio/wastenot/diff/internal/exact"
	"github.com/wastenot-bio/wastenot/dist"
)

// TwoByTwo is a table of reads: one feature and all others, in two samples. Its
// tests know only the noise of sequencing, not the variation between replicates.
// They give NaN unless the cells are counts that sum to less than 2^53.
type TwoByTwo [2][2]float64

// Fisher returns the two-sided p-value of Fisher's exact test, as R's fisher.test does.
func (t TwoByTwo) Fisher() float64 {
	if !t.valid() {
		return math.NaN()
	}
	return exact.Fisher(t[0][0], t[0][1], t[1][0], t[1][1])
}

// Yates returns Pearson's chi-squared statistic with Yates' correction for
// continuity, and its p-value, as R's chisq.test does. An empty row or column
// gives 0 and 1.
func (t TwoByTwo) Yates() (statistic, p float64) {
	if !t.valid() {
		return math.NaN(), math.NaN()
	}
	a, b, c, d := t[0][0], t[0][1], t[1][0], t[1][1]
	total := a + b + c + d
	if excess := math.Abs(a*d-b*c) - total/2; excess > 0 {
		statistic = total * excess * excess / ((a + b) * (c + d) * (a + c) * (b + d))
	}
	return statistic, dist.ChiSquared{DF: 1}.Survival(statistic)
}

func (t TwoByTwo) valid() bool {
	total := 0.0
	for _, row := range t {
		for _, cell := range row {
			if cell < 0 || cell != math.Floor(cell) {
				return false
			}
			total += cell
		}
	}
	return total < exact.MaxTotal
}
