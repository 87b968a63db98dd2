package exact

import "github.com/wastenot-bio/wastenot/dist"

// Fisher returns the two-sided p-value of Fisher's exact test on the table with
// rows (a, b) and (c, d): the probability, given the margins, of all tables that
// are no more probable. The sum of the cells must not exceed MaxTotal.
func Fisher(a, b, c, d float64) float64 {
	h := dist.Hypergeometric{Total: a + b + c + d, Marked: a + b, Draws: a + c}
	first, last := h.Support()
	if first == last {
		return 1
	}
	ratio := func(k float64) float64 {
		return (h.Marked - k) * (h.Draws - k) / ((k + 1) * (d - a + k + 1))
	}
	return newSeries(h.LogProb, ratio, first, last, h.Mode()).shareNoLikelier(a)
}
