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

// errorVariance is the variance of one score's U under the real labels, given the prior's scale.
func (c *Comparison) errorVariance(u *units, scale float64, p *part) float64 {
	return c.Inflation*c.Prior.moderate(scale, u.residual(p.variance, p.squares), u.df) + p.unseen + c.BaselineVariance
}

// statistic is T under the real labels. Its square is referred to a Tail.
func (c *Comparison) statistic(u *units, e *evidence) float64 {
	var t [scores]float64
	scale := c.Prior.scale(e)
	for k := range t {
		t[k] = size(e.by[k].u) / math.Sqrt(c.errorVariance(u, scale, &e.by[k]))
	}
	return combine(t[abundanceScore], t[presenceScore])
}
