package scoretest

// A subject's samples share its level of a feature, often zero. Scored as if they
// did not, two zeros would differ by their depths, and many such pairs would add
// up to a false difference. So contrasts within a subject use the model's own score,
// given the subject's level; only the subjects' means use the bounded scores.
const (
	// The dispersion within subjects is at most that over all samples. The cap keeps
	// low counts near the Poisson score, which is unbiased given the subject's total.
	maxWithinDispersion = 0.5
	levelSteps          = 4
)

// setConditionalScore fills conditional, in which each subject sums to zero, and response.
func (s *scorer) setConditionalScore(counts []float64) {
	mean := s.fit.mean
	phi := min(s.fit.phi, maxWithinDispersion)
	var share, expected, slope float64
	for _, members := range s.subjects {
		level := 0.0
		for range levelSteps {
			var seen, due float64
			for _, o := range members {
				w := 1 / (1 + phi*level*mean[o])
				seen, due = seen+w*counts[o], due+w*mean[o]
			}
			level = seen / due
		}
		for _, o := range members {
			m := level * mean[o]
			shrink := 1 / (1 + phi*m)
			s.conditional[o] = (counts[o] - m) * shrink
			share += s.within[o]
			expected += s.within[o] * mean[o] / (1 + phi*mean[o])
			slope += s.within[o] * m * (1 + phi*counts[o]) * shrink * shrink
		}
	}
	scale := 0.0
	if expected > 0 {
		scale = share / expected
	}
	for _, members := range s.subjects {
		center := meanOver(s.conditional, members)
		for _, o := range members {
			s.conditional[o] = (s.conditional[o] - center) * scale
		}
	}
	s.response = max(1-share+slope*scale, 1e-6)
}

// joinConditionalScore keeps each subject's mean of the score, and replaces the rest.
func (s *scorer) joinConditionalScore() {
	for _, members := range s.subjects {
		between := meanOver(s.score, members)
		for _, o := range members {
			s.score[o] = (between + s.conditional[o]) / s.response
		}
	}
}

// conditionalImbalance is imbalance for contrasts within subjects that are shuffled among arms.
// An arm with more reads of a feature has the larger scores, even if its trend is the same.
func (s *scorer) conditionalImbalance() float64 {
	phi, withinPhi := s.fit.phi, min(s.fit.phi, maxWithinDispersion)
	ratio := 1.0
	for _, stratum := range s.strata {
		if !stratum.within || stratum.flipped {
			continue
		}
		var share, observed, rearranged float64
		for _, i := range stratum.units {
			variance := 0.0
			for k, o := range s.rows[i].members {
				m := s.fit.mean[o]
				weight := s.rows[i].weights[k] / (1 + withinPhi*m)
				variance += weight * weight * m * (1 + phi*m)
			}
			squared := s.x[i] * s.x[i]
			share, observed, rearranged = share+squared, observed+squared*variance, rearranged+variance/float64(len(stratum.units))
		}
		ratio += observed/rearranged - share
	}
	return max(ratio, 1)
}
