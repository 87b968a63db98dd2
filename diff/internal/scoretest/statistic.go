package scoretest

import "math"

// presenceDiscount makes the presence score decide only where it is clearly the stronger. The
// model's own score is the more efficient if the model holds, and an equal rival would raise its bar.
const presenceDiscount = 0.9

// combine is the stronger of two t statistics that agree in sign, and otherwise their
// sum. It rises with each, so it has one root, and scores that disagree give no direction.
func combine(abundance, presence float64) float64 {
	presence *= presenceDiscount
	if abundance*presence < 0 {
		return abundance + presence
	}
	if math.Abs(abundance) > math.Abs(presence) {
		return abundance
	}
	return presence
}

// size is U for one tested column, and for several their root mean square, which has no sign.
func size(u []float64) float64 {
	if len(u) == 1 {
		return u[0]
	}
	squares := 0.0
	for _, v := range u {
		squares += v * v
	}
	return math.Sqrt(squares / float64(len(u)))
}

// errorVariance is the variance of one score's U under the real labels, from the question's own samples.
func (c *Comparison) errorVariance(u *units, scale float64, p *part) float64 {
	return c.Prior.moderate(scale, u.residual(p, p.squares), u.df) + p.unseen + c.BaselineVariance
}

// statistic returns T under the real labels, whose square is referred to a Tail, as two factors.
// The first depends on the question's own samples alone, and so does its root, the estimate.
func (c *Comparison) statistic(u *units, e *evidence) (own, factor float64) {
	var t, variance [scores]float64
	scales := c.Prior.scales(e)
	for k, scale := range scales {
		variance[k] = c.errorVariance(u, scale, &e.by[k])
		t[k] = size(e.by[k].u) / math.Sqrt(variance[k])
	}
	factor = 1
	if c.Inflation > 1 || c.Lent.HintSlope > 0 {
		p := &e.by[abundanceScore]
		if c.Lent.HintSlope > 0 {
			scales = c.Lent.scales(e)
		}
		lent := c.Lent.moderate(scales[abundanceScore], u.residual(p, p.squares), u.df)
		factor = math.Sqrt(variance[abundanceScore] / (c.Inflation*lent + p.unseen + c.BaselineVariance))
	}
	return combine(t[abundanceScore], t[presenceScore]), factor
}
